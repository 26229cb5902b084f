// The public collision queries on a whole level, which check their arguments and meet its movers.
#include "base/arguments.h"
#include "collide/collide.h"
#include "level/level.h"

clv_movers *clv_movers_create(const clv_level *level, clv_error *error)
{
    if (!GIVEN(level, error)) {
        return NULL;
    }
    clv_movers *movers = HEAP_NEW(level->scene->heap, clv_movers, 1);
    if (!(movers || FAIL_MEMORY(error)) || !pose_set_create(&movers->poses, level->scene, error) ||
        !clv_movers_pose(movers, 0, error)) {
        clv_movers_destroy(movers);
        return NULL;
    }
    return movers;
}

void clv_movers_destroy(clv_movers *movers)
{
    if (movers) {
        pose_set_free(&movers->poses);
        heap_free(movers->poses.scene->heap, movers);
    }
}

bool clv_movers_pose(clv_movers *movers, double time, clv_error *error)
{
    return GIVEN(movers, error) && check_number(time, "the time", error) &&
           (pose_set_update(&movers->poses, time, NULL) || FAIL_MEMORY(error));
}

bool collider_of_level(collider *with, const clv_level *level, const clv_movers *movers,
                       clv_error *error)
{
    if (!GIVEN(level, error) || !REQUIRE(!movers || movers->poses.scene == level->scene, error,
                                         "the movers are of another level")) {
        return false;
    }
    *with = collider_of(level->tree, level->cells, movers ? &movers->poses : NULL);
    return true;
}

bool shape_moving(clv_shape shape, clv_vec3 start, clv_vec3 end, moving_box *box, clv_error *error)
{
    *box = shape.radius > 0 ? capsule_moving(shape.radius, shape.half_axis, start, end)
                            : box_moving(shape.half_size, start, end);
    return check_point(start, "the start", error) && check_point(end, "the end", error) &&
           check_point(shape.half_size, "the half-size", error) &&
           REQUIRE(vec3_equal(vec3_abs(shape.half_size), shape.half_size), error,
                   "a half-size cannot be negative") &&
           check_length(shape.radius, "a radius", error) &&
           check_point(shape.half_axis, "the axis", error) &&
           REQUIRE(vec3_is_zero(shape.radius > 0 ? shape.half_size : shape.half_axis), error,
                   "a box has only a half-size, and a capsule needs a radius above 0");
}

bool clv_level_trace(const clv_level *level, const clv_movers *movers, clv_vec3 start, clv_vec3 end,
                     clv_hit *found, clv_error *error)
{
    collider with;
    if (!collider_of_level(&with, level, movers, error) || !GIVEN(found, error) ||
        !check_point(start, "the start", error) || !check_point(end, "the end", error)) {
        return false;
    }
    *found = collide_trace(&with, start, end);
    return true;
}

bool clv_level_sweep(const clv_level *level, const clv_movers *movers, clv_shape shape,
                     clv_vec3 start, clv_vec3 end, clv_hit *found, clv_error *error)
{
    collider with;
    moving_box box;
    if (!level_check_cells(level, error) || !collider_of_level(&with, level, movers, error) ||
        !GIVEN(found, error) || !shape_moving(shape, start, end, &box, error)) {
        return false;
    }
    *found = collide_sweep(&with, box);
    return true;
}
