#include "render/mesh.h"

#include "geometry/junctions.h"
#include "geometry/tolerance.h"
#include "scene/interpolate.h"

typedef struct gpu_vertex {
    float position[3];
    int16_t normal[3];
    float uv[4]; // the texture's, then the lightmap's
    uint8_t color[4];
    uint32_t surface;
} gpu_vertex;

typedef struct mesh_builder {
    mesh *made;
    const clv_scene *scene;
    const uint32_t *row_of_polygon;
    const local_frame *frame;
    ARRAY(gpu_vertex) vertices;
    uint32_t *latest_copy; // for each of the scene's vertices, its index here plus one
    point_array points;
    index_array corners;
    dressed_part dressed;
    junction_set junctions; // empty unless the fragments are to be mended
} mesh_builder;

static gpu_vertex convert(const local_frame *frame, const vertex *source, clv_vec3 face_normal,
                          uint32_t surface)
{
    clv_vec3 normal = vec3_from_floats(source->normal);
    normal = vec3_length(normal) > 0 ? normal : face_normal;
    // Between two unit normals the result is shorter, and must stay so to match the whole polygon.
    normal = vec3_scale(normal, INT16_MAX / greater(vec3_length(normal), 1));
    gpu_vertex made = {
        .normal = {(int16_t)normal.x, (int16_t)normal.y, (int16_t)normal.z},
        .uv = {source->uv[0], source->uv[1], source->lightmap_uv[0], source->lightmap_uv[1]},
        .surface = surface};
    vec3_to_floats(local_point(frame, source->position), made.position);
    memcpy(made.color, source->color, sizeof made.color);
    return made;
}

// Polygons share a vertex wherever it comes out the same for both.
static bool list_corners(mesh_builder *build, size_t index)
{
    const polygon *face = &build->scene->polygons.items[index];
    if (!ARRAY_RESIZE(build->points, face->corner_count) ||
        !ARRAY_RESIZE(build->corners, face->corner_count) ||
        !ARRAY_RESERVE(build->vertices, build->vertices.count + face->corner_count)) {
        return false;
    }
    for (size_t k = 0; k < face->corner_count; k++) {
        build->points.items[k] = scene_corner(build->scene, face, k)->position;
    }
    clv_vec3 normal = vec3_normalize(polygon_area_vector(winding_of(build->points)));
    for (size_t k = 0; k < face->corner_count; k++) {
        uint32_t source = build->scene->corners.items[face->first_corner + k];
        gpu_vertex made = convert(build->frame, &build->scene->vertices.items[source], normal,
                                  build->row_of_polygon[index]);
        uint32_t *copy = &build->latest_copy[source];
        const gpu_vertex *old = *copy ? &build->vertices.items[*copy - 1] : NULL;
        if (!old || old->surface != made.surface ||
            memcmp(old->normal, made.normal, sizeof made.normal) != 0) {
            build->vertices.items[build->vertices.count++] = made;
            *copy = (uint32_t)build->vertices.count;
        }
        build->corners.items[k] = *copy - 1;
    }
    return true;
}

static bool add_polygon(mesh_builder *build, size_t index)
{
    index_array *triangles = &build->made->triangles;
    size_t first = triangles->count;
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
    bool shows_back = material_shows_back(scene_material_of(build->scene, index));
    build->made->polygons.items[index] =
        (mesh_part){(uint32_t)first, (uint32_t)(triangles->count - first),
                    shows_back ? NO_INDEX : (uint32_t)index};
    return done;
}

// Appends a part of a polygon, with vertices of its own.
static bool add_part(mesh_builder *build, const clv_tree *tree, uint32_t polygon_index,
                     winding shape)
{
    if (build->junctions.corners.count > 0) {
        if (!junctions_mend(&build->junctions, shape, &build->points)) {
            return false;
        }
        shape = build->points.count >= shape.count ? winding_of(build->points) : shape;
    }
    dressed_part *dressed = &build->dressed;
    index_array *triangles = &build->made->triangles;
    if (!scene_dress_part(build->scene, &build->scene->polygons.items[polygon_index], shape,
                          dressed) ||
        !ARRAY_RESERVE(build->vertices, build->vertices.count + dressed->vertices.count) ||
        !ARRAY_RESERVE(*triangles, triangles->count + dressed->triangles.count)) {
        return false;
    }
    for (size_t i = 0; i < dressed->triangles.count; i++) {
        triangles->items[triangles->count++] =
            (uint32_t)build->vertices.count + dressed->triangles.items[i];
    }
    for (size_t i = 0; i < dressed->vertices.count; i++) {
        build->vertices.items[build->vertices.count++] =
            convert(build->frame, &dressed->vertices.items[i],
                    tree->planes.items[polygon_index].normal, build->row_of_polygon[polygon_index]);
    }
    return true;
}

static bool add_fragment(mesh_builder *build, const clv_tree *tree, size_t index)
{
    const fragment *source = &tree->fragments.items[index];
    mesh_part *part = &build->made->fragments.items[index];
    *part = build->made->polygons.items[source->polygon];
    // An outline needs a fan, which a mended polygon is not.
    if (tree_fragment_is_whole(tree, source) && !build->scene->is_mended) {
        return true;
    }
    part->first = (uint32_t)build->made->triangles.count;
    bool done = add_part(build, tree, source->polygon, tree_fragment_winding(tree, source));
    part->count = (uint32_t)build->made->triangles.count - part->first;
    return done;
}

static void paint_vertices(gpu_vertex *first, const gpu_vertex *end, uint32_t color)
{
    for (gpu_vertex *at = first; at < end; at++) {
        memcpy(at->color,
               (uint8_t[]){(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color}, 3);
    }
}

// The parts of a fragment follow one another, and so do those of a polygon.
static bool add_painted(mesh_builder *build, const clv_tree *tree, const paint_coat *coat)
{
    mesh *made = build->made;
    for (size_t i = 0; i < coat->parts.count; i++) {
        const painted_part *part = &coat->parts.items[i];
        mesh_part *whole = &made->polygons.items[part->polygon],
                  *own = &made->fragments.items[part->fragment];
        bool shows_back = material_shows_back(scene_material_of(build->scene, part->polygon));
        mesh_part fresh = {(uint32_t)made->triangles.count, 0,
                           shows_back ? NO_INDEX : part->polygon};
        *whole = i > 0 && part[-1].polygon == part->polygon ? *whole : fresh;
        *own = i > 0 && part[-1].fragment == part->fragment ? *own : fresh;
        size_t first_vertex = build->vertices.count;
        if (!add_part(build, tree, part->polygon,
                      (winding){coat->points.items + part->first_point, part->point_count})) {
            return false;
        }
        paint_vertices(build->vertices.items + first_vertex,
                       build->vertices.items + build->vertices.count, part->color);
        whole->count = (uint32_t)made->triangles.count - whole->first;
        own->count = (uint32_t)made->triangles.count - own->first;
    }
    return true;
}

// A level whose polygons meet without gaps should keep that when it is drawn as fragments. A mesh
// has no such promise, and far more corners.
static bool find_junctions(mesh_builder *build, const clv_tree *tree)
{
    build->junctions.tolerance = SURFACE_TOLERANCES * build->scene->tolerance;
    bool done = true;
    for (size_t i = 0; done && tree && build->scene->is_mended && i < tree->fragments.count; i++) {
        done = junctions_add(&build->junctions,
                             tree_fragment_winding(tree, &tree->fragments.items[i]));
    }
    return done && junctions_prepare(&build->junctions);
}

// Gives the mesh a new buffer. `vertices` may be NULL.
static void upload(mesh *made, const gpu_vertex *vertices, size_t count)
{
    glBindVertexArray(made->vertex_array);
    glGenBuffers(1, &made->vertex_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, made->vertex_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *vertices), vertices,
                 vertices ? GL_STATIC_DRAW : GL_DYNAMIC_DRAW);
    GLsizei stride = sizeof *vertices;
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride,
                          gl_offset(offsetof(gpu_vertex, position)));
    glVertexAttribPointer(1, 3, GL_SHORT, GL_TRUE, stride, gl_offset(offsetof(gpu_vertex, normal)));
    glVertexAttribPointer(2, 4, GL_FLOAT, GL_FALSE, stride, gl_offset(offsetof(gpu_vertex, uv)));
    glVertexAttribPointer(3, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                          gl_offset(offsetof(gpu_vertex, color)));
    glVertexAttribIPointer(4, 1, GL_UNSIGNED_INT, stride, gl_offset(offsetof(gpu_vertex, surface)));
    for (GLuint attribute = 0; attribute <= 4; attribute++) {
        glEnableVertexAttribArray(attribute);
    }
}

bool mesh_create(mesh *made, const clv_scene *scene, const clv_tree *tree, const paint_coat *coat,
                 const uint32_t *row_of_polygon, const local_frame *frame, clv_error *error)
{
    *made = (mesh){.is_painted = coat != NULL};
    mesh_builder build = {.made = made,
                          .scene = scene,
                          .row_of_polygon = row_of_polygon,
                          .frame = frame,
                          .latest_copy = ALLOCATE(uint32_t, scene->vertices.count)};
    size_t fragment_count = tree ? tree->fragments.count : 0;
    bool done = build.latest_copy && ARRAY_RESIZE(made->polygons, scene->polygons.count) &&
                ARRAY_RESIZE(made->fragments, fragment_count) && find_junctions(&build, tree);
    for (size_t i = 0; done && !coat && i < scene->polygons.count; i++) {
        done = add_polygon(&build, i);
    }
    for (size_t i = 0; done && !coat && i < fragment_count; i++) {
        done = add_fragment(&build, tree, i);
    }
    done = ((done && (!coat || add_painted(&build, tree, coat))) || FAIL_MEMORY(error)) &&
           (made->triangles.count <= INT32_MAX ||
            FAIL(error, CLV_ERROR_LIMIT, "too many triangles for OpenGL"));
    if (done) {
        glGenVertexArrays(1, &made->vertex_array);
        made->first_moving = (uint32_t)build.vertices.count;
        upload(made, build.vertices.items, build.vertices.count);
    }
    ARRAY_FREE(build.vertices);
    ARRAY_FREE(build.points);
    ARRAY_FREE(build.corners);
    free(build.latest_copy);
    dressed_part_free(&build.dressed);
    junctions_free(&build.junctions);
    return done;
}

bool mesh_set_moving(mesh *made, const pose_set *poses, const local_frame *frame)
{
    size_t count = poses->vertices.count;
    if (count == 0 || !ARRAY_RESIZE(made->moving, count)) {
        return count == 0;
    }
    for (size_t i = 0; i < count; i++) {
        const posed_vertex *source = &poses->vertices.items[i];
        made->moving.items[i] = convert(frame, &source->at, vec3_axis(2), source->material);
    }
    if (made->is_painted) {
        paint_vertices(made->moving.items, made->moving.items + count, NEUTRAL_COLOR);
    }
    GLsizeiptr still_size = (GLsizeiptr)(made->first_moving * sizeof(gpu_vertex));
    if (count > made->moving_room) {
        GLuint old = made->vertex_buffer;
        made->moving_room = 2 * count;
        upload(made, NULL, made->first_moving + made->moving_room);
        glBindBuffer(GL_COPY_READ_BUFFER, old);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, still_size);
        glDeleteBuffers(1, &old);
    }
    glBindBuffer(GL_ARRAY_BUFFER, made->vertex_buffer);
    glBufferSubData(GL_ARRAY_BUFFER, still_size, (GLsizeiptr)(count * sizeof(gpu_vertex)),
                    made->moving.items);
    return true;
}

size_t mesh_bytes(const mesh *made)
{
    return made->first_moving * sizeof(gpu_vertex) +
           (made->polygons.count + made->fragments.count) * sizeof(mesh_part);
}

void mesh_free(mesh *made)
{
    glDeleteVertexArrays(1, &made->vertex_array);
    glDeleteBuffers(1, &made->vertex_buffer);
    ARRAY_FREE(made->triangles);
    ARRAY_FREE(made->moving);
    ARRAY_FREE(made->polygons);
    ARRAY_FREE(made->fragments);
}

bool append_outline(const uint32_t *triangles, size_t index_count, index_array *lines)
{
    // A part is one fan or several, and a fan's triangles all start at its hub.
    const uint32_t *first = triangles, *end = first + index_count;
    bool done = true;
    for (const uint32_t *at = first; done && at < end; at += 3) {
        uint32_t closing[] = {at[2], at[0]};
        done =
            ARRAY_APPEND(*lines, at + 1, COUNT_OF(closing)) &&
            ((at > first && at[-3] == at[0]) || ARRAY_APPEND(*lines, at, COUNT_OF(closing))) &&
            ((at + 3 < end && at[3] == at[0]) || ARRAY_APPEND(*lines, closing, COUNT_OF(closing)));
    }
    return done;
}
