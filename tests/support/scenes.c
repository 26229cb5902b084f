#include "support/scenes.h"

#include "base/hash.h"
#include "source/instance.h"
#include "source/shapes.h"
#include "support/check.h"

clv_scene *new_scene(void)
{
    clv_scene *scene = clv_scene_create();
    require(scene, "out of memory");
    return scene;
}

clv_scene *finished(clv_scene *scene)
{
    require_ok(clv_scene_finish(scene, &error));
    return scene;
}

clv_scene *scene_owning(clv_source *source)
{
    clv_scene *scene = scene_of_source(source);
    require(scene, "out of memory");
    scene->own_source = source;
    return scene;
}

uint32_t add_color(clv_scene *scene, double red, double green, double blue, double opacity)
{
    clv_material material = clv_plain_material();
    vec3_to_floats((clv_vec3){red, green, blue}, material.color);
    material.opacity = (float)opacity;
    material.blend = opacity < 1 ? CLV_BLEND_ALPHA : CLV_BLEND_OPAQUE;
    require_ok(source_add_material(scene->own_source, material, &error));
    return (uint32_t)scene->source->materials.count - 1;
}

static uint32_t add_random_color(clv_scene *scene, uint64_t *seed, double opacity)
{
    double red = random_between(seed, 0, 1);
    double green = random_between(seed, 0, 1);
    return add_color(scene, red, green, random_between(seed, 0, 1), opacity);
}

void add_face(clv_scene *scene, uint32_t material_index, size_t count, const clv_vec3 *corners)
{
    require_ok(clv_scene_add_face(scene, corners, count, &error));
    polygon_array *faces = &scene->own_source->mesh.polygons;
    faces->items[faces->count - 1].material = material_index;
}

void add_box(clv_scene *scene, uint32_t material_index, clv_box box)
{
    for (unsigned side = 0; side < 6; side++) {
        clv_vec3 corners[4];
        box_side(box, side, corners);
        add_face(scene, material_index, 4, corners);
    }
}

clv_vec3 random_point(uint64_t *seed, double radius)
{
    clv_vec3 point;
    do {
        point.x = random_between(seed, -1, 1);
        point.y = random_between(seed, -1, 1);
        point.z = random_between(seed, -1, 1);
    } while (vec3_length(point) > 1);
    return vec3_scale(point, radius);
}

clv_vec3 random_direction(uint64_t *seed)
{
    return vec3_normalize(random_point(seed, 1));
}

clv_scene *crossing_quads(uint64_t seed, size_t count, size_t opaque_every)
{
    clv_scene *scene = new_scene();
    for (size_t i = 0; i < count; i++) {
        clv_vec3 centre = random_point(&seed, 1.2);
        clv_vec3 u = random_direction(&seed);
        clv_vec3 v = vec3_normalize(vec3_cross(u, random_direction(&seed)));
        double size = random_between(&seed, 0.3, 0.8);
        clv_vec3 corners[] = {vec3_add_scaled(centre, u, size), vec3_add_scaled(centre, v, size),
                              vec3_add_scaled(centre, u, -size), vec3_add_scaled(centre, v, -size)};
        bool opaque = opaque_every > 0 && i % opaque_every == 0;
        add_face(scene, add_random_color(scene, &seed, opaque ? 1 : 0.5), 4, corners);
    }
    return finished(scene);
}

clv_scene *crossing_tori(uint32_t sides)
{
    clv_scene *scene = new_scene();
    shape torus = {SHAPE_TORUS, 1.2, 0.4, 2 * sides, sides};
    for (int axis = 0; axis < 3; axis++) {
        transform place = {vec3_axis((axis + 1) % 3), vec3_axis((axis + 2) % 3), vec3_axis(axis),
                           vec3_scale(vec3_axis(axis), 0.07 * (axis + 1))};
        uint32_t glass = add_color(scene, axis == 0, axis == 1, axis == 2, 0.5);
        require_ok(source_add_shape(scene->own_source, &torus, &place, glass, &error));
    }
    return finished(scene);
}

clv_scene *glass_knot(uint32_t segments, uint32_t sides)
{
    clv_scene *scene = new_scene();
    shape knot = {SHAPE_KNOT, 1, 0.25, segments, sides};
    transform place = transform_identity();
    require_ok(source_add_shape(scene->own_source, &knot, &place,
                                add_color(scene, 0.3, 0.7, 1, 0.5), &error));
    return finished(scene);
}

clv_scene *lattice_triangles(uint64_t seed, size_t count)
{
    clv_scene *scene = new_scene();
    for (size_t i = 0; i < count; i++) {
        clv_vec3 corners[3];
        for (size_t k = 0; k < 3; k++) {
            corners[k].x = random_below(&seed, 3) - 1.0;
            corners[k].y = random_below(&seed, 3) - 1.0;
            corners[k].z = random_below(&seed, 3) - 1.0;
        }
        add_face(scene, add_random_color(scene, &seed, 0.5), 3, corners);
    }
    return finished(scene);
}

clv_scene *scattered_bodies(uint64_t seed, size_t count)
{
    clv_scene *scene = new_scene(), *cube = new_scene();
    add_box(cube, 0, (clv_box){{-0.6, -0.6, -0.6}, {0.6, 0.6, 0.6}});
    for (size_t i = 0; i < count; i++) {
        double size = i == 0 ? 2 : random_between(&seed, 0.1, 0.6);
        transform place = transform_compose(transform_rotation(random_direction(&seed), 1),
                                            transform_scaling((clv_vec3){size, size, size}));
        place.origin = random_point(&seed, i == 0 ? 0 : 1.2);
        uint32_t glass = add_random_color(scene, &seed, 0.5);
        require_ok(i % 2 ? source_place(scene->own_source, cube->source,
                                        &(instancing){"", place, true, .material = glass}, &error)
                         : source_add_shape(scene->own_source, &(shape){SHAPE_SPHERE, 1, 0, 10, 6},
                                            &place, glass, &error));
    }
    clv_scene_destroy(cube);
    return finished(scene);
}

clv_scene *moved_scene(clv_scene *scene, double scale, clv_vec3 offset)
{
    clv_scene *moved = new_scene();
    transform place = transform_scaling((clv_vec3){scale, scale, scale});
    place.origin = offset;
    require_ok(
        source_place(moved->own_source, scene->source, &(instancing){"", .place = place}, &error));
    clv_scene_destroy(scene);
    return finished(moved);
}
