#include "read/obj/mtl.h"

#include "read/files.h"

typedef struct texture_map {
    char *name;
    uv_mapping mapping;
    bool clamps;
} texture_map;

// As the file gives it. A number that it does not give is NaN.
typedef struct definition {
    char *path;
    double color[3], dissolve, transparency, illumination;
    texture_map color_map, dissolve_map;
} definition;

static const texture_map no_map = {.mapping = {.scale = {1, 1}}};

static definition blank_definition(void)
{
    return (definition){NULL, {NAN, NAN, NAN}, NAN, NAN, NAN, no_map, no_map};
}

static void free_definition(void *data)
{
    definition *entry = data;
    g_free(entry->path);
    g_free(entry->color_map.name);
    g_free(entry->dissolve_map.name);
    g_free(entry);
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

static bool take_word(scanner *scan, const char *expected)
{
    scanner ahead = *scan;
    bool found = word_is(scanner_word(&ahead), expected);
    *scan = found ? ahead : *scan;
    return found;
}

// One number is a grey. Spectral curves and CIE XYZ are passed over.
static bool parse_color(scanner *scan, double color[3])
{
    if (take_word(scan, "spectral") || take_word(scan, "xyz")) {
        return true;
    }
    if (!scanner_number(scan, &color[0])) {
        return false;
    }
    color[1] = color[2] = color[0];
    return !scanner_has_more(scan) ||
           (scanner_number(scan, &color[1]) && scanner_number(scan, &color[2]));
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

static bool take_ignored_option(scanner *scan)
{
    static const char *const options[] = {"-blendu",     "-blendv",  "-bm",     "-boost", "-cc",
                                          "-colorspace", "-imfchan", "-texres", "-type"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (take_word(scan, options[i])) {
            return scanner_word(scan).length > 0;
        }
    }
    return false;
}

static bool parse_map(scanner *scan, texture_map *map)
{
    g_free(map->name);
    *map = no_map;
    double unused[2];
    for (bool done = true; done;) {
        if (take_word(scan, "-s")) {
            done = parse_option_numbers(scan, map->mapping.scale);
        } else if (take_word(scan, "-o")) {
            done = parse_option_numbers(scan, map->mapping.offset);
        } else if (take_word(scan, "-t") || take_word(scan, "-mm")) {
            done = parse_option_numbers(scan, unused);
        } else if (take_word(scan, "-clamp")) {
            map->clamps = word_is(scanner_word(scan), "on");
        } else if (!take_ignored_option(scan)) {
            map->name = scanner_has_more(scan) ? scanner_rest(scan) : NULL;
            return true;
        }
    }
    return false;
}

// The many statements about lighting have no bearing on what Cleave draws.
static bool parse_statement(scanner *scan, word keyword, definition *entry)
{
    if (word_is(keyword, "Kd")) {
        return parse_color(scan, entry->color);
    }
    if (word_is(keyword, "d")) {
        take_word(scan, "-halo");
        return scanner_number(scan, &entry->dissolve);
    }
    if (word_is(keyword, "Tr")) {
        return scanner_number(scan, &entry->transparency);
    }
    if (word_is(keyword, "illum")) {
        return scanner_number(scan, &entry->illumination);
    }
    if (word_is(keyword, "map_Kd")) {
        return parse_map(scan, &entry->color_map);
    }
    return !word_is(keyword, "map_d") || parse_map(scan, &entry->dissolve_map);
}

static bool parse(mtl_library *library, const char *path, scanner scan)
{
    definition *entry = NULL;
    do {
        word keyword = scanner_word(&scan);
        if (word_is(keyword, "newmtl")) {
            entry = g_new(definition, 1);
            *entry = blank_definition();
            entry->path = g_strdup(path);
            g_hash_table_insert(library->definitions, scanner_rest(&scan), entry);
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
        scene_warn(in->scene, WARNING_MISSING_FILE, "material file \"%s\" is missing: %s", name,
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
    // Blanks part the names, but exporters also leave them inside one. The extension tells which.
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

static double opacity_of(reader *in, const char *name, const definition *entry)
{
    if (!isnan(entry->dissolve)) {
        return entry->dissolve;
    }
    if (entry->transparency >= 1) {
        scene_warn(in->scene, WARNING_UNKNOWN_NAME,
                   "material \"%s\" has \"Tr 1\", which some exporters write for opaque, and is "
                   "drawn so; \"d 0\" makes it invisible",
                   name);
        return 1;
    }
    if (!isnan(entry->transparency)) {
        return 1 - entry->transparency;
    }
    bool refracts = entry->illumination == 6 || entry->illumination == 7;
    return refracts ? GLASS_OPACITY : 1;
}

bool mtl_make_material(reader *in, const mtl_library *library, const char *name, mtl_material *made)
{
    const definition blank = blank_definition();
    const definition *entry = g_hash_table_lookup(library->definitions, name);
    if (!entry && *name && !library->is_incomplete) {
        scene_warn(in->scene, WARNING_UNKNOWN_NAME, "material \"%s\" is not defined", name);
    }
    entry = entry ? entry : &blank;

    texture loaded;
    if (!texture_load(in, (image_source){.name = entry->color_map.name, .named_in = entry->path},
                      (image_source){.name = entry->dissolve_map.name, .named_in = entry->path},
                      &loaded)) {
        return false;
    }
    bool is_textured = entry->color_map.name != NULL, has_color = !isnan(entry->color[0]);
    const texture_map *map = is_textured ? &entry->color_map : &entry->dissolve_map;
    *made = (mtl_material){in->scene->materials.items[DEFAULT_MATERIAL], loaded.alpha, map->mapping,
                           .is_grey = !is_textured && !has_color};
    material *look = &made->look;
    look->name = name;
    look->texture = loaded.image;
    look->wrap[0] = look->wrap[1] = map->clamps ? WRAP_CLAMP : WRAP_REPEAT;
    look->opacity = (float)clamp(opacity_of(in, name, entry), 0, 1);

    // Maya writes a black Kd beside a texture, to mean the texture alone.
    bool tints = has_color && entry->color[0] + entry->color[1] + entry->color[2] > 0;
    for (size_t i = 0; i < 3 && !made->is_grey; i++) {
        look->color[i] = is_textured && !tints ? 1 : (float)clamp(entry->color[i], 0, 1);
    }
    return true;
}
