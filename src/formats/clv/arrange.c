// Arranging a world: the axis-aligned planes between its placements, and the order that they give.
#include "formats/clv/world.h"

#include "base/input_limits.h"

// Numbers the polygons and cells of the world, one placement after another, and finds its bounds.
static bool number_placements(world *whole, clv_error *error)
{
    uint64_t polygons = 0, cells = 0;
    whole->bounds = box_empty();
    for (uint32_t i = 0; i < whole->placements->len; i++) {
        placed_chunk *at = world_placement(whole, i);
        const chunk_summary *summary = &world_chunk(whole, at->placed.chunk)->summary;
        at->first_polygon = (uint32_t)polygons;
        at->first_cell = (uint32_t)cells;
        polygons += summary->polygon_count;
        cells += summary->cell_count;
        whole->bounds = box_union(whole->bounds, placed_box(&at->placed.place, summary->bounds));
    }
    whole->cell_count = (uint32_t)cells;
    return ((polygons < NO_INDEX && cells < NO_INDEX) ||
            FAIL(error, CLV_ERROR_LIMIT, "the world has %u polygons or cells, or more",
                 NO_INDEX)) &&
           (box_is_empty(whole->bounds) ||
            greater(vec3_length(whole->bounds.min), vec3_length(whole->bounds.max)) <=
                LIMIT_COORDINATE ||
            FAIL(error, CLV_ERROR_LIMIT, "the world reaches beyond %g", LIMIT_COORDINATE));
}

bool world_arrange(world *whole, clv_error *error)
{
    g_autofree clv_box *boxes = g_new(clv_box, whole->placements->len);
    for (uint32_t i = 0; i < whole->placements->len; i++) {
        const placed_chunk *at = world_placement(whole, i);
        boxes[i] = box_partition_core(
            at->box, at->scale * world_chunk(whole, at->placed.chunk)->summary.tolerance);
    }
    whole->order = g_new(uint32_t, whole->placements->len + 1);
    if (!number_placements(whole, error) ||
        !(box_partition_build(&whole->splits, NULL, boxes, whole->placements->len) ||
          FAIL_MEMORY(error))) {
        return false;
    }
    if (whole->splits.unparted == NO_INDEX) {
        return true;
    }
    clv_vec3 at = box_centre(boxes[whole->splits.unparted]);
    return FAIL(error, CLV_ERROR_INVALID,
                "no plane across an axis parts the level at %g %g %g from its neighbours",
                at.x + 0.0, at.y + 0.0, at.z + 0.0);
}

static bool is_in_view(const clv_view *view, clv_box box)
{
    bool is_in = true;
    for (size_t i = 0; is_in && i < view->frustum_plane_count; i++) {
        is_in = side_of_box(view->frustum[i], box, 0) != SIDE_BACK;
    }
    return is_in;
}

clv_indices world_order(world *whole, const clv_view *view)
{
    size_t count = box_partition_order(&whole->splits, view, whole->order), kept = 0;
    for (size_t i = 0; i < count; i++) {
        whole->order[kept] = whole->order[i];
        kept += is_in_view(view, world_placement(whole, whole->order[i])->box);
    }
    return (clv_indices){whole->order, kept};
}
