// The statements of an MTL file.
#include "formats/common/files.h"
#include "formats/obj/definition.h"

// These set the ambient light and finer points of the highlights, where Cleave has its own shading,
// or tune a renderer. They are skipped without a warning.
#define SHADING_STATEMENTS "Ka Km Ni Pc Pcr Ps aniso anisor map_aat sharpness"

// These options of a map have one argument each, and change no colour.
#define HARMLESS_OPTIONS "-blendu -blendv -bm -boost -colorspace -texres -type"

static void free_definition(void *data)
{
    for (mtl_definition *entry = data, *next; entry; entry = next) {
        next = entry->replaced;
        g_free(entry->path);
        g_free(entry->color_map.name);
        g_free(entry->dissolve_map.name);
        g_free(entry->emission_map.name);
        g_free(entry->ambient_map.name);
        g_ptr_array_unref(entry->left_out);
        g_free(entry);
    }
}

mtl_library mtl_library_new(void)
{
    return (mtl_library){
        .definitions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_definition)};
}

void mtl_library_free(mtl_library *library)
{
    g_hash_table_destroy(library->definitions);
}

// Takes the next word if it is one of `names`, which spaces separate.
static bool take_word(scanner *scan, const char *names)
{
    scanner ahead = *scan;
    bool found = word_index(scanner_word(&ahead), names) >= 0;
    *scan = found ? ahead : *scan;
    return found;
}

// `part` is the word after the keyword, or empty for the whole statement.
static void leave_out(mtl_definition *entry, word keyword, const char *part)
{
    g_ptr_array_add(entry->left_out,
                    g_strdup_printf("%.*s%s%s", WORD_ARGUMENTS(keyword), *part ? " " : "", part));
}

// One number is a grey.
static bool parse_color(scanner *scan, double color[3])
{
    if (!scanner_number(scan, &color[0])) {
        return false;
    }
    color[1] = color[2] = color[0];
    return !scanner_has_more(scan) ||
           (scanner_number(scan, &color[1]) && scanner_number(scan, &color[2]));
}

// A colour that is not drawn is no reason to refuse the file. One that is not RGB counts as grey.
static void note_color(scanner scan, double color[3])
{
    scan.error = &(clv_error){0};
    if (scanner_has_more(&scan) && !parse_color(&scan, color)) {
        color[0] = color[1] = color[2] = 0.5;
    }
}

// From one to three numbers, of which the third is for 3D textures.
static bool parse_option_numbers(scanner *scan, double values[2])
{
    double unused = 0;
    if (!scanner_number(scan, &values[0])) {
        return false;
    }
    (void)(scanner_try_number(scan, &values[1]) && scanner_try_number(scan, &unused));
    return true;
}

// Takes one option if there is one, and else the image's name.
static bool parse_map_word(scanner *scan, word keyword, mtl_definition *entry, mtl_map *map)
{
    double turbulence[2] = {0, 0}, base_and_gain[2] = {0, 1};
    const char *lost = NULL;
    bool done = true;
    if (take_word(scan, "-s")) {
        done = parse_option_numbers(scan, map->mapping.scale);
    } else if (take_word(scan, "-o")) {
        done = parse_option_numbers(scan, map->mapping.offset);
    } else if (take_word(scan, "-clamp")) {
        map->clamps = word_is(scanner_word(scan), "on");
    } else if (take_word(scan, "-t")) {
        done = parse_option_numbers(scan, turbulence);
        lost = turbulence[0] != 0 || turbulence[1] != 0 ? "-t" : NULL;
    } else if (take_word(scan, "-mm")) {
        done = parse_option_numbers(scan, base_and_gain);
        lost = base_and_gain[0] != 0 || base_and_gain[1] != 1 ? "-mm" : NULL;
    } else if (take_word(scan, "-cc")) {
        lost = word_is(scanner_word(scan), "on") ? "-cc" : NULL;
    } else if (take_word(scan, "-imfchan")) {
        lost = word_index(scanner_word(scan), "m l") < 0 ? "-imfchan" : NULL;
    } else if (take_word(scan, HARMLESS_OPTIONS)) {
        scanner_word(scan);
    } else {
        map->name = scanner_rest(scan);
    }
    if (lost) {
        leave_out(entry, keyword, lost);
    }
    return done;
}

static bool parse_map(scanner *scan, word keyword, mtl_definition *entry, mtl_map *map)
{
    g_free(map->name);
    *map = mtl_blank_definition().color_map;
    bool done = true;
    while (done && !map->name && scanner_has_more(scan)) {
        done = parse_map_word(scan, keyword, entry, map);
    }
    return done;
}

static void note_statement(scanner scan, word keyword, mtl_definition *entry)
{
    if (word_is(keyword, "Ks")) {
        note_color(scan, entry->specular);
    } else if (word_is(keyword, "Ke")) {
        note_color(scan, entry->emission);
    } else if (word_is(keyword, "Ns")) {
        note_color(scan, entry->shininess);
    } else if (word_is(keyword, "Pr")) {
        note_color(scan, entry->roughness);
    } else if (word_is(keyword, "Pm")) {
        note_color(scan, entry->metallic);
    } else if (word_is(keyword, "Tf")) {
        note_color(scan, entry->filter);
    } else if (word_is(keyword, "map_Ka") || word_is(keyword, "map_Ke")) {
        scan.error = &(clv_error){0};
        if (!parse_map(&scan, keyword, entry,
                       word_is(keyword, "map_Ka") ? &entry->ambient_map : &entry->emission_map)) {
            leave_out(entry, keyword, "");
        }
    } else if (scanner_has_more(&scan) && word_index(keyword, SHADING_STATEMENTS) < 0) {
        leave_out(entry, keyword, "");
    }
}

static bool parse_statement(scanner *scan, word keyword, mtl_definition *entry)
{
    if (word_is(keyword, "Kd")) {
        const char *form = take_word(scan, "spectral") ? "spectral"
                           : take_word(scan, "xyz")    ? "xyz"
                                                       : NULL;
        if (form) {
            leave_out(entry, keyword, form);
        }
        return form || parse_color(scan, entry->color);
    }
    if (word_is(keyword, "d")) {
        if (take_word(scan, "-halo")) {
            leave_out(entry, keyword, "-halo");
        }
        return scanner_number(scan, &entry->dissolve);
    }
    if (word_is(keyword, "Tr")) {
        return scanner_number(scan, &entry->transparency);
    }
    if (word_is(keyword, "illum")) {
        return scanner_number(scan, &entry->illumination);
    }
    if (word_is(keyword, "map_Kd")) {
        return parse_map(scan, keyword, entry, &entry->color_map);
    }
    if (word_is(keyword, "map_d")) {
        return parse_map(scan, keyword, entry, &entry->dissolve_map);
    }
    note_statement(*scan, keyword, entry);
    return true;
}

// Takes the name.
static mtl_definition *define(mtl_library *library, const char *path, char *name)
{
    mtl_definition *entry = g_new(mtl_definition, 1);
    *entry = mtl_blank_definition();
    entry->path = g_strdup(path);
    entry->left_out = g_ptr_array_new_with_free_func(g_free);
    g_autofree void *old_name = NULL;
    void *old = NULL;
    g_hash_table_steal_extended(library->definitions, name, &old_name, &old);
    entry->replaced = old;
    g_hash_table_insert(library->definitions, name, entry);
    return entry;
}

static bool parse(mtl_library *library, const char *path, scanner scan)
{
    mtl_definition *entry = NULL;
    do {
        word keyword = scanner_word(&scan);
        if (word_is(keyword, "newmtl")) {
            entry = define(library, path, scanner_rest(&scan));
        } else if (entry && !parse_statement(&scan, keyword, entry)) {
            return false;
        }
    } while (scanner_next_line(&scan));
    return true;
}

static bool read_file(reader *in, mtl_library *library, const char *name)
{
    g_autofree char *path = file_find_moved(in, in->path, name);
    clv_error cause = {.message = "it was not found"};
    g_autoptr(GBytes) text = path ? file_read_text(path, &cause) : NULL;
    if (!text) {
        library->is_incomplete = true;
        source_warn(in->source, WARNING_MISSING_FILE, "material file \"%s\" is missing: %s", name,
                    cause.message);
        return true;
    }
    bool done = parse(library, path, scanner_start(text, OBJ_SYNTAX, in->error));
    if (!done) {
        error_prefix(in->error, "%s: ", name);
    }
    return done;
}

bool mtl_library_read(reader *in, mtl_library *library, const char *names)
{
    // Blanks separate the names, but exporters also leave them inside a name. So a name ends only
    // after ".mtl".
    g_autofree char *valid = g_utf8_make_valid(names, -1);
    if (strcmp(valid, names) != 0) {
        return read_file(in, library, names);
    }
    g_auto(GStrv) list = g_regex_split_simple("(?<=\\.mtl)\\s+", names, G_REGEX_CASELESS, 0);
    bool done = true;
    for (char **name = list; done && *name; name++) {
        done = read_file(in, library, *name);
    }
    return done;
}
