#include "library/workloads.h"

#include "compile/brushes/surfaces.h"
#include "compile/plan/plan.h"
#include "source/add_mover.h"
#include "source/instance.h"
#include "source/lighting.h"
#include "source/terrain_tiles.h"
#include "support/brushwork.h"
#include "support/check.h"
#include "support/landscapes.h"
#include "support/movers.h"
#include "support/scenes.h"
#include "view/coplanar.h"
#include "view/insertion.h"
#include "view/terrain_lod.h"

static const clv_box ROOM = {{0, 0, 0}, {256, 256, 128}};

// Bodies apart and crossing, a room, a concave face, one on top of it, one with no area, and an
// open box.
static clv_scene *mesh_source(void)
{
    clv_scene *scene = new_scene();
    for (int i = 0; i < 3; i++) {
        clv_vec3 corner = {0.7 * i * i, 0.3 * i, 0.2 * i};
        add_box(scene, DEFAULT_MATERIAL, box_grown((clv_box){corner, corner}, 0.5));
    }
    add_box(scene, DEFAULT_MATERIAL, (clv_box){{9, 9, 9}, {7, 7, 7}});
    add_face(scene, 0, 4, (clv_vec3[]){{0, 0, 2}, {2, 1, 2}, {0, 2, 2}, {1, 1, 2}});
    add_face(scene, 0, 3, (clv_vec3[]){{0, 0, 2}, {2, 0, 2}, {2, 2, 2}});
    add_face(scene, 0, 3, (clv_vec3[]){{0, 0, 0}, {1, 1, 1}, {2, 2, 2}});
    add_box(scene, DEFAULT_MATERIAL, (clv_box){{5, 0, 0}, {6, 1, 1}});
    scene->own_source->mesh.polygons.count--;
    return scene;
}

static clv_scene *room_source(unsigned missing_walls)
{
    clv_scene *scene = new_scene();
    add_room(scene, ROOM, missing_walls, NULL);
    add_solid(scene, (clv_box){{100, 100, 0}, {120, 120, 128}});
    add_solid(scene, (clv_box){{120, 100, 0}, {140, 120, 128}});
    add_brush(scene, (clv_box){{0, 0, 0}, {256, 64, 32}}, CLV_CONTENTS_WATER, BRUSH_STRUCTURAL,
              NULL);
    add_brush(scene, (clv_box){{200, 0, 0}, {208, 256, 128}}, CLV_CONTENTS_EMPTY, BRUSH_HINT, NULL);
    add_box(scene, DEFAULT_MATERIAL, (clv_box){{20, 150, 20}, {30, 160, 30}});
    return scene;
}

static clv_scene *sealed_source(void)
{
    return room_source(0);
}

static clv_scene *leaking_source(void)
{
    return room_source(1U << 1);
}

static bool add_player_and_door(clv_scene *scene, clv_error *error)
{
    machine door = {.kind = MACHINE_MODEL, .vertex_count = UINT32_MAX, .far.z = 9, .seconds = 1};
    return source_add_flood_seed(scene->own_source, (flood_seed){"player", {30, 200, 100}, 1},
                                 error) &&
           source_add_machine(scene->own_source, door, error) &&
           source_add_trigger(scene->own_source, trigger_in_box(ROOM, 0), error);
}

bool add_square_sector(floor_plan *plan, plan_point centre, double reach, double turn)
{
    plan->sectors_are_outlines = true;
    sidedef side = {.sector = (uint32_t)plan->sectors.count, .paints[MIDDLE].material = NO_INDEX};
    plan_sector sector = {.flats = {{.height = turn / 10, .slope.x = 0.01}, {.height = 128}}};
    bool done = ARRAY_PUSH(plan->sectors, sector);
    for (int k = 0; done && k < 4; k++) {
        linedef line = {.sides = {side, side}};
        for (int end = 0; end < 2; end++) {
            double angle = turn + PI / 2 * ((k + end) % 4);
            line.ends[end] =
                (plan_point){centre.x + reach * cos(angle), centre.y + reach * sin(angle)};
        }
        done = ARRAY_PUSH(plan->lines, line);
    }
    return done;
}

// A room with two platforms in it, of which one is a lift, and a thing on them.
static bool add_plan(clv_scene *scene, clv_error *error)
{
    floor_plan *plan = source_add_plan(scene->own_source, error);
    bool done = plan && ARRAY_PUSH(plan->things, (plan_thing){.flat = FLOOR});
    for (int i = 0; done && i < 3; i++) {
        done = add_square_sector(plan, (plan_point){0, 0}, 400.0 / (1 + i), i);
    }
    machine lift = {.kind = MACHINE_FLOOR, .index = 2, .far.z = 9, .seconds = 1};
    return (done || FAIL_MEMORY(error)) && source_add_machine(scene->own_source, lift, error);
}

static clv_scene *terrain_source(void)
{
    clv_scene *scene = new_scene();
    add_hills(scene, 40, 40, 0);
    add_box(scene, DEFAULT_MATERIAL, (clv_box){{-0.5, -0.5, -1}, {0.5, 0.5, 1}});
    return scene;
}

static bool repaint_terrain(clv_scene *scene, clv_error *error)
{
    return terrain_paint_atlas(scene->own_source, scene->source->terrains.items, error);
}

static clv_scene *movers_source(void)
{
    clv_scene *scene = new_scene();
    uint32_t glass = add_color(scene, 0, 0.5, 1, 0.5);
    add_box(scene, glass, (clv_box){{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}});
    add_moving_shape(scene, (shape){SHAPE_TORUS, 0.6, 0.2, 5, 3}, glass, (clv_vec3){0.2, 0, 0},
                     (course){.axis = {1, 0, 0}, .turn_seconds = 3});
    add_four_metaballs(scene, glass, 5);
    billboard_view view = {.material = glass, .width = 1, .height = 1};
    lit_patch patch = {.material = glass, .across.x = 1, .down.y = 1, .normal.z = 1};
    require_ok(source_add_billboard_views(scene->own_source, &view, 1, &error) &&
               source_add_billboard(scene->own_source, (billboard){.view_count = 1}, &error) &&
               source_add_lit_patch(scene->own_source, &patch, 4, &error));
    assert_true(ARRAY_PUSH(scene->own_source->lights, (point_light){.range = 1}));
    return scene;
}

static bool add_mover(clv_scene *scene, clv_error *error)
{
    size_t polygons = scene->source->mesh.polygons.count,
           vertices = scene->source->mesh.vertices.count;
    transform place = transform_identity();
    return source_add_shape(scene->own_source, &(shape){SHAPE_KNOT, 0.5, 0.2, 8, 3}, &place,
                            DEFAULT_MATERIAL, error) &&
           source_detach_mover(scene->own_source, polygons, vertices,
                               (course){.move = {{1, 0, 0}, 2}}, error);
}

// A floor plan to be placed among brushes, with a name and an entity.
static clv_scene *plan_source(void)
{
    clv_scene *scene = new_scene();
    clv_source *source = scene->own_source;
    require_ok(add_plan(scene, &error) &&
               source_add_entity(source, (entity){.class_name = "thing"}, &error) &&
               source_add_key(source, "type", "1", &error) &&
               source_add_part(source, (named_part){"hall", .entity = 0}, &error));
    return finished(scene);
}

static bool add_slab(clv_scene *scene, clv_error *error)
{
    brush_side sides[6];
    for (unsigned side = 0; side < COUNT_OF(sides); side++) {
        sides[side] =
            (brush_side){.plane = box_side_plane((clv_box){{500, 0, 0}, {600, 99, 9}}, side)};
    }
    return source_add_brush(scene->own_source, (brush){.contents = CLV_CONTENTS_SOLID}, sides,
                            COUNT_OF(sides), error);
}

const workload workloads[WORKLOAD_COUNT] = {
    {"mesh", mesh_source, NULL},
    {"brushes", sealed_source, add_player_and_door},
    {"leaking brushes", leaking_source, add_player_and_door},
    {"floor plan", NULL, add_plan},
    {"terrain", terrain_source, repaint_terrain},
    {"movers", movers_source, add_mover},
    {"placed plan and a brush", plan_source, add_slab},
};

static void count_cell(void *sum, uint32_t index)
{
    *(double *)sum += index != NO_INDEX;
}

static void add_area(void *sum, const clv_vec3 *corners, size_t count)
{
    *(double *)sum += polygon_area((winding){corners, count});
}

static void add_portal_area(void *sum, uint32_t portal, const clv_vec3 *corners, size_t count)
{
    count_cell(sum, portal);
    if (count > 0) {
        add_area(sum, corners, count);
    }
}

static bool ask_cells(const clv_cells *cells, const clv_tree *tree, double *result,
                      clv_error *error)
{
    *result += volume_of(cells, CLV_CONTENTS_EMPTY, NULL) + cells->leak.hole_area;
    return clv_cells_validate(cells, error) &&
           clv_cells_visit_box(cells, cells->filled, count_cell, result, error) &&
           clv_cells_visit_faces(cells, 0, add_area, result, error) &&
           clv_cells_visit_portals(cells, 0, add_portal_area, result, error) &&
           clv_cells_visit_polygons(cells, tree, cells->cells.count - 1, count_cell, result, error);
}

static bool ask_tree(const clv_tree *tree, double *result, clv_error *error)
{
    *result += tree_fragment_area(tree);
    uint8_t *layers = HEAP_NEW(tree->heap, uint8_t, tree->scene->mesh.polygons.count);
    bool done = (layers && tree_find_layers(tree, layers)) || FAIL_MEMORY(error);
    heap_free(tree->heap, layers);
    return done && clv_tree_validate(tree, error);
}

static bool walk(const clv_tree *tree, const clv_cells *cells, double *result, clv_error *error)
{
    clv_walk_options options = {.body.height = box_radius(tree->scene->bounds) / 8};
    clv_walker *walker = clv_walker_create(tree, cells, &options, error);
    if (!walker) {
        return false;
    }
    *result += (double)clv_walker_step(walker, &(clv_walk_input){.move.x = 1}).count;
    clv_walker_destroy(walker);
    return true;
}

// What a renderer asks for in one frame.
static bool order_frame(const clv_tree *tree, double *result, clv_error *error)
{
    const clv_scene *scene = tree->scene;
    billboard_facing facing = {{.eye = {1, -5, 2}}, {1, 0, 0}, {0, 0, 1}};
    pose_filter filter = {&facing.view, HOLDS_ANY, true, NULL};
    slot_finder finder;
    pose_set poses = {0};
    insertion inserted = insertion_empty(scene->heap);
    patch_array patches = {.heap = scene->heap};
    bool done = (slot_finder_create(&finder, tree) || FAIL_MEMORY(error)) &&
                pose_set_create(&poses, scene, error) &&
                (pose_set_update(&poses, 0.7, &facing) || FAIL_MEMORY(error));
    if (done) {
        slot_finder_begin(&finder, &facing.view, HOLDS_ANY);
        terrain_view seen = {.view = facing.view, .largest_quad = 0.01};
        done = insertion_fill(&inserted, &poses, &finder, &filter, true, error) &&
               ((slot_finder_cut(&finder, (clv_vec3[]){{-2, -2, 0}, {2, -2, 0}, {0, 2, 0.1}}) &&
                 (!scene->source->terrains.items ||
                  terrain_select_patches(scene->source, &seen, &patches))) ||
                FAIL_MEMORY(error));
    }
    *result += (double)(patches.count + poses.triangles.count);
    ARRAY_FREE(patches);
    insertion_free(&inserted);
    pose_set_free(&poses);
    slot_finder_free(&finder);
    return done;
}

bool workload_run(const workload *job, const clv_scene *source, const clv_allocator *heap,
                  const clv_tree_options *options, double *result, clv_error *error)
{
    transform place = transform_identity();
    clv_scene *scene = clv_scene_create_with(heap);
    bool done = (scene || FAIL_MEMORY(error)) &&
                (!source || source_place(scene->own_source, source->source,
                                         &(instancing){"", .place = place}, error)) &&
                (!job->add || job->add(scene, error)) && clv_scene_finish(scene, error) &&
                (!scene->source->plans.items || scene_add_plan_surfaces(scene, options, error));
    clv_cells *cells = done ? clv_cells_build(scene, options, error) : NULL;
    done = cells && (scene->source->brushwork.brushes.count == 0 ||
                     scene_add_brush_surfaces(scene, cells, options, error));
    clv_tree *tree = done ? clv_tree_build(scene, options, error) : NULL;
    *result = 0;
    done = tree && ask_cells(cells, tree, result, error) && ask_tree(tree, result, error) &&
           order_frame(tree, result, error) && walk(tree, cells, result, error);
    clv_tree_destroy(tree);
    clv_cells_destroy(cells);
    clv_scene_destroy(scene);
    return done;
}
