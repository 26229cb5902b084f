// The public call that gives a frame.
#include "base/arguments.h"
#include "base/input_limits.h"
#include "draw/drawer.h"
#include "walk/walker.h"

static bool check_options(const clv_drawer *drawer, const clv_frame_options *options,
                          clv_error *error)
{
    size_t object_count = drawer->drawn->source->movers.count - drawer->first_object;
    bool valid = check_picture(&options->camera, options->width, options->height, error) &&
                 check_number(options->time, "the time", error) &&
                 check_length(options->greatest_distance, "the greatest distance", error) &&
                 (object_count == 0 || GIVEN(options->places, error));
    for (size_t i = 0; valid && i < object_count; i++) {
        valid = check_transform(&options->places[i], error);
    }
    return valid;
}

static void place_movers(clv_drawer *drawer, const clv_transform *places)
{
    const clv_source *drawn = drawer->drawn->source;
    for (size_t i = 0; i < drawn->movers.count; i++) {
        mover *thing = &drawn->movers.items[i];
        if (i >= drawer->first_object) {
            mover_stand_at(thing, places[i - drawer->first_object]);
        } else if (drawer->walker && thing->body) {
            mover_stand_at(thing, drawer->walker->world.poses.poses.items[i].place);
        }
    }
}

static void repaint(void *context, const lit_patch *face, double time)
{
    clv_drawer *drawer = context;
    const clv_source *source = drawer->scene->source;
    uint32_t index = source->materials.items[face->material].lightmap;
    lit_patch_compute_lightmap(source, face, time, &drawer->drawn->source->images.items[index]);
    drawer->changed_images.items[drawer->changed_images.count++] = index;
}

// Call this while the relighter still has the last frame's time.
static void flicker(clv_drawer *drawer, double time)
{
    const flicker_set *flickers = &drawer->scene->source->flickers;
    uint32_t index = flickers->parts.count > 0 ? flickers->parts.items->image : NO_INDEX;
    if (index != NO_INDEX && flickers_repaint(flickers, drawer->lights.time, time,
                                              &drawer->drawn->source->images.items[index])) {
        drawer->changed_images.items[drawer->changed_images.count++] = index;
    }
}

// Makes one list of all that is opaque.
static bool gather_opaque(clv_drawer *drawer)
{
    frame_builder *builder = &drawer->builder;
    triangle_list *all = &builder->lists[LIST_FRONT_TO_BACK];
    const triangle_list *moving = &builder->lists[LIST_MOVING_OPAQUE];
    if (!triangle_list_reserve(all, &builder->from, moving->indices.count, moving->batches.count)) {
        return false;
    }
    for (size_t i = 0; i < moving->batches.count; i++) {
        clv_batch batch = moving->batches.items[i];
        triangle_list_add(all, &builder->from,
                          (clv_indices){moving->indices.items + batch.first, batch.count}, 0,
                          batch.material);
    }
    return !scene_has_terrain(drawer->scene) ||
           terrain_triangles_add(&drawer->terrains, builder, all);
}

static clv_draw_list list_of(const triangle_list *list)
{
    return (clv_draw_list){
        {list->indices.items, list->indices.count}, list->batches.items, list->batches.count};
}

const clv_frame *clv_drawer_frame(clv_drawer *drawer, const clv_frame_options *options,
                                  clv_error *error)
{
    clv_frame_options own;
    if (!GIVEN(drawer, error) || !GIVEN(options, error) ||
        !SIZED_READ(clv_frame_options, &own, options, error) ||
        !check_options(drawer, &own, error)) {
        return NULL;
    }
    const clv_scene *scene = drawer->scene;
    clv_camera *camera = &own.camera;
    camera->up = vec3_is_zero(camera->up) ? vec3_axis(scene->source->up_axis) : camera->up;
    camera->fov = camera->fov > 0 ? camera->fov : scene_fov(scene);
    drawer->settings = (frame_settings){*camera,
                                        MODE_HYBRID,
                                        own.width,
                                        own.height,
                                        .no_occlusion = own.skips_occlusion,
                                        .greatest_distance = own.greatest_distance,
                                        .time = own.time};
    place_movers(drawer, own.places);
    frame_builder *builder = &drawer->builder;
    if (!frame_build(builder, &drawer->settings, NULL, NULL, error) ||
        !(gather_opaque(drawer) || FAIL_MEMORY(error))) {
        return NULL;
    }
    drawer->changed_images.count = 0;
    flicker(drawer, own.time);
    relight(&drawer->lights, own.time, repaint, drawer);
    drawer->frame = (clv_frame){list_of(&builder->lists[LIST_FRONT_TO_BACK]),
                                list_of(&builder->lists[LIST_BACK_TO_FRONT]),
                                builder->mesh.moving.items,
                                builder->mesh.moving.count,
                                {drawer->changed_images.items, drawer->changed_images.count},
                                builder->depths.near,
                                builder->depths.far};
    return &drawer->frame;
}
