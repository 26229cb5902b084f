// The statements of an OBJ file.
#include "base/input_limits.h"
#include "formats/common/files.h"
#include "formats/obj/obj.h"

// These change nothing that Cleave draws, so they are skipped without a warning.
#define HARMLESS_STATEMENTS "vp mg lod maplib shadow_obj trace_obj"

// So are these, but only when they are followed by "off".
#define SWITCHES "bevel c_interp d_interp usemap"

#define FREE_FORM_STATEMENTS                                                                       \
    "bmat con cstype ctech curv curv2 deg end hole parm scrv sp stech step surf trim bsp bzp cdc " \
    "cdp res"

// Bytes of an object's name that are repeated in front of each of its groups' names.
enum {
    LONGEST_OBJECT_NAME = 255
};

typedef struct parser {
    reader *in;
    scanner scan;
    obj_file file;
    obj_face next_face;
    GHashTable *material_numbers; // name to its place in the file's list
    GHashTable *libraries_read;
    size_t lines_and_points;
    char *object_name; // or NULL

    // A face may name a vertex that comes later, so the highest number is checked at the end.
    size_t positions_needed;
    scanner needed_at;
} parser;

// Reads from `least` to `most` numbers, and returns how many, or 0 on an error.
static size_t parse_numbers(scanner *scan, double *values, size_t least, size_t most)
{
    size_t count = 0;
    for (; count < least || (count < most && scanner_has_more(scan)); count++) {
        if (!scanner_number(scan, &values[count])) {
            return 0;
        }
    }
    return count;
}

// x y z, then a weight, which only curves use, or r g b and perhaps a.
static bool parse_position(parser *work)
{
    obj_file *file = &work->file;
    double values[7] = {[6] = -1};
    size_t count = parse_numbers(&work->scan, values, 3, 7);
    if (count == 0) {
        return false;
    }
    bool done = ARRAY_PUSH(file->positions, (clv_vec3){values[0], values[1], values[2]});
    if (count >= 6) {
        while (done && file->colors.count + 1 < file->positions.count) {
            done = ARRAY_PUSH(file->colors, (obj_color){{-1, -1, -1, -1}});
        }
        obj_color color = {
            {(float)values[3], (float)values[4], (float)values[5], (float)values[6]}};
        done = done && ARRAY_PUSH(file->colors, color);
    }
    return done || FAIL_MEMORY(work->in->error);
}

static bool parse_vector(parser *work, point_array *list, size_t least)
{
    double values[3] = {0};
    if (parse_numbers(&work->scan, values, least, 3) == 0) {
        return false;
    }
    bool usable = isfinite((float)values[0] + (float)values[1] + (float)values[2]);
    if (!usable && list == &work->file.uvs) {
        source_warn(work->in->source, WARNING_BAD_GEOMETRY,
                    "some texture coordinates are not finite numbers, and are taken as 0");
    }
    clv_vec3 vector = usable ? (clv_vec3){values[0], values[1], values[2]} : (clv_vec3){0, 0, 0};
    return ARRAY_PUSH(*list, vector) || FAIL_MEMORY(work->in->error);
}

// Numbers count from 1, or back from the last of the `count` so far. NO_INDEX if the text holds
// none, or one that cannot be right.
static uint32_t parse_index(const char **text, size_t count)
{
    bool backward = **text == '-';
    *text += backward || **text == '+';
    uint64_t number = 0;
    for (; g_ascii_isdigit(**text); ++*text) {
        number = MIN(10 * number + (uint64_t)(**text - '0'), NO_INDEX);
    }
    if (number == 0 || (backward && number > count)) {
        return NO_INDEX;
    }
    return (uint32_t)(backward ? count - number : number - 1);
}

static bool parse_corner(parser *work)
{
    obj_file *file = &work->file;
    scanner start = work->scan;
    const char **at = &work->scan.at;
    obj_corner corner = {parse_index(at, file->positions.count), NO_INDEX, NO_INDEX};
    if (**at == '/') {
        ++*at;
        corner.uv = parse_index(at, file->uvs.count);
    }
    if (**at == '/') {
        ++*at;
        corner.normal = parse_index(at, file->normals.count);
    }
    bool is_corner = scanner_at_break(&work->scan);
    if (!is_corner || corner.position == NO_INDEX) {
        scanner ahead = start;
        word found = scanner_word(&ahead);
        return SCANNER_FAIL(&start, "\"%.*s\" %s", WORD_ARGUMENTS(found),
                            is_corner ? "names no vertex; they count from 1, or back from -1"
                                      : "is not a corner such as 7, 7/2, 7//3 or 7/2/3");
    }
    if (corner.position >= work->positions_needed) {
        work->positions_needed = (size_t)corner.position + 1;
        work->needed_at = start;
    }
    return ARRAY_PUSH(file->corners, corner) || FAIL_MEMORY(work->in->error);
}

static bool parse_face(parser *work)
{
    obj_face face = work->next_face;
    face.line = work->scan.line;
    for (; scanner_has_more(&work->scan); face.corner_count++) {
        if (face.corner_count == LIMIT_FACE_CORNERS) {
            return FAIL(work->in->error, CLV_ERROR_LIMIT, "line %u: a face has over %u corners",
                        face.line, LIMIT_FACE_CORNERS);
        }
        if (!parse_corner(work)) {
            return false;
        }
    }
    if (face.corner_count < 3) {
        work->file.corners.count -= face.corner_count;
        source_warn(work->in->source, WARNING_BAD_GEOMETRY,
                    "line %u: left out a face with fewer than three corners", face.line);
        return true;
    }
    return ARRAY_PUSH(work->file.faces, face) || FAIL_MEMORY(work->in->error);
}

// Takes the name.
static void use_material(parser *work, char *name)
{
    GPtrArray *names = work->file.material_names;
    const uint32_t *known = g_hash_table_lookup(work->material_numbers, name);
    uint32_t number = known ? *known : names->len;
    if (known) {
        g_free(name);
    } else {
        g_hash_table_insert(work->material_numbers, name, g_memdup2(&number, sizeof number));
        g_ptr_array_add(names, name);
    }
    work->next_face.material = number;
}

static bool parse_library(parser *work)
{
    g_autofree char *names = scanner_rest(&work->scan);
    return !g_hash_table_add(work->libraries_read, g_strdup(names)) ||
           mtl_library_read(work->in, &work->file.library, names);
}

static void parse_smoothing(parser *work)
{
    word group = scanner_word(&work->scan);
    uint32_t index = word_is(group, "on") ? 0 : parse_index(&group.start, 0);
    work->next_face.smoothing = index == NO_INDEX ? 0 : index + 1;
}

// A group within an object is named "object/group". One with no faces gives way to the next.
static bool parse_group(parser *work, bool is_object)
{
    obj_file *file = &work->file;
    obj_group group = {.line = work->scan.line, .first_face = (uint32_t)file->faces.count};
    g_autofree char *name = scanner_rest(&work->scan);
    if (is_object) {
        g_free(work->object_name);
        work->object_name = *name ? g_strndup(name, LONGEST_OBJECT_NAME) : NULL;
    }
    if (file->groups.count > 0 &&
        file->groups.items[file->groups.count - 1].first_face == group.first_face) {
        g_free(ARRAY_POP(file->groups).name);
    }
    if (!ARRAY_RESERVE(file->groups, file->groups.count + 1)) {
        return FAIL_MEMORY(work->in->error);
    }
    group.name = is_object || !work->object_name
                     ? g_steal_pointer(&name)
                     : g_strjoin(*name ? "/" : "", work->object_name, name, NULL);
    file->groups.items[file->groups.count++] = group;
    return true;
}

static void leave_out_statement(parser *work, word keyword)
{
    clv_source *source = work->in->source;
    if (word_index(keyword, FREE_FORM_STATEMENTS) >= 0) {
        source_warn(source, WARNING_UNKNOWN_NAME,
                    "left out free-form curves and surfaces (\"curv\", \"surf\"); export them as "
                    "polygons");
    } else if (word_index(keyword, HARMLESS_STATEMENTS) < 0 &&
               !(word_index(keyword, SWITCHES) >= 0 && word_is(scanner_word(&work->scan), "off"))) {
        source_warn(source, WARNING_UNKNOWN_NAME, "left out lines that start with \"%.*s\"",
                    WORD_ARGUMENTS(keyword));
    }
}

static bool parse_statement(parser *work)
{
    word keyword = scanner_word(&work->scan);
    if (word_is(keyword, "f")) {
        return parse_face(work);
    }
    if (word_is(keyword, "v")) {
        return parse_position(work);
    }
    if (word_is(keyword, "vt")) {
        return parse_vector(work, &work->file.uvs, 1);
    }
    if (word_is(keyword, "vn")) {
        return parse_vector(work, &work->file.normals, 3);
    }
    if (word_is(keyword, "mtllib")) {
        return parse_library(work);
    }
    if (word_is(keyword, "o") || word_is(keyword, "g")) {
        return parse_group(work, word_is(keyword, "o"));
    }
    if (word_is(keyword, "usemtl")) {
        use_material(work, scanner_rest(&work->scan));
    } else if (word_is(keyword, "s")) {
        parse_smoothing(work);
    } else if (word_is(keyword, "l") || word_is(keyword, "p")) {
        work->lines_and_points++;
    } else if (keyword.length > 0) {
        leave_out_statement(work, keyword);
    } else if (g_str_has_prefix(work->scan.at, "#MRGB ")) {
        source_warn(work->in->source, WARNING_UNKNOWN_NAME,
                    "left out ZBrush's vertex colours (\"#MRGB\")");
    }
    return true;
}

static bool parse(parser *work)
{
    use_material(work, g_strdup(""));
    do {
        if (!parse_statement(work)) {
            return false;
        }
    } while (scanner_next_line(&work->scan));
    warn_of_lines_and_points(work->in, work->lines_and_points);
    if (work->file.material_names->len == 1 &&
        g_hash_table_size(work->file.library.definitions) > 0 &&
        !g_hash_table_contains(work->file.library.definitions, "")) {
        source_warn(work->in->source, WARNING_UNKNOWN_NAME,
                    "left out the materials of \"mtllib\", as no \"usemtl\" chooses one");
    }
    return work->positions_needed <= work->file.positions.count ||
           SCANNER_FAIL(&work->needed_at, "a face uses vertex %zu, but the file has %zu",
                        work->positions_needed, work->file.positions.count);
}

bool read_obj(reader *in)
{
    GBytes *text = file_read_text(in->path, in->error);
    if (!text) {
        return false;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GHashTable) libraries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    parser work = {.in = in,
                   .scan = scanner_start(text, OBJ_SYNTAX, in->error),
                   .file = {.material_names = names, .library = mtl_library_new()},
                   .material_numbers = numbers,
                   .libraries_read = libraries};
    bool done = parse(&work);
    g_bytes_unref(text);

    obj_file *file = &work.file;
    done = done && obj_build(in, file);
    ARRAY_FREE(file->positions);
    ARRAY_FREE(file->uvs);
    ARRAY_FREE(file->normals);
    ARRAY_FREE(file->colors);
    ARRAY_FREE(file->corners);
    ARRAY_FREE(file->faces);
    for (size_t i = 0; i < file->groups.count; i++) {
        g_free(file->groups.items[i].name);
    }
    ARRAY_FREE(file->groups);
    g_free(work.object_name);
    mtl_library_free(&file->library);
    return done;
}
