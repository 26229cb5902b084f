#include "walk/stage.h"

#include "query/pose_query.h"

bool stage_close_mover(stage *set, uint32_t *mover_index, clv_error *error)
{
    *mover_index = set->cast->polygons.count > 0 ? (uint32_t)set->cast->movers.count : NO_INDEX;
    return scene_detach_mover(set->cast, 0, 0, (course){.turn_seconds = 0}, error);
}

static bool copy_cast(stage *set, clv_error *error)
{
    const clv_scene *level = set->level;
    transform in_place = transform_identity();
    set->cast->up_axis = level->up_axis;
    set->cast->tolerance = level->tolerance;
    set->cast->materials.count = 0;
    return (ARRAY_APPEND(set->cast->materials, level->materials.items, level->materials.count) ||
            FAIL_MEMORY(error)) &&
           scene_merge_moving(set->cast, level, &in_place, 0, NO_INDEX, error);
}

// Machines and polygons are counted from 1 here, so that 0 is none.
typedef struct model_sorter {
    uint32_t *machine_of_vertex, *machine_of_side;
    uint32_t *first_polygon, *next_polygon; // a list for each machine
} model_sorter;

static void mark_model(stage *set, model_sorter *work, uint32_t index)
{
    const clv_scene *level = set->level;
    const machine *model = &level->machinery.machines.items[index];
    for (size_t i = model->first_vertex;
         i < level->vertices.count && i - model->first_vertex < model->vertex_count; i++) {
        work->machine_of_vertex[i] = index + 1;
    }
    for (size_t i = model->index;
         i < level->brushwork.brushes.count && i - model->index < model->brush_count; i++) {
        const brush *solid = &level->brushwork.brushes.items[i];
        set->passes_brush[i] = true;
        for (uint32_t k = 0; k < solid->side_count; k++) {
            work->machine_of_side[solid->first_side + k] = index + 1;
        }
    }
}

static void sort_polygons(const clv_scene *level, model_sorter *work)
{
    const brush_set *brushwork = &level->brushwork;
    size_t loose = scene_loose_count(level);
    for (size_t i = level->polygons.count; i-- > 0;) {
        uint32_t owner =
            i < loose ? work->machine_of_vertex[level->corners
                                                    .items[level->polygons.items[i].first_corner]]
                      : work->machine_of_side
                            [brushwork->links.items[brushwork->link_of_face.items[i - loose]].side];
        work->next_polygon[i] = work->first_polygon[owner];
        work->first_polygon[owner] = (uint32_t)i + 1;
    }
}

static bool lift_polygon(stage *set, size_t index, vertex_array *corners, clv_error *error)
{
    const polygon *face = &set->level->polygons.items[index];
    if (!ARRAY_RESIZE(*corners, (size_t)face->corner_count)) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t k = 0; k < face->corner_count; k++) {
        corners->items[k] = *scene_corner(set->level, face, k);
    }
    stage_hide_polygon(set, index);
    return scene_add_face(set->cast, *face, corners->items, error);
}

static bool lift_models(stage *set, clv_error *error)
{
    const clv_scene *level = set->level;
    size_t count = level->machinery.machines.count;
    model_sorter work = {HEAP_NEW(level->heap, uint32_t, level->vertices.count),
                         HEAP_NEW(level->heap, uint32_t, level->brushwork.sides.count),
                         HEAP_NEW(level->heap, uint32_t, count + 1),
                         HEAP_NEW(level->heap, uint32_t, level->polygons.count)};
    vertex_array corners = {.heap = level->heap};
    bool done = (work.machine_of_vertex && work.machine_of_side && work.first_polygon &&
                 work.next_polygon) ||
                FAIL_MEMORY(error);
    for (uint32_t i = 0; done && i < count; i++) {
        if (level->machinery.machines.items[i].kind == MACHINE_MODEL) {
            mark_model(set, &work, i);
        }
    }
    if (done) {
        sort_polygons(level, &work);
    }
    for (uint32_t i = 0; done && i < count; i++) {
        for (uint32_t at = work.first_polygon[i + 1]; done && at > 0;
             at = work.next_polygon[at - 1]) {
            done = lift_polygon(set, at - 1, &corners, error);
        }
        done = done && stage_close_mover(set, &set->mover_of_machine[i], error);
    }
    ARRAY_FREE(corners);
    heap_free(level->heap, work.machine_of_vertex);
    heap_free(level->heap, work.machine_of_side);
    heap_free(level->heap, work.first_polygon);
    heap_free(level->heap, work.next_polygon);
    return done;
}

bool stage_create(stage *set, const clv_tree *tree, const clv_cells *cells, double tolerance,
                  clv_error *error)
{
    const clv_scene *level = tree->scene;
    const machine_set *machinery = &level->machinery;
    *set = (stage){.level = level,
                   .tree = tree,
                   .cells = cells,
                   .tolerance = tolerance,
                   .cast = clv_scene_create_with(level->heap),
                   .mover_of_machine = HEAP_NEW(level->heap, uint32_t, machinery->machines.count),
                   .hides_polygon = HEAP_NEW(level->heap, bool, level->polygons.count),
                   .passes_polygon = HEAP_NEW(level->heap, bool, level->polygons.count),
                   .passes_brush = HEAP_NEW(level->heap, bool, level->brushwork.brushes.count)};
    bool done = ((set->cast && set->mover_of_machine && set->hides_polygon && set->passes_polygon &&
                  set->passes_brush) ||
                 FAIL_MEMORY(error)) &&
                copy_cast(set, error) &&
                (machinery->machines.count == 0 || lift_models(set, error)) &&
                (!level->plan || stage_lift_sectors(set, error)) && stage_find_unseen(set, error) &&
                pose_set_create(&set->poses, set->cast, error);
    for (size_t i = 0; done && i < machinery->machines.count; i++) {
        const machine *own = &machinery->machines.items[i];
        if (own->kind == MACHINE_MOVER && own->index < level->movers.count &&
            level->movers.items[own->index].body) {
            set->mover_of_machine[i] = own->index;
        }
    }
    for (uint32_t i = 0; done && i < set->cast->movers.count; i++) {
        if (set->cast->movers.items[i].body) {
            stage_put(set, i, transform_identity());
        }
    }
    return done;
}

void stage_free(stage *set)
{
    const clv_allocator *heap = set->level->heap;
    pose_set_free(&set->poses);
    clv_scene_destroy(set->cast);
    heap_free(heap, set->mover_of_machine);
    heap_free(heap, set->unseen);
    heap_free(heap, set->moved_points);
    heap_free(heap, set->hides_polygon);
    heap_free(heap, set->passes_polygon);
    heap_free(heap, set->passes_brush);
}

void stage_put(stage *set, uint32_t mover_index, transform place)
{
    mover *thing = &set->cast->movers.items[mover_index];
    thing->inner = transform_identity();
    thing->path = (course){.turn_seconds = 0};
    thing->outer = place;
    pose_set_place_body(&set->poses, mover_index, place);
    unseen_part *part = &set->unseen[mover_index];
    part->reach = set->poses.poses.items[mover_index].box;
    if (part->end_brush > 0) {
        part->reach = box_union(part->reach, box_moved(part->at_rest, place));
    }
}

bool stage_mover_meets_box(const stage *set, uint32_t mover_index, const moving_box *box,
                           contact *first)
{
    bool is_met = pose_meets_box(&set->poses, &set->poses.poses.items[mover_index], box,
                                 set->tolerance, first);
    return stage_unseen_meets_box(set, mover_index, box, first) || is_met;
}

stage_hit stage_sweep(const stage *set, moving_box box, uint32_t ignored)
{
    sweep_rules rules = {set->tolerance, set->passes_polygon, set->passes_brush};
    stage_hit first = {tree_first_contact(set->tree, set->cells, &box, &rules), NO_INDEX};
    clv_box way = box_grown(box_of_points((clv_vec3[]){box.start, box.end}, 2),
                            vec3_length(box.half_size) + set->tolerance);
    for (uint32_t i = 0; i < set->cast->movers.count; i++) {
        if (i != ignored && set->poses.poses.items[i].body &&
            boxes_overlap(way, set->unseen[i].reach) &&
            stage_mover_meets_box(set, i, &box, &first.met)) {
            first.mover = i;
        }
    }
    return first;
}
