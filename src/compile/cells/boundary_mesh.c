// Turning the boundaries into flat polygons, each with a plane that is worth cutting by.
#include "compile/cells/boundaries.h"

// A cap across a crack is too narrow to be worth a cut.
static bool add_polygon(boundary_mesh *listed, const boundary_set *set, uint32_t face_index,
                        const uint32_t *joints, winding shape)
{
    const boundary *face = &set->faces.items[face_index];
    polygon_mesh *mesh = &listed->scene.mesh;
    bool is_cap = !face->only_cuts && !face->stops && face->polygon == NO_INDEX;
    if (!polygon_has_area(shape) ||
        (is_cap && polygon_width(shape) <= SURFACE_TOLERANCES * set->cells->tolerance)) {
        return ARRAY_PUSH(listed->strays, face_index);
    }
    polygon added = {(uint32_t)mesh->corners.count, (uint32_t)shape.count,
                     .material = DEFAULT_MATERIAL};
    return ARRAY_APPEND(mesh->corners, joints, shape.count) && ARRAY_PUSH(mesh->polygons, added) &&
           ARRAY_PUSH(listed->faces, face_index);
}

// A polygon may be flat and convex enough to draw, but not for the cells. It is then divided into
// the fan that crossings are tested on.
static bool add_face(boundary_mesh *listed, const boundary_set *set, uint32_t index, winding shape)
{
    const boundary *face = &set->faces.items[index];
    const uint32_t *joints = set->corners.items + face->first_corner;
    if (shape.count == 3 || face->only_cuts ||
        polygon_is_flat_and_convex(shape, 2 * SURFACE_TOLERANCES * set->cells->tolerance)) {
        return add_polygon(listed, set, index, joints, shape);
    }
    bool done = true;
    for (size_t k = 2; done && k < shape.count; k++) {
        const clv_vec3 fan[] = {shape.points[0], shape.points[k - 1], shape.points[k]};
        done = add_polygon(listed, set, index, (uint32_t[]){joints[0], joints[k - 1], joints[k]},
                           (winding){fan, 3});
    }
    return done;
}

bool boundaries_to_mesh(const boundary_set *set, boundary_mesh *listed)
{
    const clv_cells *cells = set->cells;
    const clv_source *source = cells->scene->source;
    double share = scene_is_mesh_alone(cells->scene) ? SURFACE_TOLERANCES : BOUNDARY_CUT_TOLERANCES;
    *listed = (boundary_mesh){{.heap = cells->heap,
                               .source = source,
                               .mesh = mesh_empty(cells->heap),
                               .bounds = cells->scene->bounds,
                               .tolerance = cells->tolerance * share},
                              .faces.heap = cells->heap,
                              .strays.heap = cells->heap};
    vertex_array *vertices = &listed->scene.mesh.vertices;
    point_array points = {.heap = cells->heap};
    bool done = ARRAY_RESIZE(*vertices, set->points.count);
    for (size_t i = 0; done && i < set->points.count; i++) {
        vertices->items[i] = vertex_at(set->points.items[i]);
    }
    for (uint32_t i = 0; done && i < set->faces.count; i++) {
        const boundary *face = &set->faces.items[i];
        if (face->corner_count > 0 && (face->stops || face->weight != 0 || face->only_cuts)) {
            done =
                boundary_points(set, face, &points) && add_face(listed, set, i, winding_of(points));
        }
    }
    ARRAY_FREE(points);
    return done;
}

void boundary_mesh_free(boundary_mesh *listed)
{
    mesh_free(&listed->scene.mesh);
    ARRAY_FREE(listed->faces);
    ARRAY_FREE(listed->strays);
}
