// One step of the body's own motion: on the ground, through the air, or swimming. The method is
// collide and slide, with a step up tried wherever the way is blocked.
#include "walk/walker.h"

#define SECONDS CLV_WALK_STEP_SECONDS

// How fast the velocity closes on what is wished, as shares of the difference in a second.
#define GROUND_GRIP 14.0
#define WATER_GRIP 6.0

// The most that steering in the air adds in a second, in multiples of the body's speed.
#define AIR_ACCELERATION 3.0

// These are multiples of the body's speed too.
#define SWIMMING_SPEED 0.7
#define FASTEST_MOVE 16.0

// A motion that was projected onto a plane may still point into it by this share of its length.
#define PROJECTION_ROUNDING 1e-12

// Within this share of the body's speed, the velocity snaps to the wished one, so that the body
// comes to rest.
#define VELOCITY_SNAP 1e-3

// The ground is sought this many gaps beyond a step's height: one is the gap under the box, and one
// is to spare.
#define STEP_DOWN_GAPS 2

// Steering in the air is at most this share of what would push the body up the gentlest slope that
// it cannot stand on.
#define MOST_STEERING_OF_SLOPE 0.9

// A falling body is wedged if it keeps less than this share of the speed that gravity adds in a
// step.
#define WEDGED_SHARE (1.0 / 1024)

enum {
    MOST_SLIDES = 5
};

typedef struct slide_result {
    clv_vec3 end, velocity;
    bool was_blocked, met_ground;
    uint32_t carrier;
} slide_result;

walk_hit walker_push(const clv_walker *walker, moving_box *box, clv_vec3 by, uint32_t ignored)
{
    box->end = vec3_add(box->start, by);
    walk_hit hit = walk_world_sweep(&walker->world, *box, ignored);
    box->start = contact_is_made(hit.met)
                     ? vec3_lerp(box->start, box->end, greater(hit.met.fraction, 0))
                     : box->end;
    return hit;
}

static bool is_ground(const clv_walker *walker, contact met)
{
    return contact_is_made(met) && walker_rise(walker, met.normal) >= walker->least_ground_cosine;
}

// Clips a motion to the planes met so far. It is projected onto the last plane. If it then points
// into an earlier one it follows their crease, and if it points into a third it stops.
static clv_vec3 clip_to_planes(clv_vec3 motion, const clv_vec3 *normals, size_t count)
{
    clv_vec3 last = normals[count - 1];
    double rounding = -PROJECTION_ROUNDING * vec3_length(motion);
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

// Moves the box by `motion`, sliding along up to MOST_SLIDES surfaces, and clips the velocity
// likewise. With `stays_level` every surface counts as vertical, so the box neither climbs nor
// sinks.
static slide_result collide_and_slide(const clv_walker *walker, moving_box box, clv_vec3 motion,
                                      clv_vec3 velocity, bool stays_level)
{
    slide_result result = {.velocity = velocity};
    clv_vec3 normals[MOST_SLIDES];
    for (size_t count = 0; count < MOST_SLIDES && !vec3_is_zero(motion);) {
        walk_hit hit = walker_push(walker, &box, motion, NO_INDEX);
        if (!contact_is_made(hit.met)) {
            break;
        }
        result.was_blocked = true;
        if (is_ground(walker, hit.met)) {
            result.met_ground = true;
            result.carrier = hit.mover;
        }
        clv_vec3 normal = stays_level ? vec3_normalize(walker_horizontal(walker, hit.met.normal))
                                      : hit.met.normal;
        if (vec3_is_zero(normal)) {
            result.velocity = normal;
            break;
        }
        normals[count++] = normal;
        motion = clip_to_planes(vec3_scale(motion, 1 - hit.met.fraction), normals, count);
        result.velocity = clip_to_planes(result.velocity, normals, count);
    }
    result.end = box.start;
    return result;
}

static moving_box body_box(const clv_walker *walker)
{
    return (moving_box){.half_size = walker->half_size, .start = walker->centre};
}

// Moves the box up by at most `lift`, across by its velocity, and down to ground at most `drop`
// below its start. If there is no such ground, the box ends at its starting height. If something
// too steep to stand on keeps it above that height, it does not move at all.
static slide_result stride(const clv_walker *walker, moving_box box, double lift, double drop)
{
    clv_vec3 from = box.start, horizontal = walker_horizontal(walker, walker->velocity);
    if (lift > 0) {
        walker_push(walker, &box, vec3_scale(walker->up, lift), NO_INDEX);
    }
    double lifted = walker_rise(walker, vec3_sub(box.start, from));
    slide_result result =
        collide_and_slide(walker, box, vec3_scale(horizontal, SECONDS), horizontal, true);
    box.start = result.end;
    walk_hit below = walker_push(walker, &box, vec3_scale(walker->up, -lifted - drop), NO_INDEX);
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
                    vec3_normalize(walker_horizontal(walker, walker->velocity)));
}

// Returns the height of the step ahead. It strides with a thin box at the soles, which a low
// ceiling does not stop.
static double measure_step(const clv_walker *walker)
{
    double tolerance = walker->world.tolerance;
    double cut = walker_half_height(walker) - tolerance;
    moving_box soles = {.half_size = vec3_add_scaled(walker->half_size, vec3_abs(walker->up), -cut),
                        .start = vec3_add_scaled(walker->centre, walker->up, -cut)};
    slide_result way = stride(walker, soles, walker->body.step + tolerance, tolerance);
    return walker_rise(walker, vec3_sub(way.end, soles.start));
}

// Returns whichever stride gets furthest: a level one, one lifted by the body's whole step height,
// or one lifted by the height of the step ahead. Only the last fits under a low lintel.
static slide_result best_stride(const clv_walker *walker, double drop)
{
    double tolerance = walker->world.tolerance;
    slide_result best = stride(walker, body_box(walker), 0, drop);
    for (int attempt = 0; attempt < 2 && best.was_blocked; attempt++) {
        double lift = attempt == 0 ? walker->body.step + tolerance : measure_step(walker);
        if (lift > 0) {
            slide_result other = stride(walker, body_box(walker), lift, drop);
            bool is_further = progress_of(walker, &other) >
                              progress_of(walker, &best) + LEAST_MOVE_GAPS * tolerance;
            best = is_further ? other : best;
        }
    }
    return best;
}

static void approach_velocity(clv_walker *walker, clv_vec3 wish, double grip)
{
    walker->velocity = vec3_lerp(walker->velocity, wish, grip * SECONDS);
    if (vec3_distance(walker->velocity, wish) < VELOCITY_SNAP * walker->body.speed) {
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
    approach_velocity(walker, walker_horizontal(walker, wish), GROUND_GRIP);
    slide_result way =
        best_stride(walker, walker->body.step + STEP_DOWN_GAPS * walker->world.tolerance);
    take_stride(walker, &way);
    walker->on_ground = way.met_ground;
    walker->carrier = way.carrier;
}

static void swim(clv_walker *walker, clv_vec3 wish)
{
    approach_velocity(walker, vec3_scale(wish, SWIMMING_SPEED), WATER_GRIP);
    clv_vec3 upward = vec3_scale(walker->up, walker_rise(walker, walker->velocity));
    slide_result across = best_stride(walker, 0);
    take_stride(walker, &across);
    slide_result way =
        collide_and_slide(walker, body_box(walker), vec3_scale(upward, SECONDS), upward, false);
    walker->centre = way.end;
    walker->velocity = vec3_add(walker->velocity, way.velocity);
    walker->on_ground = false;
}

static void move_in_air(clv_walker *walker, clv_vec3 wish)
{
    const clv_body *body = &walker->body;
    double steering = lesser(AIR_ACCELERATION * body->speed,
                             MOST_STEERING_OF_SLOPE * body->gravity * tan(radians(body->slope)));
    clv_vec3 horizontal = walker_horizontal(walker, wish), heading = vec3_normalize(horizontal);
    double wanted = vec3_length(horizontal) - vec3_dot(walker->velocity, heading);
    clv_vec3 velocity =
        vec3_add_scaled(walker->velocity, heading, clamp(wanted, 0, steering * SECONDS));

    // The motion uses the mean velocity over the step, so that a flight is an exact parabola.
    double loss = body->gravity * SECONDS;
    clv_vec3 motion = vec3_scale(vec3_add_scaled(velocity, walker->up, -loss / 2), SECONDS);
    slide_result way = collide_and_slide(walker, body_box(walker), motion,
                                         vec3_add_scaled(velocity, walker->up, -loss), false);

    // A body that is wedged between steep faces counts as on the ground, so that it can jump out.
    bool is_wedged = way.was_blocked && walker_rise(walker, motion) < 0 &&
                     fabs(walker_rise(walker, way.velocity)) < WEDGED_SHARE * loss;
    walker->centre = way.end;
    walker->on_ground = way.met_ground || is_wedged;
    walker->carrier = way.met_ground ? way.carrier : NO_INDEX;
    walker->velocity = walker->on_ground ? walker_horizontal(walker, way.velocity) : way.velocity;
}

static void start_jump(clv_walker *walker, double height)
{
    walker->velocity = vec3_add_scaled(walker_horizontal(walker, walker->velocity), walker->up,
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
                         ? vec3_add_scaled(walker_horizontal(walker, wish), walker->up, body->speed)
                         : wish);
        return;
    }
    // A jump out of a liquid lifts the feet as far above its surface as a jump from the ground
    // would.
    if (input->jump && (walker->on_ground || was_swimming)) {
        start_jump(walker, body->jump + (was_swimming ? body->height / 2 : 0));
    }
    (walker->on_ground ? walk : move_in_air)(walker, wish);
}
