// Creates and destroys a walker, reports its state, and runs the parts of each step in order.
#include "walk/walker.h"

// The box keeps this gap from every surface, as a share of its height. The gap is the walk world's
// tolerance. The scene's own would not do, since on a wide terrain it is as high as a step.
#define GAP_OF_HEIGHT (1.0 / 4096)

// The box is smaller by this many gaps all round, so that it passes an opening of just its size.
#define SLIMMING_GAPS 2

// The share of its lag that the eye makes up in a second.
#define EYE_RECOVERY 14.0

// This is taken off the slope limit's cosine, so that a slope of exactly the limit can be stood on
// whatever the rounding.
#define COSINE_ROUNDING 1e-9

// The eye may lag by this share of its distance to the top or the bottom of the box.
#define MOST_LAG_SHARE 0.75

// A body that has fallen this many of its heights below the level is lost.
#define LOST_HEIGHTS 4

static bool prepare(clv_walker *walker, const clv_tree *tree, const clv_cells *cells,
                    bool is_strict, clv_error *error)
{
    const clv_scene *scene = tree->scene;
    const game_rules *rules = is_strict && scene->source->rules.game ? &scene->source->rules : NULL;
    const machine_set *machinery = rules ? &rules->machinery : &scene->source->machinery;
    const clv_body *body = &walker->body;
    double gap = GAP_OF_HEIGHT * body->height, half_width = body->width / 2 - SLIMMING_GAPS * gap;
    walker->half_size = vec3_add_scaled((clv_vec3){half_width, half_width, half_width},
                                        vec3_abs(walker->up), (body->height - body->width) / 2);
    walker->least_ground_cosine = cos(radians(body->slope)) - COSINE_ROUNDING;
    if (!walk_world_create(&walker->world, tree, cells, machinery, gap, error)) {
        return false;
    }
    size_t trigger_count = machinery->triggers.count;
    walker->movers = HEAP_NEW(scene->heap, mover_state, walker->world.moving->source->movers.count);
    walker->touches = HEAP_NEW(scene->heap, bool, trigger_count);
    walker->is_live = HEAP_NEW(scene->heap, bool, machinery->machines.count);
    walker->events = HEAP_NEW(scene->heap, clv_walk_event, trigger_count + 1);
    return (walker->movers && walker->touches && walker->is_live && walker->events &&
            (!rules || game_create(&walker->game, rules, scene->heap))) ||
           FAIL_MEMORY(error);
}

clv_walker *walker_create(const clv_tree *tree, const clv_cells *cells,
                          const clv_walk_options *options, bool is_strict, clv_error *error)
{
    clv_walk_options given = options ? *options : (clv_walk_options){.time = 0};
    const clv_scene *scene = tree->scene;
    if (!body_resolve(&given.body, scene, error) ||
        !(cells || !walk_world_needs_cells(scene) ||
          FAIL(error, CLV_ERROR_ARGUMENT, "a level of brushes or sectors needs its cells"))) {
        return NULL;
    }
    clv_walker *walker = HEAP_NEW(scene->heap, clv_walker, 1);
    if (!walker) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    walker->body = given.body;
    int axis = vec3_is_zero(given.up) ? scene->source->up_axis : vec3_main_axis(given.up);
    walker->up = vec3_scale(vec3_axis(axis), vec3_along(given.up, axis) < 0 ? -1 : 1);
    if (prepare(walker, tree, cells, is_strict, error)) {
        walker_start_again(walker, given.time);
        if (walker_place_at_start(walker) ||
            FAIL(error, CLV_ERROR_ARGUMENT, "there is no ground for a body %g high and %g wide",
                 given.body.height, given.body.width)) {
            return walker;
        }
    }
    clv_walker_destroy(walker);
    return NULL;
}

clv_walker *clv_walker_create(const clv_tree *tree, const clv_cells *cells,
                              const clv_walk_options *options, clv_error *error)
{
    return walker_create(tree, cells, options, false, error);
}

void clv_walker_destroy(clv_walker *walker)
{
    if (!walker) {
        return;
    }
    const clv_allocator *heap = walker->world.scene->heap;
    heap_free(heap, walker->movers);
    heap_free(heap, walker->touches);
    heap_free(heap, walker->is_live);
    heap_free(heap, walker->events);
    game_free(&walker->game, heap);
    walk_world_free(&walker->world);
    heap_free(heap, walker);
}

clv_body clv_walker_body(const clv_walker *walker)
{
    return walker->body;
}

clv_walk_state clv_walker_state(const clv_walker *walker)
{
    const clv_body *body = &walker->body;
    clv_vec3 feet = vec3_add_scaled(walker->centre, walker->up, -walker_centre_height(walker));
    double depth = -walker_altitude(walker, feet);
    return (clv_walk_state){.feet = feet,
                            .eye = vec3_add_scaled(feet, walker->up, body->eye + walker->eye_lag),
                            .velocity = walker->velocity,
                            .on_ground = walker->on_ground,
                            .is_swimming = walker->is_swimming,
                            .is_lost = depth > LOST_HEIGHTS * body->height && !walker->on_ground &&
                                       !walker->is_swimming,
                            .is_still = walker->is_still};
}

// The eye lags behind a step up or down, and catches up smoothly. It stays well inside the box, and
// so never sees through a ceiling.
static void settle_eye(clv_walker *walker)
{
    const clv_body *body = &walker->body;
    double lag = clamp(walker->eye_lag * (1 - EYE_RECOVERY * CLV_WALK_STEP_SECONDS),
                       -MOST_LAG_SHARE * body->eye, MOST_LAG_SHARE * (body->height - body->eye));
    walker->eye_lag = fabs(lag) > walker->world.tolerance ? lag : 0;
}

clv_walk_events clv_walker_step(clv_walker *walker, const clv_walk_input *input)
{
    clv_vec3 before = walker->centre;
    walker->event_count = 0;
    bool movers_run = walker_run_movers(walker, input->holds_time);
    walker_move(walker, input);
    settle_eye(walker);
    walker_meet_triggers(walker, before);
    walker->is_still =
        !movers_run && walker->event_count == 0 && walker->eye_lag == 0 &&
        (walker->on_ground || walker->is_swimming) && vec3_is_zero(walker->velocity) &&
        vec3_distance(before, walker->centre) < LEAST_MOVE_GAPS * walker->world.tolerance;
    return (clv_walk_events){walker->events, walker->event_count};
}
