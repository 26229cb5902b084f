// The table of formats, and the steps that reading any of them takes.
#include "read/files.h"

typedef struct format {
    const char *name;
    const char *extensions; // separated by spaces
    bool (*read)(reader *in);
    int up_axis; // unless the file says otherwise
} format;

enum {
    Y_UP = 1,
    Z_UP = 2,
};

// assimp also claims .bsp, .pk3 and .raw, which it misreads, and .xml, which could be anything.
static const format formats[] = {
    {"level", ".json", read_level, Z_UP},
    {"obj", ".obj", read_obj, Y_UP},
    {"map", ".map", read_quake_map, Z_UP},
    {"heightmap", HEIGHTMAP_EXTENSIONS, read_heightmap, Z_UP},
    {"gltf", ".gltf .glb", read_with_assimp, Y_UP},
    {"stl", ".stl", read_with_assimp, Z_UP},
    {"ply", ".ply", read_with_assimp, Z_UP},
    {"fbx", ".fbx", read_with_assimp, Y_UP},
    {"ifc", ".ifc .ifczip", read_with_assimp_unturned, Z_UP},
    {"collada", ".dae .zae", read_with_assimp_unturned, Y_UP},
    {"3ds", ".3ds .prj", read_with_assimp_unturned, Z_UP},
    {"dxf", ".dxf", read_with_assimp_unturned, Z_UP},
    {"ase", ".ase .ask", read_with_assimp_unturned, Z_UP},
    {"3mf", ".3mf", read_with_assimp, Z_UP},
    {"amf", ".amf", read_with_assimp, Z_UP},
    {"blend", ".blend", read_with_assimp, Z_UP},
    {"off", ".off", read_with_assimp, Y_UP},
    {"x3d", ".x3d .x3db", read_with_assimp, Y_UP},
    {"mesh", ".cob .scn .ogex .smd .vta .ter .hmp", read_with_assimp, Z_UP},
    {"mesh",
     ".3d .uc .ac .ac3d .acc .assbin .b3d .enff .nff .iqm .irr .irrmesh .lwo .lws .lxo .md2 .md3 "
     ".md5mesh .mdc .mdl .mesh .mesh.xml .ms3d .ndo .pmx .q3o .q3s .sib .x .xgl .zgl",
     read_with_assimp, Y_UP},
};

static const format *format_of(const char *path, clv_error *error)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    for (const format *kind = formats; kind < formats + COUNT_OF(formats); kind++) {
        g_auto(GStrv) extensions = g_strsplit(kind->extensions, " ", -1);
        for (char **extension = extensions; *extension; extension++) {
            if (g_str_has_suffix(lower, *extension)) {
                return kind;
            }
        }
    }
    g_autofree char *name = g_path_get_basename(path);
    const char *extension = strrchr(name, '.');
    error_set(error, CLV_ERROR_FORMAT,
              "%s%s; Cleave reads .level.json, .map, .obj, .gltf, .glb, .stl, .ply, .fbx, .ifc and "
              "the other formats in docs/formats.md",
              extension ? "unknown extension " : "no extension to tell the format by",
              extension ? extension : "");
    return NULL;
}

static bool has_geometry(const clv_scene *scene, clv_error *error)
{
    if (scene->polygons.count > 0 || scene->ground || scene->brushwork.brushes.count > 0) {
        return true;
    }
    // A failed read shows no warnings, and the last one is the likeliest cause.
    size_t count = scene->warnings.count;
    return FAIL(error, CLV_ERROR_FORMAT, "the file has no faces to draw%s%s", count ? "; " : "",
                count ? scene->warnings.items[count - 1].message : "");
}

static bool read_into(reader *in)
{
    const format *kind = file_check(in->path, in->error) ? format_of(in->path, in->error) : NULL;
    if (!kind) {
        return false;
    }
    in->scene->format = kind->name;
    in->scene->up_axis = kind->up_axis;
    if (!kind->read(in) || !clv_scene_finish(in->scene, in->error)) {
        return false;
    }
    // A level may start out empty. A warning says that something was meant to be in it.
    return (kind->read == read_level && in->scene->warnings.count == 0) ||
           has_geometry(in->scene, in->error);
}

clv_scene *read_in_job(read_job *job, const char *path, clv_error *error)
{
    g_autoptr(GHashTable) textures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    reader in = {job, path, clv_scene_create(), textures, error};
    if (in.scene ? read_into(&in) : FAIL_MEMORY(error)) {
        return in.scene;
    }
    clv_scene_destroy(in.scene);
    error_prefix(error, "%s: ", path);
    return NULL;
}

static void destroy_scene(void *scene)
{
    clv_scene_destroy(scene);
}

clv_scene *read_scene(const char *path, const read_options *options, clv_error *error)
{
    g_autoptr(GHashTable) included =
        g_hash_table_new_full(g_str_hash, g_str_equal, free, destroy_scene);
    read_job job = {.options = options ? *options : (read_options){0}, .included = included};
    return read_in_job(&job, path, error);
}
