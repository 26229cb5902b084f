// Tessellating spheres, tori, knots and cones.
#include "source/shapes.h"

#include "base/input_limits.h"

typedef struct surface_point {
    clv_vec3 position, normal;
} surface_point;

static surface_point on_sphere(const shape *form, double around, uint32_t side)
{
    double from_pole = PI * side / form->sides;
    double reach = side == form->sides ? 0 : sin(from_pole);
    clv_vec3 normal = {reach * cos(around), reach * sin(around), cos(from_pole)};
    return (surface_point){vec3_scale(normal, form->radius), normal};
}

static clv_vec3 tube_centre(const shape *form, double along)
{
    if (form->kind == SHAPE_TORUS) {
        return (clv_vec3){form->radius * cos(along), form->radius * sin(along), 0};
    }
    double reach = form->radius * (1 + cos(3 * along) / 2);
    return (clv_vec3){reach * cos(2 * along), reach * sin(2 * along),
                      form->radius * sin(3 * along) / 2};
}

static surface_point on_tube(const shape *form, double along, uint32_t side)
{
    // Neither curve ever heads along Z, so Z gives a frame that does not twist.
    const double step = 1e-4; // in radians, for the tangent by central differences
    clv_vec3 heading = vec3_sub(tube_centre(form, along + step), tube_centre(form, along - step));
    clv_vec3 outward = vec3_normalize(vec3_cross(heading, vec3_axis(2)));
    clv_vec3 upward = vec3_normalize(vec3_cross(outward, heading));
    double around = 2 * PI * (side % form->sides) / form->sides;
    clv_vec3 normal = vec3_add_scaled(vec3_scale(outward, cos(around)), upward, -sin(around));
    return (surface_point){vec3_add_scaled(tube_centre(form, along), normal, form->tube_radius),
                           normal};
}

// The seams are doubled for their texture coordinates, at exactly the same positions.
static vertex grid_vertex(const shape *form, const transform *place, uint32_t segment,
                          uint32_t side)
{
    double angle = 2 * PI * (segment % form->segments) / form->segments;
    surface_point point =
        form->kind == SHAPE_SPHERE ? on_sphere(form, angle, side) : on_tube(form, angle, side);
    vertex made = vertex_at(transform_point(place, point.position));
    vec3_to_floats(transform_normal(place, point.normal), made.normal);
    made.uv[0] = (float)segment / (float)form->segments;
    made.uv[1] = (float)side / (float)form->sides;
    return made;
}

bool source_add_shape(clv_source *source, const shape *form, const transform *place,
                      uint32_t material_index, clv_error *error)
{
    if (6.0 * form->segments * form->sides > LIMIT_SCENE_CORNERS) {
        return FAIL(error, CLV_ERROR_LIMIT, "more than %u corners in one shape",
                    LIMIT_SCENE_CORNERS);
    }
    uint32_t first = (uint32_t)source->mesh.vertices.count, stride = form->sides + 1;
    bool done = true;
    for (uint32_t i = 0; done && i < (form->segments + 1) * stride; i++) {
        vertex made = grid_vertex(form, place, i / stride, i % stride);
        done = mesh_add_vertices(&source->mesh, &made, 1, error);
    }

    polygon face = {.corner_count = 3, .material = material_index};
    bool has_poles = form->kind == SHAPE_SPHERE;
    for (uint32_t i = 0; done && i < form->segments * form->sides; i++) {
        uint32_t side = i % form->sides;
        uint32_t a = first + i / form->sides * stride + side, c = a + stride + 1;
        uint32_t lower[] = {a, a + 1, c}, upper[] = {a, c, a + stride};
        if (transform_mirrors(place)) {
            SWAP(uint32_t, lower[1], lower[2]);
            SWAP(uint32_t, upper[1], upper[2]);
        }
        done =
            ((has_poles && side + 1 == form->sides) ||
             mesh_add_indexed_face(&source->mesh, face, lower, error)) &&
            ((has_poles && side == 0) || mesh_add_indexed_face(&source->mesh, face, upper, error));
    }
    return done;
}

// `step` counts half segments, and `reach` is 0 on the axis and 1 at the rim.
static vertex cone_vertex(const shape *form, double height, uint32_t step, double reach,
                          bool on_base)
{
    double angle = PI * (step % (2 * form->segments)) / form->segments;
    clv_vec3 outward = {cos(angle), sin(angle), 0};
    clv_vec3 position = vec3_scale(outward, reach * form->radius);
    position.z = on_base || reach > 0 ? -height / 2 : height / 2;
    vertex made = vertex_at(position);
    clv_vec3 slanted = vec3_add_scaled(vec3_scale(outward, height), vec3_axis(2), form->radius);
    vec3_to_floats(on_base ? (clv_vec3){0, 0, -1} : vec3_normalize(slanted), made.normal);
    made.uv[0] = (float)step / (float)(2 * form->segments);
    made.uv[1] = (float)reach;
    return made;
}

bool source_add_cone(clv_source *source, const shape *form, double height, const transform *place,
                     uint32_t material_index, clv_error *error)
{
    bool done = true;
    for (uint32_t i = 0; done && i < 2 * form->segments; i++) {
        bool on_base = i % 2;
        uint32_t step = i - on_base, turned = on_base != transform_mirrors(place) ? 2 : 0;
        vertex corners[] = {
            vertex_moved(cone_vertex(form, height, step + 1, 0, on_base), place),
            vertex_moved(cone_vertex(form, height, step + turned, 1, on_base), place),
            vertex_moved(cone_vertex(form, height, step + 2 - turned, 1, on_base), place)};
        done =
            mesh_add_face(&source->mesh, (polygon){.corner_count = 3, .material = material_index},
                          corners, error);
    }
    return done;
}
