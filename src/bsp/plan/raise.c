// Raising a floor plan into three dimensions, stage by stage.
#include "bsp/plan/plan.h"

// A point on a line goes to a side that is not void. NULL in the void.
static const plan_leaf *leaf_at(const clv_scene *scene, clv_vec3 position)
{
    const plan_layout *layout = &scene->plan->layout;
    for (unsigned nudge = 0; nudge < 4; nudge++) {
        clv_vec3 probe =
            box_corner(box_grown((clv_box){position, position}, scene->tolerance), nudge);
        uint32_t at = layout->root;
        while (!(at & PLAN_LEAF_BIT)) {
            const plan_node *split = &layout->nodes.items[at];
            at = split->child[plane_distance(split->line, probe) <= 0];
        }
        if (layout->leaves.items[at & ~PLAN_LEAF_BIT].sector != NO_INDEX) {
            return &layout->leaves.items[at & ~PLAN_LEAF_BIT];
        }
    }
    return NULL;
}

static double height_under(const floor_plan *plan, uint32_t sector, int flat, clv_vec3 position)
{
    return plan_height(&plan->sectors.items[sector].flats[flat],
                       (plan_point){position.x, position.y});
}

static bool place_things(clv_scene *scene, clv_error *error)
{
    const floor_plan *plan = scene->plan;
    for (size_t i = 0; i < plan->things.count; i++) {
        plan_thing thing = plan->things.items[i];
        const plan_leaf *leaf = leaf_at(scene, thing.figure.position);
        if (!leaf) {
            continue;
        }
        thing.figure.position.z +=
            height_under(plan, leaf->sector, thing.flat, thing.figure.position);
        int light = thing.is_bright ? UINT8_MAX : plan->sectors.items[leaf->shown].light;
        memset(thing.figure.color, (int)clamp(light, 0, UINT8_MAX), 3);
        if (!scene_add_sprite(scene, thing.figure, error)) {
            return false;
        }
    }
    return true;
}

// The eye stays under a low ceiling. A start in the void is no use.
static void place_start(clv_scene *scene)
{
    scene_start *start = &scene->start;
    const plan_leaf *leaf = leaf_at(scene, start->eye);
    start->given = leaf != NULL;
    if (leaf) {
        double ground = height_under(scene->plan, leaf->shown, FLOOR, start->eye);
        double room = height_under(scene->plan, leaf->shown, CEILING, start->eye) - ground;
        double lift = ground + (leaf->is_open ? lesser(0, 0.9 * room - start->eye.z) : 0);
        start->eye.z += lift;
        start->target.z += lift;
    }
}

bool scene_raise_plan(clv_scene *scene, const clv_tree_options *options, clv_error *error)
{
    progress meter = tree_options_meter(options);
    progress_begin_stage(&meter, 0.7);
    // The faces are flat and convex already.
    scene->finished = false;
    bool done = plan_partition(scene, &meter, error) && plan_add_surfaces(scene, error) &&
                place_things(scene, error);
    scene->finished = true;
    if (done && scene->plan->start_is_above_floor) {
        place_start(scene);
    }
    return done && progress_finish(&meter, error);
}
