#include "formats/gltf/scene.h"

#include "formats/gltf/draco.h"
#include "formats/gltf/meshes.h"
#include "formats/gltf/nodes.h"

// A node that shows a mesh, with the accessors of EXT_mesh_gpu_instancing, if it has them.
typedef struct mesh_node {
    field node, mesh;
    const json_t *weights;
    size_t copies;
    gltf_accessor translations, rotations, scales;
} mesh_node;

static bool read_instancing(gltf_file *file, mesh_node *shown)
{
    field extension, attributes;
    if (!GLTF_EXTENSION(&shown->node, "EXT_mesh_gpu_instancing", &extension) ||
        !gltf_object(&extension, "attributes", &attributes) ||
        !gltf_open_accessor(file, &attributes, "TRANSLATION", 3, 3, &shown->translations) ||
        !gltf_open_accessor(file, &attributes, "ROTATION", 4, 4, &shown->rotations) ||
        !gltf_open_accessor(file, &attributes, "SCALE", 3, 3, &shown->scales)) {
        return false;
    }
    if (json_object_get(attributes.json, "_COLOR_0")) {
        source_warn(file->in->source, WARNING_UNKNOWN_NAME, "left out the instances' _COLOR_0");
    }
    const gltf_accessor *parts[] = {&shown->translations, &shown->rotations, &shown->scales};
    bool is_counted = false;
    for (size_t k = 0; k < COUNT_OF(parts); k++) {
        if (parts[k]->start && is_counted && parts[k]->count != shown->copies) {
            return FIELD_FAIL(&attributes, "the accessors differ in their counts");
        }
        shown->copies = parts[k]->start ? parts[k]->count : shown->copies;
        is_counted |= parts[k]->start != NULL;
    }
    return true;
}

static bool read_mesh_node(gltf_file *file, uint32_t index, mesh_node *shown)
{
    *shown = (mesh_node){.node = field_item(&file->lists[GLTF_NODES], index), .copies = 1};
    field own_weights, default_weights;
    if (!gltf_follow_member(file, &shown->node, "mesh", GLTF_MESHES, &shown->mesh) ||
        !gltf_array(&shown->node, "weights", &own_weights) ||
        !gltf_array(&shown->mesh, "weights", &default_weights)) {
        return false;
    }
    shown->weights = own_weights.json ? own_weights.json : default_weights.json;
    return read_instancing(file, shown);
}

static transform place_of_copy(const mesh_node *shown, size_t copy)
{
    double translation[] = {0, 0, 0}, rotation[] = {0, 0, 0, 1}, scale[] = {1, 1, 1};
    gltf_read_element(&shown->translations, copy, translation);
    gltf_read_element(&shown->rotations, copy, rotation);
    gltf_read_element(&shown->scales, copy, scale);
    return gltf_transform_of_parts(translation, rotation, scale);
}

// The place of every node, worked out when a skin first needs it. NULL on an error.
static const transform *places_of_nodes(gltf_file *file)
{
    const json_t *key = file->lists[GLTF_NODES].json;
    const void *known = gltf_recall(file, key).start;
    if (known) {
        return known;
    }
    transform *places = gltf_allocate(file, key, gltf_count(file, GLTF_NODES), sizeof *places);
    return places && gltf_place_all_nodes(file, places) ? places : NULL;
}

// Keeps, under the skin, each joint's place times its inverse bind matrix.
static bool pose_skin(gltf_file *file, const field *skin)
{
    field joints;
    gltf_accessor inverses;
    const transform *places = places_of_nodes(file);
    if (!places || !gltf_array(skin, "joints", &joints) ||
        !gltf_open_accessor(file, skin, "inverseBindMatrices", GLTF_MOST_WIDTH, GLTF_MOST_WIDTH,
                            &inverses)) {
        return false;
    }
    size_t count = json_array_size(joints.json);
    if (inverses.start && inverses.count < count) {
        return FIELD_FAIL(skin, "it has %zu joints, but %zu inverse bind matrices", count,
                          inverses.count);
    }
    transform *posed = gltf_allocate(file, skin->json, count, sizeof *posed);
    for (size_t i = 0; posed && i < count; i++) {
        field index = field_item(&joints, i), joint;
        if (!gltf_follow(file, &index, GLTF_NODES, &joint)) {
            return false;
        }
        double inverse[GLTF_MOST_WIDTH] = {[0] = 1, [5] = 1, [10] = 1};
        gltf_read_element(&inverses, i, inverse);
        posed[i] = transform_compose(places[joint.index], gltf_transform_of_matrix(inverse));
    }
    return posed != NULL;
}

static bool take_skin(gltf_file *file, const field *node, gltf_pose *pose)
{
    field skin;
    if (!gltf_follow_member(file, node, "skin", GLTF_SKINS, &skin) ||
        (skin.json && !gltf_recall(file, skin.json).start && !pose_skin(file, &skin))) {
        return false;
    }
    byte_span posed = gltf_recall(file, skin.json);
    pose->joints = (const void *)posed.start;
    pose->joint_count = posed.size / sizeof *pose->joints;
    return true;
}

static bool add_node(gltf_meshes *meshes, const gltf_placed_node *at)
{
    gltf_file *file = meshes->file;
    clv_source *source = file->in->source;
    mesh_node shown;
    gltf_pose pose = {0};
    if (!read_mesh_node(file, at->node, &shown) || !take_skin(file, &shown.node, &pose)) {
        return false;
    }
    pose.weights = shown.weights;
    field named = field_item(&file->lists[GLTF_NODES], at->named_by);
    bool only_mesh_has_name = json_string_length(json_object_get(named.json, "name")) == 0 &&
                              json_string_length(json_object_get(shown.mesh.json, "name")) > 0;
    g_autofree char *node_name = gltf_name(only_mesh_has_name ? &shown.mesh : &named);
    g_autofree char *mesh_name = gltf_name(&shown.mesh);
    geometry_range node_mark = source_mark(source);
    bool done =
        gltf_count_bytes(file, (double)(strlen(node_name) + shown.copies * strlen(mesh_name)));
    for (size_t i = 0; done && i < shown.copies; i++) {
        pose.place = transform_compose(at->place, place_of_copy(&shown, i));
        geometry_range mark = source_mark(source);
        // A skin's joints alone place its mesh.
        transform place = pose.joint_count > 0 ? transform_identity() : pose.place;
        done = gltf_add_mesh(meshes, &shown.mesh, &pose) &&
               source_add_instance(
                   source,
                   (instance){mesh_name, place, source_range_since(source, mark), INSTANCE_OF_MESH},
                   file->in->error);
    }
    named_part part = {node_name, 0, NO_INDEX, source_range_since(source, node_mark)};
    return done && source_add_part(source, part, file->in->error);
}

static bool add_nodes(gltf_meshes *meshes, const gltf_node_array *nodes)
{
    gltf_file *file = meshes->file;
    clv_source *source = file->in->source;
    index_array groups = {0};
    bool done = true;
    for (size_t i = 0; done && i < nodes->count; i++) {
        const gltf_placed_node *at = &nodes->items[i];
        source_leave_groups(source, &groups, at->depth);
        if (at->has_children) {
            field node = field_item(&file->lists[GLTF_NODES], at->node);
            g_autofree char *name = gltf_name(&node);
            done = gltf_count_bytes(file, (double)strlen(name)) &&
                   source_enter_group(source, &groups, name, at->place, file->in->error);
        }
        done = done && (!at->has_mesh || add_node(meshes, at));
    }
    source_leave_groups(source, &groups, done ? 0 : groups.count);
    ARRAY_FREE(groups);
    return done;
}

static bool decode_meshes(gltf_file *file, const gltf_node_array *nodes)
{
    index_array placed = {0};
    bool done = true;
    for (size_t i = 0; done && i < nodes->count; i++) {
        field node = field_item(&file->lists[GLTF_NODES], nodes->items[i].node), mesh;
        done = !nodes->items[i].has_mesh ||
               (gltf_follow_member(file, &node, "mesh", GLTF_MESHES, &mesh) &&
                (ARRAY_PUSH(placed, (uint32_t)mesh.index) || FAIL_MEMORY(file->in->error)));
    }
    indices_sort_unique(&placed);
    done = done && gltf_decode_draco(file, &placed);
    ARRAY_FREE(placed);
    return done;
}

bool gltf_add_scene(gltf_file *file)
{
    gltf_node_array nodes = {0};
    gltf_meshes meshes = gltf_meshes_start(file);
    bool done = gltf_list_scene(file, &nodes) && decode_meshes(file, &nodes);
    for (size_t i = 0; done && i < nodes.count; i++) {
        mesh_node shown;
        done = !nodes.items[i].has_mesh ||
               (read_mesh_node(file, nodes.items[i].node, &shown) &&
                (shown.copies == 0 ||
                 gltf_count_mesh(&meshes, &shown.mesh, shown.weights, shown.copies)));
    }
    done = done && add_nodes(&meshes, &nodes);
    gltf_meshes_finish(&meshes);
    ARRAY_FREE(nodes);
    return done;
}
