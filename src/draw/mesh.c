#include "draw/mesh.h"

#include "geometry/junctions.h"
#include "geometry/point_table.h"
#include "geometry/tolerance.h"
#include "level/interpolate.h"

enum {
    RECENT_VERTICES = 1024
};

typedef struct mesh_builder {
    draw_mesh *made;
    const clv_scene *scene;
    const mesh_options *options;
    uint32_t *latest_copy; // for each of the scene's vertices, its index here plus one
    point_array points;
    index_array corners;
    fragment_mesh interpolated;
    junction_set junctions;           // empty unless the fragments are to be mended
    uint32_t recent[RECENT_VERTICES]; // that fragments have added, by the hash of their position
} mesh_builder;

static inline void pack_normal(clv_vec3 normal, int16_t packed[3])
{
    // Between two unit normals the result is shorter, and must stay so to match the whole polygon.
    double square = vec3_dot(normal, normal);
    normal = vec3_scale(normal, square > 1 ? INT16_MAX / sqrt(square) : INT16_MAX);
    packed[0] = (int16_t)normal.x;
    packed[1] = (int16_t)normal.y;
    packed[2] = (int16_t)normal.z;
}

static inline bool has_normal(const vertex *from)
{
    clv_vec3 normal = vec3_from_floats(from->normal);
    return vec3_dot(normal, normal) > 0;
}

// Fills in all but the normal and the layer.
static inline void pack_vertex(const local_frame *frame, const vertex *from,
                               uint32_t material_index, clv_vertex *to)
{
    vec3_to_floats(local_point(frame, from->position), to->position);
    memcpy(to->uv, from->uv, sizeof to->uv);
    memcpy(to->lightmap_uv, from->lightmap_uv, sizeof to->lightmap_uv);
    memcpy(to->color, from->color, sizeof to->color);
    to->material = material_index;
}

clv_vertex draw_vertex_of(const local_frame *frame, const vertex *from, clv_vec3 face_normal,
                          uint32_t material_index)
{
    clv_vertex made = {0};
    pack_normal(has_normal(from) ? vec3_from_floats(from->normal) : face_normal, made.normal);
    pack_vertex(frame, from, material_index, &made);
    return made;
}

static uint32_t row_of(const mesh_builder *build, size_t index)
{
    const uint32_t *rows = build->options->row_of_polygon;
    return rows ? rows[index] : build->scene->mesh.polygons.items[index].material;
}

static uint16_t layer_of(const mesh_builder *build, size_t index)
{
    return build->options->layer_of_polygon ? build->options->layer_of_polygon[index] : 0;
}

static clv_vertex polygon_vertex(const mesh_builder *build, size_t index, const vertex *from,
                                 clv_vec3 face_normal)
{
    clv_vertex made =
        draw_vertex_of(&build->options->frame, from, face_normal, row_of(build, index));
    made.layer = layer_of(build, index);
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
    int16_t face_normal[3];
    pack_normal(vec3_normalize(polygon_area_vector(winding_of(build->points))), face_normal);
    uint32_t row = row_of(build, index);
    uint16_t layer = layer_of(build, index);
    draw_vertex_array *still = &build->made->still;
    for (size_t k = 0; k < face->corner_count; k++) {
        uint32_t original = build->scene->mesh.corners.items[face->first_corner + k];
        const vertex *from = &build->scene->mesh.vertices.items[original];
        uint32_t *copy = &build->latest_copy[original];
        const clv_vertex *old = *copy ? &still->items[*copy - 1] : NULL;
        bool is_smooth = has_normal(from);
        if (!old || old->material != row || old->layer != layer ||
            (!is_smooth && memcmp(old->normal, face_normal, sizeof face_normal) != 0)) {
            clv_vertex *made = &still->items[still->count++];
            *made = (clv_vertex){.normal = {face_normal[0], face_normal[1], face_normal[2]},
                                 .layer = layer};
            if (is_smooth) {
                pack_normal(vec3_from_floats(from->normal), made->normal);
            }
            pack_vertex(&build->options->frame, from, row, made);
            *copy = (uint32_t)still->count;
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

static bool is_still_vertex(const draw_mesh *made, uint32_t index, const clv_vertex *wanted)
{
    if (index >= made->still.count) {
        return false;
    }
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what is meant
    return memcmp(&made->still.items[index], wanted, sizeof *wanted) == 0;
}

// Returns the index of an equal vertex, or adds this one, for which there must be room. It looks at
// the triangle that the fragment was cut from, and at the fragments just before it in the tree,
// which are its neighbours. A GPU then shades the vertex once for them all.
static uint32_t share_vertex(mesh_builder *build, const uint32_t whole[3], clv_vertex wanted)
{
    draw_mesh *made = build->made;
    for (size_t k = 0; k < 3; k++) {
        if (is_still_vertex(made, whole[k], &wanted)) {
            return whole[k];
        }
    }
    uint32_t *recent =
        &build->recent[hash_point(0, vec3_from_floats(wanted.position)) % RECENT_VERTICES];
    if (!is_still_vertex(made, *recent, &wanted)) {
        *recent = (uint32_t)made->still.count;
        made->still.items[made->still.count++] = wanted;
    }
    return *recent;
}

// Appends a fragment of a polygon. Only one of a plain triangle shares vertices, since the
// wireframe tells the fans of any other apart by their hubs.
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
        !ARRAY_RESIZE(build->corners, interpolated->vertices.count) ||
        !ARRAY_RESERVE(*triangles, triangles->count + interpolated->triangles.count)) {
        return false;
    }
    draw_mesh *made = build->made;
    const mesh_part *whole = &made->polygons.items[polygon_index];
    bool shares = !build->options->coat && !build->scene->is_mended && whole->count == 3;
    for (size_t i = 0; i < interpolated->vertices.count; i++) {
        clv_vertex own = polygon_vertex(build, polygon_index, &interpolated->vertices.items[i],
                                        tree->planes.items[polygon_index].normal);
        if (shares) {
            build->corners.items[i] = share_vertex(build, triangles->items + whole->first, own);
        } else {
            build->corners.items[i] = (uint32_t)made->still.count;
            made->still.items[made->still.count++] = own;
        }
    }
    for (size_t i = 0; i < interpolated->triangles.count; i++) {
        triangles->items[triangles->count++] =
            build->corners.items[interpolated->triangles.items[i]];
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

// Growing a large array step by step copies it each time. So once a sixteenth of the polygons are
// in, this makes room for the rest at the same rate, and for the fragments that are cut.
static bool add_polygons(mesh_builder *build, size_t fragment_count)
{
    enum {
        SAMPLED_SHARE = 16,
        CORNERS_FOR_A_CUT = 8,
    };
    draw_mesh *made = build->made;
    size_t count = build->scene->mesh.polygons.count, corners = build->scene->mesh.corners.count;
    size_t cut_corners = fragment_count > count ? CORNERS_FOR_A_CUT * (fragment_count - count) : 0;
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        if (i == count / SAMPLED_SHARE) {
            size_t vertices = SAMPLED_SHARE * made->still.count,
                   indices = SAMPLED_SHARE * made->triangles.count;
            vertices = (vertices < corners ? vertices : corners) + cut_corners;
            indices = (indices < 3 * corners ? indices : 3 * corners) + 2 * cut_corners;
            done = ARRAY_RESERVE(made->still, vertices) && ARRAY_RESERVE(made->triangles, indices);
        }
        done = done && add_polygon(build, i);
    }
    return done;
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
    done = done && (coat || add_polygons(&build, fragment_count));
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
