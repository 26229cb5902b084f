#include "level/level.h"

#include "bsp/brushes/carve.h"
#include "bsp/cells/cells.h"
#include "bsp/plan/plan.h"
#include "compiled/world.h"
#include "level/stored.h"

#include <glib.h>

const char *const splitter_names[] = {"tuned",    "first",         "largest",
                                      "balanced", "fewest-splits", NULL};

static double seconds_now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

bool level_read(level *opened, const char *path, const read_options *options, clv_error *error)
{
    double start = seconds_now();
    *opened = (level){.path = path, .reading = options ? *options : (read_options){0}};
    bool done = stored_read(opened, error);
    opened->read_seconds = seconds_now() - start;
    return done;
}

bool level_read_whole(level *opened, clv_error *error)
{
    level whole = {.path = opened->path, .reading = opened->reading};
    level_close(opened);
    whole.scene = read_scene(whole.path, &whole.reading, error);
    *opened = whole;
    return opened->scene != NULL;
}

bool level_add_walls(level *opened, const clv_vec3 *corners, size_t wall_count, clv_error *error)
{
    if (wall_count == 0) {
        return true;
    }
    if ((opened->mapped || opened->world) && !level_read_whole(opened, error)) {
        return false;
    }
    clv_scene *scene = opened->scene;
    clv_tree_destroy(g_steal_pointer(&opened->tree));
    material look = material_plain();
    look.name = "trial wall";
    look.two_sided = true;
    look.blend = BLEND_ALPHA;
    look.opacity = 0.6F;
    memcpy(look.color, (float[]){1, 0.55F, 0.1F}, sizeof look.color);
    polygon face = {.corner_count = 4, .material = (uint32_t)scene->materials.count};
    scene->finished = false;
    bool done = scene_add_material(scene, look, error);
    for (const clv_vec3 *at = corners; done && at < corners + 4 * wall_count; at += 4) {
        vertex wall[] = {vertex_at(at[0]), vertex_at(at[1]), vertex_at(at[2]), vertex_at(at[3])};
        done = scene_add_face(scene, face, wall, error);
        scene->bounds = box_union(scene->bounds, box_of_points(at, 4));
        scene->area += polygon_area((winding){at, 4});
    }
    scene->finished = true;
    return done;
}

static void warn_of_openings(clv_scene *scene, const clv_cells *cells)
{
    const occupant *exposed = cells->leak.entity;
    if (exposed) {
        scene_warn(scene, WARNING_NOT_CLOSED,
                   "line %u: the level leaks from this %s, so its outside is kept; `cleave check` "
                   "finds the hole",
                   exposed->line, exposed->name);
    }
    if (cells->has_no_seed) {
        scene_warn(scene, WARNING_NOT_CLOSED,
                   "every entity is inside a brush, so the level's outside is kept");
    }
    if (cells->mesh_doubt) {
        scene_warn(scene, WARNING_NOT_CLOSED,
                   "the mesh %s, so its inside is decided by the winding number",
                   cells->mesh_doubt);
    }
}

bool level_need_cells(level *opened, const clv_tree_options *options, clv_error *error)
{
    if (opened->cells) {
        return true;
    }
    if (opened->mapped) {
        return stored_need_cells(opened, error);
    }
    double start = seconds_now();
    opened->cells = clv_cells_build(opened->scene, options, error);
    opened->cell_seconds = seconds_now() - start;
    if (!opened->cells) {
        error_prefix(error, "%s: ", opened->path);
        return false;
    }
    warn_of_openings(opened->scene, opened->cells);
    return true;
}

bool level_carve(level *opened, const clv_tree_options *options, clv_error *error)
{
    if (opened->mapped) {
        return true;
    }
    double start = seconds_now();
    clv_scene *scene = opened->scene;
    progress meter = tree_options_meter(options);
    bool done = true;
    if (scene->brushwork.brushes.count > 0 && !scene->brushwork.is_compiled) {
        clv_tree_options stage = tree_options_for_stage(options, &meter, 0.8);
        done = level_need_cells(opened, &stage, error);
        stage = tree_options_for_stage(options, &meter, scene->plan ? 0.9 : 1);
        done = done && scene_carve(scene, opened->cells, &stage, error);
    }
    clv_tree_options last_stage = tree_options_for_stage(options, &meter, 1);
    if (done && scene->plan && !scene_raise_plan(scene, &last_stage, error)) {
        error_prefix(error, "%s: ", opened->path);
        done = false;
    }
    opened->compile_seconds += seconds_now() - start;
    return done;
}

bool level_compile(level *opened, const clv_tree_options *options, clv_error *error)
{
    if (opened->tree && (opened->mapped || opened->world)) {
        return true;
    }
    double start = seconds_now();
    opened->tree = clv_tree_build(opened->scene, options, error);
    opened->compile_seconds += seconds_now() - start;
    if (!opened->tree) {
        error_prefix(error, "%s: ", opened->path);
    }
    return opened->tree != NULL;
}

void level_close(level *opened)
{
    if (!opened->mapped) {
        clv_cells_destroy(opened->cells);
        clv_tree_destroy(opened->tree);
        clv_scene_destroy(opened->scene);
    }
    world_destroy(opened->mapped);
    world_destroy(opened->world);
    *opened = (level){0};
}
