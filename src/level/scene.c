// Creating scenes, and mapping their polygons back to the input that they came from.
#include "level/scene.h"

#include "source/add_mover.h"

static clv_scene *scene_create(const clv_source *source)
{
    const clv_allocator *heap = source->heap;
    clv_scene *scene = HEAP_NEW(heap, clv_scene, 1);
    if (scene) {
        *scene = (clv_scene){.heap = heap,
                             .source = source,
                             .mesh = mesh_empty(heap),
                             .billboards.heap = heap,
                             .layouts.heap = heap,
                             .link_of_face.heap = heap,
                             .links.heap = heap,
                             .bounds = box_empty()};
    }
    return scene;
}

static bool take_from_source(clv_scene *scene)
{
    const clv_source *source = scene->source;
    scene->start = source->start;
    scene->bounds = source->bounds;
    scene->tolerance = source->tolerance;
    scene->area = source->area;
    scene->owns_mesh = source->plans.count > 0 ||
                       (source->brushwork.brushes.count > 0 && !source->brushwork.is_compiled);
    if (!scene->owns_mesh) {
        scene->mesh = source->mesh;
    }
    return (!scene->owns_mesh || mesh_append(&scene->mesh, &source->mesh, 0, 0, NULL)) &&
           ARRAY_APPEND(scene->billboards, source->billboards.items, source->billboards.count);
}

clv_scene *scene_of_source(const clv_source *source)
{
    clv_scene *scene = scene_create(source);
    if (scene && !take_from_source(scene)) {
        clv_scene_destroy(scene);
        return NULL;
    }
    return scene;
}

clv_scene *clv_scene_create(void)
{
    return clv_scene_create_with(NULL);
}

clv_scene *clv_scene_create_with(const clv_allocator *heap)
{
    clv_source *source = source_create(heap);
    clv_scene *scene = source ? scene_create(source) : NULL;
    if (!scene) {
        source_destroy(source);
        return NULL;
    }
    scene->own_source = source;
    scene->is_open = true;
    return scene;
}

static void lit_source_destroy(clv_source *lit)
{
    if (lit) {
        heap_free(lit->heap, lit->images.items[lit->images.count - 1].pixels);
        ARRAY_FREE(lit->images);
        ARRAY_FREE(lit->materials);
        ARRAY_FREE(lit->flickers.parts);
        ARRAY_FREE(lit->flickers.bytes);
        ARRAY_FREE(lit->terrain_lightmaps);
        heap_free(lit->heap, lit);
    }
}

void clv_scene_destroy(clv_scene *scene)
{
    if (!scene) {
        return;
    }
    if (scene->owns_mesh) {
        mesh_free(&scene->mesh);
    }
    for (size_t i = 0; i < scene->layouts.count; i++) {
        layout_free(&scene->layouts.items[i]);
    }
    ARRAY_FREE(scene->layouts);
    ARRAY_FREE(scene->billboards);
    ARRAY_FREE(scene->link_of_face);
    ARRAY_FREE(scene->links);
    lit_source_destroy(scene->lit_source);
    source_destroy(scene->own_source);
    heap_free(scene->heap, scene);
}

bool clv_scene_add_face(clv_scene *scene, const clv_vec3 *corners, size_t count, clv_error *error)
{
    return (scene->is_open ||
            FAIL(error, CLV_ERROR_ARGUMENT, "a finished scene cannot be changed")) &&
           mesh_add_winding(&scene->own_source->mesh, (polygon){.material = DEFAULT_MATERIAL},
                            (winding){corners, count}, error);
}

bool scene_close(clv_scene *scene)
{
    scene->is_open = !take_from_source(scene);
    if (scene->is_open && scene->owns_mesh) {
        mesh_free(&scene->mesh);
    }
    return !scene->is_open;
}

bool scene_copy_moving(clv_scene *moving, const clv_scene *from, clv_error *error)
{
    const clv_source *source = from->source;
    clv_source *own = moving->own_source;
    own->up_axis = source->up_axis;
    own->tolerance = from->tolerance;
    own->materials.count = 0;
    bool done = (ARRAY_APPEND(own->materials, source->materials.items, source->materials.count) &&
                 ARRAY_APPEND(own->billboard_views, source->billboard_views.items,
                              source->billboard_views.count) &&
                 ARRAY_APPEND(own->billboards, from->billboards.items, from->billboards.count)) ||
                FAIL_MEMORY(error);
    for (size_t i = 0; done && i < source->movers.count; i++) {
        done = source_copy_mover(own, &source->movers.items[i],
                                 source->movers.items[i].materials.items, error);
    }
    return done;
}

bool clv_scene_finish(clv_scene *scene, clv_error *error)
{
    return !scene->is_open ||
           (source_finish(scene->own_source, error) && (scene_close(scene) || FAIL_MEMORY(error)));
}

size_t clv_scene_polygon_count(const clv_scene *scene)
{
    return (scene->is_open ? &scene->source->mesh : &scene->mesh)->polygons.count;
}

uint32_t clv_scene_face_of(const clv_scene *scene, uint32_t polygon_index)
{
    const index_array *faces = &scene->source->faces;
    return polygon_index < faces->count ? faces->items[polygon_index] : NO_INDEX;
}

clv_box clv_scene_bounds(const clv_scene *scene)
{
    return scene->bounds;
}

uint32_t scene_input_at(const clv_scene *scene, uint32_t polygon_index, clv_vec3 point)
{
    const brush_set *set = &scene->source->brushwork;
    uint32_t loose = (uint32_t)scene_loose_count(scene);
    if (polygon_index < loose) {
        return polygon_index;
    }
    const side_link *link = &scene->links.items[scene->link_of_face.items[polygon_index - loose]];
    for (; link->next != NO_INDEX; link = &scene->links.items[link->next]) {
        const brush_side *side = &set->sides.items[link->side];
        if (polygon_contains(brush_side_winding(set, side), side->plane.normal, point,
                             scene->tolerance)) {
            break;
        }
    }
    return loose + link->side;
}

uint32_t scene_terrain_start(const clv_scene *scene, size_t terrain_index)
{
    uint32_t start = (uint32_t)scene_input_count(scene);
    for (size_t i = 0; i < terrain_index; i++) {
        start += terrain_triangle_count(&scene->source->terrains.items[i]);
    }
    return start;
}

const plan_layout *scene_layout_of(const clv_scene *scene, size_t polygon_index)
{
    for (size_t i = 0; i < scene->layouts.count; i++) {
        if (layout_home_of(&scene->layouts.items[i], polygon_index) != NO_INDEX) {
            return &scene->layouts.items[i];
        }
    }
    return NULL;
}

uint32_t scene_number_of_input(const clv_scene *scene, uint32_t input)
{
    uint32_t number = input;
    for (size_t i = 0; input != NO_INDEX && i < scene->source->movers.count; i++) {
        const mover *thing = &scene->source->movers.items[i];
        number += thing->body && thing->polygons_before <= input
                      ? (uint32_t)thing->body->mesh.polygons.count
                      : 0;
    }
    return number;
}

bool scene_is_animated(const clv_scene *scene)
{
    bool changes = scene->source->flickers.parts.count > 0;
    for (size_t i = 0; i < scene->source->movers.count; i++) {
        const mover *thing = &scene->source->movers.items[i];
        changes |= thing->blob || course_runs(&thing->path);
        for (size_t k = 0; k < thing->materials.count; k++) {
            changes |=
                material_is_animated(&scene->source->materials.items[thing->materials.items[k]]);
        }
    }
    for (size_t i = 0; i < scene->mesh.polygons.count; i++) {
        changes |= material_is_animated(scene_material_of(scene, i));
    }
    for (size_t i = 0; i < scene->source->billboard_views.count; i++) {
        changes |= material_is_animated(
            &scene->source->materials.items[scene->source->billboard_views.items[i].material]);
    }
    for (size_t i = 0; i < scene->billboards.count; i++) {
        changes |= scene->billboards.items[i].move.seconds > 0;
    }
    for (size_t i = 0; scene->source->lit_patches.count > 0 && i < scene->source->lights.count;
         i++) {
        changes |= scene->source->lights.items[i].move.seconds > 0;
    }
    return changes;
}
