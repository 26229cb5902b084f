// Creating a clv_drawer, and the calls for what is uploaded once.
#include "draw/drawer.h"

#include "base/arguments.h"
#include "level/level.h"
#include "source/add_mover.h"
#include "source/instance.h"
#include "view/coplanar.h"
#include "walk/walker.h"

#define FRAME_BYTES 16000000U
#define FRAME_BYTES_WITH_TERRAIN 64000000U

bool clv_level_camera(const clv_level *level, double aspect, clv_camera *camera, clv_error *error)
{
    if (!GIVEN(level, error) || !GIVEN(camera, error) ||
        !REQUIRE(aspect > 0 && isfinite(aspect), error, "the aspect must be above 0")) {
        return false;
    }
    *camera = camera_resolve(level->scene, &(camera_request){.view = VIEW_PERSPECTIVE}, aspect);
    return true;
}

static bool check_options(const clv_level *level, const clv_drawer_options *options,
                          clv_error *error)
{
    bool valid = check_point(options->origin, "the origin", error) &&
                 (options->object_count == 0 || GIVEN(options->objects, error)) &&
                 REQUIRE(!options->walker || options->walker->world.scene == level->scene, error,
                         "the walker is of another level");
    for (size_t i = 0; valid && i < options->object_count; i++) {
        const clv_source *object = options->objects[i];
        valid = source_check_stage(object, SOURCE_FINISHED, error) &&
                REQUIRE(object->mesh.polygons.count > 0 &&
                            object->brushwork.brushes.count + object->plans.count +
                                    object->terrains.count + object->movers.count ==
                                0,
                        error, "object %zu must have meshes, and no other geometry", i);
    }
    return valid;
}

static bool share_images(clv_drawer *drawer)
{
    const clv_source *source = drawer->scene->source;
    clv_source *drawn = drawer->drawn->own_source;
    return ARRAY_APPEND(drawn->images, source->images.items, source->images.count) &&
           ARRAY_APPEND(drawn->stages, source->stages.items, source->stages.count) &&
           ARRAY_APPEND(drawn->frames, source->frames.items, source->frames.count);
}

// Call this after the objects have been added, since they may share any image that is equal.
static bool copy_changing_lightmaps(clv_drawer *drawer)
{
    const clv_source *source = drawer->scene->source;
    clv_source *drawn = drawer->drawn->own_source;
    size_t count = source->lit_patches.count + (source->flickers.parts.count > 0);
    bool done = ARRAY_RESERVE(drawer->changed_images, count);
    for (size_t i = 0; done && i < count; i++) {
        image *lightmap =
            &drawn->images.items
                 [i < source->lit_patches.count
                      ? source->materials.items[source->lit_patches.items[i].material].lightmap
                      : source->flickers.parts.items->image];
        lightmap->pixels = heap_copy(drawn->heap, lightmap->pixels,
                                     4 * (size_t)lightmap->width * (size_t)lightmap->height);
        done = lightmap->pixels != NULL;
    }
    return done;
}

// An object that was listed before shares that one's materials.
static bool add_object(clv_drawer *drawer, const clv_source *const *objects, size_t index,
                       clv_error *error)
{
    clv_source *drawn = drawer->drawn->own_source;
    size_t first = 0;
    while (objects[first] != objects[index]) {
        first++;
    }
    if (first < index) {
        mover same = drawn->movers.items[drawer->first_object + first];
        return source_copy_mover(drawn, &same, same.materials.items, error);
    }
    return source_place(drawn, objects[index], &(instancing){"", .place = transform_identity()},
                        error) &&
           source_detach_mover(drawn, 0, 0, (course){.turn_seconds = 0}, error);
}

static bool gather_drawn(clv_drawer *drawer, const clv_drawer_options *options, clv_error *error)
{
    const clv_scene *moving = drawer->walker ? drawer->walker->world.moving : drawer->scene;
    drawer->drawn = clv_scene_create_with(&drawer->memory.heap);
    drawer->first_object = moving->source->movers.count;
    bool done = ((drawer->drawn && share_images(drawer)) || FAIL_MEMORY(error)) &&
                scene_copy_moving(drawer->drawn, moving, error) &&
                terrain_triangles_create(&drawer->terrains, drawer->scene->source,
                                         drawer->drawn->own_source, error);
    for (size_t i = 0; done && i < options->object_count; i++) {
        done = add_object(drawer, options->objects, i, error);
    }
    return done &&
           ((copy_changing_lightmaps(drawer) && scene_close(drawer->drawn)) || FAIL_MEMORY(error));
}

static bool prepare_builder(clv_drawer *drawer, const clv_tree *tree, clv_vec3 origin,
                            clv_error *error)
{
    const clv_scene *scene = drawer->scene;
    frame_builder *builder = &drawer->builder;
    uint8_t *layers = HEAP_NEW(scene->heap, uint8_t, scene->mesh.polygons.count);
    bool done =
        ((layers && tree_find_layers(tree, layers)) || FAIL_MEMORY(error)) &&
        frame_builder_create(builder, scene, tree, &drawer->memory.heap, error) &&
        frame_builder_set_mesh(builder, &(mesh_options){{origin, 1}, .layer_of_polygon = layers},
                               error) &&
        frame_builder_set_movers(builder, drawer->drawn,
                                 drawer->walker ? drawer->walker->world.hides_polygon : NULL,
                                 error);
    heap_free(scene->heap, layers);
    builder->from.has_batches = true;
    // All that grows with the still geometry is allocated now, with room for as much that moves.
    size_t indices = 2 * builder->mesh.triangles.count, parts = 2 * tree->fragments.count;
    return done && ((triangle_list_reserve(&builder->lists[LIST_FRONT_TO_BACK], &builder->from,
                                           indices, parts) &&
                     triangle_list_reserve(&builder->lists[LIST_BACK_TO_FRONT], &builder->from,
                                           indices, parts) &&
                     occlusion_create(&builder->occlusion_buffer, tree, &drawer->memory.heap)) ||
                    FAIL_MEMORY(error));
}

static bool list_assets(clv_drawer *drawer)
{
    const clv_source *drawn = drawer->drawn->source;
    bool done = true;
    for (size_t i = 0; done && i < drawn->images.count; i++) {
        const image *own = &drawn->images.items[i];
        done = ARRAY_PUSH(drawer->images,
                          (clv_image){own->name, own->width, own->height, own->pixels});
    }
    const draw_mesh *mesh = &drawer->builder.mesh;
    drawer->assets = (clv_assets){mesh->still.items,
                                  mesh->still.count,
                                  drawer->images.items,
                                  drawer->images.count,
                                  {drawn->frames.items, drawn->frames.count},
                                  drawn->materials.count,
                                  drawn->stages.items,
                                  drawn->stages.count};
    return done;
}

clv_drawer *clv_drawer_create(const clv_level *level, const clv_drawer_options *options,
                              clv_error *error)
{
    clv_drawer_options own;
    if (!GIVEN(level, error) || !SIZED_READ(clv_drawer_options, &own, options, error) ||
        !check_options(level, &own, error)) {
        return NULL;
    }
    const clv_scene *scene = level->scene;
    clv_drawer *drawer = HEAP_NEW(scene->heap, clv_drawer, 1);
    if (!drawer) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    *drawer = (clv_drawer){scene, own.walker, .lights = relighter_of(scene->source),
                           .images.heap = scene->heap, .changed_images.heap = scene->heap};
    reserve_start(&drawer->memory, scene->heap);
    size_t bytes = own.frame_bytes > 0        ? own.frame_bytes
                   : scene_has_terrain(scene) ? FRAME_BYTES_WITH_TERRAIN
                                              : FRAME_BYTES;
    if (!gather_drawn(drawer, &own, error) ||
        !prepare_builder(drawer, level->tree, own.origin, error) ||
        !((drawer->lights.is_dark && list_assets(drawer) && reserve_open(&drawer->memory, bytes)) ||
          FAIL_MEMORY(error))) {
        clv_drawer_destroy(drawer);
        return NULL;
    }
    return drawer;
}

void clv_drawer_destroy(clv_drawer *drawer)
{
    if (!drawer) {
        return;
    }
    frame_builder_free(&drawer->builder);
    terrain_triangles_free(&drawer->terrains);
    relighter_free(&drawer->lights);
    const clv_source *source = drawer->scene->source;
    clv_source *drawn = drawer->drawn ? drawer->drawn->own_source : NULL;
    for (size_t i = 0; drawn && i < drawn->images.count && i < source->images.count; i++) {
        image *held = &drawn->images.items[i];
        held->pixels = held->pixels == source->images.items[i].pixels ? NULL : held->pixels;
    }
    clv_scene_destroy(drawer->drawn);
    ARRAY_FREE(drawer->images);
    ARRAY_FREE(drawer->changed_images);
    reserve_free(&drawer->memory);
    heap_free(source->heap, drawer);
}

const clv_assets *clv_drawer_assets(const clv_drawer *drawer)
{
    return drawer ? &drawer->assets : NULL;
}

bool clv_drawer_material(const clv_drawer *drawer, size_t index, double time,
                         clv_material *material, clv_error *error)
{
    if (!GIVEN(drawer, error) ||
        !check_index(index, drawer->assets.material_count, "materials", error) ||
        !check_number(time, "the time", error)) {
        return false;
    }
    const clv_source *drawn = drawer->drawn->source;
    clv_material own = material_at(drawn->materials.items[index], drawn->frames.items, time);
    for (size_t axis = 0; axis < 2; axis++) {
        own.uv_offset[axis] += material_scroll_at(&own, axis, time);
    }
    return SIZED_WRITE(clv_material, material, &own, error);
}
