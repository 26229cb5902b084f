#include "draw/mesh.h"

#include "geometry/junctions.h"
#include "geometry/tolerance.h"
#include "level/interpolate.h"

typedef struct mesh_builder {
    draw_mesh *made;
    const clv_scene *scene;
    const mesh_options *options;
    uint32_t *latest_copy; // for each of the scene's vertices, its index here plus one
    point_array points;
    index_array corners;
    fragment_mesh interpolated;
    junction_set junctions; // empty unless the fragments are to be mended
} mesh_builder;

clv_vertex draw_vertex_of(const local_frame *frame, const vertex *from, clv_vec3 face_normal,
                          uint32_t material_index)
{
    clv_vec3 normal = vec3_from_floats(from->normal);
    normal = vec3_length(normal) > 0 ? normal : face_normal;
    // Between two unit normals the result is shorter, and must stay so to match the whole polygon.
    normal = vec3_scale(normal, INT16_MAX / greater(vec3_length(normal), 1));
    clv_vertex made = {.normal = {(int16_t)normal.x, (int16_t)normal.y, (int16_t)normal.z},
                       .uv = {from->uv[0], from->uv[1]},
                       .lightmap_uv = {from->lightmap_uv[0], from->lightmap_uv[1]},
                       .material = material_index};
    vec3_to_floats(local_point(frame, from->position), made.position);
    memcpy(made.color, from->color, sizeof made.color);
    return made;
}

static clv_vertex polygon_vertex(const mesh_builder *build, size_t index, const vertex *from,
                                 clv_vec3 face_normal)
{
    const mesh_options *options = build->options;
    clv_vertex made =
        draw_vertex_of(&options->frame, from, face_normal,
                       options->row_of_polygon ? options->row_of_polygon[index]
                                               : build->scene->mesh.polygons.items[index].material);
    made.layer = options->layer_of_polygon ? options->layer_of_polygon[index] : 0;
    return made;
}

// A part of the polygon that starts at the end of the triangles, and has none yet.
static mesh_part start_part(const mesh_builder *build, uint32_t index)
{
    return (mesh_part){(uint32_t)build->made->triangles.count, 0,
                       material_shows_back(scene_material_of(build->scene, index)) ? NO_INDEX
                                                                                   : index,
                       build->scene->mesh.polygons.items[index].material};
}

// Polygons share a vertex wherever it comes out the same for both.
static bool list_corners(mesh_builder *build, size_t index)
{
    const polygon *face = &build->scene->mesh.polygons.items[index];
    if (!ARRAY_RESIZE(build->points, face->corner_count) ||
        !ARRAY_RESIZE(build->corners, face->corner_count) ||
        !ARRAY_RESERVE(build->made->still, build->made->still.count + face->corner_count)) {
        return false;
    }
    for (size_t k = 0; k < face->corner_count; k++) {
        build->points.items[k] = scene_corner(build->scene, face, k)->position;
    }
    clv_vec3 normal = vec3_normalize(polygon_area_vector(winding_of(build->points)));
    for (size_t k = 0; k < face->corner_count; k++) {
        uint32_t original = build->scene->mesh.corners.items[face->first_corner + k];
        clv_vertex made =
            polygon_vertex(build, index, &build->scene->mesh.vertices.items[original], normal);
        uint32_t *copy = &build->latest_copy[original];
        const clv_vertex *old = *copy ? &build->made->still.items[*copy - 1] : NULL;
        if (!old || old->material != made.material || old->layer != made.layer ||
            memcmp(old->normal, made.normal, sizeof made.normal) != 0) {
            build->made->still.items[build->made->still.count++] = made;
            *copy = (uint32_t)build->made->still.count;
        }
        build->corners.items[k] = *copy - 1;
    }
    return true;
}

static bool add_polygon(mesh_builder *build, size_t index)
{
    index_array *triangles = &build->made->triangles;
    mesh_part part = start_part(build, (uint32_t)index);
    bool done = list_corners(build, index);
    if (done && build->scene->is_mended) {
        done = junctions_triangulate(&build->points, &build->corners, build->scene->tolerance,
                                     triangles);
    }
    for (size_t k = 2; done && k < build->corners.count; k++) {
        uint32_t fan[] = {build->corners.items[0], build->corners.items[k - 1],
                          build->corners.items[k]};
        done = ARRAY_APPEND(*triangles, fan, COUNT_OF(fan));
    }
    part.count = (uint32_t)triangles->count - part.first;
    build->made->polygons.items[index] = part;
    return done;
}

// Appends a fragment of a polygon, with vertices of its own.
static bool add_part(mesh_builder *build, const clv_tree *tree, uint32_t polygon_index,
                     winding shape)
{
    if (build->junctions.corners.count > 0) {
        if (!junctions_mend(&build->junctions, shape, &build->points)) {
            return false;
        }
        shape = build->points.count >= shape.count ? winding_of(build->points) : shape;
    }
    fragment_mesh *interpolated = &build->interpolated;
    index_array *triangles = &build->made->triangles;
    if (!scene_interpolate_fragment(build->scene, &build->scene->mesh.polygons.items[polygon_index],
                                    shape, interpolated) ||
        !ARRAY_RESERVE(build->made->still,
                       build->made->still.count + interpolated->vertices.count) ||
        !ARRAY_RESERVE(*triangles, triangles->count + interpolated->triangles.count)) {
        return false;
    }
    for (size_t i = 0; i < interpolated->triangles.count; i++) {
        triangles->items[triangles->count++] =
            (uint32_t)build->made->still.count + interpolated->triangles.items[i];
    }
    for (size_t i = 0; i < interpolated->vertices.count; i++) {
        build->made->still.items[build->made->still.count++] =
            polygon_vertex(build, polygon_index, &interpolated->vertices.items[i],
                           tree->planes.items[polygon_index].normal);
    }
    return true;
}

static bool add_fragment(mesh_builder *build, const clv_tree *tree, size_t index)
{
    const fragment *original = &tree->fragments.items[index];
    mesh_part *part = &build->made->fragments.items[index];
    *part = build->made->polygons.items[original->polygon];
    // A whole polygon's triangles are reused, unless it was mended: the wireframe needs a fan.
    if (tree_fragment_is_whole(tree, original) && !build->scene->is_mended) {
        return true;
    }
    part->first = (uint32_t)build->made->triangles.count;
    bool done = add_part(build, tree, original->polygon, tree_fragment_winding(tree, original));
    part->count = (uint32_t)build->made->triangles.count - part->first;
    return done;
}

void draw_vertices_paint(clv_vertex *first, size_t count, uint32_t color)
{
    for (size_t i = 0; i < count; i++) {
        memcpy(first[i].color,
               (uint8_t[]){(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color}, 3);
    }
}

// The parts of a fragment follow one another, and so do those of a polygon.
static bool add_painted(mesh_builder *build, const clv_tree *tree, const paint_coat *coat)
{
    draw_mesh *made = build->made;
    for (size_t i = 0; i < coat->parts.count; i++) {
        const painted_part *part = &coat->parts.items[i];
        mesh_part *whole = &made->polygons.items[part->polygon],
                  *own = &made->fragments.items[part->fragment];
        mesh_part fresh = start_part(build, part->polygon);
        *whole = i > 0 && part[-1].polygon == part->polygon ? *whole : fresh;
        *own = i > 0 && part[-1].fragment == part->fragment ? *own : fresh;
        size_t first_vertex = build->made->still.count;
        if (!add_part(build, tree, part->polygon,
                      (winding){coat->points.items + part->first_point, part->point_count})) {
            return false;
        }
        draw_vertices_paint(made->still.items + first_vertex, made->still.count - first_vertex,
                            part->color);
        whole->count = (uint32_t)made->triangles.count - whole->first;
        own->count = (uint32_t)made->triangles.count - own->first;
    }
    return true;
}

// Collects the fragments' corners, so that the T-junctions which the tree's cuts make can be
// mended. Only a level that had none before needs this. A mesh makes no such promise, and has far
// more corners.
static bool find_junctions(mesh_builder *build, const clv_tree *tree)
{
    bool done = true;
    for (size_t i = 0; done && tree && build->scene->is_mended && i < tree->fragments.count; i++) {
        done = junctions_add(&build->junctions,
                             tree_fragment_winding(tree, &tree->fragments.items[i]));
    }
    return done && junctions_prepare(&build->junctions);
}

bool draw_mesh_create(draw_mesh *made, const clv_scene *scene, const clv_tree *tree,
                      const mesh_options *options, clv_error *error)
{
    const clv_allocator *heap = scene->heap;
    *made = (draw_mesh){options->frame,        .still.heap = heap,     .triangles.heap = heap,
                        .polygons.heap = heap, .fragments.heap = heap, .moving.heap = heap};
    mesh_builder build = {made,
                          scene,
                          options,
                          HEAP_NEW(heap, uint32_t, scene->mesh.vertices.count),
                          .points.heap = heap,
                          .corners.heap = heap,
                          .interpolated = fragment_mesh_empty(heap),
                          .junctions =
                              junctions_empty(heap, SURFACE_TOLERANCES * scene->tolerance)};
    const paint_coat *coat = options->coat;
    size_t fragment_count = tree ? tree->fragments.count : 0;
    bool done = build.latest_copy && ARRAY_RESIZE(made->polygons, scene->mesh.polygons.count) &&
                ARRAY_RESIZE(made->fragments, fragment_count) && find_junctions(&build, tree);
    for (size_t i = 0; done && !coat && i < scene->mesh.polygons.count; i++) {
        done = add_polygon(&build, i);
    }
    for (size_t i = 0; done && !coat && i < fragment_count; i++) {
        done = add_fragment(&build, tree, i);
    }
    done = done && (!coat || !tree || add_painted(&build, tree, coat)) &&
           ARRAY_RESERVE(made->triangles, made->triangles.count + MESH_COPIED_INDICES);
    done = (done || FAIL_MEMORY(error)) &&
           (made->triangles.count <= INT32_MAX ||
            FAIL(error, CLV_ERROR_LIMIT, "too many triangles for a GPU"));
    made->first_moving = (uint32_t)made->still.count;
    ARRAY_FREE(build.points);
    ARRAY_FREE(build.corners);
    heap_free(heap, build.latest_copy);
    fragment_mesh_free(&build.interpolated);
    junctions_free(&build.junctions);
    return done;
}

bool draw_mesh_set_moving(draw_mesh *made, const pose_set *poses)
{
    if (!ARRAY_RESIZE(made->moving, poses->vertices.count)) {
        return false;
    }
    for (size_t i = 0; i < poses->vertices.count; i++) {
        const posed_vertex *original = &poses->vertices.items[i];
        made->moving.items[i] =
            draw_vertex_of(&made->frame, &original->at, vec3_axis(2), original->material);
    }
    return true;
}

void draw_mesh_free(draw_mesh *made)
{
    ARRAY_FREE(made->still);
    ARRAY_FREE(made->triangles);
    ARRAY_FREE(made->moving);
    ARRAY_FREE(made->polygons);
    ARRAY_FREE(made->fragments);
}
