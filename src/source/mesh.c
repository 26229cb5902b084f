// Adding vertices and faces to a polygon mesh, within the limits on input.
#include "source/mesh.h"

#include "base/input_limits.h"

void mesh_free(polygon_mesh *mesh)
{
    ARRAY_FREE(mesh->vertices);
    ARRAY_FREE(mesh->corners);
    ARRAY_FREE(mesh->polygons);
}

bool mesh_polygon_points(const polygon_mesh *mesh, size_t polygon_index, point_array *points)
{
    const polygon *face = &mesh->polygons.items[polygon_index];
    if (!ARRAY_RESIZE(*points, face->corner_count)) {
        return false;
    }
    for (size_t k = 0; k < face->corner_count; k++) {
        points->items[k] = mesh_corner(mesh, face, k)->position;
    }
    return true;
}

static bool has_room(size_t held, size_t added, clv_error *error)
{
    return held + added <= LIMIT_SCENE_CORNERS ||
           FAIL(error, CLV_ERROR_LIMIT, "more than %u corners in one scene", LIMIT_SCENE_CORNERS);
}

bool mesh_add_vertices(polygon_mesh *mesh, const vertex *vertices, size_t count, clv_error *error)
{
    return has_room(mesh->vertices.count, count, error) &&
           (ARRAY_APPEND(mesh->vertices, vertices, count) || FAIL_MEMORY(error));
}

// Adds the polygon, and returns where its vertex indices are to be written.
static uint32_t *open_face(polygon_mesh *mesh, polygon face, size_t count, clv_error *error)
{
    if (count < 3 || count > LIMIT_FACE_CORNERS) {
        error_set(error, count < 3 ? CLV_ERROR_FORMAT : CLV_ERROR_LIMIT,
                  "a face has %zu corners, and needs from 3 to %u", count, LIMIT_FACE_CORNERS);
        return NULL;
    }
    if (!has_room(mesh->corners.count, count, error)) {
        return NULL;
    }
    face.first_corner = (uint32_t)mesh->corners.count;
    face.corner_count = (uint32_t)count;
    if (!ARRAY_RESERVE(mesh->corners, face.first_corner + count) ||
        !ARRAY_PUSH(mesh->polygons, face)) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    mesh->corners.count += count;
    return mesh->corners.items + face.first_corner;
}

bool mesh_add_indexed_face(polygon_mesh *mesh, polygon face, const uint32_t *corners,
                           clv_error *error)
{
    uint32_t *indices = open_face(mesh, face, face.corner_count, error);
    return indices && memcpy(indices, corners, face.corner_count * sizeof *corners);
}

// Adds the polygon, and returns where its new vertices are to be written.
static vertex *open_own_face(polygon_mesh *mesh, polygon face, size_t count, clv_error *error)
{
    size_t first = mesh->vertices.count;
    if (!has_room(first, count, error) ||
        !(ARRAY_RESERVE(mesh->vertices, first + count) || FAIL_MEMORY(error))) {
        return NULL;
    }
    uint32_t *indices = open_face(mesh, face, count, error);
    if (!indices) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        indices[i] = (uint32_t)mesh->vertices.count++;
    }
    return mesh->vertices.items + first;
}

bool mesh_add_face(polygon_mesh *mesh, polygon face, const vertex *corners, clv_error *error)
{
    vertex *vertices = open_own_face(mesh, face, face.corner_count, error);
    return vertices && memcpy(vertices, corners, face.corner_count * sizeof *corners);
}

bool mesh_add_winding(polygon_mesh *mesh, polygon face, winding shape, clv_error *error)
{
    vertex *vertices = open_own_face(mesh, face, shape.count, error);
    for (size_t i = 0; vertices && i < shape.count; i++) {
        vertices[i] = vertex_at(shape.points[i]);
    }
    return vertices != NULL;
}

bool mesh_append(polygon_mesh *mesh, const polygon_mesh *other, size_t first_polygon,
                 size_t first_vertex, clv_error *error)
{
    size_t first_corner = mesh->corners.count, vertices_before = mesh->vertices.count;
    bool done = first_vertex == other->vertices.count ||
                mesh_add_vertices(mesh, other->vertices.items + first_vertex,
                                  other->vertices.count - first_vertex, error);
    for (size_t i = first_polygon; done && i < other->polygons.count; i++) {
        polygon face = other->polygons.items[i];
        done = mesh_add_indexed_face(mesh, face, other->corners.items + face.first_corner, error);
    }
    for (size_t i = first_corner; i < mesh->corners.count; i++) {
        mesh->corners.items[i] += (uint32_t)(vertices_before - first_vertex);
    }
    return done;
}

void mesh_set_collision(polygon_mesh *mesh, size_t first_polygon, collision rule)
{
    for (size_t i = first_polygon; i < mesh->polygons.count; i++) {
        mesh->polygons.items[i].collision = rule;
    }
}

void mesh_flip_polygon(polygon_mesh *mesh, size_t polygon_index)
{
    const polygon *face = &mesh->polygons.items[polygon_index];
    uint32_t *corners = mesh->corners.items + face->first_corner;
    for (size_t i = 1; i < face->corner_count - i; i++) {
        SWAP(uint32_t, corners[i], corners[face->corner_count - i]);
    }
}
