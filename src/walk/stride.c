// One step of the body's own motion: on the ground, through the air, or swimming.
#include "walk/walker.h"

#define SECONDS CLV_WALK_STEP_SECONDS

// How fast the velocity closes on what is wished, as shares of the difference in a second.
#define GROUND_GRIP 14.0
#define WATER_GRIP 6.0

// In speeds a second.
#define AIR_ACCELERATION 3.0

#define SWIMMING_SPEED 0.7
#define FASTEST_MOVE 16.0

enum {
    MOST_SLIDES = 5
};

typedef struct slide_result {
    clv_vec3 end, velocity;
    bool was_blocked, met_ground;
    uint32_t carrier;
} slide_result;

stage_hit walker_push(const clv_walker *walker, moving_box *box, clv_vec3 by, uint32_t ignored)
{
    box->end = vec3_add(box->start, by);
    stage_hit hit = stage_sweep(&walker->set, *box, ignored);
    box->start = contact_is_made(hit.met)
                     ? vec3_lerp(box->start, box->end, greater(hit.met.fraction, 0))
                     : box->end;
    return hit;
}

static bool is_ground(const clv_walker *walker, contact met)
{
    return contact_is_made(met) && walker_rise(walker, met.normal) >= walker->least_ground_cosine;
}

// What is left of a motion along the last of the planes, or along its crease with another.
static clv_vec3 along_planes(clv_vec3 motion, const clv_vec3 *normals, size_t count)
{
    clv_vec3 last = normals[count - 1];
    double rounding = -1e-12 * vec3_length(motion);
    motion = vec3_add_scaled(motion, last, -lesser(vec3_dot(motion, last), 0));
    bool is_in_crease = false;
    for (size_t i = 0; i + 1 < count; i++) {
        if (vec3_dot(motion, normals[i]) < rounding) {
            clv_vec3 crease = vec3_normalize(vec3_cross(last, normals[i]));
            motion = vec3_scale(crease, is_in_crease ? 0 : vec3_dot(motion, crease));
            is_in_crease = true;
        }
    }
    return motion;
}

// A level slide takes every surface as upright, so that it neither climbs nor sinks.
static slide_result glide(const clv_walker *walker, moving_box box, clv_vec3 motion,
                          clv_vec3 velocity, bool stays_level)
{
    slide_result result = {.velocity = velocity};
    clv_vec3 normals[MOST_SLIDES];
    for (size_t count = 0; count < MOST_SLIDES && !vec3_is_zero(motion);) {
        stage_hit hit = walker_push(walker, &box, motion, NO_INDEX);
        if (!contact_is_made(hit.met)) {
            break;
        }
        result.was_blocked = true;
        if (is_ground(walker, hit.met)) {
            result.met_ground = true;
            result.carrier = hit.mover;
        }
        clv_vec3 normal =
            stays_level ? vec3_normalize(walker_level(walker, hit.met.normal)) : hit.met.normal;
        if (vec3_is_zero(normal)) {
            result.velocity = normal;
            break;
        }
        normals[count++] = normal;
        motion = along_planes(vec3_scale(motion, 1 - hit.met.fraction), normals, count);
        result.velocity = along_planes(result.velocity, normals, count);
    }
    result.end = box.start;
    return result;
}

static moving_box body_box(const clv_walker *walker)
{
    return (moving_box){.half_size = walker->half_size, .start = walker->centre};
}

// Up by at most `lift`, across, and down to ground no more than `drop` below the start. Without
// such ground it comes back to its height, and goes nowhere if something too steep is in the way of
// that.
static slide_result stride(const clv_walker *walker, moving_box box, double lift, double drop)
{
    clv_vec3 from = box.start, level = walker_level(walker, walker->velocity);
    if (lift > 0) {
        walker_push(walker, &box, vec3_scale(walker->up, lift), NO_INDEX);
    }
    double lifted = walker_rise(walker, vec3_sub(box.start, from));
    slide_result result = glide(walker, box, vec3_scale(level, SECONDS), level, true);
    box.start = result.end;
    stage_hit below = walker_push(walker, &box, vec3_scale(walker->up, -lifted - drop), NO_INDEX);
    result.met_ground = is_ground(walker, below.met);
    result.carrier = below.mover;
    bool is_higher = walker_rise(walker, vec3_sub(box.start, from)) > 0;
    result.end = result.met_ground ? box.start
                 : is_higher       ? from
                                   : vec3_add_scaled(result.end, walker->up, -lifted);
    return result;
}

static double progress_of(const clv_walker *walker, const slide_result *way)
{
    return vec3_dot(vec3_sub(way->end, walker->centre),
                    vec3_normalize(walker_level(walker, walker->velocity)));
}

// How high the step ahead is, as found by the soles alone.
static double measure_step(const clv_walker *walker)
{
    double tolerance = walker->set.tolerance;
    double cut = walker_half_height(walker) - tolerance;
    moving_box soles = {.half_size = vec3_add_scaled(walker->half_size, vec3_abs(walker->up), -cut),
                        .start = vec3_add_scaled(walker->centre, walker->up, -cut)};
    slide_result way = stride(walker, soles, walker->body.step + tolerance, tolerance);
    return walker_rise(walker, vec3_sub(way.end, soles.start));
}

// Tries the level way, then a whole step up. Under a lintel only a lift of just the step's height
// will do.
static slide_result best_stride(const clv_walker *walker, double drop)
{
    double tolerance = walker->set.tolerance;
    slide_result best = stride(walker, body_box(walker), 0, drop);
    for (int attempt = 0; attempt < 2 && best.was_blocked; attempt++) {
        double lift = attempt == 0 ? walker->body.step + tolerance : measure_step(walker);
        if (lift > 0) {
            slide_result other = stride(walker, body_box(walker), lift, drop);
            bool is_further =
                progress_of(walker, &other) > progress_of(walker, &best) + tolerance / 64;
            best = is_further ? other : best;
        }
    }
    return best;
}

static void close_on(clv_walker *walker, clv_vec3 wish, double grip)
{
    walker->velocity = vec3_lerp(walker->velocity, wish, grip * SECONDS);
    if (vec3_distance(walker->velocity, wish) < 1e-3 * walker->body.speed) {
        walker->velocity = wish;
    }
}

static void take_stride(clv_walker *walker, const slide_result *way)
{
    walker->eye_lag -= walker_rise(walker, vec3_sub(way->end, walker->centre));
    walker->centre = way->end;
    walker->velocity = way->velocity;
}

static void walk(clv_walker *walker, clv_vec3 wish)
{
    close_on(walker, walker_level(walker, wish), GROUND_GRIP);
    slide_result way = best_stride(walker, walker->body.step + 2 * walker->set.tolerance);
    take_stride(walker, &way);
    walker->on_ground = way.met_ground;
    walker->carrier = way.carrier;
}

static void swim(clv_walker *walker, clv_vec3 wish)
{
    close_on(walker, vec3_scale(wish, SWIMMING_SPEED), WATER_GRIP);
    clv_vec3 upward = vec3_scale(walker->up, walker_rise(walker, walker->velocity));
    slide_result across = best_stride(walker, 0);
    take_stride(walker, &across);
    slide_result way = glide(walker, body_box(walker), vec3_scale(upward, SECONDS), upward, false);
    walker->centre = way.end;
    walker->velocity = vec3_add(walker->velocity, way.velocity);
    walker->on_ground = false;
}

static void fall(clv_walker *walker, clv_vec3 wish)
{
    // Steering is too weak to drive the body up a slope that it cannot stand on.
    const clv_body *body = &walker->body;
    double steering =
        lesser(AIR_ACCELERATION * body->speed, 0.9 * body->gravity * tan(radians(body->slope)));
    clv_vec3 level = walker_level(walker, wish), heading = vec3_normalize(level);
    double wanted = vec3_length(level) - vec3_dot(walker->velocity, heading);
    clv_vec3 velocity =
        vec3_add_scaled(walker->velocity, heading, clamp(wanted, 0, steering * SECONDS));

    // The mean velocity over the step, so that a flight is the exact parabola.
    double loss = body->gravity * SECONDS;
    clv_vec3 motion = vec3_scale(vec3_add_scaled(velocity, walker->up, -loss / 2), SECONDS);
    slide_result way = glide(walker, body_box(walker), motion,
                             vec3_add_scaled(velocity, walker->up, -loss), false);

    // Held between two steep faces, it may at least jump.
    bool is_wedged = way.was_blocked && walker_rise(walker, motion) < 0 &&
                     fabs(walker_rise(walker, way.velocity)) < loss / 1024;
    walker->centre = way.end;
    walker->on_ground = way.met_ground || is_wedged;
    walker->carrier = way.met_ground ? way.carrier : NO_INDEX;
    walker->velocity = walker->on_ground ? walker_level(walker, way.velocity) : way.velocity;
}

static void leap(clv_walker *walker, double height)
{
    walker->velocity = vec3_add_scaled(walker_level(walker, walker->velocity), walker->up,
                                       sqrt(2 * walker->body.gravity * height));
    walker->on_ground = false;
}

void walker_move(clv_walker *walker, const clv_walk_input *input)
{
    const clv_body *body = &walker->body;
    double share = vec3_length(input->move);
    clv_vec3 wish = isfinite(share) ? vec3_scale(vec3_normalize(input->move),
                                                 lesser(share, FASTEST_MOVE) * body->speed)
                                    : (clv_vec3){0, 0, 0};
    bool was_swimming = walker->is_swimming;
    walker->is_swimming = walker->may_climb || walker_is_in_liquid(walker, walker->centre);
    if (walker->is_swimming) {
        swim(walker, input->jump
                         ? vec3_add_scaled(walker_level(walker, wish), walker->up, body->speed)
                         : wish);
        return;
    }
    // A jump from the surface gets as high above it as one from the ground.
    if (input->jump && (walker->on_ground || was_swimming)) {
        leap(walker, body->jump + (was_swimming ? body->height / 2 : 0));
    }
    (walker->on_ground ? walk : fall)(walker, wish);
}
