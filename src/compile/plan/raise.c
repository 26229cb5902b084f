// Raising a floor plan into three dimensions, stage by stage.
#include "compile/plan/plan.h"
#include "level/plan_storeys.h"

// Partitioning takes this share of a plan's time, and its surfaces the rest.
#define PARTITION_SHARE 0.7

// Under a low ceiling the start's eye is lowered to this share of the room's height.
#define HIGHEST_EYE_OF_ROOM 0.9

// An eye that is lifted out of a slab clears it by this share of its height.
#define LEAST_EYE_SHARE 0.25

// A point on a line goes to a side that is not void. NULL in the void.
static const subsector *leaf_at(const plan_layout *layout, clv_vec3 position)
{
    for (unsigned nudge = 0; nudge < 4; nudge++) {
        clv_vec3 probe =
            box_corner(box_grown((clv_box){position, position}, layout->plan->tolerance), nudge);
        const subsector *leaf = layout_subsector_at(layout, probe);
        if (leaf->sector != NO_INDEX) {
            return leaf;
        }
    }
    return NULL;
}

static double height_under(const floor_plan *plan, uint32_t sector, int flat, clv_vec3 position)
{
    return plan_height(&plan->sectors.items[sector].flats[flat],
                       (plan_point){position.x, position.y});
}

// The height of the first ground at or above the point that is not inside a solid slab. If slabs
// are solid from there to the ceiling, it is the point's own.
static double height_out_of_slabs(const floor_plan *plan, uint32_t sector, clv_vec3 point)
{
    plan_point under = {point.x, point.y};
    storey_list all;
    storeys_over(plan, sector, under, &all);
    double height = point.z;
    for (const storey *at = all.items; at < all.items + all.count; at++) {
        double top = plan_height(at->levels[CEILING], under);
        if (top > height && storey_contents(at) != CLV_CONTENTS_SOLID) {
            return height;
        }
        height = greater(height, top);
    }
    return point.z;
}

static bool place_things(clv_scene *scene, const plan_layout *layout, clv_error *error)
{
    const floor_plan *plan = layout->plan;
    for (size_t i = 0; i < plan->things.count; i++) {
        plan_thing thing = plan->things.items[i];
        const subsector *leaf = leaf_at(layout, thing.figure.position);
        if (!leaf) {
            continue;
        }
        thing.figure.position.z +=
            height_under(plan, leaf->sector, thing.flat, thing.figure.position);
        if (thing.flat == FLOOR) {
            thing.figure.position.z = height_out_of_slabs(plan, leaf->shown, thing.figure.position);
        }
        const plan_sector *sector = &plan->sectors.items[leaf->shown];
        const plan_slab *casting = storey_at(plan, leaf->shown, thing.figure.position).lamp;
        sector_color_set(thing.figure.color,
                         thing.is_bright ? UINT8_MAX
                         : casting       ? casting->light
                                         : sector->light,
                         casting ? casting->atmosphere : sector->atmosphere);
        if (!ARRAY_PUSH(scene->billboards, plan->is_placed
                                               ? billboard_moved(thing.figure, &plan->place)
                                               : thing.figure)) {
            return FAIL_MEMORY(error);
        }
    }
    return true;
}

// Lifts the start onto its floor. A start in the void is dropped.
static void place_start(start_view *start, const plan_layout *layout)
{
    const subsector *leaf = leaf_at(layout, start->eye);
    start->given = leaf != NULL;
    if (leaf) {
        double ground = height_under(layout->plan, leaf->shown, FLOOR, start->eye);
        double room = height_under(layout->plan, leaf->shown, CEILING, start->eye) - ground;
        double lift =
            ground + (leaf->is_open ? lesser(0, HIGHEST_EYE_OF_ROOM * room - start->eye.z) : 0);
        // The feet stand on any solid slab that they are in. An eye in one is put just above it.
        clv_vec3 point = {start->eye.x, start->eye.y, ground};
        double climb = height_out_of_slabs(layout->plan, leaf->shown, point) - ground;
        point.z = start->eye.z + lift + climb;
        double clear = height_out_of_slabs(layout->plan, leaf->shown, point);
        climb += clear > point.z ? clear - point.z + LEAST_EYE_SHARE * start->eye.z : 0;
        lift += start->eye.z + lift + climb < ground + room ? climb : 0;
        start->eye.z += lift;
        start->target.z += lift;
    }
}

static bool raise_plan(clv_scene *scene, const floor_plan *plan, progress *meter, clv_error *error)
{
    const clv_allocator *heap = scene->heap;
    plan_layout empty = {.plan = plan,
                         .corners.heap = heap,
                         .edges.heap = heap,
                         .nodes.heap = heap,
                         .leaves.heap = heap,
                         .first_polygon = (uint32_t)scene->mesh.polygons.count,
                         .homes.heap = heap,
                         .covered.heap = heap,
                         .overlap = {NO_INDEX, NO_INDEX}};
    if (!ARRAY_PUSH(scene->layouts, empty)) {
        return FAIL_MEMORY(error);
    }
    plan_layout *layout = &scene->layouts.items[scene->layouts.count - 1];
    bool done = plan_partition(layout, meter, error) && plan_add_surfaces(scene, layout, error) &&
                place_things(scene, layout, error);
    if (done && plan->start_is_above_floor) {
        place_start(&scene->start, layout);
    }
    return done;
}

bool scene_add_plan_surfaces(clv_scene *scene, const clv_tree_options *options, clv_error *error)
{
    progress meter = tree_options_meter(options);
    size_t count = scene->source->plans.count;
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        progress_begin_stage(&meter, PARTITION_SHARE * (double)(i + 1) / (double)count);
        done = raise_plan(scene, &scene->source->plans.items[i], &meter, error);
    }
    return done && progress_finish(&meter, error);
}
