// Geomview's Object File Format: a keyword, the counts, a line for each vertex and one for each
// face.
#include "base/input_limits.h"
#include "formats/common/files.h"
#include "formats/common/indexed_mesh.h"
#include "formats/common/scanner.h"

#define OFF_GREY 0.6F

typedef struct off_reader {
    scanner scan;
    indexed_mesh mesh;
    bool has_uvs, has_colors, has_normals, is_homogeneous;
    uint32_t dimensions, vertex_count, face_count;
    index_array corners;
} off_reader;

static bool take(scanner *scan, const char *letters)
{
    bool is_there = g_str_has_prefix(scan->at, letters);
    scan->at += is_there ? strlen(letters) : 0;
    return is_there;
}

static bool read_count(scanner *scan, uint32_t most, uint32_t *count)
{
    return scanner_find_word(scan) ? scanner_count(scan, most, count)
                                   : SCANNER_FAIL(scan, "the file ends within its header");
}

// The keyword, [ST][C][N][4][n]OFF, may be absent. ModelNet's files have no blank after it.
static bool read_header(off_reader *off)
{
    scanner *scan = &off->scan;
    bool has_dimensions = false;
    if (scanner_find_word(scan) &&
        (!g_ascii_isdigit(*scan->at) || g_str_has_prefix(scan->at, "4OFF") ||
         g_str_has_prefix(scan->at, "4nOFF"))) {
        off->has_uvs = take(scan, "ST");
        off->has_colors = take(scan, "C");
        off->has_normals = take(scan, "N");
        off->has_colors |= take(scan, "C");
        off->is_homogeneous = take(scan, "4");
        has_dimensions = take(scan, "n");
        if (!take(scan, "OFF") && !take(scan, "off")) {
            return SCANNER_FAIL(scan, "expected the keyword OFF, or the number of vertices");
        }
    }
    off->dimensions = 3;
    // The count of edges, which follows on the same line or not at all, is never used.
    return (!has_dimensions || read_count(scan, 3, &off->dimensions)) &&
           read_count(scan, LIMIT_SCENE_CORNERS, &off->vertex_count) &&
           read_count(scan, LIMIT_SCENE_CORNERS, &off->face_count);
}

static bool start_line(scanner *scan)
{
    return (scanner_next_line(scan) && scanner_find_word(scan)) ||
           SCANNER_FAIL(scan, "the file is cut short: it has fewer lines than its header counts");
}

static bool read_numbers(scanner *scan, double *numbers, size_t count)
{
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = scanner_number(scan, &numbers[i]);
    }
    return done;
}

// Returns how many there are.
static size_t read_optional(scanner *scan, float *numbers, size_t most)
{
    size_t count = 0;
    for (double value; count < most && scanner_try_number(scan, &value); count++) {
        numbers[count] = fabs(value) <= G_MAXFLOAT ? (float)value : 0;
    }
    return count;
}

static written_color color_from(const off_reader *off, const float *numbers, size_t count)
{
    if (count == 1) {
        source_warn(off->mesh.in->source, WARNING_UNKNOWN_NAME,
                    "left out the colours that are indices into a colour map");
    }
    return count < 3
               ? NO_COLOR
               : (written_color){{numbers[0], numbers[1], numbers[2], count > 3 ? numbers[3] : -1}};
}

static bool read_vertex(off_reader *off)
{
    double place[3] = {0}, weight = 1;
    if (!start_line(&off->scan) || !read_numbers(&off->scan, place, off->dimensions) ||
        !read_numbers(&off->scan, &weight, off->is_homogeneous)) {
        return false;
    }
    vertex made = vertex_at((clv_vec3){place[0] / weight, place[1] / weight, place[2] / weight});
    read_optional(&off->scan, made.normal, off->has_normals ? 3 : 0);
    vec3_to_floats(vec3_normalize(vec3_from_floats(made.normal)), made.normal);
    float rest[6] = {0};
    size_t count = read_optional(&off->scan, rest, COUNT_OF(rest));
    if (off->has_uvs && count >= 2) {
        count -= 2;
        made.uv[0] = rest[count];
        made.uv[1] = 1 - rest[count + 1];
    }
    return indexed_mesh_add_vertex(&off->mesh, &made,
                                   color_from(off, rest, off->has_colors ? count : 0));
}

static bool read_face(off_reader *off)
{
    polygon face = {0};
    if (!start_line(&off->scan) ||
        !scanner_count(&off->scan, LIMIT_FACE_CORNERS, &face.corner_count) ||
        !(ARRAY_RESIZE(off->corners, face.corner_count + 1UL) || FAIL_MEMORY(off->scan.error))) {
        return false;
    }
    face.line = off->scan.line;
    for (size_t i = 0; i < face.corner_count; i++) {
        if (!scanner_count(&off->scan, INT32_MAX, &off->corners.items[i])) {
            return false;
        }
    }
    float rest[4] = {0};
    size_t count = read_optional(&off->scan, rest, COUNT_OF(rest));
    return indexed_mesh_add_face(&off->mesh, face, off->corners.items, color_from(off, rest, count),
                                 NULL);
}

static bool read_body(off_reader *off)
{
    bool done = true;
    for (uint32_t i = 0; done && i < off->vertex_count; i++) {
        done = read_vertex(off);
    }
    for (uint32_t i = 0; done && i < off->face_count; i++) {
        done = read_face(off);
    }
    if (done && scanner_next_line(&off->scan) && scanner_find_word(&off->scan)) {
        source_warn(off->mesh.in->source, WARNING_BAD_GEOMETRY,
                    "line %u: left out the end of the file, which has more lines than its header "
                    "counts",
                    off->scan.line);
    }
    return done && indexed_mesh_finish(&off->mesh);
}

bool read_off(reader *in)
{
    g_autoptr(GBytes) bytes = reader_bytes(in);
    if (bytes && g_strstr_len(g_bytes_get_data(bytes, NULL), 20, "OFF BINARY")) {
        return FAIL(in->error, CLV_ERROR_FORMAT, "binary OFF is not supported; save it as text");
    }
    g_autoptr(GBytes) text = bytes_as_text(bytes, in->error);
    if (!text) {
        return false;
    }
    scanner_syntax syntax = {.comment = "#", .takes_decimal_comma = true};
    off_reader off = {.scan = scanner_start(text, syntax, in->error), .mesh.in = in};
    bool done =
        (ARRAY_PUSH(off.mesh.materials, face_material_grey(OFF_GREY)) || FAIL_MEMORY(in->error)) &&
        read_header(&off) && read_body(&off);
    ARRAY_FREE(off.corners);
    indexed_mesh_free(&off.mesh);
    return done;
}
