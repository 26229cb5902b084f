#include "read/assimp/text.h"

#include "read/files.h"
#include "read/scanner.h"

// From the header's last line. Each vertex and face has a line of its own.
static bool check_lines(scanner scan, double lines)
{
    while (lines > 0 && scanner_next_line(&scan)) {
        lines -= scanner_has_more(&scan);
    }
    return !(lines > 0) ||
           SCANNER_FAIL(&scan,
                        "the file is cut short: it lacks %.0f of the lines that its header counts",
                        lines);
}

static bool check_off(scanner scan)
{
    scan.syntax.comment = "#";
    double vertices = 0, faces = 0;
    do {
        // The counts may share the keyword's line.
        if (scanner_try_number(&scan, &vertices) ||
            (scanner_word(&scan).length > 0 && scanner_try_number(&scan, &vertices))) {
            return !scanner_try_number(&scan, &faces) || check_lines(scan, vertices + faces);
        }
    } while (scanner_next_line(&scan));
    return true;
}

static bool check_ply(scanner scan)
{
    double lines = 0;
    for (word keyword; !word_is(keyword = scanner_word(&scan), "end_header");) {
        double count = 0;
        if (word_is(keyword, "element") && scanner_word(&scan).length > 0 &&
            scanner_try_number(&scan, &count)) {
            lines += count;
        }
        if (!scanner_next_line(&scan)) {
            return SCANNER_FAIL(&scan, "the file is cut short, or is no PLY: it has no end_header");
        }
    }
    return check_lines(scan, lines);
}

// A DXF's lines come in pairs, of which the second may be empty.
static GBytes *tidied(scanner scan, bool has_pairs, const char *last_keyword, bool *has_ended)
{
    GString *text = g_string_new(NULL);
    size_t lines = 0;
    do {
        word next = scanner_word(&scan);
        if (next.length == 0 && !(has_pairs && lines % 2 == 1)) {
            continue;
        }
        *has_ended |= word_is(next, last_keyword);
        for (; next.length > 0; next = scanner_word(&scan)) {
            g_string_append_len(text, next.start, (gssize)next.length);
            g_string_append(text, scanner_has_more(&scan) ? " " : "");
        }
        g_string_append_c(text, '\n');
        lines++;
    } while (scanner_next_line(&scan));
    return g_string_free_to_bytes(text);
}

static bool is_text(const char *path)
{
    g_autoptr(GBytes) bytes = file_map(path, NULL);
    return bytes && !memchr(g_bytes_get_data(bytes, NULL), '\0', g_bytes_get_size(bytes));
}

bool text_tidy(reader *in)
{
    if (!file_has_extension(in->path, ".ply .stl .off .dxf") || !is_text(in->path)) {
        return true;
    }
    g_autoptr(GBytes) text = file_read_text(in->path, in->error);
    if (!text) {
        return false;
    }
    scanner scan = scanner_start(text, (scanner_syntax){.comment = "\n"}, in->error);
    if ((file_has_extension(in->path, ".ply") && !check_ply(scan)) ||
        (file_has_extension(in->path, ".off") && !check_off(scan))) {
        return false;
    }
    bool is_dxf = file_has_extension(in->path, ".dxf"),
         has_ended = !is_dxf && !file_has_extension(in->path, ".stl");
    const char *last_keyword = is_dxf ? "EOF" : "endsolid";
    in->contents = tidied(scan, is_dxf, last_keyword, &has_ended);
    if (!has_ended) {
        scene_warn(in->scene, WARNING_BAD_GEOMETRY, "the file seems cut short, as it has no \"%s\"",
                   last_keyword);
    }
    return true;
}

bool text_check_encoding(reader *in, bool is_read)
{
    if (is_read && in->scene->polygons.count > 0) {
        return true;
    }
    g_autoptr(GBytes) bytes = file_map(in->path, NULL);
    size_t size = 0;
    const char *start = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    if (size >= 2 && (memcmp(start, "\xFF\xFE", 2) == 0 || memcmp(start, "\xFE\xFF", 2) == 0)) {
        return FAIL(in->error, CLV_ERROR_FORMAT, "the file is UTF-16; save it as UTF-8 text");
    }
    return is_read;
}
