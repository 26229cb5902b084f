#include "library/made.h"

#include "base/array.h"
#include "base/error.h"
#include "geometry/plane.h"

static bool add_block(clv_source *source, clv_box box, clv_contents contents, clv_error *error)
{
    clv_brush_side sides[6];
    for (unsigned side = 0; side < COUNT_OF(sides); side++) {
        sides[side] = (clv_brush_side){.plane = box_side_plane(box, side)};
        sides[side].plane =
            (clv_plane){vec3_scale(sides[side].plane.normal, 2), 2 * sides[side].plane.offset};
    }
    clv_brush block = {sizeof block, sides, COUNT_OF(sides), .contents = contents};
    return clv_source_add_brush(source, &block, error);
}

// `corners` has room for 24.
static clv_mesh mesh_of_box(clv_box box, clv_vec3 *corners)
{
    static const uint32_t fours[] = {4, 4, 4, 4, 4, 4};
    for (unsigned side = 0; side < COUNT_OF(fours); side++) {
        box_side(box, side, corners + 4 * side);
    }
    return (clv_mesh){sizeof(clv_mesh), .vertex_count = 24, .positions = corners, .face_count = 6,
                      .face_sizes = fours};
}

static bool add_glass(clv_source *source, uint32_t *index, clv_error *error)
{
    static const uint8_t pixels[] = {255, 0, 0, 128, 0, 0, 255, 128};
    clv_material glass = clv_plain_material();
    glass.name = "glass";
    glass.blend = CLV_BLEND_ALPHA;
    glass.frame_count = 2;
    glass.frame_seconds = 1;
    uint32_t images[2];
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        images[i] = clv_source_add_image(source, &(clv_image){"tint", 1, 1, pixels + 4 * i}, error);
        if (images[i] == CLV_NO_INDEX) {
            return false;
        }
    }
    glass.texture = images[0];
    glass.first_frame = clv_source_add_frames(source, images, COUNT_OF(images), error);
    *index = glass.first_frame == CLV_NO_INDEX ? CLV_NO_INDEX
                                               : clv_source_add_material(source, &glass, error);
    return *index != CLV_NO_INDEX;
}

static clv_source *finished_if(bool done, clv_source *source, clv_error *error)
{
    if (!done || !clv_source_finish(source, error)) {
        clv_source_destroy(source);
        return NULL;
    }
    return source;
}

static clv_source *source_on(const clv_allocator *heap, clv_error *error)
{
    clv_source_options options = {sizeof options, heap, .eye = {1, 2, 1.65}, .target = {8, 2, 1.65},
                                  .body.height = 1.8};
    return clv_source_create(&options, error);
}

clv_source *made_cube(const clv_allocator *heap, clv_error *error)
{
    clv_vec3 corners[24];
    clv_mesh cube = mesh_of_box(box_grown((clv_box){.min.x = 0}, 0.5), corners);
    clv_source *source = source_on(heap, error);
    return finished_if(source && add_glass(source, &cube.material, error) &&
                           clv_source_add_mesh(source, &cube, error),
                       source, error);
}

static bool add_light(clv_source *source, clv_error *error)
{
    clv_lamp bulb = {sizeof bulb, .color = {1, 1, 1}, .position = {1, 2, 2}, .range = 4};
    clv_baking coarse = {sizeof coarse, .texel = 2, .occlusion_depth = 1, .bounces = 1};
    return clv_source_add_lamp(source, &bulb, error) &&
           clv_source_set_baking(source, &coarse, error);
}

static bool add_room(clv_source *source, clv_error *error)
{
    const clv_box inside = {{0, 0, 0}, {8, 4, 3}}, outside = box_grown(inside, 1);
    bool done = add_block(source, (clv_box){{0, 0, 0}, {2, 1, 1}}, CLV_CONTENTS_WATER, error);
    for (int side = 0; done && side < 6; side++) {
        clv_box wall = outside;
        *(side % 2 ? &wall.min : &wall.max) =
            vec3_with(side % 2 ? wall.min : wall.max, side / 2,
                      vec3_along(side % 2 ? inside.max : inside.min, side / 2));
        done = add_block(source, wall, CLV_CONTENTS_SOLID, error);
    }
    static const clv_vec3 pane[] = {{2, 0, 2}, {2, 4, 2}, {2, 4, 3}, {2, 0, 3}};
    static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    clv_mesh glass = {sizeof glass,         "pane",         4, pane, .uvs = uvs, .face_count = 2,
                      .corners = triangles, .is_thin = true};
    clv_vec3 corners[24];
    clv_mesh leaf = mesh_of_box((clv_box){{4, 0, 0}, {4.2, 4, 3}}, corners);
    clv_door door = {sizeof door, &leaf, {{3, 0, 0}, {5, 4, 3}}, {0, 0, 2.5}, 0.25, .wait = 1};
    clv_trigger teleporter = {
        sizeof teleporter, "home", {{7.5, 0, 0}, {8, 0.5, 1}}, CLV_EFFECT_TELEPORT, {1, 3, 0}};
    clv_entity torch = {"light", (clv_key[]){{"light", "300"}, {"style", "1"}}, 2, {1, 2, 2}, true};
    return done && add_glass(source, &glass.material, error) &&
           clv_source_add_mesh(source, &glass, error) &&
           clv_source_add_door(source, &door, error) &&
           clv_source_add_trigger(source, &teleporter, error) &&
           clv_source_add_entity(source, &torch, error) && add_light(source, error);
}

static bool add_yard(clv_source *source, const clv_allocator *heap, clv_error *error)
{
    static const double hall[] = {0, 0, 0, 4, 8, 4, 8, 0}, dais[] = {5, 1, 5, 3, 7, 3, 7, 1};
    clv_sector lower = {sizeof lower, hall, 4, 0, .ceiling = 3},
               upper = {sizeof upper, dais, 4, 0.25, .ceiling = 3};
    clv_source *plan = source_on(heap, error);
    plan = finished_if(plan && clv_source_add_sector(plan, &lower, error) &&
                           clv_source_add_sector(plan, &upper, error),
                       plan, error);
    static const float heights[] = {0, 0, 0, 0, 1, 0, 0, 0, 0};
    static const uint16_t tiles[] = {0, 0, 0, CLV_TILE_HOLE};
    uint32_t glass;
    clv_terrain hill = {sizeof hill,    heights,         3, 3, {10, 4, 0}, 2,
                        .tiles = tiles, .tile_pixels = 1};
    const clv_transform same = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    bool done = plan && clv_source_add_instance(source, plan, &same, "plan", error) &&
                add_glass(source, &glass, error) && clv_source_add_terrain(source, &hill, error) &&
                add_light(source, error);
    clv_source_destroy(plan);
    return done;
}

clv_source *made_source(made_kind kind, const clv_allocator *heap, clv_error *error)
{
    clv_source *source = source_on(heap, error);
    return finished_if(
        source && (kind == MADE_ROOM ? add_room(source, error) : add_yard(source, heap, error)),
        source, error);
}

bool write_to_memory(void *saved, uint64_t offset, const void *bytes, size_t size)
{
    saved_bytes *to = saved;
    if (offset + size > to->size) {
        uint8_t *larger = heap_resize(to->heap, to->bytes, offset + size);
        if (!larger) {
            return false;
        }
        *to = (saved_bytes){to->heap, larger, offset + size};
    }
    memcpy(to->bytes + offset, bytes, size);
    return true;
}

bool use_for_drawing(const clv_level *level, const clv_source *object, double *result,
                     clv_error *error)
{
    clv_walker *walker =
        clv_walker_create(clv_level_tree(level), clv_level_cells(level), NULL, error);
    const clv_source *objects[] = {object, object};
    const clv_transform places[] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {2, 2, 2}},
                                    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {2.3, 2.2, 2.1}}};
    // With so little set aside, the frame must allocate too.
    clv_drawer_options options = {sizeof options, .objects = objects, .object_count = 2,
                                  .walker = walker, .frame_bytes = 4000};
    clv_drawer *drawer = walker ? clv_drawer_create(level, &options, error) : NULL;
    clv_frame_options seen = {sizeof seen, .width = 64, .height = 48, .places = places};
    clv_material first = clv_plain_material();
    const clv_frame *frame = drawer && clv_level_camera(level, 1, &seen.camera, error) &&
                                     clv_drawer_material(drawer, 0, 0, &first, error)
                                 ? clv_drawer_frame(drawer, &seen, error)
                                 : NULL;
    *result +=
        frame
            ? (double)(clv_drawer_assets(drawer)->material_count + frame->transparent.indices.count)
            : 0;
    clv_drawer_destroy(drawer);
    clv_walker_destroy(walker);
    return frame != NULL;
}

bool use_for_queries(const clv_level *level, double *result, clv_error *error)
{
    clv_movers *movers = clv_movers_create(level, error);
    clv_order *order = clv_order_create(clv_level_tree(level));
    clv_level_facts facts = {.size = sizeof facts};
    clv_hit traced = {0}, swept = {0};
    clv_indices near_first = {0};
    clv_node root;
    clv_leak leak;
    clv_entity entity;
    clv_part part;
    clv_vec3 start = {1, 2, 1.5}, end = {20, 2, 1.5};
    bool done =
        movers && (order || FAIL_MEMORY(error)) && clv_movers_pose(movers, 1, error) &&
        clv_level_trace(level, movers, start, end, &traced, error) &&
        clv_level_sweep(level, movers, (clv_shape){.radius = 0.25}, start, end, &swept, error) &&
        clv_order_front_to_back(order, &(clv_view){.eye = start}, &near_first, error) &&
        clv_tree_node(clv_level_tree(level), 0, &root, error) &&
        clv_level_leak(level, &leak, error) && clv_level_describe(level, &facts, error) &&
        (facts.entity_count == 0 || clv_level_entity(level, 0, &entity, error)) &&
        (facts.part_count == 0 || clv_level_part(level, 0, &part, error)) &&
        (facts.warning_count == 0 || clv_level_warning(level, 0, error));
    *result += traced.fraction + swept.fraction + (double)near_first.count;
    clv_order_destroy(order);
    clv_movers_destroy(movers);
    return done;
}

bool use_for_ways(const clv_level *level, double *result, clv_error *error)
{
    clv_path_options flying = {sizeof flying, .half_size = {0.5, 0.5, 0.5}};
    clv_pathfinder *finder = clv_pathfinder_create(level, &flying, error);
    clv_router *router = finder ? clv_router_create(level, NULL, error) : NULL;
    clv_way path = {0}, route = {0};
    bool done =
        router &&
        clv_pathfinder_find(finder, (clv_vec3){1, 2, 1}, (clv_vec3){3, 2, 2.4}, &path, error) &&
        clv_router_find(router, (clv_vec3){3, 2, 0}, (clv_vec3){5.5, 2, 0.25}, &route, error);
    *result += (double)(path.point_count + route.point_count);
    clv_router_destroy(router);
    clv_pathfinder_destroy(finder);
    return done;
}

static void count_chunk(void *result, uint32_t chunk, const clv_transform *place, clv_box box)
{
    *(double *)result += chunk + place->x.x + box_radius(box);
}

bool use_for_storing(const clv_level *level, const clv_allocator *heap, double *result,
                     clv_error *error)
{
    bool done = true;
    for (uint32_t chunk = 0; done && chunk < 2; chunk++) {
        saved_bytes saved = {.heap = heap};
        clv_save_options saving = {sizeof saving, 6.0 * chunk, .tree.threads = 1};
        clv_load_options loading = {sizeof loading, heap, .chunk = chunk};
        done = clv_level_save(level, &saving, write_to_memory, &saved, error);
        // This writer fails only for lack of memory.
        if (!done && error && error->code == CLV_ERROR_FILE) {
            error->code = CLV_ERROR_MEMORY;
        }
        done = done &&
               clv_file_visit_chunks(saved.bytes, saved.size, &loading, count_chunk, result, error);
        clv_level *loaded = done ? clv_level_load(saved.bytes, saved.size, &loading, error) : NULL;
        heap_free(heap, saved.bytes);
        done = loaded && use_for_queries(loaded, result, error);
        clv_level_destroy(loaded);
    }
    return done;
}
