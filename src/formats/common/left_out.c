#include "formats/common/left_out.h"

void left_out_add(left_out_list *list, const char *description, size_t count)
{
    if (!list->counts) {
        list->counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    }
    size_t *total = g_hash_table_lookup(list->counts, description);
    if (!total) {
        total = g_new0(size_t, 1);
        g_hash_table_insert(list->counts, g_strdup(description), total);
    }
    *total += count;
}

static GList *kinds_in(const left_out_list *list)
{
    return list->counts ? g_hash_table_get_keys(list->counts) : NULL;
}

static size_t count_of(const left_out_list *list, const char *description)
{
    return *(size_t *)g_hash_table_lookup(list->counts, description);
}

void left_out_add_all(left_out_list *list, const left_out_list *other, size_t times)
{
    g_autoptr(GList) kinds = times > 0 ? kinds_in(other) : NULL;
    for (const GList *kind = kinds; kind; kind = kind->next) {
        left_out_add(list, kind->data, count_of(other, kind->data) * times);
    }
}

void left_out_warn(const left_out_list *list, clv_source *source)
{
    g_autoptr(GList) kinds = g_list_sort(kinds_in(list), (GCompareFunc)g_strcmp0);
    for (const GList *kind = kinds; kind; kind = kind->next) {
        source_warn(source, WARNING_BAD_GEOMETRY, "left out %s (%zu)", (const char *)kind->data,
                    count_of(list, kind->data));
    }
}

void left_out_free(left_out_list *list)
{
    g_clear_pointer(&list->counts, g_hash_table_unref);
}
