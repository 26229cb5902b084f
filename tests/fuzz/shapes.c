#include "fuzz/shapes.h"

#define MOST_SHAPES 24

typedef struct shaper {
    byte_span rest;
    clv_scene *scene;
    clv_error *error;
    double scale, offset;
} shaper;

static unsigned take(shaper *work)
{
    return work->rest.size > 0 ? (work->rest.size--, *work->rest.start++) : 0;
}

// The grid runs from 0 to 7, which makes the tolerance about 2e-5.
static double take_coordinate(shaper *work)
{
    static const double nudges[32] = {[20] = 1e-12, 1e-7, -4e-6, 8e-6, -1.6e-5, 2e-5,
                                      -2.5e-5,      5e-5, -1e-4, 1e-3, 1.0 / 3, 0.5};
    unsigned code = take(work);
    return (code % 8 + nudges[code / 8]) * work->scale + work->offset;
}

static clv_vec3 take_point(shaper *work)
{
    double x = take_coordinate(work), y = take_coordinate(work);
    return (clv_vec3){x, y, take_coordinate(work)};
}

static clv_box take_box(shaper *work)
{
    clv_vec3 corner = take_point(work);
    return box_with_point((clv_box){corner, corner}, take_point(work));
}

static bool add_face(shaper *work, size_t count)
{
    clv_vec3 corners[8];
    for (size_t i = 0; i < count; i++) {
        corners[i] = take_point(work);
    }
    return clv_scene_add_face(work->scene, corners, count, work->error);
}

static bool add_box(shaper *work)
{
    clv_box box = take_box(work);
    bool done = true;
    for (unsigned side = 0; done && side < 6; side++) {
        clv_vec3 corners[4];
        box_side(box, side, corners);
        done = clv_scene_add_face(work->scene, corners, 4, work->error);
    }
    return done;
}

static bool add_tetrahedron(shaper *work)
{
    clv_vec3 a = take_point(work), b = take_point(work), c = take_point(work), d = take_point(work);
    const clv_vec3 faces[4][3] = {{a, c, b}, {a, b, d}, {b, c, d}, {c, a, d}};
    bool done = true;
    for (size_t i = 0; done && i < 4; i++) {
        done = clv_scene_add_face(work->scene, faces[i], 3, work->error);
    }
    return done;
}

// A box, less what lies beyond up to three more planes.
static bool add_brush(shaper *work, unsigned cuts)
{
    unsigned code = take(work);
    clv_box box = take_box(work);
    brush_side sides[9] = {0};
    size_t count = 0;
    for (; count < 6; count++) {
        sides[count].plane = box_side_plane(box, (unsigned)count);
    }
    for (unsigned i = 0; i < cuts; i++) {
        clv_vec3 a = take_point(work), b = take_point(work);
        if (!vec3_equal(a, b)) {
            sides[count++].plane = plane_through(a, vec3_normalize(vec3_sub(b, a)));
        }
    }
    brush solid = {.contents = code % 4 == 3 ? CLV_CONTENTS_WATER : CLV_CONTENTS_SOLID,
                   .role = (brush_role)(code / 4 % (BRUSH_CLIP + 1))};
    return source_add_brush(work->scene->own_source, solid, sides, count, work->error);
}

static bool add_shape(shaper *work, bool has_brushes)
{
    unsigned code = take(work), size = code / 4;
    if (has_brushes) {
        return code % 4 == 3
                   ? source_add_flood_seed(work->scene->own_source,
                                           (flood_seed){"light", take_point(work), 1}, work->error)
                   : add_brush(work, size % 4);
    }
    return code % 4 == 0   ? add_face(work, 3)
           : code % 4 == 1 ? add_face(work, 3 + size % 6)
           : code % 4 == 2 ? add_box(work)
                           : add_tetrahedron(work);
}

clv_scene *scene_of_shapes(byte_span bytes, clv_tree_options *options, clv_error *error)
{
    static const double scales[] = {1, 64, 1e-3, 1e4}, offsets[] = {0, -3.5, 1000, 1e6};
    shaper work = {bytes, clv_scene_create(), error, 1, 0};
    unsigned place = take(&work), rule = take(&work);
    work.scale = scales[place % 4];
    work.offset = offsets[place / 4 % 4] * work.scale;
    options->splitter = rule % 8 <= CLV_SPLITTER_FEWEST_SPLITS ? rule % 8 : CLV_SPLITTER_TUNED;
    options->effort = rule / 8 % (CLV_EFFORT_BEST + 1);
    bool done = work.scene || FAIL_MEMORY(error);
    for (size_t i = 0; done && work.rest.size > 0 && i < MOST_SHAPES; i++) {
        done = add_shape(&work, place / 16 % 2);
    }
    if (done && clv_scene_finish(work.scene, error)) {
        return work.scene;
    }
    clv_scene_destroy(work.scene);
    return NULL;
}
