// PLY: from its records to vertices, faces and materials.
#include "formats/common/files.h"
#include "formats/common/indexed_mesh.h"
#include "formats/ply/records.h"

typedef struct ply_reader {
    ply_header header;
    ply_stream stream;
    ply_record record;
    indexed_mesh mesh;
    index_array vertex_materials; // in a file that gives materials by vertex
} ply_reader;

static float value_or(const ply_record *record, ply_role role, float otherwise)
{
    return fabs(record->values[role]) <= G_MAXFLOAT ? (float)record->values[role] : otherwise;
}

static uint32_t index_or(const ply_record *record, ply_role role, uint32_t otherwise)
{
    double value = record->values[role];
    return value >= 0 && value < NO_INDEX ? (uint32_t)value : otherwise;
}

static written_color color_of(const ply_record *record)
{
    return (written_color){{value_or(record, PLY_RED, -1), value_or(record, PLY_GREEN, -1),
                            value_or(record, PLY_BLUE, -1), value_or(record, PLY_ALPHA, -1)}};
}

static bool has_integer_colors(const ply_reader *ply, const ply_element *element)
{
    const ply_property *red = ply_property_with(&ply->header, element, PLY_RED);
    return red && !red->type.is_real;
}

static bool add_vertex(ply_reader *ply, const ply_element *element)
{
    const ply_record *record = &ply->record;
    const double *values = record->values;
    bool is_flat = isnan(values[PLY_Z]) && !ply_property_with(&ply->header, element, PLY_Z);
    vertex made = vertex_at((clv_vec3){values[PLY_X], values[PLY_Y], is_flat ? 0 : values[PLY_Z]});
    clv_vec3 normal = {value_or(record, PLY_NORMAL_X, 0), value_or(record, PLY_NORMAL_Y, 0),
                       value_or(record, PLY_NORMAL_Z, 0)};
    vec3_to_floats(vec3_normalize(normal), made.normal);
    made.uv[0] = value_or(record, PLY_U, 0);
    made.uv[1] = 1 - value_or(record, PLY_V, 1);
    return (isnan(values[PLY_MATERIAL]) ||
            ARRAY_PUSH(ply->vertex_materials, index_or(record, PLY_MATERIAL, 0)) ||
            FAIL_MEMORY(ply->mesh.in->error)) &&
           indexed_mesh_add_vertex(&ply->mesh, &made, color_of(record));
}

static bool add_face(ply_reader *ply, const uint32_t *corners, size_t count, const float *uvs)
{
    const ply_record *record = &ply->record;
    uint32_t by_vertex = count > 0 && corners[0] < ply->vertex_materials.count
                             ? ply->vertex_materials.items[corners[0]]
                             : 0;
    polygon face = {.corner_count = (uint32_t)count,
                    .material =
                        index_or(record, PLY_TEXTURE, index_or(record, PLY_MATERIAL, by_vertex)),
                    .line = record->line};
    return indexed_mesh_add_face(&ply->mesh, face, corners, color_of(record), uvs);
}

// An index of -1 starts another strip, and one that repeats only joins two.
static bool add_strips(ply_reader *ply)
{
    const index_array *indices = &ply->record.indices;
    for (size_t i = 0, length = 0; i < indices->count; i++) {
        length = indices->items[i] == NO_INDEX ? 0 : length + 1;
        if (length < 3) {
            continue;
        }
        bool is_turned = length % 2 == 0;
        uint32_t corners[] = {indices->items[i - 2 + is_turned], indices->items[i - 1 - is_turned],
                              indices->items[i]};
        if (corners[0] != corners[1] && corners[1] != corners[2] && corners[0] != corners[2] &&
            !add_face(ply, corners, 3, NULL)) {
            return false;
        }
    }
    return true;
}

static bool add_material(ply_reader *ply, const ply_element *element)
{
    face_material made = face_material_grey(1);
    float full = has_integer_colors(ply, element) ? 255 : 1;
    for (size_t i = 0; i < 3; i++) {
        made.material.color[i] =
            (float)clamp(value_or(&ply->record, (ply_role)(PLY_RED + i), full) / full, 0, 1);
    }
    float opacity = value_or(&ply->record, PLY_OPACITY, 1);
    made.material.opacity = opacity > 0 && opacity < 1 ? opacity : 1;
    return ARRAY_PUSH(ply->mesh.materials, made) || FAIL_MEMORY(ply->mesh.in->error);
}

static bool add_record(ply_reader *ply, const ply_element *element)
{
    const ply_record *record = &ply->record;
    switch (element->kind) {
    case PLY_VERTICES:
        return add_vertex(ply, element);
    case PLY_FACES:
        return add_face(ply, record->indices.items, record->indices.count,
                        record->uvs.count == 2 * record->indices.count ? record->uvs.items : NULL);
    case PLY_STRIPS:
        return add_strips(ply);
    case PLY_MATERIALS:
        return add_material(ply, element);
    default:
        ply->mesh.lines_and_points += element->kind == PLY_EDGES;
        return true;
    }
}

static bool read_element(ply_reader *ply, const ply_element *element)
{
    if (element->count == 0) {
        return true;
    }
    if (element->kind == PLY_VERTICES) {
        ply->mesh.vertex_colors.has_integer_type = has_integer_colors(ply, element);
    } else if (element->kind == PLY_FACES || element->kind == PLY_STRIPS) {
        ply->mesh.face_colors.has_integer_type = has_integer_colors(ply, element);
        if (!ply_property_with(&ply->header, element, PLY_INDICES)) {
            return FAIL(ply->mesh.in->error, CLV_ERROR_FORMAT,
                        "the faces have no list that is called vertex_indices");
        }
    }
    for (uint32_t i = 0; element->property_count > 0 && i < element->count; i++) {
        if (!ply_stream_read(&ply->stream, element, &ply->record) || !add_record(ply, element)) {
            return false;
        }
    }
    return true;
}

// Each texture is a material. A single texture also serves every material that the file lists.
static bool add_textures(ply_reader *ply)
{
    reader *in = ply->mesh.in;
    const GPtrArray *names = ply->header.texture_names;
    while (ply->mesh.materials.count < MAX(names->len, 1)) {
        if (!ARRAY_PUSH(ply->mesh.materials, face_material_grey(1))) {
            return FAIL_MEMORY(in->error);
        }
    }
    for (size_t i = 0; names->len > 0 && i < ply->mesh.materials.count; i++) {
        image_source picture = {.name = names->pdata[i < names->len ? i : 0], .named_in = in->path};
        if (*picture.name && !face_material_load(in, &ply->mesh.materials.items[i], picture)) {
            return false;
        }
    }
    return true;
}

static bool read_body(ply_reader *ply)
{
    for (size_t i = 0; i < ply->header.elements.count; i++) {
        if (!read_element(ply, &ply->header.elements.items[i])) {
            return false;
        }
    }
    clv_source *source = ply->mesh.in->source;
    if (ply->stream.first_long > 0) {
        source_warn(source, WARNING_BAD_GEOMETRY,
                    "line %u: left out values for which the header has no property",
                    ply->stream.first_long);
    }
    if (ply_stream_has_more(&ply->stream)) {
        source_warn(source, WARNING_BAD_GEOMETRY,
                    "left out the end of the file, which holds more than its header counts");
    }
    return add_textures(ply) && indexed_mesh_finish(&ply->mesh);
}

// Only the header need be text, so the whole is checked as text only if the header is not.
static GBytes *without_mark(GBytes *bytes, clv_error *error)
{
    const char *start = g_bytes_get_data(bytes, NULL);
    size_t mark = g_str_has_prefix(start, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    return strlen(start) > strlen("ply")
               ? g_bytes_new_from_bytes(bytes, mark, g_bytes_get_size(bytes) - mark)
               : bytes_as_text(bytes, error);
}

bool read_ply(reader *in)
{
    g_autoptr(GBytes) bytes = reader_bytes(in);
    g_autoptr(GBytes) file = bytes ? without_mark(bytes, in->error) : NULL;
    if (!file) {
        return false;
    }
    ply_reader ply = {.mesh.in = in};
    scanner scan = scanner_start(
        file, (scanner_syntax){.comment = "\n", .takes_decimal_comma = true}, in->error);
    bool done = ply_header_read(&scan, &ply.header);
    if (done) {
        ply.stream = ply_stream_start(&ply.header, scan, span_of(file));
        done = read_body(&ply);
    }
    ply_header_free(&ply.header);
    ARRAY_FREE(ply.record.indices);
    ARRAY_FREE(ply.record.uvs);
    ARRAY_FREE(ply.vertex_materials);
    indexed_mesh_free(&ply.mesh);
    return done;
}
