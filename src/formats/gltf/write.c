// glTF 2.0 in its binary container.
#include "formats/common/output_file.h"
#include "formats/export/model.h"
#include "formats/gltf/constants.h"
#include "formats/gltf/name_hints.h"
#include "formats/gltf/srgb.h"
#include "formats/gltf/write_markers.h"

#include <float.h>
#include <jansson.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

typedef struct glb_writer {
    const model *exported;
    json_t *root;
    GString *bytes;
    size_t view_start;
    clv_vec3 origin;    // of the objects that have no place of their own
    clv_vec3 offset;    // is taken from the vertices in hand
    int *mesh_of_part;  // plus one, for the first part of each object
    int *node_of_group; // plus one
    json_t *roots;
} glb_writer;

// Takes the item, and returns its index. A list that gets none is left out, as it must be.
static int append_to(glb_writer *out, const char *list, json_t *item)
{
    if (!json_object_get(out->root, list)) {
        json_object_set_new(out->root, list, json_array());
    }
    json_t *items = json_object_get(out->root, list);
    json_array_append_new(items, item);
    return (int)json_array_size(items) - 1;
}

static void put(glb_writer *out, const void *bytes, size_t size)
{
    g_string_append_len(out->bytes, bytes, (gssize)size);
}

static void pad(GString *bytes, char filler)
{
    while (bytes->len % 4 != 0) {
        g_string_append_c(bytes, filler);
    }
}

// A view of what was put since the last. `target` is 0 for an image.
static int close_view(glb_writer *out, int target)
{
    json_t *view =
        json_pack("{si sI sI so*}", "buffer", 0, "byteOffset", (json_int_t)out->view_start,
                  "byteLength", (json_int_t)(out->bytes->len - out->view_start), "target",
                  target ? json_integer(target) : NULL);
    pad(out->bytes, 0);
    out->view_start = out->bytes->len;
    return append_to(out, "bufferViews", view);
}

static json_t *close_accessor(glb_writer *out, const char *type, int component, size_t count)
{
    int view = close_view(out, strcmp(type, "SCALAR") == 0 ? GLTF_INDICES : GLTF_VERTICES);
    return json_pack("{si ss si sI}", "bufferView", view, "type", type, "componentType", component,
                     "count", (json_int_t)count);
}

static json_t *triple(clv_vec3 value)
{
    return json_pack("[fff]", value.x, value.y, value.z);
}

static int add_positions(glb_writer *out, const model_part *part)
{
    clv_box box = box_empty();
    for (size_t i = 0; i < part->vertices.count; i++) {
        float point[3];
        vec3_to_floats(vec3_sub(part->vertices.items[i].position, out->offset), point);
        box = box_with_point(box, vec3_from_floats(point));
        put(out, point, sizeof point);
    }
    json_t *accessor = close_accessor(out, "VEC3", GLTF_FLOAT, part->vertices.count);
    json_object_set_new(accessor, "min", triple(box.min));
    json_object_set_new(accessor, "max", triple(box.max));
    return append_to(out, "accessors", accessor);
}

// glTF's vertex colours are linear, where eight bits would leave steps in the dark.
static int add_colors(glb_writer *out, const model_part *part)
{
    uint16_t lights[UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++) {
        lights[i] = (uint16_t)lround(UINT16_MAX * light_of_srgb((double)i / UINT8_MAX));
    }
    for (size_t i = 0; i < part->vertices.count; i++) {
        const uint8_t *color = part->vertices.items[i].color;
        uint16_t stored[] = {lights[color[0]], lights[color[1]], lights[color[2]],
                             (uint16_t)(color[3] * (UINT16_MAX / UINT8_MAX))};
        put(out, stored, sizeof stored);
    }
    json_t *accessor = close_accessor(out, "VEC4", GLTF_UNSIGNED_SHORT, part->vertices.count);
    json_object_set_new(accessor, "normalized", json_true());
    return append_to(out, "accessors", accessor);
}

static json_t *add_attributes(glb_writer *out, const model_part *part)
{
    const clv_material *material = &out->exported->materials.items[part->material];
    bool has_lightmap = material->lightmap != NO_INDEX;
    const struct {
        bool is_used;
        const char *name, *type;
        size_t offset, size;
    } fields[] = {
        {part->has_normals, "NORMAL", "VEC3", offsetof(vertex, normal), 12},
        {material->texture != NO_INDEX || has_lightmap, "TEXCOORD_0", "VEC2", offsetof(vertex, uv),
         8},
        {has_lightmap, "TEXCOORD_1", "VEC2", offsetof(vertex, lightmap_uv), 8},
    };
    json_t *attributes = json_pack("{si}", "POSITION", add_positions(out, part));
    for (size_t k = 0; k < COUNT_OF(fields); k++) {
        if (!fields[k].is_used) {
            continue;
        }
        for (size_t i = 0; i < part->vertices.count; i++) {
            put(out, (const char *)&part->vertices.items[i] + fields[k].offset, fields[k].size);
        }
        json_t *accessor = close_accessor(out, fields[k].type, GLTF_FLOAT, part->vertices.count);
        json_object_set_new(attributes, fields[k].name,
                            json_integer(append_to(out, "accessors", accessor)));
    }
    if (part->has_colors) {
        json_object_set_new(attributes, "COLOR_0", json_integer(add_colors(out, part)));
    }
    return attributes;
}

static int add_triangles(glb_writer *out, const model_part *part)
{
    // The greatest value of a type may not be an index.
    bool is_short = part->vertices.count <= UINT16_MAX;
    const uint32_t *face = part->corners.items;
    size_t count = 0;
    for (size_t i = 0; i < model_part_face_count(part); face += model_part_face_size(part, i++)) {
        for (size_t k = 2; k < model_part_face_size(part, i); k++, count += 3) {
            const uint32_t corners[] = {face[0], face[k - 1], face[k]};
            for (size_t j = 0; j < 3; j++) {
                put(out, &corners[j], is_short ? 2 : 4);
            }
        }
    }
    return append_to(
        out, "accessors",
        close_accessor(out, "SCALAR", is_short ? GLTF_UNSIGNED_SHORT : GLTF_UNSIGNED_INT, count));
}

static json_t *describe_cell(const model_object *object)
{
    json_t *cells = json_array(), *areas = json_array();
    for (size_t i = 0; i < object->neighbours.count; i++) {
        json_array_append_new(cells, json_integer(object->neighbours.items[i].cell));
        json_array_append_new(areas, json_real(object->neighbours.items[i].area));
    }
    return json_pack("{sI ss so so}", "cell", (json_int_t)object->cell, "contents",
                     object->contents, "neighbours", cells, "portal_areas", areas);
}

static int add_mesh(glb_writer *out, const model_object *object)
{
    out->offset = object->is_placed ? (clv_vec3){0, 0, 0} : out->origin;
    json_t *primitives = json_array();
    for (size_t i = 0; i < object->part_count; i++) {
        const model_part *part = &out->exported->parts.items[object->first_part + i];
        json_t *attributes = add_attributes(out, part);
        json_array_append_new(primitives,
                              json_pack("{so si si}", "attributes", attributes, "indices",
                                        add_triangles(out, part), "material", (int)part->material));
    }
    return append_to(out, "meshes",
                     json_pack("{ss so}", "name", object->name, "primitives", primitives));
}

// To within the rounding of a place that has been undone.
static bool is_unturned(const transform *place)
{
    return vec3_distance(place->x, vec3_axis(0)) + vec3_distance(place->y, vec3_axis(1)) +
               vec3_distance(place->z, vec3_axis(2)) <
           1e-12;
}

static transform place_within(const glb_writer *out, uint32_t group, transform place)
{
    return group == NO_INDEX
               ? place
               : transform_compose(transform_inverse(&out->exported->groups.items[group].place),
                                   place);
}

static json_t *node_of(const glb_writer *out, uint32_t group)
{
    return json_array_get(json_object_get(out->root, "nodes"),
                          (size_t)out->node_of_group[group] - 1);
}

// Takes the node, and returns its number. Its group has one already.
static int hang_node(glb_writer *out, json_t *node, uint32_t group, transform place)
{
    place = place_within(out, group, place);
    if (!is_unturned(&place)) {
        json_object_set_new(node, "matrix", gltf_matrix(&place));
    } else if (!vec3_is_zero(place.origin)) {
        json_object_set_new(node, "translation", triple(place.origin));
    }
    int number = append_to(out, "nodes", node);
    if (group != NO_INDEX && !json_object_get(node_of(out, group), "children")) {
        json_object_set_new(node_of(out, group), "children", json_array());
    }
    json_array_append_new(group == NO_INDEX ? out->roots
                                            : json_object_get(node_of(out, group), "children"),
                          json_integer(number));
    return number;
}

static void add_groups_round(glb_writer *out, uint32_t innermost)
{
    const model_group *groups = out->exported->groups.items;
    g_autoptr(GArray) missing = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t at = innermost; at != NO_INDEX && out->node_of_group[at] == 0;
         at = groups[at].outer) {
        g_array_append_val(missing, at);
    }
    for (size_t i = missing->len; i-- > 0;) {
        uint32_t at = g_array_index(missing, uint32_t, i);
        g_autofree char *name = g_utf8_make_valid(groups[at].name, -1);
        out->node_of_group[at] =
            1 + hang_node(out, json_pack("{ss}", "name", name), groups[at].outer, groups[at].place);
    }
}

// A group's own mesh, which has its name and its place, goes on the group's node.
static void add_node(glb_writer *out, const model_object *object)
{
    int *mesh = &out->mesh_of_part[object->first_part];
    *mesh = *mesh > 0 ? *mesh : add_mesh(out, object) + 1;
    add_groups_round(out, object->group);
    transform place = object->is_placed ? object->place : transform_translation(out->origin);
    if (object->group != NO_INDEX && object->is_placed && object->entity == NO_INDEX) {
        const model_group *group = &out->exported->groups.items[object->group];
        transform within = place_within(out, object->group, place);
        if (strcmp(group->name, object->name) == 0 && is_unturned(&within) &&
            vec3_equal(group->place.origin, place.origin) &&
            !json_object_get(node_of(out, object->group), "mesh")) {
            json_object_set_new(node_of(out, object->group), "mesh", json_integer(*mesh - 1));
            return;
        }
    }
    json_t *extras = object->contents ? describe_cell(object)
                     : object->entity != NO_INDEX
                         ? gltf_entity_extras(out->exported->marked->source, object->entity)
                         : NULL;
    hang_node(out,
              json_pack("{ss si so*}", "name", object->name, "mesh", *mesh - 1, "extras", extras),
              object->group, place);
}

static int add_texture(glb_writer *out, uint32_t image_index, const clv_wrap wrap[2], bool nearest)
{
    static const int modes[] = {[CLV_WRAP_REPEAT] = GLTF_REPEAT,
                                [CLV_WRAP_CLAMP] = GLTF_CLAMP,
                                [CLV_WRAP_MIRROR] = GLTF_MIRROR};
    json_t *wanted =
        json_pack("{si si si si}", "magFilter", nearest ? GLTF_NEAREST : GLTF_LINEAR, "minFilter",
                  GLTF_TRILINEAR, "wrapS", modes[wrap[0]], "wrapT", modes[wrap[1]]);
    const json_t *known = json_object_get(out->root, "samplers");
    size_t sampler = 0;
    while (sampler < json_array_size(known) &&
           !json_equal(json_array_get(known, sampler), wanted)) {
        sampler++;
    }
    if (sampler == json_array_size(known)) {
        append_to(out, "samplers", json_incref(wanted));
    }
    json_decref(wanted);
    return append_to(out, "textures",
                     json_pack("{si si}", "source", (int)image_index, "sampler", (int)sampler));
}

static void add_material(glb_writer *out, const clv_material *material)
{
    json_t *surface =
        json_pack("{s[ffff] si}", "baseColorFactor", light_of_srgb(material->color[0]),
                  light_of_srgb(material->color[1]), light_of_srgb(material->color[2]),
                  clamp(material->opacity, 0, 1), "metallicFactor", 0);
    if (material->texture != NO_INDEX) {
        json_object_set_new(
            surface, "baseColorTexture",
            json_pack("{si}", "index",
                      add_texture(out, material->texture, material->wrap, material->nearest)));
    }
    // f3d 1.3 draws no texture on a material that has the extension.
    bool has_extension =
        material->unlit && (material->texture == NO_INDEX || out->exported->is_unlit);
    g_autofree char *own_name = g_utf8_make_valid(material->name, -1);
    g_autofree char *name =
        g_strconcat(own_name, material->lightmap != NO_INDEX ? HINT_LIGHTMAP : "",
                    material->unlit && !has_extension ? HINT_UNLIT : "",
                    material->overbright ? HINT_OVERBRIGHT : "", NULL);
    const char *mode = material->blend == CLV_BLEND_ALPHA ? "BLEND"
                       : material->cutoff > 0             ? "MASK"
                                                          : "OPAQUE";
    json_t *made = json_pack("{ss so ss sb so*}", "name", name, "pbrMetallicRoughness", surface,
                             "alphaMode", mode, "doubleSided", material->two_sided, "alphaCutoff",
                             material->cutoff > 0 ? json_real(material->cutoff) : NULL);
    if (material->lightmap != NO_INDEX) {
        int index = add_texture(out, material->lightmap,
                                (clv_wrap[]){CLV_WRAP_CLAMP, CLV_WRAP_CLAMP}, false);
        json_object_set_new(made, "occlusionTexture",
                            json_pack("{si si}", "index", index, "texCoord", 1));
    }
    if (has_extension) {
        json_object_set_new(made, "extensions", json_pack("{s{}}", "KHR_materials_unlit"));
        gltf_use_extension(out->root, "KHR_materials_unlit");
    }
    append_to(out, "materials", made);
}

static void describe_model(glb_writer *out)
{
    const model *exported = out->exported;
    for (size_t i = 0; i < exported->images.count; i++) {
        size_t size;
        const void *file = g_bytes_get_data(exported->images.items[i], &size);
        put(out, file, size);
        append_to(out, "images",
                  json_pack("{si ss}", "bufferView", close_view(out, 0), "mimeType", "image/png"));
    }
    for (size_t i = 0; i < exported->materials.count; i++) {
        add_material(out, &exported->materials.items[i]);
    }
    for (size_t i = 0; i < exported->objects.count; i++) {
        add_node(out, &exported->objects.items[i]);
    }
    json_t *markers = gltf_marker_nodes(exported, out->root);
    for (size_t i = 0; i < json_array_size(markers); i++) {
        hang_node(out, json_incref(json_array_get(markers, i)), NO_INDEX, transform_identity());
    }
    json_decref(markers);
    append_to(out, "scenes",
              json_pack("{sO*}", "nodes", json_array_size(out->roots) > 0 ? out->roots : NULL));
    if (out->bytes->len > 0) {
        append_to(out, "buffers", json_pack("{sI}", "byteLength", (json_int_t)out->bytes->len));
    }
}

static bool write_container(glb_writer *out, const char *path, clv_error *error)
{
    char *text = json_dumps(out->root, JSON_COMPACT);
    if (!text) {
        return FAIL_MEMORY(error);
    }
    // The gap is for the version, the file's size and the JSON's.
    g_autoptr(GString) front = g_string_new("glTF____________JSON");
    g_string_append(front, text);
    free(text);
    pad(front, ' ');
    uint32_t json_size = (uint32_t)front->len - 20, data_size = (uint32_t)out->bytes->len;
    if (data_size > 0) {
        g_string_append_len(front, (const char *)&data_size, sizeof data_size);
        g_string_append_len(front, "BIN", 4);
    }
    size_t size = front->len + out->bytes->len;
    if (size > UINT32_MAX) {
        return FAIL(error, CLV_ERROR_LIMIT, "%s: it would pass the 4 GB that a GLB can hold", path);
    }
    const uint32_t numbers[] = {2, (uint32_t)size, json_size};
    memcpy(front->str + 4, numbers, sizeof numbers);
    g_string_prepend_len(out->bytes, front->str, (gssize)front->len);
    return write_file(path, out->bytes->str, out->bytes->len, error);
}

bool write_glb(const char *path, const model *made, clv_error *error)
{
    // The bounds of the objects that have no place, and of the rest in their own axes.
    clv_box boxes[] = {box_empty(), box_empty()};
    for (size_t i = 0; i < made->objects.count; i++) {
        const model_object *object = &made->objects.items[i];
        for (size_t p = object->first_part; p < object->first_part + object->part_count; p++) {
            const vertex_array *vertices = &made->parts.items[p].vertices;
            for (size_t k = 0; k < vertices->count; k++) {
                boxes[object->is_placed] =
                    box_with_point(boxes[object->is_placed], vertices->items[k].position);
            }
        }
    }
    clv_box box = boxes[0];
    double away = box_is_empty(box) ? 0 : vec3_length(box_centre(box));
    double radius = box_is_empty(box) ? 0 : box_radius(box);
    if (away + radius > FLT_MAX || (!box_is_empty(boxes[1]) && box_reach(boxes[1]) > FLT_MAX)) {
        return FAIL(error, CLV_ERROR_LIMIT,
                    "%s: the coordinates are too large for glTF's floats; use a smaller --scale",
                    path);
    }
    g_autofree int *mesh_of_part = g_new0(int, made->parts.count + 1);
    g_autofree int *node_of_group = g_new0(int, made->groups.count + 1);
    glb_writer out = {.exported = made,
                      .mesh_of_part = mesh_of_part,
                      .node_of_group = node_of_group,
                      .roots = json_array(),
                      .root = json_pack("{s{ss ss} si}", "asset", "version", "2.0", "generator",
                                        "Cleave", "scene", 0),
                      .bytes = g_string_new(NULL),
                      .origin = away > FAR_RADII * radius ? box_centre(box) : (clv_vec3){0, 0, 0}};
    describe_model(&out);
    bool done = write_container(&out, path, error);
    json_decref(out.roots);
    json_decref(out.root);
    g_string_free(out.bytes, TRUE);
    return done;
}
