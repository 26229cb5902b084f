// One model part of a 3MF file, by the core specification and its materials and production
// extensions.
#include "formats/3mf/package.h"
#include "formats/common/scanner.h"

// What a triangle's corner may be given.
typedef struct corner_property {
    uint32_t surface;
    bool has_color;
    uint8_t color[4];
    float uv[2];
    const char *lost; // what of it is not drawn, or NULL
} corner_property;

typedef ARRAY(corner_property) property_group;

typedef struct model_reader {
    package *file;
    const char *key;
    bool is_root;
    double scale; // to the root part's unit
    clv_error *error;
    GHashTable *groups; // by id. A texture is a group of one

    property_group *group;   // the one that is being read
    property_group *made_of; // its texture, its base materials or its first layer
    GArray *numbers;         // of the last list that was parsed
    GArray *constituents;    // of composite materials

    assembly_node *object;
    const property_group *object_group;
    uint32_t object_index;
    bool is_painted, is_left_out;
} model_reader;

#define FAIL_MODEL(model, ...) FAIL((model)->error, CLV_ERROR_FORMAT, __VA_ARGS__)

// Parses from `least` to `most` numbers. Programs that follow the locale write decimal commas.
static bool parse_numbers(model_reader *model, const xml_element *element, const char *name,
                          size_t least, size_t most)
{
    const char *text = xml_value(element, name);
    scanner scan = {
        {.comment = "\n", .takes_decimal_comma = true}, text ? text : "", NULL, 0, NULL};
    g_array_set_size(model->numbers, 0);
    for (double value; scanner_find_word(&scan) && scanner_try_number(&scan, &value);) {
        g_array_append_val(model->numbers, value);
    }
    if (!*scan.at && model->numbers->len >= least && model->numbers->len <= most) {
        return true;
    }
    return text ? FAIL_MODEL(model, "<%s> cannot have %s=\"%.60s\"", element->name, name, text)
                : FAIL_MODEL(model, "<%s> has no %s", element->name, name);
}

static double number_at(const GArray *numbers, size_t index)
{
    return g_array_index(numbers, double, index);
}

static uint32_t index_at(const GArray *numbers, size_t index)
{
    double value = index < numbers->len ? number_at(numbers, index) : 0;
    return value >= 0 && value < NO_INDEX ? (uint32_t)value : NO_INDEX;
}

static bool read_number(model_reader *model, const xml_element *element, const char *name,
                        double *value)
{
    bool done = parse_numbers(model, element, name, 1, 1);
    *value = done ? number_at(model->numbers, 0) : 0;
    return done;
}

// One that is absent or no index gives `otherwise`.
static uint32_t index_or(const xml_element *element, const char *name, uint32_t otherwise)
{
    const char *text = xml_value(element, name);
    char *end = NULL;
    uint64_t value = text ? g_ascii_strtoull(text, &end, 10) : 0;
    return text && end != text && value < NO_INDEX ? (uint32_t)value : otherwise;
}

static property_group *group_with(const model_reader *model, uint32_t id)
{
    return g_hash_table_lookup(model->groups, &id);
}

static void free_group(void *group)
{
    ARRAY_FREE(*(property_group *)group);
    g_free(group);
}

static bool start_group(model_reader *model, const xml_element *element)
{
    uint32_t id = index_or(element, "id", NO_INDEX);
    model->group = group_with(model, id);
    if (!model->group) {
        model->group = g_new0(property_group, 1);
        g_hash_table_insert(model->groups, g_memdup2(&id, sizeof id), model->group);
    }
    uint32_t source =
        index_or(element, "texid", index_or(element, "matid", index_or(element, "pids", NO_INDEX)));
    model->made_of = group_with(model, source);
    bool done = parse_numbers(model, element, "matindices", 0, SIZE_MAX);
    SWAP(GArray *, model->numbers, model->constituents);
    return done;
}

static bool add_property(model_reader *model, corner_property added)
{
    return !model->group || ARRAY_PUSH(*model->group, added) || FAIL_MEMORY(model->error);
}

// Takes the texture's key.
static bool add_surface(model_reader *model, package_surface added)
{
    corner_property property = {.surface = (uint32_t)model->file->surfaces.count};
    if (!ARRAY_PUSH(model->file->surfaces, added)) {
        g_free(added.texture_key);
        return FAIL_MEMORY(model->error);
    }
    return add_property(model, property);
}

// "#RRGGBB" or "#RRGGBBAA". Anything else leaves the colour as it is.
static bool parse_color(const char *text, uint8_t color[4])
{
    size_t digits = text && *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    bool is_color = digits == 6 || digits == 8;
    for (size_t i = 0; is_color && i < digits / 2; i++) {
        color[i] = (uint8_t)(16 * g_ascii_xdigit_value(text[1 + 2 * i]) +
                             g_ascii_xdigit_value(text[2 + 2 * i]));
    }
    return is_color;
}

static bool read_base_material(model_reader *model, const xml_element *element)
{
    package_surface added = {model->file->surfaces.items[PLAIN_SURFACE].made, NULL};
    uint8_t color[4] = {[3] = 255};
    if (parse_color(xml_value(element, "displaycolor"), color)) {
        for (size_t i = 0; i < 3; i++) {
            added.made.material.color[i] = (float)color[i] / 255;
        }
        added.made.material.opacity = color[3] > 0 ? (float)color[3] / 255 : 1;
    }
    const char *name = xml_value(element, "name");
    added.made.material.name = arena_copy_text(&model->file->in->source->text, name ? name : "");
    return (added.made.material.name || FAIL_MEMORY(model->error)) && add_surface(model, added);
}

// A colour's alpha only blends it with the layers below it, of which none is drawn.
static bool read_color(model_reader *model, const xml_element *element)
{
    corner_property added = {0};
    added.has_color = parse_color(xml_value(element, "color"), added.color);
    added.color[3] = 255;
    return add_property(model, added);
}

static bool read_texture(model_reader *model, const xml_element *element)
{
    const char *path = xml_value(element, "path");
    package_surface added = {face_material_grey(1), NULL};
    for (size_t i = 0; i < 2; i++) {
        const char *style = xml_value(element, i == 0 ? "tilestyleu" : "tilestylev");
        added.made.material.wrap[i] = !style || strcmp(style, "wrap") == 0 ? CLV_WRAP_REPEAT
                                      : strcmp(style, "mirror") == 0       ? CLV_WRAP_MIRROR
                                                                           : CLV_WRAP_CLAMP;
    }
    added.made.material.nearest = g_strcmp0(xml_value(element, "filter"), "nearest") == 0;
    if (!start_group(model, element)) {
        return false;
    }
    added.texture_key = package_key(model->file, path ? path : "");
    return add_surface(model, added);
}

static corner_property property_in(const property_group *group, uint32_t index)
{
    return group && index < group->count
               ? group->items[index]
               : (corner_property){.lost =
                                       "the colours of triangles whose property is not defined"};
}

static bool read_texture_point(model_reader *model, const xml_element *element)
{
    double u, v;
    if (!read_number(model, element, "u", &u) || !read_number(model, element, "v", &v)) {
        return false;
    }
    corner_property added = property_in(model->made_of, 0);
    added.uv[0] = (float)clamp(u, -G_MAXFLOAT, G_MAXFLOAT);
    added.uv[1] = (float)clamp(1 - v, -G_MAXFLOAT, G_MAXFLOAT);
    return add_property(model, added);
}

// The mean of some base materials' colours, by weight.
static bool read_composite(model_reader *model, const xml_element *element)
{
    if (!parse_numbers(model, element, "values", 0, SIZE_MAX)) {
        return false;
    }
    clv_vec3 sum = {0, 0, 0};
    double total = 0;
    for (size_t i = 0; i < MIN(model->numbers->len, model->constituents->len); i++) {
        uint32_t base = property_in(model->made_of, index_at(model->constituents, i)).surface;
        const float *color = model->file->surfaces.items[base].made.material.color;
        sum = vec3_add_scaled(sum, vec3_from_floats(color), number_at(model->numbers, i));
        total += number_at(model->numbers, i);
    }
    corner_property added = {.has_color = total > 0, .color[3] = 255};
    for (int i = 0; added.has_color && i < 3; i++) {
        added.color[i] = color_byte(vec3_along(sum, i) / total);
    }
    return add_property(model, added);
}

static bool read_layers(model_reader *model, const xml_element *element)
{
    if (!parse_numbers(model, element, "pindices", 0, SIZE_MAX)) {
        return false;
    }
    corner_property added = property_in(model->made_of, index_at(model->numbers, 0));
    added.lost = "all but the first layer of triangles with several layers of colour";
    return add_property(model, added);
}

static assembly_node *object_in(model_reader *model, const char *part, uint32_t id)
{
    g_autofree char *key = g_strdup_printf("%s %u", part, id);
    return assembly_node_for(&model->file->objects, key);
}

static bool start_object(model_reader *model, const xml_element *element)
{
    uint32_t id = index_or(element, "id", NO_INDEX);
    assembly_node *object = object_in(model, model->key, id);
    if (object->is_defined) {
        return FAIL_MODEL(model, "two objects have the id %u", id);
    }
    const char *name = xml_value(element, "name");
    g_free(object->name);
    object->name = name && *name ? g_strdup(name) : g_strdup_printf("%u", id);
    object->is_defined = true;
    model->object = object;
    model->object_group = group_with(model, index_or(element, "pid", NO_INDEX));
    model->object_index = index_or(element, "pindex", 0);
    model->is_painted = false;
    model->is_left_out = g_strcmp0(xml_value(element, "type"), "other") == 0;
    if (model->is_left_out) {
        assembly_leave_out(object, "objects of the type \"other\", such as a slicer's modifiers");
    }
    return true;
}

static bool read_vertex(model_reader *model, const xml_element *element)
{
    clv_vec3 point;
    if (!read_number(model, element, "x", &point.x) ||
        !read_number(model, element, "y", &point.y) ||
        !read_number(model, element, "z", &point.z)) {
        return false;
    }
    vertex made = vertex_at(vec3_scale(point, model->scale));
    return mesh_add_vertices(&model->object->mesh, &made, 1, model->error);
}

// Returns whether any corner has a property of its own.
static bool find_properties(model_reader *model, const xml_element *element,
                            corner_property properties[3])
{
    uint32_t first = index_or(element, "p1", NO_INDEX), id = index_or(element, "pid", NO_INDEX);
    const property_group *group =
        first != NO_INDEX && id != NO_INDEX ? group_with(model, id) : model->object_group;
    if (!group && (first == NO_INDEX || id == NO_INDEX)) {
        return false;
    }
    first = first == NO_INDEX ? model->object_index : first;
    properties[0] = property_in(group, first);
    properties[1] = property_in(group, index_or(element, "p2", first));
    properties[2] = property_in(group, index_or(element, "p3", first));
    if (properties[0].lost) {
        assembly_leave_out(model->object, "%s", properties[0].lost);
    }
    return properties[0].has_color ||
           model->file->surfaces.items[properties[0].surface].texture_key;
}

static bool read_triangle(model_reader *model, const xml_element *element)
{
    if (model->is_left_out) {
        return true;
    }
    polygon_mesh *mesh = &model->object->mesh;
    uint32_t indices[] = {index_or(element, "v1", NO_INDEX), index_or(element, "v2", NO_INDEX),
                          index_or(element, "v3", NO_INDEX)};
    if (MAX(indices[0], MAX(indices[1], indices[2])) >= mesh->vertices.count) {
        return FAIL_MODEL(model, "a triangle uses a vertex that its mesh lacks");
    }
    if (!model->is_painted &&
        (xml_value(element, "paint_color") || xml_value(element, "mmu_segmentation"))) {
        model->is_painted = true;
        assembly_leave_out(model->object, "the colours that a slicer has painted on objects");
    }
    corner_property properties[3] = {{0}};
    bool has_own_vertices = find_properties(model, element, properties);
    polygon face = {.corner_count = 3,
                    .material = 2 * properties[0].surface + properties[0].has_color};
    if (!has_own_vertices) {
        return mesh_add_indexed_face(mesh, face, indices, model->error);
    }
    vertex corners[3];
    for (size_t i = 0; i < 3; i++) {
        corners[i] = vertex_at(mesh->vertices.items[indices[i]].position);
        memcpy(corners[i].uv, properties[i].uv, sizeof corners->uv);
        if (properties[i].has_color) {
            memcpy(corners[i].color, properties[i].color, sizeof corners->color);
        }
    }
    return mesh_add_face(mesh, face, corners, model->error);
}

// A matrix lists where the three axes and the origin land.
static bool read_placing(model_reader *model, const xml_element *element, assembly_node *into)
{
    component added = {.place = transform_identity()};
    const char *matrix = xml_value(element, "transform"), *path = xml_value(element, "path");
    if (matrix && *matrix) {
        if (!parse_numbers(model, element, "transform", 12, 12)) {
            return false;
        }
        memcpy(&added.place, model->numbers->data, sizeof added.place);
        added.place.origin = vec3_scale(added.place.origin, model->scale);
    }
    g_autofree char *part = path && *path ? package_key(model->file, path) : g_strdup(model->key);
    if (!archive_has(model->file->members, part)) {
        assembly_leave_out(into, "objects in the part \"%.100s\", which the file lacks", path);
        return true;
    }
    added.node = object_in(model, part, index_or(element, "objectid", NO_INDEX));
    if (!g_hash_table_contains(model->file->part_set, part)) {
        g_hash_table_add(model->file->part_set, part);
        g_ptr_array_add(model->file->parts, g_steal_pointer(&part));
    }
    return ARRAY_PUSH(into->components, added) || FAIL_MEMORY(model->error);
}

static bool read_component(model_reader *model, const xml_element *element)
{
    return read_placing(model, element, model->object);
}

// A boolean shape is its base object, with others added or taken away.
static bool read_boolean_shape(model_reader *model, const xml_element *element)
{
    assembly_leave_out(model->object, "boolean operations, whose base objects are drawn whole");
    return read_component(model, element);
}

static bool read_item(model_reader *model, const xml_element *element)
{
    return !model->is_root || read_placing(model, element, model->file->top);
}

static bool leave_out_element(model_reader *model, const xml_element *element)
{
    assembly_leave_out(model->object, "what <%s> elements add to objects", element->name);
    return true;
}

static bool read_unit(model_reader *model, const xml_element *element)
{
    static const double millimetres[] = {1, 0.001, 10, 25.4, 304.8, 1000};
    const char *unit = xml_value(element, "unit");
    int index = unit ? word_index((word){unit, strlen(unit)},
                                  "millimeter micron centimeter inch foot meter")
                     : 0;
    double size = millimetres[MAX(index, 0)];
    model->file->millimetres = model->is_root ? size : model->file->millimetres;
    model->scale = size / model->file->millimetres;
    return true;
}

static const struct {
    const char *name;
    bool is_in_object;
    bool (*read)(model_reader *model, const xml_element *element);
} elements[] = {
    {"triangle", true, read_triangle},
    {"vertex", true, read_vertex},
    {"tex2coord", false, read_texture_point},
    {"color", false, read_color},
    {"component", true, read_component},
    {"booleanshape", true, read_boolean_shape},
    {"beamlattice", true, leave_out_element},
    {"displacementmesh", true, leave_out_element},
    {"levelset", true, leave_out_element},
    {"mirrormesh", true, leave_out_element},
    {"object", false, start_object},
    {"item", false, read_item},
    {"base", false, read_base_material},
    {"composite", false, read_composite},
    {"multi", false, read_layers},
    {"texture2d", false, read_texture},
    {"basematerials", false, start_group},
    {"colorgroup", false, start_group},
    {"texture2dgroup", false, start_group},
    {"compositematerials", false, start_group},
    {"multiproperties", false, start_group},
    {"model", false, read_unit},
};

static void start_element(GMarkupParseContext *parsing, const char *name, const char **names,
                          const char **values, void *context, GError **failure)
{
    model_reader *model = context;
    xml_element element = {xml_local_name(name), names, values};
    for (size_t i = 0; i < COUNT_OF(elements); i++) {
        if (strcmp(element.name, elements[i].name) != 0) {
            continue;
        }
        if (elements[i].is_in_object == (model->object != NULL) &&
            !elements[i].read(model, &element)) {
            int line = 0;
            g_markup_parse_context_get_position(parsing, &line, NULL);
            g_set_error(failure, PACKAGE_ERROR, (int)model->error->code, "line %d: %s", line,
                        model->error->message);
        }
        return;
    }
}

static void end_element(G_GNUC_UNUSED GMarkupParseContext *parsing, const char *name, void *context,
                        G_GNUC_UNUSED GError **failure)
{
    model_reader *model = context;
    model->object = strcmp(xml_local_name(name), "object") == 0 ? NULL : model->object;
}

bool package_read_model(package *file, const char *key)
{
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_int_hash, g_int_equal, g_free, free_group);
    model_reader model = {.file = file,
                          .key = key,
                          .is_root = key == file->parts->pdata[0],
                          .scale = 1,
                          .error = &(clv_error){0},
                          .groups = groups,
                          .numbers = g_array_new(false, false, sizeof(double)),
                          .constituents = g_array_new(false, false, sizeof(double))};
    GMarkupParser parser = {.start_element = start_element, .end_element = end_element};
    bool done = package_parse(file, key, &parser, &model);
    g_array_unref(model.numbers);
    g_array_unref(model.constituents);
    return done;
}
