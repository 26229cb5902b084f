#include "fuzz/trial.h"

#include "check/overview.h"
#include "document/document.h"
#include "formats/common/files.h"
#include "formats/doom/nodes/write.h"
#include "fuzz/questions.h"
#include "fuzz/shapes.h"
#include "fuzz/unpack.h"

// Larger levels are only read, to keep the fuzzers fast.
#define MOST_POLYGONS 200
#define MOST_FRAGMENTS 20000

#define FAULT(error, ...) FAIL(error, CLV_ERROR_INVALID, __VA_ARGS__)

static bool has_image(const clv_source *source, uint32_t index)
{
    return index == NO_INDEX || index < source->images.count;
}

// What the renderer and the writers take on trust.
static bool check_polygons(const polygon_mesh *mesh, const clv_source *source, clv_error *fault)
{
    for (size_t i = 0; i < mesh->polygons.count; i++) {
        const polygon *face = &mesh->polygons.items[i];
        if (face->material >= source->materials.count || face->corner_count < 3) {
            return FAULT(fault, "polygon %zu has no material, or under three corners", i);
        }
        for (size_t k = 0; k < face->corner_count; k++) {
            if (!isfinite(vec3_length(mesh_corner(mesh, face, k)->position))) {
                return FAULT(fault, "polygon %zu has a corner that is not finite", i);
            }
        }
    }
    for (size_t i = 0; i < source->materials.count; i++) {
        const clv_material *material = &source->materials.items[i];
        if (!has_image(source, material->texture) || !has_image(source, material->lightmap) ||
            !has_image(source, material->glow) || !has_image(source, material->reflection) ||
            material->first_frame + (size_t)material->frame_count > source->frames.count) {
            return FAULT(fault, "material %zu names an image that is not there", i);
        }
    }
    for (size_t i = 0; i < source->images.count; i++) {
        const image *picture = &source->images.items[i];
        if (picture->width < 1 || picture->height < 1 || !picture->pixels) {
            return FAULT(fault, "image %zu is empty", i);
        }
    }
    return true;
}

static bool is_small(const clv_source *source)
{
    size_t count = source->mesh.polygons.count +
                   (source->brushwork.is_compiled ? 0 : source->brushwork.sides.count);
    for (size_t i = 0; i < source->plans.count; i++) {
        count += source->plans.items[i].lines.count;
    }
    return count <= MOST_POLYGONS;
}

static bool is_refused_well(const clv_error *refusal, clv_error *fault)
{
    return (refusal->code != CLV_OK && refusal->code != CLV_ERROR_MEMORY &&
            refusal->code != CLV_ERROR_ARGUMENT && refusal->code != CLV_ERROR_INVALID &&
            !g_str_has_suffix(refusal->message, ": ")) ||
           FAULT(fault, "refused with code %d: %s", refusal->code, refusal->message);
}

static bool try_report(const clv_level *level, const game_findings *findings,
                       const clv_tree_options *options, clv_error *fault)
{
    level_report report;
    bool done =
        report_make(&report, level, findings, &(report_options){.running = *options}, fault);
    flat_drawing overview = {.width = 1280, .height = 720};
    overview_draw(&overview, "trial", level, &report, (annotation_request){.shows_problems = true});
    drawing_free(&overview);
    report_free(&report);
    return done;
}

static bool try_level(document *opened, const game_findings *findings,
                      const clv_tree_options *options, clv_error *fault)
{
    const clv_source *source = opened->level.scene ? opened->level.scene->source : opened->source;
    if (!check_polygons(&source->mesh, source, fault)) {
        return false;
    }
    if (!is_small(source)) {
        return true;
    }
    clv_error refusal = {0};
    if (!document_need_surfaces(opened, options, &refusal) ||
        !document_need_tree(opened, options, &refusal) ||
        !document_need_cells(opened, options, &refusal)) {
        return is_refused_well(&refusal, fault);
    }
    if (!check_polygons(&opened->level.scene->mesh, source, fault)) {
        return false;
    }
    ask_questions(opened);
    if (source->rules.game && !try_report(&opened->level, findings, options, fault)) {
        return false;
    }
    // A .clv whose checksums were made right may hold any geometry, and `check` then says so.
    return (clv_tree_validate(opened->level.tree, fault) &&
            clv_cells_validate(opened->level.cells, fault)) ||
           opened->mapped;
}

// A WAD's maps must each be built or refused, and what is written must be a WAD again.
static bool try_node_builder(const char *path, clv_error *fault)
{
    g_autoptr(GBytes) input = file_has_extension(path, ".wad") ? file_read(path, NULL) : NULL;
    if (!input) {
        return true;
    }
    rebuilt_wad wad;
    clv_error refusal = {0};
    bool is_read =
        wad_rebuild(&wad, input, &(rebuild_options){.adds_gl_nodes = true, .threads = 1}, &refusal);
    bool is_sound = is_read || is_refused_well(&refusal, fault);
    for (size_t i = 0; is_sound && is_read && i < wad.maps.count; i++) {
        is_sound = wad.maps.items[i].is_built || is_refused_well(&wad.maps.items[i].error, fault);
    }
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    bool is_written = stream && is_read && rebuilt_wad_write(&wad, stream, NULL);
    if (stream) {
        fclose(stream);
    }
    lump_array lumps = {0};
    is_sound = is_sound && (!is_written ||
                            wad_read_entries((byte_span){(uint8_t *)bytes, size}, &lumps, fault));
    ARRAY_FREE(lumps);
    free(bytes);
    rebuilt_wad_free(&wad);
    return is_sound;
}

// `builds_nodes` gets whether the node builder behaved, and `fault` why not.
static bool read_files(document *opened, game_findings *findings, const bundle *files,
                       const char *folder, clv_error *refusal, bool *builds_nodes, clv_error *fault)
{
    char *paths[BUNDLE_FILES] = {0};
    const char *data_paths[BUNDLE_FILES];
    read_options options = {.data_paths = data_paths, .shows_entities = true, .findings = findings};
    for (size_t i = 0; i < files->count; i++) {
        const bundle_file *file = &files->files[i];
        if (g_str_has_prefix(file->name, BUNDLE_DATA)) {
            paths[i] = g_build_filename(folder, file->name + strlen(BUNDLE_DATA), NULL);
            data_paths[options.data_path_count++] = paths[i];
        } else {
            paths[i] = unpack_file(file, folder);
        }
    }
    *builds_nodes = try_node_builder(paths[0], fault);
    bool is_read = document_open(opened, paths[0], &options, refusal);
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
    document opened = {.path = first->name};
    game_findings findings = {0};
    bool builds_nodes = true;
    bool is_read =
        file_has_extension(first->name, ".shapes")
            ? (opened.level.scene = scene_of_shapes(first->contents, &options, &refusal)) != NULL
            : read_files(&opened, &findings, &files, folder, &refusal, &builds_nodes, fault);
    bool is_sound = builds_nodes && (is_read ? try_level(&opened, &findings, &options, fault)
                                             : is_refused_well(&refusal, fault));
    document_close(&opened);
    findings_free(&findings);
    return is_sound;
}
