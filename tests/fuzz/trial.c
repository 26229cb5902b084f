#include "fuzz/trial.h"

#include "fuzz/questions.h"
#include "fuzz/shapes.h"
#include "fuzz/unpack.h"
#include "level/level.h"
#include "read/files.h"

// Larger levels are only read, to keep the fuzzers fast.
#define MOST_POLYGONS 200
#define MOST_FRAGMENTS 20000

#define FAULT(error, ...) FAIL(error, CLV_ERROR_INVALID, __VA_ARGS__)

static bool has_image(const clv_scene *scene, uint32_t index)
{
    return index == NO_INDEX || index < scene->images.count;
}

// What the renderer and the writers take on trust.
static bool check_scene(const clv_scene *scene, clv_error *fault)
{
    for (size_t i = 0; i < scene->polygons.count; i++) {
        const polygon *face = &scene->polygons.items[i];
        if (face->material >= scene->materials.count || face->corner_count < 3) {
            return FAULT(fault, "polygon %zu has no material, or under three corners", i);
        }
        for (size_t k = 0; k < face->corner_count; k++) {
            if (!isfinite(vec3_length(scene_corner(scene, face, k)->position))) {
                return FAULT(fault, "polygon %zu has a corner that is not finite", i);
            }
        }
    }
    for (size_t i = 0; i < scene->materials.count; i++) {
        const material *look = &scene->materials.items[i];
        if (!has_image(scene, look->texture) || !has_image(scene, look->lightmap) ||
            !has_image(scene, look->glow) || !has_image(scene, look->reflection) ||
            look->first_frame + (size_t)look->frame_count > scene->frames.count) {
            return FAULT(fault, "material %zu names an image that is not there", i);
        }
    }
    for (size_t i = 0; i < scene->images.count; i++) {
        const image *picture = &scene->images.items[i];
        if (picture->width < 1 || picture->height < 1 || !picture->pixels) {
            return FAULT(fault, "image %zu is empty", i);
        }
    }
    return true;
}

static bool is_small(const clv_scene *scene)
{
    return scene_source_count(scene) + (scene->plan ? scene->plan->lines.count : 0) <=
           MOST_POLYGONS;
}

static bool is_refused_well(const clv_error *refusal, clv_error *fault)
{
    return (refusal->code != CLV_OK && refusal->code != CLV_ERROR_MEMORY &&
            refusal->code != CLV_ERROR_ARGUMENT && refusal->code != CLV_ERROR_INVALID &&
            !g_str_has_suffix(refusal->message, ": ")) ||
           FAULT(fault, "refused with code %d: %s", refusal->code, refusal->message);
}

static bool try_level(level *opened, const clv_tree_options *options, clv_error *fault)
{
    if (!check_scene(opened->scene, fault)) {
        return false;
    }
    if (!is_small(opened->scene)) {
        return true;
    }
    clv_error refusal = {0};
    if (!level_carve(opened, options, &refusal) || !level_compile(opened, options, &refusal) ||
        !level_need_cells(opened, options, &refusal)) {
        return is_refused_well(&refusal, fault);
    }
    if (!check_scene(opened->scene, fault)) {
        return false;
    }
    ask_questions(opened);
    // A .clv whose checksums were made right may hold any geometry, and `check` then says so.
    return (clv_tree_validate(opened->tree, fault) && clv_cells_validate(opened->cells, fault)) ||
           opened->mapped;
}

static bool read_files(level *opened, const bundle *files, const char *folder, clv_error *refusal)
{
    char *paths[BUNDLE_FILES] = {0};
    const char *data_paths[BUNDLE_FILES];
    read_options options = {.data_paths = data_paths};
    for (size_t i = 0; i < files->count; i++) {
        const bundle_file *file = &files->files[i];
        if (g_str_has_prefix(file->name, BUNDLE_DATA)) {
            paths[i] = g_build_filename(folder, file->name + strlen(BUNDLE_DATA), NULL);
            data_paths[options.data_path_count++] = paths[i];
        } else {
            paths[i] = unpack_file(file, folder);
        }
    }
    bool is_read = level_read(opened, paths[0], &options, refusal);
    opened->path = files->files[0].name;
    opened->reading = (read_options){0};
    for (size_t i = 0; i < files->count; i++) {
        unpack_remove(paths[i], folder);
        g_free(paths[i]);
    }
    return is_read;
}

bool trial_run(byte_span bytes, const char *folder, clv_error *fault)
{
    bundle files = bundle_parse(bytes);
    if (files.count == 0) {
        return true;
    }
    const bundle_file *first = &files.files[0];
    clv_tree_options options = {.threads = 1, .max_fragments = MOST_FRAGMENTS};
    clv_error refusal = {0};
    level opened = {.path = first->name};
    bool is_read =
        file_has_extension(first->name, ".shapes")
            ? (opened.scene = scene_of_shapes(first->contents, &options, &refusal)) != NULL
            : read_files(&opened, &files, folder, &refusal);
    bool is_sound =
        is_read ? try_level(&opened, &options, fault) : is_refused_well(&refusal, fault);
    level_close(&opened);
    return is_sound;
}
