// Finding a 3MF file's parts, and placing the objects that its build lists.
#include "formats/3mf/package.h"

#include "formats/common/bytes.h"
#include "formats/common/files.h"

#define RELATIONSHIPS "_rels/.rels"
#define USUAL_ROOT_PART "3d/3dmodel.model"
#define PRUSA_SETTINGS "metadata/slic3r_pe_model.config"

char *package_key(const package *file, const char *name)
{
    g_autofree char *as_written = archive_key(name);
    g_autofree char *decoded = g_uri_unescape_string(name, NULL);
    return decoded && !archive_has(file->members, as_written) ? archive_key(decoded)
                                                              : g_steal_pointer(&as_written);
}

bool package_parse(const package *file, const char *key, const GMarkupParser *parser, void *context)
{
    clv_error *error = file->in->error;
    g_autoptr(GBytes) bytes = archive_read(file->members, key, error);
    g_autoptr(GBytes) text = bytes_as_text(bytes, error);
    g_autoptr(GMarkupParseContext) parsing = g_markup_parse_context_new(parser, 0, context, NULL);
    g_autoptr(GError) failure = NULL;
    byte_span xml = text ? span_of(text) : (byte_span){0};
    if (text &&
        g_markup_parse_context_parse(parsing, xml.size > 0 ? (const char *)xml.start : "",
                                     (gssize)xml.size, &failure) &&
        g_markup_parse_context_end_parse(parsing, &failure)) {
        return true;
    }
    if (failure) {
        error_set(error,
                  failure->domain == PACKAGE_ERROR ? (clv_status)failure->code : CLV_ERROR_FORMAT,
                  "%s", failure->message);
    }
    error_prefix(error, "%.100s: ", key);
    return false;
}

static void note_root_part(G_GNUC_UNUSED GMarkupParseContext *parsing, const char *name,
                           const char **names, const char **values, void *context,
                           G_GNUC_UNUSED GError **failure)
{
    char **root = context;
    xml_element element = {name, names, values};
    const char *type = xml_value(&element, "Type");
    if (!*root && type && g_str_has_suffix(type, "/3dmodel")) {
        *root = g_strdup(xml_value(&element, "Target"));
    }
}

static bool read_parts(package *file)
{
    g_autofree char *root = NULL;
    if (archive_has(file->members, RELATIONSHIPS) &&
        !package_parse(file, RELATIONSHIPS, &(GMarkupParser){.start_element = note_root_part},
                       (void *)&root)) {
        return false;
    }
    char *key = package_key(file, root ? root : USUAL_ROOT_PART);
    g_ptr_array_add(file->parts, key);
    g_hash_table_add(file->part_set, key);
    bool done = archive_has(file->members, key) ||
                FAIL(file->in->error, CLV_ERROR_FORMAT,
                     "this is no 3MF file, or it is damaged: it lacks the part \"%.100s\"", key);
    for (size_t i = 0; done && i < file->parts->len; i++) {
        done = package_read_model(file, file->parts->pdata[i]);
    }
    return done;
}

// PrusaSlicer keeps an object's modifiers in the object's own mesh, and lists them apart.
static void warn_of_modifiers(const package *file)
{
    g_autoptr(GBytes) settings = archive_has(file->members, PRUSA_SETTINGS)
                                     ? archive_read(file->members, PRUSA_SETTINGS, NULL)
                                     : NULL;
    const char *text = settings ? g_bytes_get_data(settings, NULL) : "";
    if (strstr(text, "\"ParameterModifier\"") || strstr(text, "\"NegativeVolume\"") ||
        strstr(text, "\"SupportBlocker\"") || strstr(text, "\"SupportEnforcer\"")) {
        source_warn(file->in->source, WARNING_ASSUMED,
                    "PrusaSlicer's modifiers and negative volumes are read as solids");
    }
}

// A texture that the archive lacks is missing, whatever lies beside the file.
static bool load_texture(package *file, package_surface *surface)
{
    g_autofree char *key = g_steal_pointer(&surface->texture_key);
    g_autoptr(GBytes) bytes =
        archive_has(file->members, key) ? archive_read(file->members, key, NULL) : NULL;
    byte_span held = bytes ? span_of(bytes) : (byte_span){(const uint8_t *)"", 0};
    image_source picture = {key, file->in->path, held.start, held.size, 0};
    bool done = face_material_load(file->in, &surface->made, picture);
    surface->made.alpha = ALPHA_NONE; // as with a colour's
    return done;
}

static bool finish_object(void *context, const placed_node *copy)
{
    package *file = context;
    reader *in = file->in;
    for (size_t i = 0; i < copy->range.polygon_count; i++) {
        polygon *face = &in->source->mesh.polygons.items[copy->range.first_polygon + i];
        package_surface *surface = &file->surfaces.items[face->material / 2];
        if ((surface->texture_key && !load_texture(file, surface)) ||
            !face_material_apply(in, &surface->made, face->material % 2, face)) {
            return false;
        }
    }
    const char *name = copy->via->node->name;
    return source_add_instance(in->source,
                               (instance){name, copy->place, copy->range, INSTANCE_OF_MESH},
                               in->error) &&
           source_add_part(in->source, (named_part){name, 0, NO_INDEX, copy->range}, in->error);
}

static void note_missing_object(G_GNUC_UNUSED void *key, void *node, G_GNUC_UNUSED void *context)
{
    assembly_node *object = node;
    if (!object->is_defined) {
        assembly_leave_out(object, "objects that are placed but not defined");
    }
}

static bool place_build(package *file)
{
    g_hash_table_foreach(file->objects.nodes, note_missing_object, NULL);
    component build = {.node = file->top, .place = transform_identity()};
    if (!assembly_check(file->top, file->in->error) ||
        !assembly_place(file->in, &build, finish_object, file)) {
        return false;
    }
    warn_of_modifiers(file);
    assembly_warn(&file->objects, file->in->source);
    return file->top->components.count > 0 || file->top->left_out.counts ||
           FAIL(file->in->error, CLV_ERROR_FORMAT, "the file's <build> places no object");
}

bool read_3mf(reader *in)
{
    g_autoptr(archive) members = archive_open(in->path, in->error);
    if (!members) {
        return false;
    }
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) part_set = g_hash_table_new(g_str_hash, g_str_equal);
    package file = {
        .in = in, .members = members, .parts = parts, .part_set = part_set, .millimetres = 1};
    file.top = assembly_node_for(&file.objects, "build");
    file.top->is_defined = true;
    package_surface plain = {.made.material = in->source->materials.items[DEFAULT_MATERIAL]};
    bool done = (ARRAY_PUSH(file.surfaces, plain) || FAIL_MEMORY(in->error)) && read_parts(&file) &&
                place_build(&file);
    for (size_t i = 0; i < file.surfaces.count; i++) {
        g_free(file.surfaces.items[i].texture_key);
    }
    ARRAY_FREE(file.surfaces);
    assembly_free(&file.objects);
    return done;
}
