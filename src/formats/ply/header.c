#include "formats/ply/header.h"

#include "base/input_limits.h"

static const struct {
    const char *names;
    ply_type type;
} types[] = {
    {"char int8", {1, true, false}},    {"uchar uint8", {1, false, false}},
    {"short int16", {2, true, false}},  {"ushort uint16", {2, false, false}},
    {"int int32", {4, true, false}},    {"uint uint32", {4, false, false}},
    {"int64", {8, true, false}},        {"uint64", {8, false, false}},
    {"float float32", {4, true, true}}, {"double float64 double64", {8, true, true}},
};

static const char *const role_names[] = {
    [PLY_X] = "x",
    [PLY_Y] = "y",
    [PLY_Z] = "z",
    [PLY_NORMAL_X] = "nx normal_x",
    [PLY_NORMAL_Y] = "ny normal_y",
    [PLY_NORMAL_Z] = "nz normal_z",
    [PLY_U] = "u s tx texture_u texture_s",
    [PLY_V] = "v t ty texture_v texture_t",
    [PLY_RED] = "red r diffuse_red",
    [PLY_GREEN] = "green g diffuse_green",
    [PLY_BLUE] = "blue b diffuse_blue",
    [PLY_ALPHA] = "alpha diffuse_alpha",
    [PLY_OPACITY] = "opacity",
    [PLY_MATERIAL] = "material_index",
    [PLY_TEXTURE] = "texnumber",
    [PLY_UNUSED] = "",
    [PLY_INDICES] = "vertex_indices vertex_index",
    [PLY_CORNER_UVS] = "texcoord",
};

static bool read_type(scanner *scan, ply_type *type)
{
    scanner_has_more(scan);
    scanner start = *scan;
    word name = scanner_word(scan);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (word_index(name, types[i].names) >= 0) {
            *type = types[i].type;
            return true;
        }
    }
    return SCANNER_FAIL(&start, "expected a type such as float or uchar, but found \"%.*s\"",
                        WORD_ARGUMENTS(name));
}

static bool read_property(scanner *scan, ply_header *header)
{
    if (header->elements.count == 0) {
        return SCANNER_FAIL(scan, "a property comes before any element");
    }
    ply_element *element = &header->elements.items[header->elements.count - 1];
    ply_property added = {.role = PLY_UNUSED};
    scanner ahead = *scan;
    bool is_list = word_is(scanner_word(&ahead), "list");
    *scan = is_list ? ahead : *scan;
    if ((is_list && !read_type(scan, &added.count_type)) || !read_type(scan, &added.type)) {
        return false;
    }
    word name = scanner_word(scan);
    for (size_t role = 0; role < COUNT_OF(role_names); role++) {
        if (is_list == (role > PLY_UNUSED) && word_index(name, role_names[role]) >= 0) {
            added.role = (ply_role)role;
        }
    }
    if (is_list && element->kind == PLY_STRIPS && element->property_count == 0) {
        added.role = PLY_INDICES;
    }
    element->property_count++;
    return ARRAY_PUSH(header->properties, added) || FAIL_MEMORY(scan->error);
}

static bool read_element(scanner *scan, ply_header *header)
{
    int kind = word_index(scanner_word(scan), "vertex face tristrips edge material");
    ply_element added = {.kind = kind < 0 ? PLY_OTHER : (ply_element_kind)kind,
                         .first_property = header->properties.count};
    for (size_t i = 0; added.kind == PLY_VERTICES && i < header->elements.count; i++) {
        if (header->elements.items[i].kind == PLY_VERTICES) {
            return SCANNER_FAIL(scan, "the file is damaged: it has a second vertex element");
        }
    }
    return scanner_count(scan, UINT32_MAX, &added.count) &&
           (ARRAY_PUSH(header->elements, added) || FAIL_MEMORY(scan->error));
}

static bool read_encoding(scanner *scan, ply_header *header)
{
    int encoding = word_index(scanner_word(scan), "ascii binary_little_endian binary_big_endian");
    header->encoding = (ply_encoding)MAX(encoding, 0);
    return encoding >= 0 ||
           SCANNER_FAIL(scan, "the format is not ascii, binary_little_endian or binary_big_endian");
}

// Text that is pasted from a web page or a terminal has these, and they would hide a keyword.
static bool lacks_unseen_letters(scanner scan)
{
    for (; *scan.at && *scan.at != '\n' && *scan.at != '\r'; scan.at++) {
        if (*scan.at == '\x1B' || g_str_has_prefix(scan.at, "\xC2\xA0")) {
            return SCANNER_FAIL(&scan, "the header has a no-break space or an escape code");
        }
    }
    return true;
}

// Other lines are passed over, as some exporters write a comment without its keyword.
static bool read_line(scanner *scan, word keyword, ply_header *header)
{
    if (word_is(keyword, "comment") && word_is(scanner_word(scan), "TextureFile")) {
        g_ptr_array_add(header->texture_names, scanner_rest(scan));
    }
    return word_is(keyword, "format")     ? read_encoding(scan, header)
           : word_is(keyword, "element")  ? read_element(scan, header)
           : word_is(keyword, "property") ? read_property(scan, header)
                                          : true;
}

bool ply_header_read(scanner *scan, ply_header *header)
{
    *header = (ply_header){.texture_names = g_ptr_array_new_with_free_func(g_free)};
    if (!scanner_find_word(scan) || !word_is(scanner_word(scan), "ply")) {
        return FAIL(scan->error, CLV_ERROR_FORMAT,
                    "this is no PLY file: it does not start with \"ply\"");
    }
    for (size_t lines = 0; scanner_next_line(scan) && scanner_find_word(scan); lines++) {
        scanner start = *scan;
        word keyword = scanner_word(scan);
        if (word_is(keyword, "end_header")) {
            return true;
        }
        if (lines == LIMIT_PLY_HEADER_LINES) {
            return FAIL(scan->error, CLV_ERROR_LIMIT, "the header passes the limit of %u lines",
                        LIMIT_PLY_HEADER_LINES);
        }
        if ((word_index(keyword, "comment obj_info") < 0 && !lacks_unseen_letters(start)) ||
            !read_line(scan, keyword, header)) {
            return false;
        }
    }
    return SCANNER_FAIL(scan, "the file is cut short, or has a zero byte, before its end_header");
}

void ply_header_free(ply_header *header)
{
    ARRAY_FREE(header->elements);
    ARRAY_FREE(header->properties);
    g_clear_pointer(&header->texture_names, g_ptr_array_unref);
}

const ply_property *ply_property_with(const ply_header *header, const ply_element *element,
                                      ply_role role)
{
    for (size_t i = 0; i < element->property_count; i++) {
        const ply_property *property = &header->properties.items[element->first_property + i];
        if (property->role == role) {
            return property;
        }
    }
    return NULL;
}
