#include "formats/gltf/nodes.h"

typedef struct node_visit {
    gltf_placed_node parent; // with the node that is to be visited
    uint32_t depth;
} node_visit;

// A depth-first walk. A node with two parents, which the specification forbids, is visited twice.
typedef struct node_walk {
    gltf_file *file;
    ARRAY(node_visit) pending;
    index_array path; // from a root to the node in hand
    bool *is_on_path; // by node

    // One of these takes the result.
    gltf_node_array *shown;
    transform *places;
} node_walk;

transform gltf_transform_of_parts(const double translation[3], const double rotation[4],
                                  const double scale[3])
{
    // The factor allows for a quaternion that rounding has left off unit length.
    clv_vec3 axis = {rotation[0], rotation[1], rotation[2]}, turned[3];
    double norm = vec3_dot(axis, axis) + rotation[3] * rotation[3],
           factor = norm > 0 ? 2 / norm : 0;
    for (int k = 0; k < 3; k++) {
        clv_vec3 across = vec3_cross(axis, vec3_axis(k));
        clv_vec3 change = vec3_add_scaled(vec3_cross(axis, across), across, rotation[3]);
        turned[k] = vec3_scale(vec3_add_scaled(vec3_axis(k), change, factor), scale[k]);
    }
    return (transform){
        turned[0], turned[1], turned[2], {translation[0], translation[1], translation[2]}};
}

transform gltf_transform_of_matrix(const double matrix[16])
{
    clv_vec3 columns[4];
    for (size_t k = 0; k < 4; k++) {
        columns[k] = (clv_vec3){matrix[4 * k], matrix[4 * k + 1], matrix[4 * k + 2]};
    }
    return (transform){columns[0], columns[1], columns[2], columns[3]};
}

static bool read_transform(const field *node, transform *local)
{
    double matrix[16] = {0}, translation[] = {0, 0, 0}, rotation[] = {0, 0, 0, 1},
           scale[] = {1, 1, 1};
    bool done = gltf_numbers(node, "matrix", COUNT_OF(matrix), matrix) &&
                gltf_numbers(node, "translation", 3, translation) &&
                gltf_numbers(node, "rotation", 4, rotation) &&
                gltf_numbers(node, "scale", 3, scale);
    *local = json_object_get(node->json, "matrix")
                 ? gltf_transform_of_matrix(matrix)
                 : gltf_transform_of_parts(translation, rotation, scale);
    return done;
}

static node_visit above_the_roots(void)
{
    return (node_visit){{.named_by = NO_INDEX, .place = transform_identity()}, 0};
}

// The last is pushed first, so that they are visited in order.
static bool push_listed(node_walk *walk, const field *owner, const char *key, node_visit from)
{
    field listed;
    bool done = gltf_array(owner, key, &listed) &&
                gltf_count_placements(walk->file, (double)json_array_size(listed.json));
    for (size_t i = json_array_size(listed.json); done && i > 0; i--) {
        field index = field_item(&listed, i - 1), node;
        done = gltf_follow(walk->file, &index, GLTF_NODES, &node);
        from.parent.node = (uint32_t)node.index;
        done = done && (ARRAY_PUSH(walk->pending, from) || FAIL_MEMORY(owner->in->error));
    }
    return done;
}

// Pushes the nodes that are no node's child.
static bool push_roots(node_walk *walk)
{
    size_t count = gltf_count(walk->file, GLTF_NODES);
    g_autofree bool *is_child = g_new0(bool, count + 1);
    for (size_t i = 0; i < count; i++) {
        const json_t *children =
            json_object_get(json_array_get(walk->file->lists[GLTF_NODES].json, i), "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            double child = json_number_value(json_array_get(children, k));
            is_child[child >= 0 && child < (double)count ? (size_t)child : count] = true;
        }
    }
    node_visit root = above_the_roots();
    for (size_t i = count; i > 0; i--) {
        root.parent.node = (uint32_t)i - 1;
        if (!is_child[i - 1] && !ARRAY_PUSH(walk->pending, root)) {
            return FAIL_MEMORY(walk->file->in->error);
        }
    }
    return gltf_count_placements(walk->file, (double)walk->pending.count);
}

static bool enter(node_walk *walk, const field *node, uint32_t depth)
{
    while (walk->path.count > depth) {
        walk->is_on_path[ARRAY_POP(walk->path)] = false;
    }
    if (walk->is_on_path[node->index]) {
        return FIELD_FAIL(node, "the node is its own ancestor");
    }
    walk->is_on_path[node->index] = true;
    return ARRAY_PUSH(walk->path, (uint32_t)node->index) || FAIL_MEMORY(node->in->error);
}

static bool visit(node_walk *walk, node_visit next)
{
    gltf_placed_node at = next.parent;
    field node = field_item(&walk->file->lists[GLTF_NODES], at.node), visibility;
    transform local;
    bool is_visible = true;
    if (!field_is_object(&node) || !enter(walk, &node, next.depth) ||
        !read_transform(&node, &local) ||
        !GLTF_EXTENSION(&node, "KHR_node_visibility", &visibility) ||
        !member_flag(&visibility, "visible", &is_visible)) {
        return false;
    }
    at.place = transform_compose(at.place, local);
    at.named_by =
        json_string_length(json_object_get(node.json, "name")) > 0 ? at.node : at.named_by;
    node_visit below = {at, next.depth + 1};
    at.named_by = at.named_by == NO_INDEX ? at.node : at.named_by;
    at.depth = next.depth;
    at.has_mesh = json_object_get(node.json, "mesh") != NULL;
    at.has_children = json_array_size(json_object_get(node.json, "children")) > 0;
    if (walk->places) {
        walk->places[at.node] = at.place;
    } else if (!is_visible) {
        return true;
    } else if ((at.has_mesh || at.has_children) && !ARRAY_PUSH(*walk->shown, at)) {
        return FAIL_MEMORY(node.in->error);
    }
    return push_listed(walk, &node, "children", below);
}

// Walks from the scene's nodes, or with no scene from every root.
static bool walk_nodes(node_walk walk, const field *scene)
{
    g_autofree bool *is_on_path = g_new0(bool, gltf_count(walk.file, GLTF_NODES) + 1);
    walk.is_on_path = is_on_path;
    bool done = scene ? push_listed(&walk, scene, "nodes", above_the_roots()) : push_roots(&walk);
    while (done && walk.pending.count > 0) {
        done = visit(&walk, ARRAY_POP(walk.pending));
    }
    ARRAY_FREE(walk.pending);
    ARRAY_FREE(walk.path);
    return done;
}

bool gltf_list_scene(gltf_file *file, gltf_node_array *nodes)
{
    field scene;
    if (!gltf_follow_member(file, &file->top, "scene", GLTF_SCENES, &scene)) {
        return false;
    }
    scene = scene.json ? scene : field_item(&file->lists[GLTF_SCENES], 0);
    if (gltf_count(file, GLTF_SCENES) > 1) {
        g_autofree char *name = gltf_name(&scene);
        source_warn(file->in->source, WARNING_ASSUMED,
                    "the file has %zu scenes, and all but \"%s\" are left out",
                    gltf_count(file, GLTF_SCENES), name);
    }
    return walk_nodes((node_walk){file, .shown = nodes}, scene.json ? &scene : NULL);
}

bool gltf_place_all_nodes(gltf_file *file, transform *places)
{
    return walk_nodes((node_walk){file, .places = places}, NULL);
}
