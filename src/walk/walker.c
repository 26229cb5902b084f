// The walker's life, and its step as a list of parts.
#include "walk/walker.h"

#include "bsp/tree.h"

// The gap that the box keeps from every surface, as a share of its height. It is the body's and not
// the scene's, which on a wide landscape is as much as a step.
#define GAP_OF_HEIGHT (1.0 / 4096)

// The box is smaller by this many gaps all round, so that it passes an opening of just its size.
#define SLIMMING_GAPS 2

// The share of its lag that the eye makes up in a second.
#define EYE_RECOVERY 14.0

static bool prepare(clv_walker *walker, const clv_tree *tree, const clv_cells *cells,
                    clv_error *error)
{
    const clv_scene *level = tree->scene;
    const clv_body *body = &walker->body;
    double gap = GAP_OF_HEIGHT * body->height, half_width = body->width / 2 - SLIMMING_GAPS * gap;
    walker->half_size = vec3_add_scaled((clv_vec3){half_width, half_width, half_width},
                                        vec3_abs(walker->up), (body->height - body->width) / 2);
    // A slope of just the limit is stood on, whatever the rounding.
    walker->least_ground_cosine = cos(radians(body->slope)) - 1e-9;
    if (!stage_create(&walker->set, tree, cells, gap, error)) {
        return false;
    }
    size_t trigger_count = level->machinery.triggers.count;
    walker->movers = HEAP_NEW(level->heap, mover_state, walker->set.cast->movers.count);
    walker->touches = HEAP_NEW(level->heap, bool, trigger_count);
    walker->is_live = HEAP_NEW(level->heap, bool, level->machinery.machines.count);
    walker->events = HEAP_NEW(level->heap, clv_walk_event, trigger_count + 1);
    return (walker->movers && walker->touches && walker->is_live && walker->events) ||
           FAIL_MEMORY(error);
}

clv_walker *clv_walker_create(const clv_tree *tree, const clv_cells *cells,
                              const clv_walk_options *options, clv_error *error)
{
    clv_walk_options given = options ? *options : (clv_walk_options){.time = 0};
    const clv_scene *level = tree->scene;
    if (!body_resolve(&given.body, level, error) ||
        !(cells || !stage_needs_cells(level) ||
          FAIL(error, CLV_ERROR_ARGUMENT, "a level of brushes or sectors needs its cells"))) {
        return NULL;
    }
    clv_walker *walker = HEAP_NEW(level->heap, clv_walker, 1);
    if (!walker) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    walker->body = given.body;
    int axis = vec3_is_zero(given.up) ? level->up_axis : vec3_main_axis(given.up);
    walker->up = vec3_scale(vec3_axis(axis), vec3_along(given.up, axis) < 0 ? -1 : 1);
    if (prepare(walker, tree, cells, error)) {
        walker_start_movers(walker, given.time);
        if (walker_place_at_start(walker) ||
            FAIL(error, CLV_ERROR_ARGUMENT, "there is no ground for a body %g high and %g wide",
                 given.body.height, given.body.width)) {
            return walker;
        }
    }
    clv_walker_destroy(walker);
    return NULL;
}

void clv_walker_destroy(clv_walker *walker)
{
    if (!walker) {
        return;
    }
    const clv_allocator *heap = walker->set.level->heap;
    heap_free(heap, walker->movers);
    heap_free(heap, walker->touches);
    heap_free(heap, walker->is_live);
    heap_free(heap, walker->events);
    stage_free(&walker->set);
    heap_free(heap, walker);
}

clv_body clv_walker_body(const clv_walker *walker)
{
    return walker->body;
}

clv_walk_state clv_walker_state(const clv_walker *walker)
{
    const clv_body *body = &walker->body;
    clv_vec3 feet = vec3_add_scaled(walker->centre, walker->up, -walker_waist(walker));
    double depth = -walker_altitude(walker, feet);
    return (clv_walk_state){.feet = feet,
                            .eye = vec3_add_scaled(feet, walker->up, body->eye + walker->eye_lag),
                            .velocity = walker->velocity,
                            .on_ground = walker->on_ground,
                            .is_swimming = walker->is_swimming,
                            .is_lost = depth > 4 * body->height && !walker->on_ground &&
                                       !walker->is_swimming,
                            .is_still = walker->is_still};
}

// The eye stays well inside the box, and so never sees through a ceiling.
static void settle_eye(clv_walker *walker)
{
    const clv_body *body = &walker->body;
    double lag = clamp(walker->eye_lag * (1 - EYE_RECOVERY * CLV_WALK_STEP_SECONDS),
                       -0.75 * body->eye, 0.75 * (body->height - body->eye));
    walker->eye_lag = fabs(lag) > walker->set.tolerance ? lag : 0;
}

clv_walk_events clv_walker_step(clv_walker *walker, const clv_walk_input *input)
{
    clv_vec3 before = walker->centre;
    walker->event_count = 0;
    bool movers_run = walker_run_movers(walker, input->holds_time);
    walker_move(walker, input);
    settle_eye(walker);
    walker_meet_triggers(walker, before);
    walker->is_still = !movers_run && walker->event_count == 0 && walker->eye_lag == 0 &&
                       (walker->on_ground || walker->is_swimming) &&
                       vec3_is_zero(walker->velocity) &&
                       vec3_distance(before, walker->centre) < walker->set.tolerance / 64;
    return (clv_walk_events){walker->events, walker->event_count};
}
