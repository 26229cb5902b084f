#include "store/load.h"

#include "base/input_limits.h"
#include "store/structure.h"
#include "store/version1.h"

typedef struct loader {
    section_group *own; // the level's group
    uint32_t chunk_number;
    clv_source *source;
    clv_scene *scene;
    bool is_version1;
    version1_materials materials;
    clv_error *error;
} loader;

// The images' pixels follow one another.
static bool read_pixels(section_group *group, clv_source *source, clv_error *error)
{
    if (!group_read(group, SECTION_PIXELS, error)) {
        return false;
    }
    size_t used = 0;
    for (size_t i = 0; i < source->images.count && used <= group->counts[SECTION_PIXELS]; i++) {
        image *picture = &source->images.items[i];
        picture->pixels = (uint8_t *)group->items[SECTION_PIXELS] + 4 * used;
        used += (size_t)picture->width * (size_t)picture->height;
    }
    return used == group->counts[SECTION_PIXELS] ||
           DAMAGED(error, "its pixels do not add up to its images");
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

clv_source *group_read_source(section_group *group, clv_error *error)
{
    stored_source *stored = group_read_one(group, SECTION_SCENE, error);
    if (stored) {
        stored->source.heap = group->memory->heap;
    }
    bool done = stored && group_read_arrays(group, HELD_BY_SOURCE, stored, error) &&
                read_pixels(group, &stored->source, error) &&
                structure_check_source(&stored->source, error);
    return done ? &stored->source : NULL;
}

static bool open_group(const loader *work, uint32_t number, section_group *group)
{
    return group_open(group, work->own->file, work->chunk_number, number, work->own->memory,
                      work->error);
}

static bool read_mover(const loader *work, uint32_t index)
{
    mover *thing = &work->source->movers.items[index];
    section_group group;
    if (!open_group(work, index + 1, &group) ||
        !group_read_arrays(&group, HELD_BY_MOVER, thing, work->error)) {
        return false;
    }
    if (group.counts[SECTION_BLOB] > 0) {
        thing->blob = read_blob(&group, work->error);
    } else {
        thing->body = group_read_source(&group, work->error);
    }
    work->own->bytes_read += group.bytes_read;
    if ((!thing->blob && !thing->body) ||
        !structure_check_mover(work->source, thing, work->error)) {
        return false;
    }
    if (work->is_version1) {
        version1_complete_mover(thing, work->materials);
    }
    return true;
}

static bool read_plan(const loader *work, section_group *group)
{
    stored_plan *stored = group_read_one(group, SECTION_PLAN, work->error);
    if (!stored || !group_read_arrays(group, HELD_BY_PLAN, stored, work->error)) {
        return false;
    }
    if (work->is_version1) {
        version1_complete_plan(stored, work->scene, work->materials);
    }
    floor_plan *plan = &work->source->plans.items[work->source->plans.count++];
    *plan = stored->plan;
    stored->layout.plan = plan;
    work->scene->layouts.items[work->scene->layouts.count++] = stored->layout;
    return structure_check_layout(&stored->layout, work->source->heap, work->error);
}

// The quadtree of height ranges is rebuilt, because checking a stored one would take as long.
static bool read_terrain(const loader *work, section_group *group)
{
    terrain *stored = group_read_one(group, SECTION_TERRAIN, work->error);
    if (!stored || !group_read(group, SECTION_HEIGHTS, work->error) ||
        !group_read(group, SECTION_TILES, work->error) ||
        !group_read(group, SECTION_TERRAIN_DRESS, work->error) ||
        !group_read(group, SECTION_TERRAIN_SURVEY, work->error) ||
        !source_has_room_for(work->source, stored, work->error)) {
        return false;
    }
    size_t rows = stored->rows, columns = stored->columns, tiles = group->counts[SECTION_TILES];
    if (group->counts[SECTION_HEIGHTS] != (rows + 2) * (columns + 1) ||
        (tiles > 0 && tiles != rows * columns)) {
        return DAMAGED(work->error, "its heights or tiles do not fill its terrain");
    }
    terrain *ground = &work->source->terrains.items[work->source->terrains.count++];
    *ground = *stored;
    ground->heap = work->source->heap;
    ground->heights = group->items[SECTION_HEIGHTS];
    ground->tiles = tiles > 0 ? group->items[SECTION_TILES] : NULL;
    if (group->counts[SECTION_TERRAIN_DRESS] > 0) {
        ground->dress = *(const terrain_dress *)group->items[SECTION_TERRAIN_DRESS];
    }
    if (group->counts[SECTION_TERRAIN_SURVEY] > 0) {
        ground->survey = *(const terrain_survey *)group->items[SECTION_TERRAIN_SURVEY];
    }
    return structure_check_terrain(work->source, ground, work->error) &&
           terrain_finish(ground, work->error);
}

// A group may hold a floor plan, a terrain, or in version 1 both.
static bool read_plan_and_terrain(const loader *work, section_group *group)
{
    bool has_plan = group->counts[SECTION_PLAN] > 0 || group->counts[SECTION_PLAN_SECTORS] > 0;
    return (!has_plan || read_plan(work, group)) &&
           (group->counts[SECTION_TERRAIN] == 0 || read_terrain(work, group));
}

// The groups of floor plans and terrains are numbered on from those of the movers. Their indices
// refer to the materials and images of the level's own group.
static bool read_later_groups(const loader *work, size_t count)
{
    bool done = true;
    for (size_t i = 1; done && i <= count; i++) {
        section_group group;
        done = open_group(work, (uint32_t)(work->source->movers.count + i), &group);
        group.counts[SECTION_MATERIALS] = work->source->materials.count;
        group.counts[SECTION_IMAGES] = work->source->images.count;
        done = done && read_plan_and_terrain(work, &group);
        work->own->bytes_read += group.bytes_read;
    }
    return done;
}

static bool read_plans_and_terrains(const loader *work)
{
    const compiled_file *file = work->own->file;
    size_t last = file_entry(file, compiled_file_find(file, work->chunk_number + 1, 0) - 1)->group;
    size_t later = last > work->source->movers.count ? last - work->source->movers.count : 0;
    if (later > LIMIT_PLANS + LIMIT_TERRAINS) {
        return DAMAGED(work->error, "it has too many floor plans and terrains");
    }
    arena *memory = work->own->memory;
    work->source->plans.items = arena_take(memory, (later + 1) * sizeof(floor_plan));
    work->source->terrains.items = arena_take(memory, (later + 1) * sizeof(terrain));
    work->scene->layouts.items = arena_take(memory, (later + 1) * sizeof(plan_layout));
    return ((work->source->plans.items && work->source->terrains.items &&
             work->scene->layouts.items) ||
            FAIL_MEMORY(work->error)) &&
           read_plan_and_terrain(work, work->own) && read_later_groups(work, later);
}

// The stored mesh is the scene's: the source's polygons, and then those that the compiler made from
// floor plans and brushes. This cuts the source's mesh back to its own, so that compiling it again
// makes nothing twice.
static void trim_source_mesh(clv_source *source, const clv_scene *scene)
{
    polygon_mesh *mesh = &source->mesh;
    size_t count =
        scene->layouts.count > 0 ? scene->layouts.items[0].first_polygon : scene_loose_count(scene);
    if (count < mesh->polygons.count) {
        mesh->corners.count = mesh->polygons.items[count].first_corner;
        mesh->polygons.count = count;
    }
}

clv_scene *group_read_scene(section_group *group, uint32_t chunk_number, clv_error *error)
{
    stored_source *stored = group->items[SECTION_SCENE];
    clv_source *source = &stored->source;
    clv_scene whole = {.heap = source->heap,
                       .source = source,
                       .mesh = source->mesh,
                       .is_mended = stored->is_mended,
                       .billboards = source->billboards,
                       .start = source->start,
                       .bounds = source->bounds,
                       .tolerance = source->tolerance,
                       .area = source->area};
    const section_entry *materials = group->entries[SECTION_MATERIALS];
    loader work = {group,
                   chunk_number,
                   source,
                   arena_copy(group->memory, &whole, sizeof whole),
                   group->file->header->version == 1,
                   {group->file->bytes + materials->at, materials->record_size},
                   error};
    bool done = (work.scene || FAIL_MEMORY(error)) &&
                group_read_arrays(group, HELD_BY_SCENE, work.scene, error);
    for (uint32_t i = 0; done && i < source->movers.count; i++) {
        done = read_mover(&work, i);
    }
    if (!done || !read_plans_and_terrains(&work) || !structure_check_scene(work.scene, error)) {
        return NULL;
    }
    trim_source_mesh(source, work.scene);
    if (work.is_version1) {
        version1_complete_scene(work.scene, source, work.materials);
    }
    return structure_check_names(source, error) ? work.scene : NULL;
}
