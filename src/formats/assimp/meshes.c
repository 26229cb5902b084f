// assimp's tree of nodes, flattened into faces.
#include "base/input_limits.h"
#include "formats/assimp/child.h"
#include "formats/assimp/import.h"

typedef struct placed_node {
    const struct aiNode *node;
    transform place;
    size_t depth;
} placed_node;

typedef ARRAY(placed_node) node_array;

#define FAIL_DAMAGED(work, cause)                                                                  \
    FAIL((work)->in->error, CLV_ERROR_FORMAT, "the file is damaged: " cause)

// Alpha that is 0 throughout means that there is none, as some exporters write it.
static vertex_coloring coloring_of(const struct aiMesh *mesh)
{
    if (!mesh->mColors[0]) {
        return COLORING_NONE;
    }
    bool shows = false, fades = false;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        uint8_t alpha = color_byte(mesh->mColors[0][i].a);
        shows |= alpha > 0;
        fades |= alpha < 255;
    }
    return shows && fades ? COLORING_FADED : COLORING_OPAQUE;
}

static clv_vec3 vec3_of(struct aiVector3D v)
{
    return (clv_vec3){v.x, v.y, v.z};
}

// assimp marks a normal that it lacks with NaN.
static clv_vec3 finite_or_zero(struct aiVector3D v)
{
    return isfinite(v.x + v.y + v.z) ? vec3_of(v) : (clv_vec3){0, 0, 0};
}

static bool add_vertices(import *work, const struct aiMesh *mesh, const transform *place,
                         const imported_material *material, bool keeps_alpha)
{
    const struct aiVector3D *uvs = mesh->mTextureCoords[material->uv_set];
    uvs = uvs ? uvs : mesh->mTextureCoords[0];
    const struct aiVector3D *normals = mesh->mNormals;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        vertex made = vertex_at(transform_point(place, vec3_of(mesh->mVertices[i])));
        if (normals) {
            vec3_to_floats(transform_normal(place, finite_or_zero(normals[i])), made.normal);
        }
        if (uvs) {
            clv_vec3 uv = finite_or_zero(uvs[i]);
            made.uv[0] = (float)uv.x;
            made.uv[1] = (float)(1 - uv.y);
        }
        if (mesh->mColors[0]) {
            struct aiColor4D color = mesh->mColors[0][i];
            made.color[0] = color_byte(color.r);
            made.color[1] = color_byte(color.g);
            made.color[2] = color_byte(color.b);
            made.color[3] = keeps_alpha ? color_byte(color.a) : 255;
        }
        if (!mesh_add_vertices(&work->in->source->mesh, &made, 1, work->in->error)) {
            return false;
        }
    }
    return true;
}

static bool add_mesh(import *work, const struct aiMesh *mesh, const transform *place)
{
    reader *in = work->in;
    if (!mesh->mFaces || mesh->mNumFaces == 0) {
        work->lines_and_points += mesh->mNumVertices;
        return true;
    }
    if (mesh->mMaterialIndex >= work->imported->mNumMaterials) {
        return FAIL_DAMAGED(work, "a mesh has a material that is not there");
    }
    import_note_mesh(work, mesh, place);
    vertex_coloring coloring = coloring_of(mesh);
    const imported_material *material = import_material(work, mesh->mMaterialIndex, coloring);
    uint32_t first = (uint32_t)in->source->mesh.vertices.count;
    bool done = material && add_vertices(work, mesh, place, material, coloring == COLORING_FADED);
    bool mirrored = transform_mirrors(place);
    for (unsigned i = 0; done && i < mesh->mNumFaces; i++) {
        uint32_t count = mesh->mFaces[i].mNumIndices;
        if (count < 3) {
            work->lines_and_points++;
            continue;
        }
        if (!ARRAY_RESIZE(work->face, count)) {
            return FAIL_MEMORY(in->error);
        }
        for (uint32_t k = 0; k < count; k++) {
            uint32_t index = mesh->mFaces[i].mIndices[mirrored ? (count - k) % count : k];
            if (index >= mesh->mNumVertices) {
                return FAIL_DAMAGED(work, "a face uses a vertex that is not there");
            }
            work->face.items[k] = first + index;
        }
        polygon face = {.corner_count = count, .material = material->index};
        done = mesh_add_indexed_face(&in->source->mesh, face, work->face.items, in->error);
    }
    return done;
}

// In file order.
static bool list_nodes(const import *work, transform root_place, node_array *nodes)
{
    node_array pending = {0};
    bool done = ARRAY_PUSH(pending, (placed_node){work->imported->mRootNode, root_place, 0});
    while (done && pending.count > 0) {
        placed_node next = ARRAY_POP(pending);
        done = (next.node->mNumMeshes == 0 && next.node->mNumChildren == 0) ||
               ARRAY_PUSH(*nodes, next);
        for (unsigned i = next.node->mNumChildren; done && i > 0; i--) {
            const struct aiNode *child = next.node->mChildren[i - 1];
            transform place = transform_compose(next.place, transform_of_node(child));
            done = ARRAY_PUSH(pending, (placed_node){child, place, next.depth + 1});
        }
    }
    ARRAY_FREE(pending);
    return done || FAIL_MEMORY(work->in->error);
}

static size_t size_of_mesh(const struct aiMesh *mesh)
{
    size_t corners = 0;
    for (unsigned i = 0; mesh->mFaces && i < mesh->mNumFaces; i++) {
        corners += mesh->mFaces[i].mNumIndices;
    }
    return MAX(corners, mesh->mNumVertices);
}

// Many nodes may show one mesh, so a small file can ask for any number of corners.
static bool check_nodes(const import *work, const node_array *nodes)
{
    const struct aiScene *imported = work->imported;
    size_t *sizes = g_new0(size_t, imported->mNumMeshes);
    double corners = 0;
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < nodes->count; i++) {
        const struct aiNode *at = nodes->items[i].node;
        for (unsigned k = 0; is_sound && k < at->mNumMeshes; k++) {
            unsigned number = at->mMeshes[k];
            is_sound = number < imported->mNumMeshes;
            if (is_sound) {
                sizes[number] =
                    sizes[number] > 0 ? sizes[number] : size_of_mesh(imported->mMeshes[number]);
                corners += (double)sizes[number];
            }
        }
    }
    g_free(sizes);
    return (is_sound || FAIL_DAMAGED(work, "a node has a mesh that is not there")) &&
           (corners <= LIMIT_SCENE_CORNERS ||
            FAIL(work->in->error, CLV_ERROR_LIMIT,
                 "the meshes, as often as they are placed, pass the limit of %u corners",
                 LIMIT_SCENE_CORNERS));
}

// A node is a part, and each mesh that it shows is an instance of that mesh.
static bool add_node(import *work, const placed_node *at)
{
    clv_source *source = work->in->source;
    geometry_range node_mark = source_mark(source);
    bool done = true;
    for (unsigned k = 0; done && k < at->node->mNumMeshes; k++) {
        const struct aiMesh *mesh = work->imported->mMeshes[at->node->mMeshes[k]];
        geometry_range mark = source_mark(source);
        done = add_mesh(work, mesh, &at->place) &&
               source_add_instance(source,
                                   (instance){mesh->mName.data, at->place,
                                              source_range_since(source, mark), INSTANCE_OF_MESH},
                                   work->in->error);
    }
    // assimp names a root of its own making "<MD3Root>" or the like.
    const char *name = at->node->mName.data;
    return done &&
           (!*name || *name == '<' ||
            source_add_part(source,
                            (named_part){name, 0, NO_INDEX, source_range_since(source, node_mark)},
                            work->in->error));
}

bool import_nodes(import *work, transform root_place)
{
    node_array nodes = {0};
    bool done = list_nodes(work, root_place, &nodes) && check_nodes(work, &nodes);
    child_lift_limits();
    // The root is the whole file, and is no group.
    index_array groups = {0};
    for (size_t i = 0; done && i < nodes.count; i++) {
        const placed_node *at = &nodes.items[i];
        source_leave_groups(work->in->source, &groups, MAX(at->depth, 1) - 1);
        done = (at->depth == 0 || at->node->mNumChildren == 0 ||
                source_enter_group(work->in->source, &groups, at->node->mName.data, at->place,
                                   work->in->error)) &&
               (at->node->mNumMeshes == 0 || add_node(work, at));
    }
    source_leave_groups(work->in->source, &groups, done ? 0 : groups.count);
    ARRAY_FREE(groups);
    ARRAY_FREE(nodes);
    return done;
}
