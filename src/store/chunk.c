#include "store/chunk.h"

#include "base/input_limits.h"
#include "store/structure.h"

static uint32_t count_polygons(const clv_scene *scene)
{
    size_t count = scene_terrain_start(scene, scene->source->terrains.count);
    for (size_t i = 0; i < scene->source->movers.count; i++) {
        const clv_source *body = scene->source->movers.items[i].body;
        count += body ? body->mesh.polygons.count : 0;
    }
    return (uint32_t)count;
}

chunk_summary summarise_level(const clv_level *compiled)
{
    const clv_scene *scene = compiled->scene;
    return (chunk_summary){.bounds = scene->bounds,
                           .reach = scene_reach(scene),
                           .tolerance = scene->tolerance,
                           .polygon_count = count_polygons(scene),
                           .cell_count = (uint32_t)compiled->cells->cells.count,
                           .up_axis = scene->source->up_axis,
                           .has_terrain = scene->source->terrains.count > 0,
                           .is_animated = scene_is_animated(scene)};
}

static bool load_scene(chunk *part, clv_error *error)
{
    part->sections = arena_take(&part->memory, sizeof *part->sections);
    if (!(part->sections || FAIL_MEMORY(error)) ||
        !group_open(part->sections, part->file, part->number, 0, &part->memory, error)) {
        return false;
    }
    part->source = group_read_source(part->sections, error);
    part->level.scene = part->source ? group_read_scene(part->sections, part->number, error) : NULL;
    if (part->level.scene) {
        part->level.warnings = part->source->warnings;
    }
    return part->level.scene != NULL;
}

static bool load_tree(chunk *part, clv_error *error)
{
    clv_tree made = {.scene = part->level.scene, .heap = part->memory.heap};
    if (!group_read_arrays(part->sections, HELD_BY_TREE, &made, error) ||
        !structure_check_tree(&made, error)) {
        return false;
    }
    part->level.tree = arena_copy(&part->memory, &made, sizeof made);
    return part->level.tree || FAIL_MEMORY(error);
}

// Sets the side of the table, and is false if the rows do not suit it.
static bool measure_sight(clv_cells *cells)
{
    const index_array *rows = &cells->sight_rows;
    size_t side = 0;
    for (size_t i = 0; i < rows->count; i++) {
        side = rows->items[i] != NO_INDEX && rows->items[i] >= side ? rows->items[i] + 1U : side;
    }
    cells->seen.side = side;
    return (rows->count == 0 || rows->count == cells->cells.count) &&
           side <= LIMIT_VISIBLE_REGIONS && cells->seen.words.count == side * bit_words(side);
}

static bool load_cells(chunk *part, clv_error *error)
{
    clv_cells *cells = group_read_one(part->sections, SECTION_SPACE, error);
    if (!cells || !group_read_arrays(part->sections, HELD_BY_CELLS, cells, error) ||
        !structure_check_cells(cells, part->level.scene, error)) {
        return false;
    }
    if (cells->cells.count != part->summary.cell_count) {
        return DAMAGED(error, "its cells are not as many as it says");
    }
    if (!measure_sight(cells)) {
        return DAMAGED(error, "its PVS does not fit its cells");
    }
    if (part->file->header->version == 1) {
        cells_close_borders(cells);
    }
    cells->scene = part->level.scene;
    cells->heap = part->memory.heap;
    part->level.cells = cells;
    return true;
}

static void free_poses(chunk *part)
{
    if (part->poses) {
        pose_set_free(part->poses);
    }
    heap_free(part->memory.heap, part->poses);
    part->poses = NULL;
}

static bool make_poses(chunk *part, clv_error *error)
{
    part->poses = HEAP_NEW(part->memory.heap, pose_set, 1);
    bool done = (part->poses || FAIL_MEMORY(error)) &&
                pose_set_create(part->poses, part->level.scene, error);
    if (!done) {
        free_poses(part);
    }
    return done;
}

bool chunk_load(chunk *part, unsigned needs, clv_error *error)
{
    if (!part->level.scene && !load_scene(part, error)) {
        chunk_unload(part);
        return false;
    }
    return (part->level.tree || !(needs & NEED_TREE) || load_tree(part, error)) &&
           (part->level.cells || !(needs & NEED_CELLS) || load_cells(part, error)) &&
           (part->poses || !(needs & NEED_POSES) || make_poses(part, error));
}

void chunk_unload(chunk *part)
{
    free_poses(part);
    if (!part->file) {
        level_free(&part->level);
        source_destroy(part->source);
    } else if (part->sections) {
        for (size_t i = 0; part->source && i < part->source->terrains.count; i++) {
            terrain_free_ranges(&part->source->terrains.items[i]);
        }
    }
    arena_free(&part->memory);
    *part = (chunk){.summary = part->summary,
                    .file = part->file,
                    .number = part->number,
                    .memory.heap = part->memory.heap};
}
