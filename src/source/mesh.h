// Polygon meshes: indexed vertices, and faces that each have a material and a way to collide.
#ifndef SOURCE_MESH_H
#define SOURCE_MESH_H

#include "base/error.h"
#include "geometry/polygon.h"
#include "geometry/transform.h"

typedef struct vertex {
    clv_vec3 position;
    float normal[3];      // zero where the polygon's own normal is to be used
    float uv[2];          // (0, 0) is the image's top left corner, (1, 1) its bottom right
    float lightmap_uv[2]; // likewise, in the material's lightmap
    uint8_t color[4];
} vertex;

typedef ARRAY(vertex) vertex_array;

// How a surface collides, whatever its material looks like. Zero is the side of a solid.
typedef struct collision {
    bool thin;     // a sheet: it has no inside, unless such sheets make a closed shell
    bool passable; // traces and sweeps go through it
} collision;

// Any face while a source is being read; flat and convex once the source is finished.
typedef struct polygon {
    uint32_t first_corner, corner_count;
    uint32_t material;
    uint32_t line; // in the input file, from 1, or 0 where there is none
    collision collision;
} polygon;

typedef ARRAY(polygon) polygon_array;

typedef struct polygon_mesh {
    vertex_array vertices;
    index_array corners; // vertex indices, polygon after polygon
    polygon_array polygons;
} polygon_mesh;

// White, with no normal.
static inline vertex vertex_at(clv_vec3 position)
{
    return (vertex){.position = position, .color = {255, 255, 255, 255}};
}

static inline vertex vertex_moved(vertex from, const transform *place)
{
    from.position = transform_point(place, from.position);
    vec3_to_floats(transform_normal(place, vec3_from_floats(from.normal)), from.normal);
    return from;
}

static inline polygon_mesh mesh_empty(const clv_allocator *heap)
{
    return (polygon_mesh){.vertices.heap = heap, .corners.heap = heap, .polygons.heap = heap};
}

static inline const vertex *mesh_corner(const polygon_mesh *mesh, const polygon *face,
                                        size_t corner)
{
    return &mesh->vertices.items[mesh->corners.items[face->first_corner + corner]];
}

void mesh_free(polygon_mesh *mesh);

// Replaces `points` with the polygon's corners. False when out of memory.
bool mesh_polygon_points(const polygon_mesh *mesh, size_t polygon_index, point_array *points);

// Each of these appends, so the new item's index is its array's count before the call. A failure
// to add a face leaves the mesh as it was.
bool mesh_add_vertices(polygon_mesh *mesh, const vertex *vertices, size_t count, clv_error *error);

// `face` gives all but the first corner, and `corners` are vertex indices.
bool mesh_add_indexed_face(polygon_mesh *mesh, polygon face, const uint32_t *corners,
                           clv_error *error);

// These two give the face vertices of its own. The second makes them white, with no normals.
bool mesh_add_face(polygon_mesh *mesh, polygon face, const vertex *corners, clv_error *error);
bool mesh_add_winding(polygon_mesh *mesh, polygon face, winding shape, clv_error *error);

// Appends the other mesh's polygons and vertices from these on. The polygons may use no earlier
// vertex. Their materials stay as they are.
bool mesh_append(polygon_mesh *mesh, const polygon_mesh *other, size_t first_polygon,
                 size_t first_vertex, clv_error *error);

// Applies to the polygons from this one on.
void mesh_set_collision(polygon_mesh *mesh, size_t first_polygon, collision rule);

// Reverses a face's corners after a mirror, so that its front stays its front. The first corner
// stays first, so that the face is divided into the same triangles as before.
void mesh_flip_polygon(polygon_mesh *mesh, size_t polygon_index);

// Twice as long as the face's area.
static inline clv_vec3 face_normal(const vertex *corners, size_t count)
{
    clv_vec3 origin = corners[0].position, normal = {0, 0, 0};
    for (size_t i = 2; i < count; i++) {
        normal = vec3_add(normal, vec3_cross(vec3_sub(corners[i - 1].position, origin),
                                             vec3_sub(corners[i].position, origin)));
    }
    return normal;
}

#endif
