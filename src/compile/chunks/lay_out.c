// Choosing the chunks' boxes, by halving the level along a grid until each box is small enough.
#include "base/input_limits.h"
#include "compile/chunks/chunks.h"

// A cut that has had to move leaves at least this share of the size on each side.
#define THINNEST_SHARE 0.125

// A cut keeps this many tolerances clear of what it must not cross.
#define CLEAR_TOLERANCES 4

static bool list_uncuttable(const clv_scene *scene, box_array *wholes)
{
    const clv_source *source = scene->source;
    bool done = true;
    for (size_t i = 0; done && i < source->movers.count; i++) {
        done = ARRAY_PUSH(*wholes, mover_bounds(&source->movers.items[i]));
    }
    for (size_t i = 0; done && i < scene->billboards.count; i++) {
        done = ARRAY_PUSH(*wholes, billboard_bounds(source, &scene->billboards.items[i]));
    }
    for (size_t i = 0; done && i < source->terrains.count; i++) {
        done = ARRAY_PUSH(*wholes, terrain_bounds(&source->terrains.items[i]));
    }
    for (size_t i = 0; i < wholes->count; i++) {
        wholes->items[i] = box_grown(wholes->items[i], CLEAR_TOLERANCES * scene->tolerance);
    }
    return done;
}

// Moves a cut across the box up or down its axis, until it crosses none of the wholes.
static double clear_place(const box_array *wholes, clv_box box, int axis, double at, bool rises)
{
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (size_t i = 0; i < wholes->count; i++) {
            double low = vec3_along(wholes->items[i].min, axis),
                   high = vec3_along(wholes->items[i].max, axis);
            if (low < at && at < high && boxes_overlap(wholes->items[i], box)) {
                at = rises ? high : low;
                has_moved = true;
            }
        }
    }
    return at;
}

// Where to cut the box across this axis, or NaN. `start` is where the grid does.
static double place_cut(const box_array *wholes, clv_box box, int axis, double start, double size)
{
    double margin = THINNEST_SHARE * size;
    double low = vec3_along(box.min, axis) + margin, high = vec3_along(box.max, axis) - margin;
    if (high - low < size - margin) {
        return NAN;
    }
    double wanted = clamp(start + size * round(((low + high) / 2 - start) / size), low, high);
    double below = clear_place(wholes, box, axis, wanted, false);
    double above = clear_place(wholes, box, axis, wanted, true);
    return below >= low && (above > high || wanted - below <= above - wanted) ? below
           : above <= high                                                    ? above
                                                                              : NAN;
}

// Leaves the box's lower part in its place and appends the upper one, if it can be cut.
static bool halve(box_array *boxes, size_t index, const box_array *wholes, clv_vec3 start,
                  double size)
{
    clv_box box = boxes->items[index];
    int longest = vec3_main_axis(box_half_size(box));
    for (int i = 0; i < 3; i++) {
        int axis = (longest + i) % 3;
        double at = place_cut(wholes, box, axis, vec3_along(start, axis), size);
        if (!isnan(at)) {
            boxes->items[index].max = vec3_with(box.max, axis, at);
            box.min = vec3_with(box.min, axis, at);
            boxes->items[boxes->count++] = box;
            return true;
        }
    }
    return false;
}

bool chunks_lay_out(const clv_scene *scene, double size, box_array *boxes, clv_error *error)
{
    clv_box reach = scene_reach(scene);
    box_array wholes = {.heap = scene->heap};
    bool done =
        (list_uncuttable(scene, &wholes) && ARRAY_PUSH(*boxes, reach)) || FAIL_MEMORY(error);
    for (size_t i = 0; done && i < boxes->count;) {
        done = (ARRAY_RESERVE(*boxes, boxes->count + 1) || FAIL_MEMORY(error)) &&
               (boxes->count <= LIMIT_WORLD_PLACEMENTS ||
                FAIL(error, CLV_ERROR_LIMIT,
                     "a size of %g gives more than %u chunks; choose a larger one", size,
                     LIMIT_WORLD_PLACEMENTS));
        i += done && !halve(boxes, i, &wholes, reach.min, size);
    }
    ARRAY_FREE(wholes);
    return done;
}
