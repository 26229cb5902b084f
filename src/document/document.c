// Compiles an open document on demand, and closes it.
#include "document/document.h"

#include "compile/compile.h"
#include "document/part_rules.h"
#include "formats/clv/world.h"

const char *const splitter_names[] = {"tuned",         "first",       "largest", "balanced",
                                      "fewest-splits", "most-splits", NULL};

bool document_read_whole(document *opened, clv_error *error)
{
    document whole = {.path = opened->path, .reading = opened->reading};
    document_close(opened);
    whole.source = read_source(whole.path, &whole.reading, error);
    *opened = whole;
    return opened->source &&
           source_follow_part_rules(opened->source, opened->path, &opened->reading, error);
}

bool document_add_walls(document *opened, const clv_vec3 *corners, size_t wall_count,
                        clv_error *error)
{
    if (wall_count == 0) {
        return true;
    }
    if ((opened->mapped || opened->world) && !document_read_whole(opened, error)) {
        return false;
    }
    clv_material material = clv_plain_material();
    material.name = "trial wall";
    material.two_sided = true;
    material.blend = CLV_BLEND_ALPHA;
    material.opacity = 0.6F;
    memcpy(material.color, (float[]){1, 0.55F, 0.1F}, sizeof material.color);

    clv_source *source = opened->source;
    polygon face = {.material = (uint32_t)source->materials.count, .collision.thin = true};
    bool done = source_add_material(source, material, error);
    for (size_t i = 0; done && i < wall_count; i++) {
        done = mesh_add_winding(&source->mesh, face, (winding){corners + 4 * i, 4}, error);
    }
    return done && source_finish(source, error);
}

static bool prefix_path(const document *opened, bool done, clv_error *error)
{
    if (!done) {
        error_prefix(error, "%s: ", opened->path);
    }
    return done;
}

// Counts the time since `start` as time spent compiling.
static bool finish_step(document *opened, bool done, int64_t start, clv_error *error)
{
    opened->compile_seconds += (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return prefix_path(opened, done, error);
}

bool document_need_surfaces(document *opened, const clv_tree_options *options, clv_error *error)
{
    int64_t start = g_get_monotonic_time();
    return opened->level.scene ||
           finish_step(opened, compile_surfaces(&opened->level, opened->source, options, error),
                       start, error);
}

bool document_need_tree(document *opened, const clv_tree_options *options, clv_error *error)
{
    if (!document_need_surfaces(opened, options, error)) {
        return false;
    }
    int64_t start = g_get_monotonic_time();
    return opened->level.tree ||
           finish_step(opened, compile_tree(&opened->level, options, error), start, error);
}

bool document_need_cells(document *opened, const clv_tree_options *options, clv_error *error)
{
    if (opened->mapped) {
        const chunk *part = world_load(opened->mapped, 0, NEED_CELLS, error);
        opened->level = part ? part->level : opened->level;
        return part != NULL;
    }
    return document_need_surfaces(opened, options, error) &&
           prefix_path(opened, compile_cells(&opened->level, options, error), error);
}

bool document_find_visibility(document *opened, clv_visibility effort,
                              const clv_tree_options *options, clv_error *error)
{
    return (!(opened->mapped || opened->world) || document_read_whole(opened, error)) &&
           document_need_cells(opened, options, error) &&
           prefix_path(opened, compile_visibility(&opened->level, effort, options, error), error);
}

bool document_need_light(document *opened, clv_light_effort effort, const clv_tree_options *options,
                         clv_error *error)
{
    return opened->mapped || opened->world ||
           (document_need_surfaces(opened, options, error) &&
            prefix_path(opened, compile_light(&opened->level, effort, options, error), error));
}

void document_close(document *opened)
{
    if (!opened->mapped) {
        level_free(&opened->level);
    }
    source_destroy(opened->source);
    world_destroy(opened->mapped);
    world_destroy(opened->world);
    *opened = (document){0};
}
