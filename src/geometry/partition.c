#include "geometry/partition.h"

// A part that is within the tolerance of a plane, but turned further from it than this cosine, is
// only a sliver beside it.
#define LEAST_RESTING_COSINE 0.9

polygon_fall fall_start(const partition_nodes *nodes, double tolerance, bool rests_on_nodes)
{
    const clv_allocator *heap = nodes->heap;
    return (polygon_fall){nodes,
                          tolerance,
                          rests_on_nodes,
                          .waiting.heap = heap,
                          .points.heap = heap,
                          .halves = {{.heap = heap}, {.heap = heap}}};
}

void fall_free(polygon_fall *fall)
{
    ARRAY_FREE(fall->waiting);
    ARRAY_FREE(fall->points);
    ARRAY_FREE(fall->halves[FRONT]);
    ARRAY_FREE(fall->halves[BACK]);
}

static bool push_part(polygon_fall *fall, uint32_t at, winding shape)
{
    return ARRAY_PUSH(fall->waiting, (falling_part){at, (uint32_t)fall->points.count}) &&
           ARRAY_APPEND(fall->points, shape.points, shape.count);
}

bool fall_polygon(polygon_fall *fall, uint32_t root, winding shape, clv_vec3 normal,
                  part_visitor visit, void *context)
{
    fall->waiting.count = fall->points.count = 0;
    bool done = push_part(fall, root, shape);
    while (done && fall->waiting.count > 0) {
        falling_part top = ARRAY_POP(fall->waiting);
        winding part = {fall->points.items + top.first_point, fall->points.count - top.first_point};
        fall->points.count = top.first_point;
        const partition_node *crossed = NULL;
        while (!crossed && !(top.at & LEAF_BIT)) {
            const partition_node *split = &fall->nodes->items[top.at];
            plane_side side =
                side_of_points(split->plane, part.points, part.count, fall->tolerance);
            double cosine = vec3_dot(split->plane.normal, normal);
            if (side == SIDE_ON && fall->rests_on_nodes && fabs(cosine) > LEAST_RESTING_COSINE) {
                break;
            }
            crossed = side == SIDE_BOTH ? split : NULL;
            top.at = split->child[side == SIDE_ON ? cosine < 0 : side == SIDE_BACK];
        }
        done = !crossed
                   ? visit(context, part, top.at)
                   : polygon_split(part, crossed->plane, fall->tolerance, &fall->halves[FRONT],
                                   &fall->halves[BACK]) &&
                         push_part(fall, crossed->child[BACK], winding_of(fall->halves[BACK])) &&
                         push_part(fall, crossed->child[FRONT], winding_of(fall->halves[FRONT]));
    }
    return done;
}
