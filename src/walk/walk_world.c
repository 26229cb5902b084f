// Builds a walker's world, in which brush models become movers, and sweeps a box through it.
#include "walk/walk_world.h"

#include "collide/shapes.h"
#include "source/add_mover.h"

void walk_world_hide_polygon(walk_world *world, size_t index)
{
    world->hides_polygon[index] = world->passes_polygon[index] = true;
}

bool walk_world_close_mover(walk_world *world, uint32_t *mover_index, clv_error *error)
{
    *mover_index = world->moving->source->mesh.polygons.count > 0
                       ? (uint32_t)world->moving->source->movers.count
                       : NO_INDEX;
    return source_detach_mover(world->moving->own_source, 0, 0, (course){.turn_seconds = 0}, error);
}

// Groups the scene's polygons by the brush model that owns them. Machines and polygons are counted
// from 1 here, so that 0 means none.
typedef struct model_polygons {
    uint32_t *machine_of_vertex, *machine_of_side;
    uint32_t *first_polygon, *next_polygon; // a list for each machine
} model_polygons;

static void mark_model(walk_world *world, model_polygons *owners, uint32_t index)
{
    const clv_scene *scene = world->scene;
    const machine *model = &world->machinery->machines.items[index];
    for (size_t i = model->first_vertex;
         i < scene->mesh.vertices.count && i - model->first_vertex < model->vertex_count; i++) {
        owners->machine_of_vertex[i] = index + 1;
    }
    for (size_t i = model->index;
         i < scene->source->brushwork.brushes.count && i - model->index < model->brush_count; i++) {
        const brush *solid = &scene->source->brushwork.brushes.items[i];
        world->passes_brush[i] = true;
        for (uint32_t k = 0; k < solid->side_count; k++) {
            owners->machine_of_side[solid->first_side + k] = index + 1;
        }
    }
}

static void group_polygons(const clv_scene *scene, model_polygons *owners)
{
    size_t loose = scene_loose_count(scene);
    for (size_t i = scene->mesh.polygons.count; i-- > 0;) {
        uint32_t owner =
            i < loose
                ? owners->machine_of_vertex[scene->mesh.corners
                                                .items[scene->mesh.polygons.items[i].first_corner]]
                : owners->machine_of_side[scene->links.items[scene->link_of_face.items[i - loose]]
                                              .side];
        owners->next_polygon[i] = owners->first_polygon[owner];
        owners->first_polygon[owner] = (uint32_t)i + 1;
    }
}

static bool detach_polygon(walk_world *world, size_t index, vertex_array *corners, clv_error *error)
{
    const polygon *face = &world->scene->mesh.polygons.items[index];
    if (!ARRAY_RESIZE(*corners, (size_t)face->corner_count)) {
        return FAIL_MEMORY(error);
    }
    for (uint32_t k = 0; k < face->corner_count; k++) {
        corners->items[k] = *scene_corner(world->scene, face, k);
    }
    walk_world_hide_polygon(world, index);
    return mesh_add_face(&world->moving->own_source->mesh, *face, corners->items, error);
}

// Copies each brush model's polygons into a mover, and hides the static ones.
static bool detach_models(walk_world *world, clv_error *error)
{
    const clv_scene *scene = world->scene;
    size_t count = world->machinery->machines.count;
    model_polygons owners = {HEAP_NEW(scene->heap, uint32_t, scene->mesh.vertices.count),
                             HEAP_NEW(scene->heap, uint32_t, scene->source->brushwork.sides.count),
                             HEAP_NEW(scene->heap, uint32_t, count + 1),
                             HEAP_NEW(scene->heap, uint32_t, scene->mesh.polygons.count)};
    vertex_array corners = {.heap = scene->heap};
    bool done = (owners.machine_of_vertex && owners.machine_of_side && owners.first_polygon &&
                 owners.next_polygon) ||
                FAIL_MEMORY(error);
    for (uint32_t i = 0; done && i < count; i++) {
        if (world->machinery->machines.items[i].kind == MACHINE_MODEL) {
            mark_model(world, &owners, i);
        }
    }
    if (done) {
        group_polygons(scene, &owners);
    }
    for (uint32_t i = 0; done && i < count; i++) {
        for (uint32_t at = owners.first_polygon[i + 1]; done && at > 0;
             at = owners.next_polygon[at - 1]) {
            done = detach_polygon(world, at - 1, &corners, error);
        }
        done = done && walk_world_close_mover(world, &world->mover_of_machine[i], error);
    }
    ARRAY_FREE(corners);
    heap_free(scene->heap, owners.machine_of_vertex);
    heap_free(scene->heap, owners.machine_of_side);
    heap_free(scene->heap, owners.first_polygon);
    heap_free(scene->heap, owners.next_polygon);
    return done;
}

bool walk_world_create(walk_world *world, const clv_tree *tree, const clv_cells *cells,
                       const machine_set *machinery, double tolerance, clv_error *error)
{
    const clv_scene *scene = tree->scene;
    *world = (walk_world){
        .scene = scene,
        .machinery = machinery,
        .tree = tree,
        .cells = cells,
        .tolerance = tolerance,
        .moving = clv_scene_create_with(scene->heap),
        .mover_of_machine = HEAP_NEW(scene->heap, uint32_t, machinery->machines.count),
        .hides_polygon = HEAP_NEW(scene->heap, bool, scene->mesh.polygons.count),
        .passes_polygon = HEAP_NEW(scene->heap, bool, scene->mesh.polygons.count),
        .passes_brush = HEAP_NEW(scene->heap, bool, scene->source->brushwork.brushes.count)};
    bool done = ((world->moving && world->mover_of_machine && world->hides_polygon &&
                  world->passes_polygon && world->passes_brush) ||
                 FAIL_MEMORY(error)) &&
                scene_copy_moving(world->moving, scene, error) &&
                (machinery->machines.count == 0 || detach_models(world, error)) &&
                walk_world_detach_sectors(world, error) &&
                (scene_close(world->moving) || FAIL_MEMORY(error)) &&
                walk_world_find_clip_brushes(world, error) &&
                pose_set_create(&world->poses, world->moving, error);
    for (size_t i = 0; done && i < machinery->machines.count; i++) {
        const machine *own = &machinery->machines.items[i];
        if (own->kind == MACHINE_MOVER && own->index < scene->source->movers.count &&
            scene->source->movers.items[own->index].body) {
            world->mover_of_machine[i] = own->index;
        }
    }
    for (uint32_t i = 0; done && i < world->moving->source->movers.count; i++) {
        if (world->moving->source->movers.items[i].body) {
            walk_world_put(world, i, transform_identity());
        }
    }
    return done;
}

void walk_world_free(walk_world *world)
{
    const clv_allocator *heap = world->scene->heap;
    pose_set_free(&world->poses);
    clv_scene_destroy(world->moving);
    heap_free(heap, world->mover_of_machine);
    heap_free(heap, world->clips);
    heap_free(heap, world->moved_points);
    heap_free(heap, world->hides_polygon);
    heap_free(heap, world->passes_polygon);
    heap_free(heap, world->passes_brush);
}

void walk_world_put(walk_world *world, uint32_t mover_index, transform place)
{
    mover_stand_at(&world->moving->own_source->movers.items[mover_index], place);
    pose_set_place_body(&world->poses, mover_index, place);
    clip_brushes *part = &world->clips[mover_index];
    part->reach = world->poses.poses.items[mover_index].box;
    if (part->end_brush > 0 && !box_is_empty(part->reach)) {
        part->reach = box_union(part->reach, box_moved(part->at_rest, place));
    }
}

bool walk_world_mover_meets_box(const walk_world *world, uint32_t mover_index,
                                const moving_box *box, contact *first)
{
    collider with = {.scene = world->scene, .movers = &world->poses, .tolerance = world->tolerance};
    probe way = {.box = *box, .first = *first};
    const pose *posed = &world->poses.poses.items[mover_index];
    if (box_is_empty(posed->box)) {
        return false;
    }
    probe_meet_pose(&with, &way, posed, false);
    const clip_brushes *clips = &world->clips[mover_index];
    for (uint32_t i = clips->first_brush; i < clips->end_brush; i++) {
        const brush *solid = &world->scene->source->brushwork.brushes.items[i];
        if (brush_stops_sweeps(solid) &&
            probe_comes_near(&with, &way, box_moved(solid->bounds, posed->place))) {
            probe_sweep_brush(&with, &way, solid, &posed->place, world->moved_points);
        }
    }
    bool is_earlier = way.first.fraction < first->fraction;
    *first = way.first;
    return is_earlier;
}

static collider still_collider(const walk_world *world)
{
    return (collider){world->scene,     world->tree,           world->cells,       NULL,
                      world->tolerance, world->passes_polygon, world->passes_brush};
}

bool walk_world_gather(const walk_world *world, obstacle_set *obstacles)
{
    const brush_set *set = &world->scene->source->brushwork;
    collider with = still_collider(world);
    bool done = collide_gather(&with, obstacles);
    for (size_t i = 0; done && i < world->moving->source->movers.count; i++) {
        const pose *posed = &world->poses.poses.items[i];
        if (box_is_empty(posed->box)) {
            continue;
        }
        done = !posed->body || obstacles_add_pose(obstacles, &world->poses, posed);
        for (uint32_t k = world->clips[i].first_brush; done && k < world->clips[i].end_brush; k++) {
            done = !brush_stops_sweeps(&set->brushes.items[k]) ||
                   obstacles_add_brush(obstacles, set, &set->brushes.items[k], &posed->place);
        }
    }
    return done;
}

walk_hit walk_world_sweep(const walk_world *world, moving_box box, uint32_t ignored)
{
    collider with = still_collider(world);
    walk_hit first = {collide_first_contact(&with, &box), NO_INDEX};
    clv_box way = box_grown(box_of_points((clv_vec3[]){box.start, box.end}, 2),
                            vec3_length(box.half_size) + world->tolerance);
    for (uint32_t i = 0; i < world->moving->source->movers.count; i++) {
        if (i != ignored && world->poses.poses.items[i].body &&
            boxes_overlap(way, world->clips[i].reach) &&
            walk_world_mover_meets_box(world, i, &box, &first.met)) {
            first.mover = i;
        }
    }
    return first;
}
