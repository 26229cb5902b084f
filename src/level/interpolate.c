// Barycentric interpolation of vertex attributes over the fragments of a polygon.
#include "level/interpolate.h"

// Texture coordinates that differ by less are within a small part of a texel.
#define SAME_UV 1e-5F

// Normals that differ by less shade to within a step of colour.
#define SAME_NORMAL_DISTANCE 1e-3

// A fan triangle below this share of the largest one's area has no usable gradients.
#define DEGENERATE_AREA 1e-9

vertex_model vertex_model_of(const vertex *a, const vertex *b, const vertex *c)
{
    clv_vec3 to_b = vec3_sub(b->position, a->position), to_c = vec3_sub(c->position, a->position);
    clv_vec3 spanned = vec3_cross(to_b, to_c);
    clv_vec3 scaled = vec3_scale(spanned, 1 / vec3_dot(spanned, spanned));
    return (vertex_model){{a, b, c}, spanned, {vec3_cross(to_c, scaled), vec3_cross(scaled, to_b)}};
}

// Triangle k has the polygon's corners 0, k and k + 1.
static vertex_model fan_triangle(const clv_scene *scene, const polygon *face, size_t k)
{
    return vertex_model_of(scene_corner(scene, face, 0), scene_corner(scene, face, k),
                           scene_corner(scene, face, k + 1));
}

vertex vertex_within(const vertex_model *model, clv_vec3 point)
{
    const vertex *const *corners = model->corners;
    clv_vec3 offset = vec3_sub(point, corners[0]->position);
    double b = vec3_dot(offset, model->gradients[0]), c = vec3_dot(offset, model->gradients[1]);
    double a = 1 - b - c;
#define MIXED(field) (a * corners[0]->field + b * corners[1]->field + c * corners[2]->field)
    vertex made = {
        .position = point,
        .normal = {(float)MIXED(normal[0]), (float)MIXED(normal[1]), (float)MIXED(normal[2])},
        .uv = {(float)MIXED(uv[0]), (float)MIXED(uv[1])},
        .lightmap_uv = {(float)MIXED(lightmap_uv[0]), (float)MIXED(lightmap_uv[1])}};
    memcpy(made.color, corners[0]->color, sizeof made.color);
    if (memcmp(made.color, corners[1]->color, sizeof made.color) != 0 ||
        memcmp(made.color, corners[2]->color, sizeof made.color) != 0) {
        for (size_t i = 0; i < 4; i++) {
            made.color[i] = (uint8_t)clamp(MIXED(color[i]) + 0.5, 0, 255);
        }
    }
#undef MIXED
    return made;
}

static bool attributes_agree(const vertex *a, const vertex *b)
{
    return fabsf(a->uv[0] - b->uv[0]) + fabsf(a->uv[1] - b->uv[1]) < SAME_UV &&
           fabsf(a->lightmap_uv[0] - b->lightmap_uv[0]) < SAME_UV &&
           fabsf(a->lightmap_uv[1] - b->lightmap_uv[1]) < SAME_UV &&
           vec3_distance(vec3_from_floats(a->normal), vec3_from_floats(b->normal)) <
               SAME_NORMAL_DISTANCE &&
           memcmp(a->color, b->color, sizeof a->color) == 0;
}

static vertex_model largest_fan_triangle(const clv_scene *scene, const polygon *face)
{
    vertex_model largest = fan_triangle(scene, face, 1);
    for (size_t k = 2; k + 1 < face->corner_count; k++) {
        vertex_model next = fan_triangle(scene, face, k);
        largest = vec3_length(next.spanned) > vec3_length(largest.spanned) ? next : largest;
    }
    return largest;
}

static bool predicts_every_corner(const clv_scene *scene, const polygon *face,
                                  const vertex_model *model)
{
    for (size_t k = 0; face->corner_count > 3 && k < face->corner_count; k++) {
        const vertex *corner = scene_corner(scene, face, k);
        vertex predicted = vertex_within(model, corner->position);
        if (!attributes_agree(corner, &predicted)) {
            return false;
        }
    }
    return true;
}

bool scene_polygon_is_affine(const clv_scene *scene, const polygon *face)
{
    vertex_model largest = largest_fan_triangle(scene, face);
    return predicts_every_corner(scene, face, &largest);
}

// It is read from the triangle of the fan that it is deepest inside.
vertex scene_vertex_at(const clv_scene *scene, const polygon *face, clv_vec3 point)
{
    for (size_t k = 0; k < face->corner_count; k++) {
        if (vec3_equal(scene_corner(scene, face, k)->position, point)) {
            return *scene_corner(scene, face, k);
        }
    }
    vertex_model best = largest_fan_triangle(scene, face);
    double deepest = -HUGE_VAL, least_size = DEGENERATE_AREA * vec3_length(best.spanned);
    clv_vec3 offset = vec3_sub(point, best.corners[0]->position);
    for (size_t k = 1; face->corner_count > 3 && k + 1 < face->corner_count; k++) {
        vertex_model next = fan_triangle(scene, face, k);
        double b = vec3_dot(offset, next.gradients[0]), c = vec3_dot(offset, next.gradients[1]);
        double depth = lesser(lesser(b, c), 1 - b - c);
        if (vec3_length(next.spanned) >= least_size && depth > deepest) {
            deepest = depth;
            best = next;
        }
    }
    return vertex_within(&best, point);
}

static bool add_fan(fragment_mesh *interpolated, const vertex_model *model, winding part)
{
    uint32_t first = (uint32_t)interpolated->vertices.count;
    bool done = true;
    for (uint32_t i = 0; done && i < part.count; i++) {
        uint32_t corners[] = {first, first + i - 1, first + i};
        done = ARRAY_PUSH(interpolated->vertices, vertex_within(model, part.points[i])) &&
               (i < 2 || ARRAY_APPEND(interpolated->triangles, corners, COUNT_OF(corners)));
    }
    return done;
}

// Splits the fragment along the diagonals of the polygon's fan, and interpolates each part within
// its own triangle.
static bool add_along_diagonals(const clv_scene *scene, const polygon *face, winding part,
                                const vertex_model *largest, fragment_mesh *interpolated)
{
    point_array *split_off = &interpolated->scratch[0], *rest = &interpolated->scratch[1],
                *spare = &interpolated->scratch[2];
    vertex_model model = *largest;
    for (size_t k = 1; k + 1 < face->corner_count; k++) {
        vertex_model next = fan_triangle(scene, face, k);
        if (vec3_length(next.spanned) < DEGENERATE_AREA * vec3_length(largest->spanned)) {
            continue;
        }
        model = next;
        clv_vec3 hub = model.corners[0]->position;
        clv_plane diagonal = plane_through(
            hub, vec3_cross(vec3_sub(model.corners[2]->position, hub), largest->spanned));
        plane_side side = side_of_points(diagonal, part.points, part.count, scene->tolerance);
        if (k + 2 == face->corner_count || !(side & SIDE_BACK)) {
            break;
        }
        if (side == SIDE_BOTH) {
            if (!polygon_split(part, diagonal, scene->tolerance, split_off, rest) ||
                !add_fan(interpolated, &model, winding_of(*split_off))) {
                return false;
            }
            part = winding_of(*rest);
            SWAP(point_array *, rest, spare);
        }
    }
    return add_fan(interpolated, &model, part);
}

bool scene_interpolate_fragment(const clv_scene *scene, const polygon *face, winding part,
                                fragment_mesh *interpolated)
{
    interpolated->vertices.count = interpolated->triangles.count = 0;
    vertex_model largest = largest_fan_triangle(scene, face);
    return predicts_every_corner(scene, face, &largest)
               ? add_fan(interpolated, &largest, part)
               : add_along_diagonals(scene, face, part, &largest, interpolated);
}

void fragment_mesh_free(fragment_mesh *interpolated)
{
    ARRAY_FREE(interpolated->vertices);
    ARRAY_FREE(interpolated->triangles);
    for (size_t i = 0; i < COUNT_OF(interpolated->scratch); i++) {
        ARRAY_FREE(interpolated->scratch[i]);
    }
}
