#include "formats/export/outline.h"

#include "base/hash.h"
#include "base/index_table.h"
#include "formats/common/problems.h"

#include <glib.h>

// Slots are the source's polygons, and then its brushes.
static void fill_range(uint32_t *slots, size_t polygon_count, geometry_range range, uint32_t value)
{
    for (size_t i = 0; i < range.polygon_count; i++) {
        slots[range.first_polygon + i] = value;
    }
    for (size_t i = 0; i < range.brush_count; i++) {
        slots[polygon_count + range.first_brush + i] = value;
    }
}

static size_t first_slot(size_t polygon_count, geometry_range range)
{
    return range.polygon_count > 0 ? range.first_polygon : polygon_count + range.first_brush;
}

static bool are_equal(const transform *a, const transform *b)
{
    return vec3_equal(a->x, b->x) && vec3_equal(a->y, b->y) && vec3_equal(a->z, b->z) &&
           vec3_equal(a->origin, b->origin);
}

enum {
    PARTS,
    PLACINGS,
    GROUPS,
    KINDS_OF_NAME,
};

// Outer instances come first, so the innermost is written last. The meshes that one part shows in
// one place, as for several materials, count as the first of them.
static void name_slots(const clv_source *source, uint32_t *names[KINDS_OF_NAME], uint32_t *outer)
{
    size_t polygons = source->mesh.polygons.count;
    for (uint32_t i = 0; i < source->parts.count; i++) {
        fill_range(names[PARTS], polygons, source->parts.items[i].range, i);
    }
    const instance *all = source->instances.items;
    for (uint32_t i = 0, run = 0; i < source->instances.count; i++) {
        bool is_empty = all[i].range.polygon_count == 0 && all[i].range.brush_count == 0;
        size_t slot = first_slot(polygons, all[i].range);
        outer[i] = is_empty ? NO_INDEX : names[GROUPS][slot];
        if (is_empty) {
            run = i + 1;
            continue;
        }
        bool goes_on = all[i].kind == INSTANCE_OF_MESH && all[run].kind == INSTANCE_OF_MESH &&
                       are_equal(&all[i].place, &all[run].place) &&
                       names[PARTS][slot] == names[PARTS][first_slot(polygons, all[run].range)];
        run = goes_on ? run : i;
        if (all[i].kind != INSTANCE_GROUP) {
            fill_range(names[PLACINGS], polygons, all[i].range, run);
        }
        if (all[i].kind != INSTANCE_OF_MESH) {
            fill_range(names[GROUPS], polygons, all[i].range, i);
        }
    }
}

// The last slot stands for the faces of floor plans, which have no names.
static size_t slot_of_polygon(const clv_scene *scene, size_t index, size_t last)
{
    const clv_source *source = scene->source;
    if (index < scene_loose_count(scene)) {
        return index < source->mesh.polygons.count ? index : last;
    }
    uint32_t link = scene->link_of_face.items[index - scene_loose_count(scene)];
    return source->mesh.polygons.count +
           brush_of_side(&source->brushwork, scene->links.items[link].side);
}

static bool is_same_object(const outline_object *a, const outline_object *b)
{
    return a->part == b->part && a->placing == b->placing && a->group == b->group;
}

scene_outline scene_outline_of(const clv_scene *scene, bool is_flat)
{
    const clv_source *source = scene->source;
    size_t last = source->mesh.polygons.count + source->brushwork.brushes.count;
    g_autofree uint32_t *slots = g_new(uint32_t, KINDS_OF_NAME * (last + 1));
    memset(slots, UINT8_MAX, KINDS_OF_NAME * (last + 1) * sizeof *slots);
    uint32_t *names[] = {slots, slots + last + 1, slots + 2 * (last + 1)};
    scene_outline made = {.outer = g_new0(uint32_t, source->instances.count + 1)};
    if (!is_flat) {
        name_slots(source, names, made.outer);
    }
    index_table known = {0};
    for (uint32_t i = 0; i < scene->mesh.polygons.count; i++) {
        size_t slot = slot_of_polygon(scene, i, last);
        outline_object key = {names[PARTS][slot], names[PLACINGS][slot],
                              .group = names[GROUPS][slot]};
        index_search search = {
            .hash = hash_mix(hash_mix(0, key.part), (uint64_t)key.placing << 32 | key.group)};
        uint32_t found;
        do {
            found = index_table_next(&known, &search);
        } while (found < made.objects.count && !is_same_object(&made.objects.items[found], &key));
        if (found >= made.objects.count) {
            found = (uint32_t)made.objects.count;
            must(ARRAY_PUSH(made.objects, key) && index_table_add(&known, search.hash, found));
        }
        must(ARRAY_PUSH(made.objects.items[found].polygons, i));
    }
    index_table_free(&known);
    return made;
}

void scene_outline_free(scene_outline *freed)
{
    for (size_t i = 0; i < freed->objects.count; i++) {
        ARRAY_FREE(freed->objects.items[i].polygons);
    }
    ARRAY_FREE(freed->objects);
    g_free(freed->outer);
}
