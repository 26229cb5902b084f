#include "fuzz/questions.h"

#include "formats/clv/world_query.h"

#include <cleave/order.h>
#include <cleave/walk.h>

#define STEPS_WALKED 8

static void ask_world(world *whole, clv_vec3 start, clv_vec3 end)
{
    clv_location place;
    clv_hit hit;
    clv_error ignored;
    world_order(whole, &(clv_view){.eye = start});
    world_locate(whole, end, &place, &ignored);
    world_trace(whole, 1, start, end, &hit, &ignored);
}

static void pose_movers(const clv_scene *scene)
{
    pose_set poses;
    clv_error ignored;
    if (pose_set_create(&poses, scene, &ignored)) {
        pose_set_update(&poses, 1, NULL);
    }
    pose_set_free(&poses);
}

static void walk(const document *opened)
{
    clv_error ignored;
    clv_walker *walker = clv_walker_create(opened->level.tree, opened->level.cells, NULL, &ignored);
    for (int i = 0; walker && i < STEPS_WALKED; i++) {
        clv_walker_step(walker, &(clv_walk_input){.move = {1, 0, 0}});
    }
    clv_walker_destroy(walker);
}

void ask_questions(const document *opened)
{
    clv_box bounds = clv_cells_bounds(opened->level.cells);
    if (opened->world) {
        ask_world(opened->world, bounds.min, bounds.max);
        return;
    }
    clv_order *order = clv_order_create(opened->level.tree);
    clv_order_back_to_front(order, &(clv_view){.eye = bounds.min});
    clv_order_destroy(order);
    clv_cells_locate(opened->level.cells, box_centre(bounds));
    clv_tree_trace(opened->level.tree, bounds.max, bounds.min);
    clv_tree_sweep(opened->level.tree, opened->level.cells, (clv_vec3){0.1, 0.1, 0.1}, bounds.max,
                   bounds.min);
    pose_movers(opened->level.scene);
    walk(opened);
}
