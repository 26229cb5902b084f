// Creating a source, adding to it, and freeing it.
#include "source/source.h"

#include "base/arguments.h"
#include "base/input_limits.h"

clv_source *source_create(const clv_allocator *heap)
{
    clv_source *source = HEAP_NEW(heap, clv_source, 1);
    if (!source) {
        return NULL;
    }
    *source = (clv_source){.heap = heap,
                           .format = "",
                           .up_axis = 2,
                           .mesh = mesh_empty(heap),
                           .plans.heap = heap,
                           .terrains.heap = heap,
                           .entities.heap = heap,
                           .keys.heap = heap,
                           .parts.heap = heap,
                           .instances.heap = heap,
                           .materials.heap = heap,
                           .images.heap = heap,
                           .frames.heap = heap,
                           .movers.heap = heap,
                           .stages.heap = heap,
                           .atmospheres.heap = heap,
                           .fogs.heap = heap,
                           .lights.heap = heap,
                           .lit_patches.heap = heap,
                           .lighting = light_plan_empty(heap),
                           .flickers = {.parts.heap = heap, .bytes.heap = heap},
                           .terrain_lightmaps.heap = heap,
                           .billboards.heap = heap,
                           .billboard_views.heap = heap,
                           .brushwork = {.brushes.heap = heap,
                                         .sides.heap = heap,
                                         .points.heap = heap,
                                         .seeds.heap = heap},
                           .machinery = {.machines.heap = heap, .triggers.heap = heap},
                           .warnings = warnings_empty(heap),
                           .missing_textures.heap = heap,
                           .text.heap = heap,
                           .faces.heap = heap,
                           .bounds = box_empty()};
    clv_material grey = clv_plain_material();
    grey.color[0] = grey.color[1] = grey.color[2] = 0.8F;
    grey.two_sided = true;
    if (!source_add_material(source, grey, NULL)) {
        source_destroy(source);
        return NULL;
    }
    return source;
}

// A mover's body has no movers, so these two recurse once at most.
void source_keep_only_still_solids(clv_source *source) // NOLINT(misc-no-recursion)
{
    for (size_t i = 0; i < source->movers.count; i++) {
        mover *thing = &source->movers.items[i];
        source_destroy(thing->body);
        heap_free(source->heap, thing->blob);
        ARRAY_FREE(thing->materials);
    }
    for (size_t i = 0; i < source->plans.count; i++) {
        plan_free(&source->plans.items[i]);
    }
    for (size_t i = 0; i < source->terrains.count; i++) {
        terrain_free(&source->terrains.items[i]);
    }
    source->movers.count = source->plans.count = source->terrains.count = 0;
    source->terrain_lightmaps.count = source->billboards.count = 0;
    source->machinery.machines.count = source->machinery.triggers.count = 0;
    rules_free(&source->rules);
    source->rules = (game_rules){0};
}

void source_destroy(clv_source *source) // NOLINT(misc-no-recursion)
{
    if (!source) {
        return;
    }
    source_keep_only_still_solids(source);
    for (size_t i = 0; i < source->images.count; i++) {
        heap_free(source->heap, source->images.items[i].pixels);
    }
    mesh_free(&source->mesh);
    ARRAY_FREE(source->faces);
    ARRAY_FREE(source->materials);
    ARRAY_FREE(source->images);
    ARRAY_FREE(source->movers);
    ARRAY_FREE(source->stages);
    ARRAY_FREE(source->atmospheres);
    ARRAY_FREE(source->fogs);
    ARRAY_FREE(source->lights);
    ARRAY_FREE(source->lit_patches);
    light_plan_free(&source->lighting);
    ARRAY_FREE(source->flickers.parts);
    ARRAY_FREE(source->flickers.bytes);
    ARRAY_FREE(source->frames);
    ARRAY_FREE(source->billboards);
    ARRAY_FREE(source->billboard_views);
    ARRAY_FREE(source->machinery.machines);
    ARRAY_FREE(source->machinery.triggers);
    brush_set_free(&source->brushwork);
    ARRAY_FREE(source->plans);
    ARRAY_FREE(source->terrains);
    ARRAY_FREE(source->entities);
    ARRAY_FREE(source->keys);
    ARRAY_FREE(source->parts);
    ARRAY_FREE(source->instances);
    warnings_free(&source->warnings);
    ARRAY_FREE(source->missing_textures);
    arena_free(&source->text);
    heap_free(source->heap, source);
}

bool source_add_material(clv_source *source, clv_material material, clv_error *error)
{
    material.name = arena_copy_text(&source->text, material.name);
    return (material.name && ARRAY_PUSH(source->materials, material)) || FAIL_MEMORY(error);
}

bool source_add_image(clv_source *source, image picture, clv_error *error)
{
    source->image_pixels += (size_t)picture.width * (size_t)picture.height;
    picture.name = arena_copy_text(&source->text, picture.name);
    bool done =
        (source->image_pixels <= LIMIT_SCENE_PIXELS ||
         FAIL(error, CLV_ERROR_LIMIT,
              "the textures together pass the limit of %u million pixels; make them smaller",
              LIMIT_SCENE_PIXELS / 1000000)) &&
        ((picture.name && ARRAY_PUSH(source->images, picture)) || FAIL_MEMORY(error));
    if (!done) {
        heap_free(source->heap, picture.pixels);
    }
    return done;
}

bool source_add_frames(clv_source *source, clv_material *material, const uint32_t *images,
                       size_t count, clv_error *error)
{
    material->texture = count > 0 ? images[0] : material->texture;
    material->first_frame = (uint32_t)source->frames.count;
    material->frame_count = (uint32_t)count;
    return ARRAY_APPEND(source->frames, images, count) || FAIL_MEMORY(error);
}

bool source_add_billboard_views(clv_source *source, const billboard_view *views, size_t count,
                                clv_error *error)
{
    return ARRAY_APPEND(source->billboard_views, views, count) || FAIL_MEMORY(error);
}

bool source_add_billboard(clv_source *source, billboard added, clv_error *error)
{
    return ARRAY_PUSH(source->billboards, added) || FAIL_MEMORY(error);
}

bool source_note_missing_texture(clv_source *source, const char *name, clv_error *error)
{
    if (source->missing_textures.count == LIMIT_MISSING_TEXTURES) {
        return true;
    }
    for (size_t i = 0; i < source->missing_textures.count; i++) {
        if (strcmp(source->missing_textures.items[i], name) == 0) {
            return true;
        }
    }
    const char *copy = arena_copy_text(&source->text, name);
    return (copy && ARRAY_PUSH(source->missing_textures, copy)) || FAIL_MEMORY(error);
}

bool source_add_machine(clv_source *source, machine added, clv_error *error)
{
    return ARRAY_PUSH(source->machinery.machines, added) || FAIL_MEMORY(error);
}

bool source_add_trigger(clv_source *source, trigger added, clv_error *error)
{
    return ARRAY_PUSH(source->machinery.triggers, added) || FAIL_MEMORY(error);
}

bool source_add_brush(clv_source *source, brush solid, const brush_side *sides, size_t side_count,
                      clv_error *error)
{
    const char *fault = NULL;
    bool done = brush_set_add(&source->brushwork, solid, sides, side_count, &fault, error);
    if (fault && !source->brushwork.is_compiled) {
        source_warn_of_fault(source, solid.line, solid.position,
                             "line %u: left out a brush that %s", solid.line, fault);
    }
    return done;
}

bool source_add_flood_seed(clv_source *source, flood_seed seed, clv_error *error)
{
    seed.name = arena_copy_text(&source->text, seed.name);
    return (seed.name && ARRAY_PUSH(source->brushwork.seeds, seed)) || FAIL_MEMORY(error);
}

bool source_add_atmosphere(clv_source *source, atmosphere added, clv_error *error)
{
    return (source->atmospheres.count < LIMIT_ATMOSPHERES ||
            FAIL(error, CLV_ERROR_LIMIT, "more than %u kinds of coloured light and fog",
                 LIMIT_ATMOSPHERES)) &&
           (ARRAY_PUSH(source->atmospheres, added) || FAIL_MEMORY(error));
}

floor_plan *source_add_plan(clv_source *source, clv_error *error)
{
    const clv_allocator *heap = source->heap;
    floor_plan added = {.sectors.heap = heap,
                        .lines.heap = heap,
                        .slabs.heap = heap,
                        .slab_paints.heap = heap,
                        .things.heap = heap,
                        .place = transform_identity()};
    bool done =
        (source->plans.count < LIMIT_PLANS ||
         FAIL(error, CLV_ERROR_LIMIT, "more than %u floor plans in one level", LIMIT_PLANS)) &&
        (ARRAY_PUSH(source->plans, added) || FAIL_MEMORY(error));
    return done ? &source->plans.items[source->plans.count - 1] : NULL;
}

bool source_has_room_for(const clv_source *source, const terrain *ground, clv_error *error)
{
    size_t triangles = terrain_triangle_count(ground);
    for (size_t i = 0; i < source->terrains.count; i++) {
        triangles += terrain_triangle_count(&source->terrains.items[i]);
    }
    return (source->terrains.count < LIMIT_TERRAINS ||
            FAIL(error, CLV_ERROR_LIMIT, "more than %u terrains in one level", LIMIT_TERRAINS)) &&
           (triangles / 2 <= LIMIT_TERRAIN_TILES ||
            FAIL(error, CLV_ERROR_LIMIT,
                 "the terrains together have more than the limit of %u tiles",
                 LIMIT_TERRAIN_TILES));
}

bool source_add_terrain(clv_source *source, terrain ground, clv_error *error)
{
    bool done = source_has_room_for(source, &ground, error) &&
                (ARRAY_PUSH(source->terrains, ground) || FAIL_MEMORY(error));
    if (!done) {
        terrain_free(&ground);
    }
    return done;
}

bool source_add_entity(clv_source *source, entity added, clv_error *error)
{
    added.class_name = arena_copy_text(&source->text, added.class_name);
    added.first_key = (uint32_t)source->keys.count;
    added.key_count = 0;
    return (added.class_name && ARRAY_PUSH(source->entities, added)) || FAIL_MEMORY(error);
}

bool source_add_key(clv_source *source, const char *name, const char *value, clv_error *error)
{
    clv_key added = {arena_copy_text(&source->text, name), arena_copy_text(&source->text, value)};
    if (!added.name || !added.value || !ARRAY_PUSH(source->keys, added)) {
        return FAIL_MEMORY(error);
    }
    source->entities.items[source->entities.count - 1].key_count++;
    return true;
}

geometry_range source_mark(const clv_source *source)
{
    return (geometry_range){.first_polygon = (uint32_t)source->mesh.polygons.count,
                            .first_brush = (uint32_t)source->brushwork.brushes.count};
}

geometry_range source_range_since(const clv_source *source, geometry_range mark)
{
    geometry_range end = source_mark(source);
    mark.polygon_count = end.first_polygon - mark.first_polygon;
    mark.brush_count = end.first_brush - mark.first_brush;
    return mark;
}

bool source_add_part(clv_source *source, named_part added, clv_error *error)
{
    added.name = arena_copy_text(&source->text, added.name);
    return (added.name && ARRAY_PUSH(source->parts, added)) || FAIL_MEMORY(error);
}

bool source_add_instance(clv_source *source, instance added, clv_error *error)
{
    added.name = arena_copy_text(&source->text, added.name);
    return (added.name && ARRAY_PUSH(source->instances, added)) || FAIL_MEMORY(error);
}

bool source_enter_group(clv_source *source, index_array *open, const char *name, transform place,
                        clv_error *error)
{
    return (ARRAY_PUSH(*open, (uint32_t)source->instances.count) || FAIL_MEMORY(error)) &&
           source_add_instance(source, (instance){name, place, source_mark(source), INSTANCE_GROUP},
                               error);
}

void source_leave_groups(clv_source *source, index_array *open, size_t depth)
{
    while (open->count > depth) {
        geometry_range *range = &source->instances.items[ARRAY_POP(*open)].range;
        *range = source_range_since(source, *range);
    }
}

static clv_box bounds_at_rest(const mover *thing)
{
    if (thing->body) {
        return thing->body->bounds;
    }
    const sample_grid *grid = &thing->blob->grid;
    clv_vec3 steps = {grid->counts[0] - 1, grid->counts[1] - 1, grid->counts[2] - 1};
    return (clv_box){grid->origin, vec3_add_scaled(grid->origin, steps, grid->step)};
}

clv_box mover_bounds(const mover *thing)
{
    clv_box at_rest = bounds_at_rest(thing);
    return box_is_empty(at_rest) ? at_rest : mover_reach(thing, at_rest);
}

clv_box source_mover_bounds(const clv_source *source)
{
    clv_box all = box_empty();
    for (size_t i = 0; i < source->movers.count; i++) {
        all = box_union(all, mover_bounds(&source->movers.items[i]));
    }
    return all;
}

clv_box billboard_bounds(const clv_source *source, const billboard *thing)
{
    clv_box all = box_empty();
    for (uint32_t k = 0; k < thing->view_count; k++) {
        const billboard_view *view = &source->billboard_views.items[thing->first_view + k];
        double reach = hypotf(fabsf(view->left) + view->width, fabsf(view->bottom) + view->height);
        all = box_union(all, box_slid(box_grown((clv_box){thing->position, thing->position}, reach),
                                      thing->move));
    }
    return all;
}

clv_box source_billboard_bounds(const clv_source *source, const billboard_array *billboards)
{
    clv_box all = box_empty();
    for (size_t i = 0; i < billboards->count; i++) {
        all = box_union(all, billboard_bounds(source, &billboards->items[i]));
    }
    return all;
}

bool source_check_stage(const clv_source *source, source_stage wanted, clv_error *error)
{
    static const char *const states[] = {[SOURCE_OPEN] = "is not finished",
                                         [SOURCE_FINISHED] = "is finished, and cannot be changed",
                                         [SOURCE_SPOILT] = "is of no use after its last failure"};
    return GIVEN(source, error) &&
           REQUIRE(source->stage == wanted, error, "the source %s", states[source->stage]);
}
