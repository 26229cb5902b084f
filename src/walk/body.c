// Chooses the body's size and speeds from the caller, the level and a guess, and validates them.
#include "walk/walker.h"

// A model whose longest side is between these is taken to be in metres.
#define LEAST_METRES 5.0
#define MOST_METRES 300.0

// Any other is taken to be this many bodies long.
#define BODIES_IN_A_MODEL 20.0

// The gap that the box keeps from surfaces grows with its height, and must stay well below its
// width.
#define MOST_HEIGHT_OF_WIDTH 100

// Fills the zero fields of `given` from `base`, scaling lengths by the ratio of their heights.
static clv_body with_defaults(clv_body given, clv_body base)
{
    double scale = given.height != 0 ? given.height / base.height : 1;
    for (const body_key *key = body_keys; key->name; key++) {
        double *value = body_value(&given, key);
        *value = *value != 0 ? *value : *body_value(&base, key) * (key->is_length ? scale : 1);
    }
    return given;
}

bool body_resolve(clv_body *body, const clv_scene *scene, clv_error *error)
{
    static const clv_body person = {.height = PERSON_HEIGHT,
                                    .width = 0.5,
                                    .eye = 1.65,
                                    .step = 0.35,
                                    .slope = 46,
                                    .speed = 3.5,
                                    .jump = 0.9,
                                    .gravity = 9.81};
    clv_vec3 half = box_half_size(scene->bounds);
    double side = box_is_empty(scene->bounds) ? 0 : 2 * vec3_along(half, vec3_main_axis(half));
    bool is_metric =
        scene->source->terrains.count > 0 || (side >= LEAST_METRES && side <= MOST_METRES);
    clv_body guess =
        with_defaults((clv_body){.height = is_metric ? 0 : side / BODIES_IN_A_MODEL}, person);
    *body = with_defaults(*body, with_defaults(scene->source->machinery.body, guess));
    for (const body_key *key = body_keys; key->name; key++) {
        double value = *body_value(body, key);
        if (!(value > 0 && value <= key->most)) {
            return FAIL(error, CLV_ERROR_ARGUMENT,
                        "the body's %s is %g, and must be above 0 and at most %g", key->name, value,
                        key->most);
        }
    }
    return (greater(body->eye, body->step) < body->height ||
            FAIL(error, CLV_ERROR_ARGUMENT,
                 "the body's eye (%g) and step (%g) must be lower than its height (%g)", body->eye,
                 body->step, body->height)) &&
           (body->width * MOST_HEIGHT_OF_WIDTH >= body->height ||
            FAIL(error, CLV_ERROR_ARGUMENT,
                 "the body's width (%g) must be at least a hundredth of its height (%g)",
                 body->width, body->height));
}
