#include "draw/frame_builder.h"

#include "view/clearance.h"

static const clv_allocator *frame_heap_of(const frame_builder *builder)
{
    return builder->inserted.parts.heap;
}

bool frame_builder_create(frame_builder *builder, const clv_scene *scene, const clv_tree *tree,
                          const clv_allocator *frame_heap, clv_error *error)
{
    *builder = (frame_builder){scene,
                               tree,
                               scene_reach(scene),
                               tree ? clv_order_create(tree) : NULL,
                               .from = {&builder->mesh, tree, .poses = &builder->poses},
                               .inserted = insertion_empty(frame_heap),
                               .merged = {.moving = &builder->inserted,
                                          .breaks.heap = frame_heap,
                                          .marks.heap = frame_heap,
                                          .memory.blocks.heap = scene->heap}};
    for (size_t i = 0; i < FRAME_LIST_COUNT; i++) {
        builder->lists[i] = triangle_list_empty(frame_heap);
    }
    size_t fragments = tree ? tree->fragments.count : 0;
    return ((builder->order || !tree) &&
            (fragments < FEWEST_FRAGMENTS_REMEMBERED ||
             ARRAY_RESERVE(builder->merged.memory.blocks, fragments / BLOCK_FRAGMENTS))) ||
           FAIL_MEMORY(error);
}

bool frame_builder_set_mesh(frame_builder *builder, const mesh_options *options, clv_error *error)
{
    list_memory_forget(&builder->merged.memory);
    draw_mesh_free(&builder->mesh);
    bool done = draw_mesh_create(&builder->mesh, builder->scene, builder->tree, options, error);
    builder->mesh.moving.heap = frame_heap_of(builder);
    return done;
}

static bool has_poses(const clv_scene *scene)
{
    return scene->source->movers.count > 0 || scene->billboards.count > 0;
}

bool frame_builder_set_movers(frame_builder *builder, const clv_scene *moving,
                              const bool *hides_polygon, clv_error *error)
{
    builder->from.hides_polygon = hides_polygon;
    builder->inserted.parts.count = builder->inserted.indices.count = 0;
    pose_set_free(&builder->poses);
    bool needs_slots = builder->tree && !builder->slots.tree &&
                       (scene_has_terrain(builder->scene) || has_poses(moving));
    return pose_set_create(&builder->poses, moving, error) &&
           (!needs_slots || slot_finder_create(&builder->slots, builder->tree) ||
            FAIL_MEMORY(error));
}

void frame_builder_free(frame_builder *builder)
{
    for (size_t i = 0; i < FRAME_LIST_COUNT; i++) {
        triangle_list_free(&builder->lists[i]);
    }
    ARRAY_FREE(builder->merged.breaks);
    ARRAY_FREE(builder->merged.marks);
    ARRAY_FREE(builder->merged.memory.blocks);
    occlusion_free(&builder->occlusion_buffer);
    insertion_free(&builder->inserted);
    slot_finder_free(&builder->slots);
    pose_set_free(&builder->poses);
    draw_mesh_free(&builder->mesh);
    clv_order_destroy(builder->order);
}

static bool start_frame(frame_builder *builder, const frame_settings *settings)
{
    const clv_camera *camera = &settings->camera;
    size_t side_count = frame_frustum(settings, builder->frustum);
    builder->settings = settings;
    builder->view = (clv_view){.eye = camera->orthographic ? vec3_sub(camera->eye, camera->target)
                                                           : camera->eye,
                               .parallel = camera->orthographic,
                               .frustum = builder->frustum,
                               .frustum_plane_count = settings->no_cull ? 0 : side_count};
    for (size_t i = 0; i < FRAME_LIST_COUNT; i++) {
        triangle_list_clear(&builder->lists[i]);
    }
    builder->merged.breaks.count = 0;
    camera_axes axes = camera_axes_of(camera);
    return pose_set_update(&builder->poses, settings->time,
                           &(billboard_facing){builder->view, axes.right, axes.up});
}

static void choose_depths(frame_builder *builder)
{
    const frame_settings *settings = builder->settings;
    clv_vec3 eye = settings->camera.eye;
    double clearance =
        builder->tree ? tree_clearance(builder->tree, eye) : scene_clearance(builder->scene, eye);
    const clv_source *source = builder->scene->source;
    for (size_t i = 0; i < source->terrains.count; i++) {
        // A coarse LOD patch can be nearer than the tiles that it stands for, so half is allowed.
        clearance = lesser(clearance, terrain_clearance(&source->terrains.items[i], eye) / 2);
    }
    // Doors and the caller's objects may leave the scene's bounds.
    clv_box reach = builder->reach;
    for (size_t i = 0; i < builder->poses.poses.count; i++) {
        reach = box_union(reach, builder->poses.poses.items[i].box);
    }
    depth_range depths =
        camera_depth_range(&settings->camera, (double)settings->width / settings->height, reach,
                           poses_clearance(&builder->poses, eye, clearance));
    double limit = settings->greatest_distance;
    builder->depths = limit > 0 && limit < depths.far
                          ? (depth_range){lesser(depths.near, limit / 2), limit}
                          : depths;
}

static bool begin_occlusion_culling(frame_builder *builder)
{
    const frame_settings *settings = builder->settings;
    builder->occluding =
        frame_uses_occlusion(settings, builder->scene->bounds) ? &builder->occlusion_buffer : NULL;
    if (!builder->occluding) {
        return true;
    }
    camera_axes axes = camera_axes_of(&settings->camera);
    // Wider by a pixel, as the frustum is.
    occlusion_view view = {.eye = settings->camera.eye,
                           .right = vec3_scale(axes.right, 1 / camera_stretch(&settings->camera)),
                           .up = axes.up,
                           .forward = axes.forward,
                           .width = settings->width + 2,
                           .height = settings->height + 2,
                           .focal_length =
                               settings->height / (2 * camera_half_height(&settings->camera)),
                           .near = builder->depths.near};
    return (builder->occlusion_buffer.tree ||
            occlusion_create(&builder->occlusion_buffer, builder->tree, frame_heap_of(builder))) &&
           occlusion_begin(&builder->occlusion_buffer, view, builder->from.hides_polygon);
}

static pose_filter filter_for(const frame_builder *builder, unsigned wanted)
{
    return (pose_filter){&builder->view, wanted,
                         builder->settings->xray || builder->settings->inspection.shows_backs,
                         builder->occluding};
}

// Moving objects are pushed down the BSP tree to find their places among its fragments.
static bool order_back_to_front(frame_builder *builder, const pose_filter *filter,
                                bool takes_terrain, clv_error *error)
{
    merged_order *order = &builder->merged;
    order->marks_steps = builder->settings->inspection.scrub != SCRUB_OFF;
    order->ranks = NULL;
    if (takes_terrain || has_poses(builder->poses.scene)) {
        order->fragments = slot_finder_begin(&builder->slots, &builder->view, filter->wanted);
        order->ranks = builder->slots.ranks;
        if (!insertion_fill(&builder->inserted, &builder->poses, &builder->slots, filter,
                            takes_terrain, error)) {
            return false;
        }
    } else {
        order->fragments = (filter->wanted == HOLDS_ANY
                                ? clv_order_back_to_front
                                : order_translucent_fragments)(builder->order, &builder->view);
    }
    order->fragments = occlusion_keep_fragments(builder->occluding, order->fragments);
    return true;
}

static bool fill_opaque(frame_builder *builder)
{
    const frame_settings *settings = builder->settings;
    bool draws_opaque =
        !settings->xray && (settings->mode != MODE_BSP || frame_needs_depth_pass(settings));
    pose_filter filter = filter_for(builder, draws_opaque ? HOLDS_OPAQUE : 0);
    return (!frame_draws_opaque_first(settings) ||
            triangle_list_add_polygons(
                &builder->lists[LIST_FRONT_TO_BACK], &builder->from,
                occlusion_keep_polygons(builder->occluding,
                                        order_opaque_polygons(builder->order, &builder->view)),
                &filter)) &&
           triangle_list_add_moving(&builder->lists[LIST_MOVING_OPAQUE], &builder->from, &filter);
}

bool frame_build(frame_builder *builder, const frame_settings *settings,
                 terrain_filler fill_terrain, void *context, clv_error *error)
{
    if (!start_frame(builder, settings)) {
        return FAIL_MEMORY(error);
    }
    choose_depths(builder);
    bool by_tree = mode_uses_tree(settings->mode),
         has_terrain = fill_terrain && scene_has_terrain(builder->scene);
    bool takes_all = by_tree ? !frame_draws_opaque_first(settings) : settings->xray;
    // Terrain is placed among the fragments and the moving objects, unless the depth buffer sorts
    // it.
    bool takes_terrain = by_tree && takes_all && has_terrain;
    pose_filter filter = filter_for(builder, takes_all ? HOLDS_ANY : HOLDS_TRANSLUCENT);
    return ((begin_occlusion_culling(builder) && fill_opaque(builder)) || FAIL_MEMORY(error)) &&
           (!by_tree || order_back_to_front(builder, &filter, takes_terrain, error)) &&
           (!has_terrain || fill_terrain(context, takes_terrain ? &builder->slots : NULL,
                                         &builder->merged.breaks, error)) &&
           (((by_tree ? triangle_list_add_merged(&builder->lists[LIST_BACK_TO_FRONT],
                                                 &builder->from, &builder->merged, &filter)
                      : triangle_list_add_moving(&builder->lists[LIST_MOVING_TRANSLUCENT],
                                                 &builder->from, &filter)) &&
             draw_mesh_set_moving(&builder->mesh, &builder->poses)) ||
            FAIL_MEMORY(error));
}
