#include "solid/solids.h"

#include "formats/formats.h"
#include "geometry/point_table.h"
#include "support/check.h"
#include "support/scenes.h"

const char *const hard_pairs[HARD_PAIR_COUNT][2] = {
    {"Generic_Twin_7081.1.t0_left", "Generic_Twin_7081.1.t0_right"},
    {"Generic_Twin_7863.1.t0_left", "Generic_Twin_7863.1.t0_right"},
    {"Havocglass8_left", "Havocglass8_right"},
    {"Offset1", "Offset2"},
    {"Offset3", "Offset4"},
    {"hull-body", "hull-mask"},
    {"self_intersectA", "self_intersectB"}};

static clv_source *finish(clv_source *source)
{
    require_ok(clv_source_finish(source, &error));
    return source;
}

clv_source *box_solid(clv_box box, transform place)
{
    clv_source *made = source_create(NULL);
    for (unsigned side = 0; side < 6; side++) {
        clv_vec3 corners[4];
        box_side(box, side, corners);
        for (size_t i = 0; i < 4; i++) {
            corners[i] = transform_point(&place, corners[i]);
        }
        require_ok(mesh_add_winding(&made->mesh, (polygon){0}, (winding){corners, 4}, &error));
    }
    return finish(made);
}

clv_source *shape_solid(shape form, transform place)
{
    clv_source *made = source_create(NULL);
    require_ok(source_add_shape(made, &form, &place, DEFAULT_MATERIAL, &error));
    return finish(made);
}

clv_source *placed_solid(const clv_source *other, transform place)
{
    clv_source *made = source_create(NULL);
    require_ok(clv_source_add_instance(made, other, &place, NULL, &error));
    return finish(made);
}

clv_source *solid_in_file(const char *path)
{
    clv_source *read = NULL;
    require_ok((read = read_source(path, &(read_options){0}, &error)) != NULL);
    read->stage = SOURCE_FINISHED;
    return read;
}

transform random_place(uint64_t *seed, double reach)
{
    clv_vec3 axis = random_direction(seed);
    transform place = transform_rotation(axis, random_between(seed, 0, 2 * PI));
    place.origin = random_point(seed, reach);
    return place;
}

clv_source *combined(clv_operation operation, const clv_source *a, const clv_source *b)
{
    clv_source *made = NULL;
    require_ok((made = clv_source_boolean(operation, (const clv_source *[]){a, b}, 2, &error)));
    return made;
}

static clv_vec3 corner_of(const clv_source *solid, const polygon *face, size_t corner)
{
    return mesh_corner(&solid->mesh, face, corner % face->corner_count)->position;
}

double mesh_volume(const clv_source *solid)
{
    double sum = 0;
    for (size_t i = 0; i < solid->mesh.polygons.count; i++) {
        const polygon *face = &solid->mesh.polygons.items[i];
        clv_vec3 hub = corner_of(solid, face, 0);
        for (size_t k = 2; k < face->corner_count; k++) {
            sum += vec3_dot(vec3_sub(hub, box_centre(solid->bounds)),
                            vec3_cross(vec3_sub(corner_of(solid, face, k - 1), hub),
                                       vec3_sub(corner_of(solid, face, k), hub)));
        }
    }
    return sum / 6;
}

double mesh_winding(const clv_source *solid, clv_vec3 point)
{
    point_array corners = {0};
    double sum = 0;
    for (size_t i = 0; i < solid->mesh.polygons.count; i++) {
        assert_true(mesh_polygon_points(&solid->mesh, i, &corners));
        sum += polygon_winding_share(winding_of(corners), point);
    }
    ARRAY_FREE(corners);
    return sum;
}

bool is_watertight(const clv_source *solid)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < solid->mesh.polygons.count; i++) {
        const polygon *face = &solid->mesh.polygons.items[i];
        for (size_t k = 0; k < face->corner_count; k++) {
            clv_vec3 from = corner_of(solid, face, k), to = corner_of(solid, face, k + 1);
            sum += hash_point(hash_point(0, from), to) - hash_point(hash_point(0, to), from);
        }
    }
    return sum == 0;
}
