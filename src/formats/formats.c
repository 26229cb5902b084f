// The table of formats, and the steps that reading any of them takes.
#include "formats/formats.h"

#include "formats/archive/archive.h"
#include "formats/common/files.h"
#include "store/file.h"

#define MAPS_IN_A_MESSAGE 6U

typedef struct format {
    const char *name;
    const char *extensions; // separated by spaces
    bool (*read)(reader *in);
    int up_axis; // unless the file says otherwise
    bool (*list)(const char *path, GStrvBuilder *names, clv_error *error); // if it holds several
} format;

enum {
    Y_UP = 1,
    Z_UP = 2,
};

// assimp also claims .bsp, .pk3 and .raw, which it misreads, and .xml, which could be anything.
static const format formats[] = {
    {"level", ".json", read_level, Z_UP, NULL},
    {"compiled", COMPILED_EXTENSION, read_compiled, Z_UP, NULL},
    {"obj", ".obj", read_obj, Y_UP, NULL},
    {"bsp", ".bsp", read_quake_bsp, Z_UP, NULL},
    {"map", ".map", read_quake_map, Z_UP, NULL},
    {"doom", ".wad .iwad", read_doom_wad, Z_UP, list_doom_wad},
    {"archive", ARCHIVE_EXTENSIONS, read_archive, Z_UP, list_archive},
    {"heightmap", HEIGHTMAP_EXTENSIONS, read_heightmap, Z_UP, NULL},
    {"gltf", ".gltf .glb", read_gltf, Y_UP, NULL},
    {"stl", ".stl", read_stl, Z_UP, NULL},
    {"ply", ".ply", read_ply, Z_UP, NULL},
    {"fbx", ".fbx", read_with_assimp, Y_UP, NULL},
    {"ifc", ".ifc .ifczip", read_ifc, Z_UP, NULL},
    {"collada", ".dae .zae", read_with_assimp_unturned, Y_UP, NULL},
    {"3ds", ".3ds .prj", read_with_assimp_unturned, Z_UP, NULL},
    {"dxf", ".dxf", read_dxf, Z_UP, NULL},
    {"ase", ".ase .ask", read_with_assimp_unturned, Z_UP, NULL},
    {"3mf", ".3mf", read_3mf, Z_UP, NULL},
    {"amf", ".amf", read_with_assimp, Z_UP, NULL},
    {"blend", ".blend", read_with_assimp, Z_UP, NULL},
    {"off", ".off", read_off, Y_UP, NULL},
    {"x3d", ".x3d .x3db", read_with_assimp, Y_UP, NULL},
    {"mesh", ".cob .scn .ogex .smd .vta .ter .hmp", read_with_assimp, Z_UP, NULL},
    {"mesh",
     ".3d .uc .ac .ac3d .acc .assbin .b3d .enff .nff .iqm .irr .irrmesh .lwo .lws .lxo .md2 .md3 "
     ".md5mesh .mdc .mdl .mesh .mesh.xml .ms3d .ndo .pmx .q3o .q3s .sib .x .xgl .zgl",
     read_with_assimp, Y_UP, NULL},
};

static const format *format_of(const char *path, clv_error *error)
{
    for (const format *kind = formats; kind < formats + COUNT_OF(formats); kind++) {
        if (file_has_extension(path, kind->extensions)) {
            return kind;
        }
    }
    g_autofree char *name = g_path_get_basename(path);
    const char *extension = strrchr(name, '.');
    error_set(error, CLV_ERROR_FORMAT,
              "%s%s; Cleave reads .level.json, .clv, .map, .bsp, .pk3, .wad, .obj, .gltf, .glb, "
              ".stl, .ply, .fbx, .ifc and the other formats in docs/formats.md",
              extension ? "unknown extension " : "no extension to tell the format by",
              extension ? extension : "");
    return NULL;
}

static bool has_geometry(const clv_source *source, clv_error *error)
{
    if (source->mesh.polygons.count > 0 ||
        (source->plans.count > 0 && !box_is_empty(source->bounds)) || source->terrains.count > 0 ||
        source->brushwork.brushes.count > 0) {
        return true;
    }
    // A failed read shows no warnings, and the last one is the likeliest cause.
    size_t count = source->warnings.all.count;
    return FAIL(error, CLV_ERROR_FORMAT, "the file has no faces to draw%s%s", count ? "; " : "",
                count ? source->warnings.all.items[count - 1].message : "");
}

static GStrv names_of(const format *kind, const char *path, clv_error *error)
{
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    if (!kind->list) {
        g_autofree char *name = g_path_get_basename(path);
        *strrchr(name, '.') = '\0';
        g_strv_builder_add(list, name);
    } else if (!kind->list(path, list, error)) {
        return NULL;
    }
    g_auto(GStrv) names = g_strv_builder_end(list);
    return names[0] || FAIL(error, CLV_ERROR_FORMAT,
                            "the file holds no maps; if it holds a level's textures, give it "
                            "with --data")
               ? g_steal_pointer(&names)
               : NULL;
}

char **read_map_names(const char *path, clv_error *error)
{
    const format *kind = file_check(path, error) ? format_of(path, error) : NULL;
    GStrv names = kind ? names_of(kind, path, error) : NULL;
    if (!names) {
        error_prefix(error, "%s: ", path);
    }
    return names;
}

// People also give a map as the archive holds it: "maps/start.bsp".
static bool means_map(const char *given, const char *name)
{
    g_autofree char *key = archive_key(given);
    const char *bare = key + (g_str_has_prefix(key, "maps/") ? strlen("maps/") : 0);
    size_t length = strlen(name);
    return g_ascii_strncasecmp(bare, name, length) == 0 &&
           (!bare[length] || (strlen(bare + length) == 4 && file_has_extension(bare, ".bsp .wad")));
}

static bool choose_map(reader *in, const format *kind)
{
    g_auto(GStrv) names = names_of(kind, in->path, in->error);
    if (!names) {
        return false;
    }
    const char *wanted = in->job->options.map;
    g_autoptr(GString) some = g_string_new(NULL);
    for (size_t i = 0; names[i]; i++) {
        if (!wanted || means_map(wanted, names[i])) {
            in->map = in->source->map_name =
                arena_copy(&in->source->text, names[i], strlen(names[i]) + 1);
            return in->map || FAIL_MEMORY(in->error);
        }
        if (i < MAPS_IN_A_MESSAGE) {
            g_string_append_printf(some, "%s%.40s", i > 0 ? ", " : "", names[i]);
        }
    }
    return FAIL(
        in->error, CLV_ERROR_FORMAT, "there is no map \"%.60s\"; it holds %s%s", wanted, some->str,
        g_strv_length(names) > MAPS_IN_A_MESSAGE ? " and more, which `cleave list` shows" : "");
}

static bool read_into(reader *in)
{
    const format *kind = file_check(in->path, in->error) ? format_of(in->path, in->error) : NULL;
    if (!kind || (kind->list && !choose_map(in, kind))) {
        return false;
    }
    in->source->format = kind->name;
    in->source->up_axis = kind->up_axis;
    // An included file has units of its own.
    in->source->asked_tolerance = in->job->depth == 0 ? in->job->options.tolerance : 0;
    if (!kind->read(in) || !source_finish(in->source, in->error)) {
        return false;
    }
    // A level may start out empty. A warning says that something was meant to be in it.
    return (kind->read == read_level && (in->source->warnings.all.count == 0 || in->has_placed)) ||
           has_geometry(in->source, in->error);
}

clv_source *read_in_job(read_job *job, const char *path, clv_error *error)
{
    g_autoptr(GHashTable) textures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    reader in = {job, path, source_create(NULL), textures, .error = error};
    if (in.source ? read_into(&in) : FAIL_MEMORY(error)) {
        return in.source;
    }
    source_destroy(in.source);
    error_prefix(error, "%s: ", path);
    return NULL;
}

clv_source *read_source(const char *path, const read_options *options, clv_error *error)
{
    g_autoptr(GHashTable) included =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)source_destroy);
    read_job job = {.options = options ? *options : (read_options){0}, .included = included};
    return read_in_job(&job, path, error);
}
