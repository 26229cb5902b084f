// A PRT2 file has the counts, a line for each portal, and a line for each cluster with its leaves.
#include "formats/common/output_file.h"
#include "formats/quake/compile/compile.h"

GString *game_level_portal_text(const game_level *made)
{
    const cluster_set *clusters = &made->clusters;
    const index_array *regions = &clusters->regions;
    uint32_t count = clusters->graph.region_count;
    size_t leaves = 0;
    for (size_t i = 0; i < regions->count; i++) {
        leaves += regions->items[i] != NO_INDEX;
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "PRT2\n%zu\n%u\n%zu\n", leaves, count, clusters->outlines.count);
    for (size_t i = 0; i < clusters->outlines.count; i++) {
        // The corners run clockwise as seen from the first of the two clusters.
        winding shape = points_in_range(&clusters->points, clusters->outlines.items[i]);
        const uint32_t *sides = &clusters->graph.destinations.items[2 * i];
        g_string_append_printf(text, "%zu %u %u", shape.count, sides[BACK], sides[FRONT]);
        for (size_t k = 0; k < shape.count; k++) {
            g_string_append(text, " (");
            append_point(text, shape.points[k]);
            text->str[text->len - 1] = ')';
        }
        g_string_append_c(text, '\n');
    }
    // The sky's leaves are numbered after all of these.
    for (size_t i = 0, leaf = 0, cluster = 0; cluster < count; cluster++) {
        for (;
             i < regions->count && (regions->items[i] == cluster || regions->items[i] == NO_INDEX);
             i++) {
            if (regions->items[i] == cluster) {
                g_string_append_printf(text, "%zu ", leaf++);
            }
        }
        g_string_append(text, "-1\n");
    }
    return text;
}
