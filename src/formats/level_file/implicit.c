// The objects of a level file that are made by marching cubes.
#include "base/input_limits.h"
#include "formats/common/files.h"
#include "formats/level_file/level.h"
#include "source/add_mover.h"
#include "source/marching_cubes.h"

#include <float.h>

// The range of a radius, a height, a threshold or a charge's magnitude. It keeps the field's
// products finite and above zero.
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
    bool has_positive = false;
    bool done = field_is_list(list, 1, "balls") &&
                (blob->count <= MOST_METABALLS ||
                 FIELD_FAIL(list, "more than the limit of %d balls", MOST_METABALLS));
    for (size_t i = 0; done && i < blob->count; i++) {
        field item = field_item(list, i);
        metaball *ball = &blob->balls[i];
        ball->charge = 1;
        field_check_keys(&item, "at charge move");
        done = field_is_object(&item) && member_point(&item, "at", &ball->centre) &&
               member_number(&item, "charge", -MOST_SIZE, MOST_SIZE, &ball->charge) &&
               (fabs(ball->charge) >= LEAST_SIZE ||
                FIELD_FAIL(&item, "expected a charge at least %g from zero", LEAST_SIZE)) &&
               level_read_slide(&item, &ball->move);
        *moves |= ball->move.seconds > 0;
        has_positive |= ball->charge > 0;
    }
    return done && (has_positive ||
                    FIELD_FAIL(list, "no ball has a positive charge, so there is no surface"));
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
    size_t width;   // of a sample, in bytes: an integer of 1 or 2, or a float of 4
    double scale;   // from a sample's excess over the level to its depth inside the surface
    double outside; // the depth where there is no sample
} raw_volume;

static double raw_sample(const raw_volume *raw, size_t index)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < raw->width; i++) {
        bits |= (uint32_t)raw->bytes[index * raw->width + i] << 8 * i;
    }
    float real;
    memcpy(&real, &bits, sizeof real);
    return raw->width == sizeof real ? (double)real : (double)bits;
}

// Beyond the file's samples all is outside, which closes the surface. So is a float that is not a
// finite number, which is how a file marks a missing sample.
static double depth_in_raw(const void *of, clv_vec3 point)
{
    const raw_volume *raw = of;
    size_t index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        double at = vec3_along(point, axis) + (raw->counts[axis] - 1) / 2;
        if (at < 0 || at >= raw->counts[axis]) {
            return raw->outside;
        }
        index = index * (size_t)raw->counts[axis] + (size_t)at;
    }
    double sample = raw_sample(raw, index);
    return isfinite(sample) ? raw->scale * (sample - raw->level) : raw->outside;
}

// The range of floats is that of the file's finite samples, and that of integers is their type's.
static void find_range(const field *form, const raw_volume *raw, size_t samples, double range[2])
{
    range[0] = 0;
    range[1] = raw->width == 1 ? UINT8_MAX : raw->width == 2 ? UINT16_MAX : 0;
    size_t finite = 0;
    for (size_t i = 0; raw->width == sizeof(float) && i < samples; i++) {
        double sample = raw_sample(raw, i);
        if (isfinite(sample)) {
            range[0] = finite > 0 ? lesser(range[0], sample) : sample;
            range[1] = finite++ > 0 ? greater(range[1], sample) : sample;
        }
    }
    if (raw->width == sizeof(float) && finite < samples) {
        g_autofree char *message = g_strdup_printf(
            "samples that are not finite numbers count as outside: %zu", samples - finite);
        field_warn(form, WARNING_BAD_GEOMETRY, message);
    }
}

static bool read_surface_level(const field *form, raw_volume *raw, size_t samples)
{
    double range[2];
    find_range(form, raw, samples, range);
    raw->level = (range[0] + range[1]) / 2;
    bool is_float = raw->width == sizeof(float), is_inside_below = false;
    if (!member_number(form, "level", is_float ? -FLT_MAX : 0, is_float ? FLT_MAX : range[1],
                       &raw->level) ||
        !member_flag(form, "inside_below", &is_inside_below)) {
        return false;
    }
    // Floats may be of any magnitude, so their depths are brought to at most 1.
    double reach = greater(greater(range[1] - raw->level, raw->level - range[0]), FLT_TRUE_MIN);
    raw->scale = (is_inside_below ? -1 : 1) / (is_float ? reach : 1);
    raw->outside = raw->scale * (range[is_inside_below] - raw->level);
    raw->outside = raw->outside > 0 ? -1 : raw->outside;
    return true;
}

bool level_add_volume(const level_object *object)
{
    const field *form = &object->form;
    field size = field_member(form, "size");
    field_check_keys(form, "file size level inside_below");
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
    if (length != samples && length != 2 * samples && length != sizeof(float) * samples) {
        return FIELD_FAIL(form,
                          "\"%s\" has %zu bytes, but that size needs %zu, or twice as many, or "
                          "four times as many for floats",
                          name, length, samples);
    }
    raw.width = length / samples;
    volume sampled = {0};
    return allow_samples(form, grid, 1) && read_surface_level(form, &raw, samples) &&
           add_surface(object, &sampled, volume_sample(&sampled, grid, depth_in_raw, &raw));
}
