// STL, in text or in binary. The facets' normals are often wrong, and are not used.
#include "formats/common/bytes.h"
#include "formats/common/face_material.h"
#include "formats/common/files.h"
#include "formats/common/scanner.h"

// A binary file has a title and a count. Each facet then has a normal, three corners and 16 bits
// that some programs use for a colour.
enum {
    TITLE_BYTES = 80,
    HEADER_BYTES = 84,
    POINT_BYTES = 12,
    FACET_BYTES = 50,
    COLOR_FLAG = 0x8000,
};

#define MAGICS_MARK "COLOR="

// Materialise Magics gives the whole model's RGBA in the title. NULL if this file has none.
static const uint8_t *magics_color(const uint8_t *title)
{
    for (size_t i = 0; i + strlen(MAGICS_MARK) + 4 <= TITLE_BYTES; i++) {
        if (span_starts_with((byte_span){title + i, TITLE_BYTES - i}, MAGICS_MARK)) {
            return title + i + strlen(MAGICS_MARK);
        }
    }
    return NULL;
}

static uint32_t attribute_of(byte_span file, size_t facet)
{
    return u16_at(file.start + HEADER_BYTES + (facet + 1) * FACET_BYTES - 2);
}

// In Magics' files a clear flag marks a facet's own colour, and red is lowest. In VisCAM's and
// SolidView's a set flag does, and blue is lowest. Returns whether the facet has a colour.
static bool facet_color(uint32_t attribute, const uint8_t *magics, bool uses_attributes,
                        uint8_t color[4])
{
    bool is_own = uses_attributes && (attribute & COLOR_FLAG ? !magics : magics != NULL);
    for (size_t i = 0; i < 3; i++) {
        uint32_t channel = attribute >> 5 * (magics ? i : 2 - i) & 31;
        color[i] = is_own ? color_byte(channel / 31.0) : magics ? magics[i] : 255;
    }
    return is_own || magics;
}

static bool read_binary(reader *in, byte_span file, size_t count)
{
    const uint8_t *magics = magics_color(file.start);
    bool uses_attributes = false; // all zeros do not mean black
    for (size_t i = 0; i < count && !uses_attributes; i++) {
        uses_attributes = attribute_of(file, i) != 0;
    }
    face_material painted = face_material_grey(1);
    polygon_mesh *mesh = &in->source->mesh;
    for (size_t i = 0; i < count; i++) {
        vertex corners[3];
        bool has_color = false;
        for (size_t k = 0; k < 3; k++) {
            const uint8_t *at = file.start + HEADER_BYTES + i * FACET_BYTES + (k + 1) * POINT_BYTES;
            corners[k] = vertex_at((clv_vec3){f32_at(at), f32_at(at + 4), f32_at(at + 8)});
            has_color =
                facet_color(attribute_of(file, i), magics, uses_attributes, corners[k].color);
        }
        if (!mesh_add_face(mesh, (polygon){.corner_count = 3}, corners, in->error) ||
            (has_color && !face_material_apply(in, &painted, true, &mesh->polygons.items[i]))) {
            return false;
        }
    }
    return true;
}

typedef struct text_reader {
    reader *in;
    scanner scan;
    point_array corners; // of the facet in hand
    uint32_t facet_line;
    char *solid_name; // NULL outside a solid
    uint32_t solid_line;
    geometry_range solid_start;
} text_reader;

static bool end_facet(text_reader *stl)
{
    winding shape = winding_of(stl->corners);
    stl->corners.count = 0;
    if (shape.count == 1 || shape.count == 2) {
        return SCANNER_FAIL(&stl->scan, "the facet before this has only %zu of its three vertices",
                            shape.count);
    }
    return shape.count == 0 ||
           mesh_add_winding(&stl->in->source->mesh, (polygon){.line = stl->facet_line}, shape,
                            stl->in->error);
}

static bool end_solid(text_reader *stl)
{
    g_autofree char *name = g_steal_pointer(&stl->solid_name);
    if (!end_facet(stl)) {
        return false;
    }
    clv_source *source = stl->in->source;
    named_part part = {name, stl->solid_line, NO_INDEX,
                       source_range_since(source, stl->solid_start)};
    return !name || !*name || part.range.polygon_count == 0 ||
           source_add_part(source, part, stl->in->error);
}

// Some files have no line ends, so the name also stops where a facet starts.
static char *read_name(scanner *scan)
{
    scanner_has_more(scan);
    const char *start = scan->at, *end = start;
    for (scanner ahead = *scan; scanner_has_more(&ahead); *scan = ahead, end = ahead.at) {
        word next = scanner_word(&ahead);
        scanner further = ahead;
        if (word_is(next, "facet") && word_is(scanner_word(&further), "normal")) {
            break;
        }
    }
    return g_strndup(start, (size_t)(end - start));
}

static bool read_corner(text_reader *stl)
{
    clv_vec3 point;
    stl->facet_line = stl->corners.count == 0 ? stl->scan.line : stl->facet_line;
    return scanner_number(&stl->scan, &point.x) && scanner_number(&stl->scan, &point.y) &&
           scanner_number(&stl->scan, &point.z) &&
           (ARRAY_PUSH(stl->corners, point) || FAIL_MEMORY(stl->in->error));
}

static bool read_statement(text_reader *stl)
{
    scanner *scan = &stl->scan;
    word keyword = scanner_word(scan);
    if (word_is(keyword, "vertex")) {
        return read_corner(stl);
    }
    if (word_index(keyword, "facet endloop endfacet") >= 0) {
        return end_facet(stl);
    }
    bool starts = word_is(keyword, "solid");
    if (!starts && !word_is(keyword, "endsolid") && !word_is(keyword, "end")) {
        return true;
    }
    bool done = end_solid(stl);
    g_autofree char *name = read_name(scan);
    stl->solid_name = starts ? g_steal_pointer(&name) : NULL;
    stl->solid_line = scan->line;
    stl->solid_start = source_mark(stl->in->source);
    return done;
}

static bool read_text(reader *in, GBytes *text)
{
    scanner_syntax syntax = {.comment = "\n", .takes_decimal_comma = true};
    text_reader stl = {.in = in, .scan = scanner_start(text, syntax, in->error)};
    scanner start = stl.scan;
    bool done = (scanner_find_word(&start) && g_ascii_strncasecmp(start.at, "solid", 5) == 0) ||
                FAIL(in->error, CLV_ERROR_FORMAT,
                     "this is no STL file: it is text, but does not start with \"solid\"");
    while (done && scanner_find_word(&stl.scan)) {
        done = read_statement(&stl);
    }
    if (done && stl.solid_name) {
        source_warn(in->source, WARNING_BAD_GEOMETRY,
                    "the file seems cut short, as it has no \"endsolid\"");
    }
    done = done && end_solid(&stl);
    g_free(stl.solid_name);
    ARRAY_FREE(stl.corners);
    return done;
}

// A binary file may start with "solid" too, so its size and its zero bytes decide. Zeros that only
// pad the end of a text file do not count.
bool read_stl(reader *in)
{
    g_autoptr(GBytes) bytes = reader_bytes(in);
    if (!bytes) {
        return false;
    }
    byte_span file = span_of(bytes);
    size_t stated = file.size >= HEADER_BYTES ? u32_at(file.start + TITLE_BYTES) : 0;
    if (file.size == HEADER_BYTES + (uint64_t)stated * FACET_BYTES) {
        return read_binary(in, file, stated);
    }
    size_t length = file.size;
    while (length > 0 && file.start[length - 1] == 0) {
        length--;
    }
    if (!memchr(file.start, 0, length) || span_starts_with(file, "\xFF\xFE") ||
        span_starts_with(file, "\xFE\xFF")) {
        g_autoptr(GBytes) unpadded = g_bytes_new_from_bytes(bytes, 0, length);
        g_autoptr(GBytes) text = length > 0 ? bytes_as_text(unpadded, in->error) : NULL;
        return text ? read_text(in, text)
                    : length == 0 && FAIL(in->error, CLV_ERROR_FORMAT, "the file holds only zeros");
    }
    size_t held = file.size >= HEADER_BYTES ? (file.size - HEADER_BYTES) / FACET_BYTES : 0;
    if (held == 0 || held < stated) {
        return FAIL(in->error, CLV_ERROR_FORMAT,
                    "the file is cut short, or is no STL: it has room for %zu facets, and its "
                    "header counts %zu",
                    held, stated);
    }
    // A program that writes to a pipe cannot go back to fill in the count.
    size_t count = stated > 0 ? stated : held;
    if (held != stated) {
        source_warn(in->source, WARNING_ASSUMED,
                    "the file has room for %zu facets, but its header counts %zu: read %zu", held,
                    stated, count);
    }
    return read_binary(in, file, count);
}
