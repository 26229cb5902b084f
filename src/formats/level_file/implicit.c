// The objects of a level file that are made by marching cubes.
#include "base/input_limits.h"
#include "formats/common/files.h"
#include "formats/level_file/level.h"
#include "source/add_mover.h"
#include "source/marching_cubes.h"

// The range of a radius, a height, a charge or a threshold. It keeps the field's products finite
// and above zero.
#define LEAST_SIZE 1e-6
#define MOST_SIZE 1e9

// Meshes the sampled field, adds the surface, and frees the samples.
static bool add_surface(const level_object *object, volume *field_of, bool is_sampled)
{
    reader *in = object->in;
    cube_mesher mesher = {0};
    size_t first = in->source->mesh.polygons.count;
    bool done =
        ((is_sampled && cube_mesher_run(&mesher, field_of)) || FAIL_MEMORY(in->error)) &&
        level_allow_expansion(&object->form, (double)mesher.triangles.count) &&
        source_add_meshed(in->source, &mesher, &object->place, object->material->index, in->error);
    mesh_set_collision(&in->source->mesh, first, object->material->collision);
    if (done && mesher.triangles.count == 0) {
        field_warn(&object->form, WARNING_BAD_GEOMETRY, "left out, as no sample is inside it");
    }
    cube_mesher_free(&mesher);
    ARRAY_FREE(field_of->values);
    return done;
}

// Sampling costs time even where it makes few corners, so samples count against the limit too.
static bool allow_samples(const field *form, sample_grid grid, size_t terms)
{
    const double samples_a_corner = 16;
    return level_allow_expansion(form, (double)terms * grid.counts[0] * grid.counts[1] *
                                           grid.counts[2] / samples_a_corner);
}

static bool read_balls(const field *list, metaballs *blob, bool *moves)
{
    blob->count = json_array_size(list->json);
    bool done = field_is_list(list, 1, "balls") &&
                (blob->count <= MOST_METABALLS ||
                 FIELD_FAIL(list, "more than the limit of %d balls", MOST_METABALLS));
    for (size_t i = 0; done && i < blob->count; i++) {
        field item = field_item(list, i);
        metaball *ball = &blob->balls[i];
        ball->charge = 1;
        field_check_keys(&item, "at charge move");
        done = field_is_object(&item) && member_point(&item, "at", &ball->centre) &&
               member_number(&item, "charge", LEAST_SIZE, MOST_SIZE, &ball->charge) &&
               level_read_slide(&item, &ball->move);
        *moves |= ball->move.seconds > 0;
    }
    return done;
}

bool level_add_metaballs(const level_object *object)
{
    const field *form = &object->form;
    field list = field_member(form, "balls");
    field_check_keys(form, "balls threshold cells");
    metaballs blob = {.threshold = 1};
    uint32_t voxels = 32;
    bool moves = level_object_moves(object->whole);
    course path;
    if (!field_is_object(form) || !member_is_given(form, "balls") ||
        !read_balls(&list, &blob, &moves) ||
        !member_number(form, "threshold", LEAST_SIZE, MOST_SIZE, &blob.threshold) ||
        !member_count(form, "cells", 2, moves ? LIMIT_MOVING_VOXELS : LIMIT_VOLUME_VOXELS,
                      &voxels) ||
        !level_read_course(object->whole, object->place.origin, &path)) {
        return false;
    }
    metaballs_fit_grid(&blob, voxels);
    blob.collision = object->material->collision;
    volume sampled = {0};
    return allow_samples(form, blob.grid, blob.count) &&
           (moves ? source_add_metaballs(form->in->source, &blob, &object->place, path,
                                         object->material->index, form->in->error)
                  : add_surface(object, &sampled, volume_of_metaballs(&sampled, &blob, 0)));
}

typedef struct solid_size {
    double radius, tube_radius, height;
} solid_size;

static double depth_in_sphere(const void *of, clv_vec3 point)
{
    return ((const solid_size *)of)->radius - vec3_length(point);
}

static double depth_in_torus(const void *of, clv_vec3 point)
{
    const solid_size *size = of;
    return size->tube_radius - hypot(hypot(point.x, point.y) - size->radius, point.z);
}

static double depth_in_cone(const void *of, clv_vec3 point)
{
    const solid_size *size = of;
    double inside =
        size->radius * (size->height / 2 - point.z) - size->height * hypot(point.x, point.y);
    return lesser(inside / hypot(size->radius, size->height), point.z + size->height / 2);
}

bool level_add_implicit(const level_object *object)
{
    const field *form = &object->form;
    const char *name = "";
    solid_size size = {.radius = 1};
    uint32_t voxels = 32;
    bool done = field_is_object(form) && member_is_given(form, "shape") &&
                member_text(form, "shape", &name) &&
                member_number(form, "radius", LEAST_SIZE, MOST_SIZE, &size.radius);
    size = (solid_size){size.radius, size.radius / 4, 2 * size.radius};
    if (!done || !member_number(form, "tube_radius", LEAST_SIZE, MOST_SIZE, &size.tube_radius) ||
        !member_number(form, "height", LEAST_SIZE, MOST_SIZE, &size.height) ||
        !member_count(form, "cells", 2, LIMIT_VOLUME_VOXELS, &voxels)) {
        return false;
    }
    double reach = size.radius + size.tube_radius;
    const struct {
        const char *name, *keys;
        double (*depth)(const void *of, clv_vec3 point);
        clv_vec3 half_size;
    } solids[] = {
        {"sphere", "shape radius cells", depth_in_sphere, {size.radius, size.radius, size.radius}},
        {"torus",
         "shape radius tube_radius cells",
         depth_in_torus,
         {reach, reach, size.tube_radius}},
        {"cone",
         "shape radius height cells",
         depth_in_cone,
         {size.radius, size.radius, size.height / 2}}};
    for (size_t i = 0; i < COUNT_OF(solids); i++) {
        if (strcmp(name, solids[i].name) == 0) {
            field_check_keys(form, solids[i].keys);
            volume sampled = {0};
            sample_grid grid = grid_over(
                (clv_box){vec3_scale(solids[i].half_size, -1), solids[i].half_size}, voxels);
            return allow_samples(form, grid, 1) &&
                   add_surface(object, &sampled,
                               volume_sample(&sampled, grid, solids[i].depth, &size));
        }
    }
    return FIELD_FAIL(form, "the shape \"%s\" is not sphere, torus or cone", name);
}

typedef struct raw_volume {
    const uint8_t *bytes;
    double counts[3], level;
    size_t width; // of a sample, in bytes
} raw_volume;

// Beyond the file's samples all is outside, which closes the surface.
static double depth_in_raw(const void *of, clv_vec3 point)
{
    const raw_volume *raw = of;
    size_t index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        double at = vec3_along(point, axis) + (raw->counts[axis] - 1) / 2;
        if (at < 0 || at >= raw->counts[axis]) {
            return -raw->level;
        }
        index = index * (size_t)raw->counts[axis] + (size_t)at;
    }
    const uint8_t *sample = raw->bytes + index * raw->width;
    return sample[0] + (raw->width == 2 ? 256 * sample[1] : 0) - raw->level;
}

bool level_add_volume(const level_object *object)
{
    const field *form = &object->form;
    field size = field_member(form, "size");
    field_check_keys(form, "file size level");
    const char *name = NULL;
    raw_volume raw = {0};
    if (!field_is_object(form) || !member_is_given(form, "file") ||
        !member_text(form, "file", &name) || !member_is_given(form, "size") ||
        !field_numbers(&size, 3, raw.counts)) {
        return false;
    }
    sample_grid grid = {
        .origin = {-(raw.counts[0] + 1) / 2, -(raw.counts[1] + 1) / 2, -(raw.counts[2] + 1) / 2},
        .step = 1};
    for (size_t axis = 0; axis < 3; axis++) {
        if (raw.counts[axis] < 1 || raw.counts[axis] > LIMIT_VOLUME_VOXELS ||
            raw.counts[axis] != floor(raw.counts[axis])) {
            return FIELD_FAIL(&size, "expected whole numbers from 1 to %u", LIMIT_VOLUME_VOXELS);
        }
        grid.counts[axis] = (uint32_t)raw.counts[axis] + 2;
    }
    g_autofree char *path = file_find(form->in, form->in->path, name);
    if (!path) {
        return FIELD_FAIL(form, "\"%s\" was not found", name);
    }
    g_autoptr(GBytes) bytes = file_map(path, form->in->error);
    if (!bytes) {
        return FIELD_BLAME(form);
    }
    size_t length, samples = (size_t)(raw.counts[0] * raw.counts[1] * raw.counts[2]);
    raw.bytes = g_bytes_get_data(bytes, &length);
    if (length != samples && length != 2 * samples) {
        return FIELD_FAIL(form, "\"%s\" has %zu bytes, but that size needs %zu, or twice as many",
                          name, length, samples);
    }
    raw.width = length == samples ? 1 : 2;
    double greatest = raw.width == 1 ? UINT8_MAX : UINT16_MAX;
    raw.level = greatest / 2;
    volume sampled = {0};
    return member_number(form, "level", 0, greatest, &raw.level) && allow_samples(form, grid, 1) &&
           add_surface(object, &sampled, volume_sample(&sampled, grid, depth_in_raw, &raw));
}
