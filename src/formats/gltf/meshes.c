#include "formats/gltf/meshes.h"

#include "formats/gltf/constants.h"
#include "formats/gltf/draco.h"

// A primitive's elements are its indices, or its vertices in order if it has none.
typedef struct topology {
    uint32_t mode;
    gltf_accessor indices;
    size_t element_count;
} topology;

gltf_meshes gltf_meshes_start(gltf_file *file)
{
    return (gltf_meshes){.file = file, .materials = gltf_materials_start(file)};
}

static void warn_of_triangles(reader *in, size_t count, const char *fault)
{
    if (count > 0) {
        source_warn(in->source, WARNING_BAD_GEOMETRY, "left out %zu %s with %s", count,
                    count == 1 ? "triangle" : "triangles", fault);
    }
}

void gltf_meshes_finish(gltf_meshes *meshes)
{
    reader *in = meshes->file->in;
    warn_of_triangles(in, meshes->unfinished_triangles, "fewer than three corners");
    warn_of_triangles(in, meshes->stray_triangles, "an index past the last vertex");
    warn_of_lines_and_points(in, meshes->lines_and_points);
    gltf_materials_free(&meshes->materials);
    ARRAY_FREE(meshes->renumbered);
    ARRAY_FREE(meshes->used);
}

static bool read_topology(gltf_file *file, const field *primitive, topology *shape)
{
    *shape = (topology){.mode = GLTF_TRIANGLES};
    field attributes;
    gltf_accessor positions;
    if (!field_is_object(primitive) ||
        !member_count(primitive, "mode", GLTF_POINTS, GLTF_TRIANGLE_FAN, &shape->mode) ||
        !gltf_object(primitive, "attributes", &attributes) ||
        !gltf_open_accessor(file, &attributes, "POSITION", 3, 3, &positions) ||
        !gltf_open_accessor(file, primitive, "indices", 1, 1, &shape->indices)) {
        return false;
    }
    if (!positions.start) {
        source_warn(file->in->source, WARNING_BAD_GEOMETRY,
                    "left out each primitive that has no POSITION");
        return true;
    }
    if (gltf_take_from_draco(file, primitive, NULL, &shape->indices)) {
        shape->mode = GLTF_TRIANGLES; // even where the file says that they are a strip
    }
    shape->indices.is_normalized = false;
    shape->element_count = shape->indices.start ? shape->indices.count : positions.count;
    return true;
}

// How many points, lines or triangles there are.
static size_t count_pieces(const topology *shape)
{
    size_t count = shape->element_count;
    switch (shape->mode) {
    case GLTF_POINTS:
    case GLTF_LINE_LOOP:
        return count;
    case GLTF_LINES:
        return count / 2;
    case GLTF_LINE_STRIP:
        return MAX(count, 1) - 1;
    case GLTF_TRIANGLES:
        return count / 3;
    default:
        return MAX(count, 2) - 2;
    }
}

bool gltf_count_mesh(gltf_meshes *meshes, const field *mesh, const json_t *weights, size_t copies)
{
    gltf_file *file = meshes->file;
    field primitives;
    bool done =
        gltf_array(mesh, "primitives", &primitives) && gltf_count_placements(file, (double)copies);
    for (size_t i = 0; done && i < json_array_size(primitives.json); i++) {
        field primitive = field_item(&primitives, i);
        size_t targets = json_array_size(json_object_get(primitive.json, "targets"));
        topology shape;
        if (!gltf_count_placements(file, (double)copies * (double)(targets + (i > 0))) ||
            !read_topology(file, &primitive, &shape)) {
            return false;
        }
        // A morph target that has a weight takes as long to read as the primitive itself.
        double readings = 1;
        for (size_t k = 0; k < targets; k++) {
            readings += json_number_value(json_array_get(weights, k)) != 0;
        }
        size_t triangles = shape.mode >= GLTF_TRIANGLES ? count_pieces(&shape) : 0;
        meshes->corners += 3 * (double)triangles * (double)copies * readings;
        done = meshes->corners <= LIMIT_SCENE_CORNERS ||
               FAIL(file->in->error, CLV_ERROR_LIMIT,
                    "the meshes, as often as they are placed, pass the limit of %u corners",
                    LIMIT_SCENE_CORNERS);
    }
    return done;
}

// Every other triangle of a strip is reversed, so that all face the same way.
static void find_corners(const topology *shape, size_t triangle, double corners[3])
{
    for (size_t k = 0; k < 3; k++) {
        size_t element = triangle + k;
        if (shape->mode == GLTF_TRIANGLES) {
            element = 3 * triangle + k;
        } else if (shape->mode == GLTF_TRIANGLE_FAN && k == 0) {
            element = 0;
        } else if (shape->mode == GLTF_TRIANGLE_STRIP && triangle % 2 == 1 && k < 2) {
            element = triangle + 1 - k;
        }
        corners[k] = (double)element;
        if (shape->indices.start) {
            gltf_read_element(&shape->indices, element, &corners[k]);
        }
    }
}

// Adds the vertex to the source, unless the primitive has used it before. The first that is added
// says whether the primitive is mirrored.
static bool use_vertex(gltf_meshes *meshes, const field *primitive, const gltf_vertices *vertices,
                       uint32_t index, bool *is_mirrored)
{
    if (meshes->renumbered.items[index] != 0) {
        return true;
    }
    reader *in = meshes->file->in;
    transform place;
    if (!gltf_vertex_place(vertices, index, &place)) {
        return FIELD_FAIL(primitive, "vertex %u has a joint that is not in its skin", index);
    }
    *is_mirrored = meshes->used.count == 0 ? transform_mirrors(&place) : *is_mirrored;
    vertex made = gltf_read_vertex(vertices, index, &place);
    if (made.color[3] < 255 && vertices->material->alpha_mode == GLTF_BLEND) {
        in->source->materials.items[vertices->material->index].blend = CLV_BLEND_ALPHA;
    }
    meshes->renumbered.items[index] = (uint32_t)in->source->mesh.vertices.count + 1;
    return (ARRAY_PUSH(meshes->used, index) || FAIL_MEMORY(in->error)) &&
           mesh_add_vertices(&in->source->mesh, &made, 1, in->error);
}

// Clears the table of the last primitive's vertices, and makes it long enough for this one's.
static bool start_renumbering(gltf_meshes *meshes, size_t vertex_count)
{
    index_array *table = &meshes->renumbered;
    while (meshes->used.count > 0) {
        table->items[ARRAY_POP(meshes->used)] = 0;
    }
    size_t old_count = table->count;
    if (vertex_count <= old_count) {
        return true;
    }
    if (!gltf_count_bytes(meshes->file, (double)((vertex_count - old_count) * sizeof(uint32_t)))) {
        return false;
    }
    if (!ARRAY_RESIZE(*table, vertex_count)) {
        return FAIL_MEMORY(meshes->file->in->error);
    }
    memset(table->items + old_count, 0, (vertex_count - old_count) * sizeof(uint32_t));
    return true;
}

static bool add_triangles(gltf_meshes *meshes, const field *primitive, const topology *shape,
                          const gltf_vertices *vertices)
{
    reader *in = meshes->file->in;
    polygon face = {.corner_count = 3, .material = vertices->material->index};
    bool done = start_renumbering(meshes, vertices->count), is_mirrored = false;
    for (size_t i = 0, count = count_pieces(shape); done && i < count; i++) {
        double corners[3];
        find_corners(shape, i, corners);
        bool is_stray = false, repeats = false;
        for (size_t k = 0; k < 3; k++) {
            is_stray |= !(corners[k] >= 0 && corners[k] < (double)vertices->count);
            repeats |= corners[k] == corners[(k + 1) % 3];
        }
        meshes->stray_triangles += is_stray;
        // Strips are joined by repeating a vertex, which is no fault.
        if (is_stray || (repeats && shape->mode == GLTF_TRIANGLE_STRIP)) {
            continue;
        }
        uint32_t added[3] = {0};
        for (size_t k = 0; done && k < 3; k++) {
            done = use_vertex(meshes, primitive, vertices, (uint32_t)corners[k], &is_mirrored);
            added[is_mirrored ? (3 - k) % 3 : k] =
                meshes->renumbered.items[(uint32_t)corners[k]] - 1;
        }
        done = done && mesh_add_indexed_face(&in->source->mesh, face, added, in->error);
    }
    return done;
}

static bool add_primitive(gltf_meshes *meshes, const field *primitive, const gltf_pose *pose)
{
    topology shape;
    if (!read_topology(meshes->file, primitive, &shape)) {
        return false;
    }
    size_t count = count_pieces(&shape);
    if (shape.mode < GLTF_TRIANGLES) {
        meshes->lines_and_points += count;
        return true;
    }
    meshes->unfinished_triangles += shape.mode == GLTF_TRIANGLES
                                        ? shape.element_count % 3 != 0
                                        : shape.element_count > 0 && count == 0;
    if (count == 0) {
        return true;
    }
    const gltf_material *material = gltf_material_of(&meshes->materials, primitive);
    if (!material) {
        return false;
    }
    gltf_vertices vertices;
    bool done = gltf_open_vertices(meshes->file, primitive, pose, material, &vertices) &&
                add_triangles(meshes, primitive, &shape, &vertices);
    gltf_close_vertices(&vertices);
    return done;
}

bool gltf_add_mesh(gltf_meshes *meshes, const field *mesh, const gltf_pose *pose)
{
    field primitives = field_member(mesh, "primitives");
    bool done = true;
    for (size_t i = 0; done && i < json_array_size(primitives.json); i++) {
        field primitive = field_item(&primitives, i);
        done = add_primitive(meshes, &primitive, pose);
    }
    return done;
}
