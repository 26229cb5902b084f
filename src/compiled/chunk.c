#include "compiled/chunk.h"

#include "compiled/structure.h"

static uint32_t count_polygons(const clv_scene *scene)
{
    size_t count = scene_source_count(scene);
    count += scene->ground ? 2 * (size_t)scene->ground->rows * scene->ground->columns : 0;
    for (size_t i = 0; i < scene->movers.count; i++) {
        const clv_scene *body = scene->movers.items[i].body;
        count += body ? body->polygons.count : 0;
    }
    return (uint32_t)count;
}

chunk_summary summarise_level(const clv_scene *scene, const clv_cells *cells)
{
    return (chunk_summary){.bounds = scene->bounds,
                           .reach = box_union(scene->bounds, scene_sprite_bounds(scene)),
                           .tolerance = scene->tolerance,
                           .polygon_count = count_polygons(scene),
                           .cell_count = (uint32_t)cells->cells.count,
                           .up_axis = scene->up_axis,
                           .has_terrain = scene->ground != NULL,
                           .is_animated = scene_is_animated(scene)};
}

// The images' pixels follow one another.
static bool read_pixels(section_group *group, clv_scene *scene, clv_error *error)
{
    if (!group_read(group, SECTION_PIXELS, error)) {
        return false;
    }
    size_t used = 0;
    for (size_t i = 0; i < scene->images.count && used <= group->counts[SECTION_PIXELS]; i++) {
        image *picture = &scene->images.items[i];
        picture->pixels = (uint8_t *)group->items[SECTION_PIXELS] + 4 * used;
        used += (size_t)picture->width * (size_t)picture->height;
    }
    return used == group->counts[SECTION_PIXELS] ||
           DAMAGED(error, "its pixels do not add up to its images");
}

clv_scene *group_read_scene(section_group *group, clv_error *error)
{
    clv_scene *scene = group_read_one(group, SECTION_SCENE, error);
    if (!scene || !group_read_arrays(group, HELD_BY_SCENE, scene, error) ||
        !read_pixels(group, scene, error) || !structure_check_scene(scene, error)) {
        return NULL;
    }
    scene->finished = true;
    return scene;
}

static metaballs *read_blob(section_group *group, clv_error *error)
{
    metaballs *blob = group_read_one(group, SECTION_BLOB, error);
    size_t count = group->counts[SECTION_METABALLS];
    if (!blob || !group_read(group, SECTION_METABALLS, error) ||
        !(count <= MOST_METABALLS || DAMAGED(error, "it has too many metaballs"))) {
        return NULL;
    }
    blob->count = count;
    memcpy(blob->balls, group->items[SECTION_METABALLS], count * sizeof *blob->balls);
    return blob;
}

static bool read_movers(chunk *part, clv_scene *scene, clv_error *error)
{
    for (uint32_t i = 0; i < scene->movers.count; i++) {
        mover *thing = &scene->movers.items[i];
        section_group own;
        if (!group_open(&own, part->file, part->number, i + 1, &part->memory, error) ||
            !group_read_arrays(&own, HELD_BY_MOVER, thing, error)) {
            return false;
        }
        if (own.counts[SECTION_BLOB] > 0) {
            thing->blob = read_blob(&own, error);
        } else {
            thing->body = group_read_scene(&own, error);
        }
        part->sections->bytes_read += own.bytes_read;
        if ((!thing->blob && !thing->body) || !structure_check_mover(scene, thing, error)) {
            return false;
        }
    }
    return true;
}

static bool read_plan(section_group *group, clv_scene *scene, clv_error *error)
{
    if (group->counts[SECTION_PLAN] == 0) {
        return group->counts[SECTION_PLAN_SECTORS] == 0 || DAMAGED(error, "it lacks its plan");
    }
    scene->plan = group_read_one(group, SECTION_PLAN, error);
    return scene->plan && group_read_arrays(group, HELD_BY_PLAN, scene->plan, error) &&
           structure_check_plan(scene, error);
}

// The quadtree of height ranges is worked out again: checking a stored one would take as long.
static bool read_terrain(section_group *group, clv_scene *scene, clv_error *error)
{
    if (group->counts[SECTION_TERRAIN] == 0) {
        return true;
    }
    terrain *ground = group_read_one(group, SECTION_TERRAIN, error);
    if (!ground || !group_read(group, SECTION_HEIGHTS, error) ||
        !group_read(group, SECTION_TILES, error)) {
        return false;
    }
    size_t rows = ground->rows, columns = ground->columns, tiles = group->counts[SECTION_TILES];
    if (group->counts[SECTION_HEIGHTS] != (rows + 2) * (columns + 1) ||
        (tiles > 0 && tiles != rows * columns)) {
        return DAMAGED(error, "its heights or tiles do not fill its terrain");
    }
    ground->heights = group->items[SECTION_HEIGHTS];
    ground->tiles = tiles > 0 ? group->items[SECTION_TILES] : NULL;
    scene->ground = ground;
    return structure_check_terrain(scene, ground, error) && terrain_finish(ground, error);
}

static bool load_scene(chunk *part, clv_error *error)
{
    part->sections = g_new0(section_group, 1);
    if (group_open(part->sections, part->file, part->number, 0, &part->memory, error)) {
        part->scene = group_read_scene(part->sections, error);
    }
    return part->scene && read_movers(part, part->scene, error) &&
           read_plan(part->sections, part->scene, error) &&
           read_terrain(part->sections, part->scene, error) &&
           structure_check_machinery(part->scene, error);
}

static bool load_tree(chunk *part, clv_error *error)
{
    clv_tree made = {.scene = part->scene};
    if (!group_read_arrays(part->sections, HELD_BY_TREE, &made, error) ||
        !structure_check_tree(&made, error)) {
        return false;
    }
    part->tree = arena_copy(&part->memory, &made, sizeof made);
    return part->tree || FAIL_MEMORY(error);
}

static bool load_cells(chunk *part, clv_error *error)
{
    clv_cells *cells = group_read_one(part->sections, SECTION_SPACE, error);
    if (!cells || !group_read_arrays(part->sections, HELD_BY_CELLS, cells, error) ||
        !structure_check_cells(cells, error)) {
        return false;
    }
    if (cells->cells.count != part->summary.cell_count) {
        return DAMAGED(error, "its cells are not as many as it says");
    }
    cells->scene = part->scene;
    part->cells = cells;
    return true;
}

static void free_poses(chunk *part)
{
    if (part->poses) {
        pose_set_free(part->poses);
    }
    g_clear_pointer(&part->poses, g_free);
}

static bool make_poses(chunk *part, clv_error *error)
{
    part->poses = g_new0(pose_set, 1);
    bool done = pose_set_create(part->poses, part->scene, error);
    if (!done) {
        free_poses(part);
    }
    return done;
}

bool chunk_load(chunk *part, unsigned needs, clv_error *error)
{
    if (!part->scene && !load_scene(part, error)) {
        chunk_unload(part);
        return false;
    }
    return (part->tree || !(needs & NEED_TREE) || load_tree(part, error)) &&
           (part->cells || !(needs & NEED_CELLS) || load_cells(part, error)) &&
           (part->poses || !(needs & NEED_POSES) || make_poses(part, error));
}

void chunk_unload(chunk *part)
{
    free_poses(part);
    if (!part->file) {
        clv_cells_destroy(part->cells);
        clv_tree_destroy(part->tree);
        clv_scene_destroy(part->scene);
    } else if (part->sections) {
        const terrain *ground = part->scene ? part->scene->ground : NULL;
        for (size_t level = 0; ground && level < TERRAIN_LEVELS; level++) {
            heap_free(ground->heap, ground->ranges[level]);
        }
        compiled_file_release(part->file, part->number, part->number + 1);
    }
    g_free(part->sections);
    arena_free(&part->memory);
    *part = (chunk){.summary = part->summary, .file = part->file, .number = part->number};
}
