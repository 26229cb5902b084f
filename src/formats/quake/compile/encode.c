// The bytes of a compiled level. BSP2 is BSP29 with 32 bits for each index, and floats for bounds.
#include "formats/quake/bsp/file.h"
#include "formats/quake/compile/lumps.h"
#include "formats/quake/styles.h"

#define MOST_FILE_BYTES INT32_MAX

enum {
    LUMPS = 15,
    VERSION_BYTES = 4,
    ENTRY_BYTES = 8,
    HEADER_BYTES = VERSION_BYTES + LUMPS * ENTRY_BYTES,
    ENGINE_HULLS = 4, // of which Quake uses three
};

typedef struct encoder {
    const level_lumps *lumps;
    GByteArray *out;
    bool is_wide;
} encoder;

char *lumps_past_bsp29(const level_lumps *lumps)
{
    // The last few numbers of a clip node's child mean contents.
    const struct {
        const char *name;
        size_t count, most;
    } limits[] = {
        {"vertices", lumps->vertices.count, UINT16_MAX},
        {"faces", lumps->faces.count, UINT16_MAX},
        {"marked faces", lumps->marks.count, UINT16_MAX},
        {"planes", lumps->planes.count, INT16_MAX},
        {"texture alignments", lumps->mappings.count, INT16_MAX},
        {"nodes", lumps->nodes.count, INT16_MAX},
        {"leaves", lumps->leaves.count, INT16_MAX},
        {"clip nodes", lumps->clip_nodes.count, UINT16_MAX - 15},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        if (limits[i].count > limits[i].most) {
            return g_strdup_printf("it has %zu %s, and BSP29 holds %zu", limits[i].count,
                                   limits[i].name, limits[i].most);
        }
    }
    double reach = 0;
    for (size_t i = 0; i < lumps->models.count; i++) {
        clv_box bounds = lumps->models.items[i].bounds;
        clv_vec3 far = vec3_max(vec3_abs(bounds.min), vec3_abs(bounds.max));
        reach = greater(reach, vec3_along(far, vec3_main_axis(far)) + 1);
    }
    return reach > INT16_MAX
               ? g_strdup_printf("it reaches %.0f from the origin, and BSP29 reaches %d", reach,
                                 INT16_MAX)
               : NULL;
}

static void append_index(const encoder *to, uint32_t value)
{
    (to->is_wide ? append_32 : append_16)(to->out, value);
}

static void append_floats(const encoder *to, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        append_32(to->out, float_bits(values[i]));
    }
}

static void append_vector(const encoder *to, clv_vec3 vector)
{
    float parts[3];
    vec3_to_floats(vector, parts);
    append_floats(to, parts, 3);
}

static void append_bounds(const encoder *to, clv_box bounds)
{
    for (int i = 0; i < 6; i++) {
        double value = box_is_empty(bounds) ? 0
                       : i < 3              ? floor(vec3_along(bounds.min, i))
                                            : ceil(vec3_along(bounds.max, i - 3));
        append_index(to, to->is_wide ? float_bits((float)value)
                                     : (uint32_t)(int32_t)clamp(value, INT16_MIN, INT16_MAX));
    }
}

static void append_bytes(const encoder *to, const GByteArray *bytes)
{
    g_byte_array_append(to->out, bytes->data, bytes->len);
}

static void write_entities(const encoder *to)
{
    append_bytes(to, to->lumps->project->entity_lump);
}

static void write_planes(const encoder *to)
{
    for (size_t i = 0; i < to->lumps->planes.count; i++) {
        const plane_record *plane = &to->lumps->planes.items[i];
        append_floats(to, plane->normal, 3);
        append_floats(to, &plane->offset, 1);
        append_32(to->out, plane->type);
    }
}

static void write_textures(const encoder *to)
{
    append_bytes(to, to->lumps->project->texture_lump);
}

static void write_vertices(const encoder *to)
{
    for (size_t i = 0; i < to->lumps->vertices.count; i++) {
        append_vector(to, to->lumps->vertices.items[i]);
    }
}

static void write_visibility(const encoder *to)
{
    append_bytes(to, to->lumps->visibility);
}

static void append_split(const encoder *to, const node_record *split)
{
    append_32(to->out, split->plane);
    append_index(to, split->child[FRONT]);
    append_index(to, split->child[BACK]);
}

static void write_nodes(const encoder *to)
{
    for (size_t i = 0; i < to->lumps->nodes.count; i++) {
        const node_record *split = &to->lumps->nodes.items[i];
        append_split(to, split);
        append_bounds(to, split->bounds);
        append_index(to, split->first_face);
        append_index(to, split->face_count);
    }
}

static void write_mappings(const encoder *to)
{
    for (size_t i = 0; i < to->lumps->mappings.count; i++) {
        const texture_rows *mapping = &to->lumps->mappings.items[i];
        append_floats(to, mapping->rows[0], 4);
        append_floats(to, mapping->rows[1], 4);
        append_32(to->out, mapping->texture);
        append_32(to->out, mapping->is_unlit);
    }
}

static void write_faces(const encoder *to)
{
    for (size_t i = 0; i < to->lumps->faces.count; i++) {
        const face_record *face = &to->lumps->faces.items[i];
        append_index(to, face->plane);
        append_index(to, face->faces_back);
        append_32(to->out, face->first_edge);
        append_index(to, face->edge_count);
        append_index(to, face->mapping);
        face_lighting lit =
            to->lumps->light->faces.count > 0
                ? to->lumps->light->faces.items[i]
                : (face_lighting){{NO_STYLE, NO_STYLE, NO_STYLE, NO_STYLE}, NO_INDEX};
        g_byte_array_append(to->out, lit.styles, sizeof lit.styles);
        append_32(to->out, lit.first_sample);
    }
}

// Its grey is the brightest of the three colours. An engine draws a level that has none at full
// brightness.
static void write_light(const encoder *to)
{
    size_t count = to->lumps->light->colors.count / 3, first = to->out->len;
    g_byte_array_set_size(to->out, (guint)(first + count));
    for (size_t i = 0; i < count; i++) {
        const uint8_t *color = to->lumps->light->colors.items + 3 * i;
        to->out->data[first + i] = MAX(MAX(color[0], color[1]), color[2]);
    }
}

static void write_clip_nodes(const encoder *to)
{
    for (size_t i = 0; i < to->lumps->clip_nodes.count; i++) {
        append_split(to, &to->lumps->clip_nodes.items[i]);
    }
}

static void write_leaves(const encoder *to)
{
    for (size_t i = 0; i < to->lumps->leaves.count; i++) {
        const leaf_record *leaf = &to->lumps->leaves.items[i];
        append_32(to->out, (uint32_t)leaf->contents);
        append_32(to->out, leaf->row_at);
        append_bounds(to, leaf->bounds);
        append_index(to, leaf->first_mark);
        append_index(to, leaf->mark_count);
        g_byte_array_append(to->out, leaf->sounds, sizeof leaf->sounds);
    }
}

static void write_marks(const encoder *to)
{
    for (size_t i = 0; i < to->lumps->marks.count; i++) {
        append_index(to, to->lumps->marks.items[i]);
    }
}

static void write_edges(const encoder *to)
{
    for (size_t i = 0; i < 2 * to->lumps->edges.count; i++) {
        append_index(to, to->lumps->edges.items[i / 2].ends[i % 2]);
    }
}

static void write_face_edges(const encoder *to)
{
    for (size_t i = 0; i < to->lumps->face_edges.count; i++) {
        append_32(to->out, to->lumps->face_edges.items[i]);
    }
}

static void write_models(const encoder *to)
{
    for (size_t i = 0; i < to->lumps->models.count; i++) {
        const model_record *model = &to->lumps->models.items[i];
        append_vector(to, model->bounds.min);
        append_vector(to, model->bounds.max);
        append_vector(to, (clv_vec3){0, 0, 0});
        for (size_t k = 0; k < ENGINE_HULLS; k++) {
            append_32(to->out, k < COUNT_OF(model->roots) ? model->roots[k] : 0);
        }
        append_32(to->out, model->leaf_count);
        append_32(to->out, model->first_face);
        append_32(to->out, model->face_count);
    }
}

static void pad(GByteArray *out)
{
    g_byte_array_append(out, (const uint8_t[3]){0}, -out->len % 4);
}

GByteArray *lumps_encode(const level_lumps *lumps, bool is_bsp2, clv_error *error)
{
    static void (*const writers[LUMPS])(const encoder *) = {
        write_entities, write_planes,   write_textures, write_vertices,   write_visibility,
        write_nodes,    write_mappings, write_faces,    write_light,      write_clip_nodes,
        write_leaves,   write_marks,    write_edges,    write_face_edges, write_models};
    g_autoptr(GByteArray) out = bytes_of_size(HEADER_BYTES);
    memcpy(out->data, is_bsp2 ? "BSP2" : "\x1d\0\0", VERSION_BYTES);
    for (size_t i = 0; i < LUMPS; i++) {
        uint32_t start = out->len;
        writers[i](&(encoder){lumps, out, is_bsp2});
        put_32(put_32(out->data + VERSION_BYTES + i * ENTRY_BYTES, start), out->len - start);
        pad(out);
        if (out->len > MOST_FILE_BYTES) {
            error_set(error, CLV_ERROR_LIMIT, "it is over 2 GB, which is all that BSP2 holds");
            return NULL;
        }
    }
    return g_steal_pointer(&out);
}

// Adds to each offset in a directory that is not before `from`.
static void shift_offsets(uint8_t *first, size_t stride, size_t count, uint32_t from, uint32_t by)
{
    for (uint8_t *at = first; at < first + count * stride; at += stride) {
        put_32(at, u32_at(at) + (u32_at(at) >= from ? by : 0));
    }
}

static bool can_take_entities(bsp_file *file, byte_span old, const map_project *project,
                              clv_error *error)
{
    return bsp_open(file, old, error) &&
           (file->game == GAME_QUAKE || FAIL(error, CLV_ERROR_FORMAT, "it is not a Quake level")) &&
           (file->lumps[LUMP_ENTITIES].start >= old.start + HEADER_BYTES ||
            FAIL(error, CLV_ERROR_FORMAT, "it has no entities to replace")) &&
           (bsp_count(file, LUMP_MODELS) == project->models.count ||
            FAIL(
                error, CLV_ERROR_INVALID,
                "it has %zu brush entities and the map has %zu, so compile without --only-entities",
                bsp_count(file, LUMP_MODELS) - 1, project->models.count - 1));
}

// What follows the old text moves by a multiple of four bytes, and so stays aligned.
GByteArray *bsp_with_entities(byte_span old, const map_project *project, clv_error *error)
{
    bsp_file file;
    if (!can_take_entities(&file, old, project, error)) {
        return NULL;
    }
    const GByteArray *text = project->entity_lump;
    uint32_t start = (uint32_t)(file.lumps[LUMP_ENTITIES].start - old.start);
    uint32_t end = start + (uint32_t)file.lumps[LUMP_ENTITIES].size;
    while (end % 4 != 0 && end < old.size && old.start[end] == 0) {
        end++;
    }
    byte_span extensions = bsp_extension_entries(&file);
    g_autofree uint8_t *shifted = g_memdup2(old.start, old.size);
    uint32_t padding = (end - start - text->len) % 4, by = start + text->len + padding - end;
    shift_offsets(shifted + VERSION_BYTES, ENTRY_BYTES, LUMPS, end, by);
    if (extensions.size > 0) {
        shift_offsets(shifted + (extensions.start - old.start) + EXTENSION_NAME_BYTES,
                      EXTENSION_ENTRY_BYTES, extensions.size / EXTENSION_ENTRY_BYTES, end, by);
    }
    put_32(shifted + VERSION_BYTES + 4, text->len);
    GByteArray *out = g_byte_array_append(g_byte_array_new(), shifted, start);
    g_byte_array_append(out, text->data, text->len);
    g_byte_array_append(out, (const uint8_t[3]){0}, padding);
    return g_byte_array_append(out, shifted + end, (guint)old.size - end);
}
