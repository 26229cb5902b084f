#include "formats/doom/tags.h"

static int by_tag(const void *a, const void *b)
{
    const tagged_item *first = a, *second = b;
    return (first->tag > second->tag) - (first->tag < second->tag);
}

// `more` is NULL, or numbers with spaces between them.
static void add_tags(GArray *tags, uint32_t index, double tag, const char *more)
{
    if (tag != 0 || !more) {
        g_array_append_vals(tags, &(tagged_item){tag, index}, 1);
    }
    for (char *end; more; more = end > more ? end : NULL) {
        double next = (double)g_ascii_strtoll(more, &end, 10);
        if (next != 0 && next != tag) {
            g_array_append_vals(tags, &(tagged_item){next, index}, 1);
        }
    }
}

GArray *map_sector_tags(const doom_map *map)
{
    GArray *tags = g_array_new(FALSE, FALSE, sizeof(tagged_item));
    for (uint32_t i = 0; i < map->sectors.count; i++) {
        add_tags(tags, i, map->sectors.items[i].id, map->sectors.items[i].more_ids);
    }
    g_array_sort(tags, by_tag);
    return tags;
}

// No special names the linedefs that have no id, which are most, so those are left out.
GArray *map_line_tags(const doom_map *map)
{
    GArray *tags = g_array_new(FALSE, FALSE, sizeof(tagged_item));
    for (uint32_t i = 0; i < map->lines.count; i++) {
        const map_linedef *line = &map->lines.items[i];
        if (line->id > 0 || line->more_ids) {
            add_tags(tags, i, line->id, line->more_ids);
        }
    }
    g_array_sort(tags, by_tag);
    return tags;
}

const tagged_item *tags_first(const GArray *tags, double tag)
{
    const tagged_item *all = (const void *)tags->data;
    size_t low = 0;
    for (size_t high = tags->len; low < high;) {
        size_t middle = (low + high) / 2;
        bool is_before = all[middle].tag < tag;
        *(is_before ? &low : &high) = middle + is_before;
    }
    return low < tags->len && all[low].tag == tag ? &all[low] : NULL;
}

const tagged_item *tags_next(const GArray *tags, const tagged_item *at)
{
    const tagged_item *end = (const tagged_item *)(const void *)tags->data + tags->len;
    return at + 1 < end && at[1].tag == at->tag ? at + 1 : NULL;
}
