// The driver: it lays out the boxes, and cuts out and compiles the chunk in each.
#include "compile/chunks/chunks.h"

#include "compile/cells/stages.h"

// The share of a chunk's time that its tree takes.
#define TREE_SHARE 0.2

// Gives the level a scene that owns an open source, with the whole's axes.
static clv_source *start_level(clv_level *made, const clv_scene *whole)
{
    *made = (clv_level){.scene = clv_scene_create_with(whole->heap),
                        .warnings = warnings_empty(whole->heap)};
    clv_source *source = made->scene ? made->scene->own_source : NULL;
    if (source) {
        source->format = whole->source->format;
        source->up_axis = whole->source->up_axis;
        source->start = whole->start;
        source->asked_tolerance = whole->tolerance;
        source->solids_may_overlap = true;
    }
    return source;
}

static bool make_outline(clv_level *made, const clv_level *whole)
{
    const clv_source *source = whole->scene->source;
    if (!start_level(made, whole->scene) || !scene_close(made->scene)) {
        return false;
    }
    warnings_append(&made->warnings, &whole->warnings);
    const machine_set *machinery = &source->machinery;
    size_t sector_count = 0;
    for (size_t i = 0; i < source->plans.count; i++) {
        sector_count += source->plans.items[i].sectors.count;
    }
    const struct {
        size_t count;
        const char *what;
    } lost[] = {{source->parts.count, "the names of parts"},
                {sector_count, "the numbers of sectors"},
                {machinery->machines.count, "the motions of doors and lifts"},
                {machinery->triggers.count, "triggers"}};
    for (size_t i = 0; i < COUNT_OF(lost); i++) {
        if (lost[i].count > 0) {
            warnings_add(&made->warnings, (warning){.code = WARNING_ASSUMED},
                         "chunks leave out %s, of which the level had %zu", lost[i].what,
                         lost[i].count);
        }
    }
    return true;
}

static bool is_worth_keeping(const clv_source *source, const clv_cells *whole, clv_box box)
{
    return source->mesh.polygons.count + source->brushwork.brushes.count + source->movers.count +
                   source->billboards.count + source->terrains.count + source->entities.count >
               0 ||
           whole->cells.items[cells_find(whole, box_centre(box))].contents != CLV_CONTENTS_EMPTY;
}

static bool add_chunk(level_chunks *made, const clv_level *whole, const chunk_cutter *cutter,
                      clv_box box, const clv_tree_options *options, clv_error *error)
{
    clv_level *part = &made->levels.items[made->levels.count++];
    clv_source *source = start_level(part, whole->scene);
    if (!(source || FAIL_MEMORY(error)) || !chunk_cut_out(cutter, box, source, error)) {
        return false;
    }
    if (made->levels.count > 1 && !is_worth_keeping(source, whole->cells, box)) {
        level_free(&made->levels.items[--made->levels.count]);
        return true;
    }
    const clv_source *from = whole->scene->source;
    bool done = source_finish(source, error);
    for (size_t i = 0; done && made->levels.count == 1 && i < from->missing_textures.count; i++) {
        done = source_note_missing_texture(source, from->missing_textures.items[i], error);
    }
    source->bounds = box_union(source->bounds, box);
    source->tolerance = whole->scene->tolerance;
    part->scene->is_mended = whole->scene->is_mended;
    if (!done || !(scene_close(part->scene) || FAIL_MEMORY(error))) {
        return false;
    }
    progress meter = tree_options_meter(options);
    clv_tree_options stage = tree_options_for_stage(options, &meter, TREE_SHARE);
    part->tree = clv_tree_build(part->scene, &stage, error);
    stage = tree_options_for_stage(options, &meter, 1);
    part->cells = part->tree ? cells_build_within(part->scene, whole->cells, &stage, error) : NULL;
    return part->cells != NULL;
}

static bool index_polygons(const clv_scene *scene, box_index *index)
{
    bool done = true;
    for (uint32_t i = 0; done && i < scene->mesh.polygons.count; i++) {
        const polygon *face = &scene->mesh.polygons.items[i];
        clv_box box = box_empty();
        for (uint32_t k = 0; k < face->corner_count; k++) {
            box = box_with_point(box, scene_corner(scene, face, k)->position);
        }
        done = box_index_add(index, box, i);
    }
    return done && box_index_build(index);
}

bool level_divide(level_chunks *made, const clv_level *whole, double size,
                  const clv_tree_options *options, clv_error *error)
{
    const clv_scene *scene = whole->scene;
    const clv_allocator *heap = scene->heap;
    *made = (level_chunks){.levels.heap = heap};
    box_array boxes = {.heap = heap};
    chunk_cutter cutter = {scene,
                           scene_reach(scene),
                           {.nodes.heap = heap},
                           HEAP_NEW(heap, uint32_t, scene->mesh.vertices.count),
                           HEAP_NEW(heap, uint32_t, scene->source->materials.count)};
    bool done = chunks_lay_out(scene, size, &boxes, error) &&
                ((cutter.vertex_copies && cutter.material_copies &&
                  ARRAY_RESERVE(made->levels, boxes.count) && make_outline(&made->outline, whole) &&
                  index_polygons(scene, &cutter.polygons)) ||
                 FAIL_MEMORY(error));
    if (done && boxes.count == 1) {
        warnings_add(
            &made->outline.warnings, (warning){.code = WARNING_ASSUMED},
            "the level is one chunk: it is no larger than %g, or every cut would cross its "
            "terrain, a moving object or a billboard",
            size);
    }
    progress meter = tree_options_meter(options);
    for (size_t i = 0; done && i < boxes.count; i++) {
        clv_tree_options stage =
            tree_options_for_stage(options, &meter, (double)(i + 1) / (double)boxes.count);
        done = add_chunk(made, whole, &cutter, boxes.items[i], &stage, error);
    }
    ARRAY_FREE(boxes);
    box_index_free(&cutter.polygons);
    heap_free(heap, cutter.vertex_copies);
    heap_free(heap, cutter.material_copies);
    return done && progress_finish(&meter, error);
}

void level_chunks_free(level_chunks *made)
{
    for (size_t i = 0; i < made->levels.count; i++) {
        level_free(&made->levels.items[i]);
    }
    ARRAY_FREE(made->levels);
    level_free(&made->outline);
}
