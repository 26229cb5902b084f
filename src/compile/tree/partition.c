// Distributing a node's fragments to its two children.
#include "compile/tree/partition.h"

// For cells, a fragment that is steeper to a plane than this, about 8 degrees, is sorted with only
// this share of the tolerance. Otherwise it would miss the thin wedge between two nearly equal
// planes, which would then run on through it. A whole polygon is still snapped to a plane that is
// no polygon's, as such planes are laid through the mesh's rounded corners.
#define STEEP_COSINE 0.99
#define STEEP_TOLERANCES 1e-3

#define PREFETCHED_FRAGMENTS 16

static bool split_fragment(partition *parts, const draft_fragment *part, clv_plane plane,
                           double tolerance, arena *memory)
{
    if (!polygon_split(draft_winding(part), plane, tolerance, &parts->halves[FRONT],
                       &parts->halves[BACK]) ||
        !(part->is_cut || ARRAY_PUSH(parts->first_cut, part->polygon))) {
        return false;
    }
    for (int side = FRONT; side <= BACK; side++) {
        const point_array *half = &parts->halves[side];
        const clv_vec3 *points = arena_copy(memory, half->items, half->count * sizeof *points);
        if (!points) {
            return false;
        }
        parts->sides[side].items[parts->sides[side].count++] =
            (draft_fragment){points, half->count & INT32_MAX, true, part->polygon};
    }
    parts->split_count++;
    return true;
}

static bool start(partition *parts, size_t count)
{
    parts->on.count = parts->sides[FRONT].count = parts->sides[BACK].count = 0;
    parts->first_cut.count = parts->split_count = 0;
    return ARRAY_RESERVE(parts->on, count) && ARRAY_RESERVE(parts->sides[FRONT], count) &&
           ARRAY_RESERVE(parts->sides[BACK], count);
}

bool partition_body(partition *parts, fragment_set fragments, const body_set *bodies,
                    uint32_t outer)
{
    if (!start(parts, fragments.count)) {
        return false;
    }
    for (const draft_fragment *part = fragments.items; part < fragments.items + fragments.count;
         part++) {
        draft_fragment_array *list =
            bodies->body_of_polygon[part->polygon] == outer ? &parts->on : &parts->sides[BACK];
        list->items[list->count++] = *part;
    }
    return true;
}

bool partition_fragments(partition *parts, fragment_set fragments, const choice *splitter,
                         double tolerance, arena *memory)
{
    if (!start(parts, fragments.count)) {
        return false;
    }
    draft_fragment_array *lists[] = {[SIDE_ON] = &parts->on,
                                     [SIDE_FRONT] = &parts->sides[FRONT],
                                     [SIDE_BACK] = &parts->sides[BACK]};
    clv_plane plane = splitter->plane;
    for (const draft_fragment *part = fragments.items; part < fragments.items + fragments.count;
         part++) {
        // Below the top of the tree, a node's fragments lie far apart in memory.
        if (fragments.items + fragments.count - part > PREFETCHED_FRAGMENTS) {
            __builtin_prefetch(part[PREFETCHED_FRAGMENTS].points);
            __builtin_prefetch(part[PREFETCHED_FRAGMENTS].points + 2);
        }
        bool is_steep =
            parts->planes && (part->is_cut || splitter->polygon != NO_INDEX) &&
            fabs(vec3_dot(parts->planes[part->polygon].normal, plane.normal)) < STEEP_COSINE;
        double margin = is_steep ? STEEP_TOLERANCES * tolerance : tolerance;
        // By index before distance, so that a splitter always consumes its own polygon.
        plane_side side = part->polygon == splitter->polygon
                              ? SIDE_ON
                              : side_of_points(plane, part->points, part->point_count, margin);
        if (side != SIDE_BOTH) {
            lists[side]->items[lists[side]->count++] = *part;
        } else if (!split_fragment(parts, part, plane, margin, memory)) {
            return false;
        }
    }
    return true;
}

partition partition_empty(const clv_allocator *heap)
{
    return (partition){.sides = {{.heap = heap}, {.heap = heap}},
                       .on.heap = heap,
                       .first_cut.heap = heap,
                       .halves = {{.heap = heap}, {.heap = heap}}};
}

void partition_free(partition *parts)
{
    for (int side = FRONT; side <= BACK; side++) {
        ARRAY_FREE(parts->sides[side]);
        ARRAY_FREE(parts->halves[side]);
    }
    ARRAY_FREE(parts->on);
    ARRAY_FREE(parts->first_cut);
}
