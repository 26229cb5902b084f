// Copying one source into another under a transform, with every index renumbered.
#include "source/instance.h"

#include "source/add_mover.h"
#include "source/lighting.h"

// One source on its way into another. Each `first` is where the other's items of that kind start.
typedef struct placing {
    clv_source *source;
    const clv_source *other;
    const instancing *how;
    const transform *place;
    clv_error *error;
    uint32_t first_material, first_billboard_view, first_mover, first_plan, first_vertex,
        first_entity, first_atmosphere;
    geometry_range start;
} placing;

// Sets `index` to the source's equal image, which is added if there is none.
static bool share_image(clv_source *source, image picture, uint32_t *index, clv_error *error)
{
    size_t size = 4 * (size_t)picture.width * (size_t)picture.height;
    for (*index = 0; *index < source->images.count; ++*index) {
        const image *held = &source->images.items[*index];
        if (held->width == picture.width && held->height == picture.height &&
            strcmp(held->name, picture.name) == 0 &&
            memcmp(held->pixels, picture.pixels, size) == 0) {
            return true;
        }
    }
    picture.pixels = heap_copy(source->heap, picture.pixels, size);
    return picture.pixels ? source_add_image(source, picture, error) : FAIL_MEMORY(error);
}

static bool copy_image(clv_source *source, const clv_source *other, uint32_t *index,
                       clv_error *error)
{
    return *index == NO_INDEX || share_image(source, other->images.items[*index], index, error);
}

static bool copy_frames(clv_source *source, const clv_source *other, uint32_t *first,
                        uint32_t count, clv_error *error)
{
    uint32_t from = *first;
    *first = (uint32_t)source->frames.count;
    bool done = true;
    for (uint32_t i = 0; done && i < count; i++) {
        uint32_t frame = other->frames.items[from + i];
        done = copy_image(source, other, &frame, error) &&
               (ARRAY_PUSH(source->frames, frame) || FAIL_MEMORY(error));
    }
    return done;
}

bool source_copy_material(clv_source *source, const clv_source *other, uint32_t index,
                          clv_error *error)
{
    clv_material copy = other->materials.items[index];
    uint32_t *named[] = MATERIAL_IMAGES(&copy), first_stage = copy.first_stage;
    bool done = true;
    for (size_t i = 0; done && i < COUNT_OF(named); i++) {
        done = copy_image(source, other, named[i], error);
    }
    done = done && copy_frames(source, other, &copy.first_frame, copy.frame_count, error);
    copy.first_stage = (uint32_t)source->stages.count;
    for (uint32_t i = 0; done && i < copy.stage_count; i++) {
        clv_stage stage = other->stages.items[first_stage + i];
        done = copy_image(source, other, &stage.texture, error) &&
               copy_frames(source, other, &stage.first_frame, stage.frame_count, error) &&
               (ARRAY_PUSH(source->stages, stage) || FAIL_MEMORY(error));
    }
    return done && source_add_material(source, copy, error);
}

static fog_volume fog_moved(fog_volume fog, const transform *place)
{
    if (fog.bounds.max.x < FOG_REACH) {
        fog.bounds = box_moved(fog.bounds, *place);
    }
    if (!vec3_is_zero(fog.surface.normal)) {
        clv_vec3 on = transform_point(place, vec3_scale(fog.surface.normal, fog.surface.offset));
        fog.surface.normal = transform_normal(place, fog.surface.normal);
        fog.surface.offset = vec3_dot(fog.surface.normal, on);
    }
    if (fog.falloff != FOG_TINT) {
        fog.density =
            (float)lesser(fog.density / cbrt(fabs(transform_determinant(place))), FOG_REACH);
    }
    return fog;
}

// Each chunk of a level has all of its fog, which must not thicken when they are joined again.
static bool place_fog(const placing *job, size_t index)
{
    fog_volume fog = fog_moved(job->other->fogs.items[index], job->place);
    const fog_volume *held =
        index < job->source->fogs.count ? &job->source->fogs.items[index] : NULL;
    bool is_held = held && vec3_equal(held->bounds.min, fog.bounds.min) &&
                   vec3_equal(held->bounds.max, fog.bounds.max) && held->density == fog.density &&
                   vec3_equal(vec3_from_floats(held->color), vec3_from_floats(fog.color));
    return is_held || ARRAY_PUSH(job->source->fogs, fog) || FAIL_MEMORY(job->error);
}

static bool place_materials(const placing *job)
{
    const clv_source *other = job->other;
    bool done = true;
    for (uint32_t i = 0; done && i < other->materials.count; i++) {
        done = source_copy_material(job->source, other, i, job->error);
    }
    for (size_t i = 0; done && i < other->atmospheres.count; i++) {
        done = source_add_atmosphere(job->source, other->atmospheres.items[i], job->error);
    }
    for (size_t i = 0; done && i < other->fogs.count; i++) {
        done = place_fog(job, i);
    }
    for (size_t i = 0; done && i < other->missing_textures.count; i++) {
        done =
            source_note_missing_texture(job->source, other->missing_textures.items[i], job->error);
    }
    return done;
}

// NO_INDEX, for a surface that is not drawn, stays as it is.
static uint32_t placed_material(const placing *job, uint32_t index)
{
    return index == NO_INDEX     ? index
           : job->how->overrides ? job->how->material
                                 : job->first_material + index;
}

static void place_surface(const placing *job, uint32_t *material_index, collision *rule)
{
    *material_index = placed_material(job, *material_index);
    *rule = job->how->overrides ? job->how->collision : *rule;
}

bool source_copy_terrain(clv_source *source, const clv_source *other, size_t index,
                         const transform *place, clv_error *error)
{
    const terrain *ground = &other->terrains.items[index];
    terrain copy;
    if (!source_has_room_for(source, ground, error) ||
        !terrain_copy(source->heap, ground, place, &copy, error) ||
        !source_add_terrain(source, copy, error)) {
        return false;
    }
    terrain *added = &source->terrains.items[source->terrains.count - 1];
    uint32_t *named[] = DRESS_IMAGES(&added->dress);
    bool done = share_image(source, other->images.items[ground->atlas], &added->atlas, error);
    for (size_t i = 0; done && dress_has_images(&added->dress) && i < COUNT_OF(named); i++) {
        done = share_image(source, other->images.items[*named[i]], named[i], error);
    }
    return done;
}

static bool place_terrains(const placing *job)
{
    bool done = true;
    for (size_t i = 0; done && i < job->other->terrains.count; i++) {
        done = source_copy_terrain(job->source, job->other, i, job->place, job->error);
    }
    return done;
}

static void place_paint(const placing *job, plan_texture *paint)
{
    place_surface(job, &paint->material, &paint->collision);
}

// Overriding materials take a sector's colour as a plain one, so it must be grey.
static void place_atmosphere(const placing *job, uint32_t *number)
{
    *number = *number == 0 || job->how->overrides ? 0 : *number + job->first_atmosphere;
}

static void place_flat(const placing *job, plan_flat *flat)
{
    place_paint(job, &flat->paint);
    place_atmosphere(job, &flat->atmosphere);
}

static void place_slabs(const placing *job, floor_plan *plan)
{
    for (size_t i = 0; i < plan->slabs.count; i++) {
        plan_slab *slab = &plan->slabs.items[i];
        place_flat(job, &slab->flats[FLOOR]);
        place_flat(job, &slab->flats[CEILING]);
        place_paint(job, &slab->side);
        place_atmosphere(job, &slab->atmosphere);
    }
    for (size_t i = 0; i < plan->slab_paints.count; i++) {
        place_paint(job, &plan->slab_paints.items[i]);
    }
}

static bool place_plan(const placing *job, const floor_plan *other)
{
    floor_plan *plan = source_add_plan(job->source, job->error);
    if (!plan) {
        return false;
    }
    if (!ARRAY_APPEND(plan->sectors, other->sectors.items, other->sectors.count) ||
        !ARRAY_APPEND(plan->lines, other->lines.items, other->lines.count) ||
        !ARRAY_APPEND(plan->slabs, other->slabs.items, other->slabs.count) ||
        !ARRAY_APPEND(plan->slab_paints, other->slab_paints.items, other->slab_paints.count) ||
        !ARRAY_APPEND(plan->things, other->things.items, other->things.count)) {
        return FAIL_MEMORY(job->error);
    }
    plan->sectors_are_outlines = other->sectors_are_outlines;
    plan->is_placed = true;
    plan->place = transform_compose(*job->place, other->place);
    plan->bounds = other->bounds;
    plan->tolerance = other->tolerance;
    for (size_t i = 0; i < plan->sectors.count; i++) {
        plan_sector *sector = &plan->sectors.items[i];
        place_atmosphere(job, &sector->atmosphere);
        for (int which = FLOOR; which <= CEILING; which++) {
            place_flat(job, &sector->flats[which]);
            place_flat(job, &sector->lids[which]);
        }
    }
    place_slabs(job, plan);
    for (size_t i = 0; i < 2 * plan->lines.count; i++) {
        for (int part = LOWER; part <= MIDDLE; part++) {
            place_paint(job, &plan->lines.items[i / 2].sides[i % 2].paints[part]);
        }
    }
    for (size_t i = 0; i < plan->things.count; i++) {
        plan->things.items[i].figure.first_view += job->first_billboard_view;
    }
    return true;
}

static bool place_plans(const placing *job)
{
    bool done = true;
    for (size_t i = 0; done && i < job->other->plans.count; i++) {
        done = place_plan(job, &job->other->plans.items[i]);
    }
    return done;
}

static bool place_machinery(const placing *job)
{
    const machine_set *other = &job->other->machinery;
    uint32_t first = (uint32_t)job->source->machinery.machines.count;
    bool done = true;
    for (size_t i = 0; done && i < other->machines.count; i++) {
        machine moved = machine_moved(other->machines.items[i], job->place);
        moved.index += moved.kind == MACHINE_MOVER   ? job->first_mover
                       : moved.kind == MACHINE_MODEL ? job->start.first_brush
                                                     : 0;
        moved.plan += moved.kind >= MACHINE_FLOOR ? job->first_plan : 0;
        moved.first_vertex += job->first_vertex;
        moved.channel += first;
        done = source_add_machine(job->source, moved, job->error);
    }
    for (size_t i = 0; done && i < other->triggers.count; i++) {
        trigger moved = trigger_moved(other->triggers.items[i], job->place);
        moved.channel += moved.channel == NO_INDEX ? 0 : first;
        done = source_add_trigger(job->source, moved, job->error);
    }
    return done;
}

static bool place_billboards(const placing *job)
{
    const clv_source *other = job->other;
    float scale = (float)transform_mean_scale(job->place);
    bool done = true;
    for (size_t i = 0; done && i < other->billboard_views.count; i++) {
        billboard_view view = other->billboard_views.items[i];
        view = (billboard_view){placed_material(job, view.material),
                                scale * view.left,
                                scale * view.bottom,
                                scale * view.width,
                                scale * view.height,
                                view.mirrored};
        done = source_add_billboard_views(job->source, &view, 1, job->error);
    }
    for (size_t i = 0; done && i < other->billboards.count; i++) {
        billboard moved = billboard_moved(other->billboards.items[i], job->place);
        moved.first_view += job->first_billboard_view;
        done = source_add_billboard(job->source, moved, job->error);
    }
    return done;
}

// Lit patches belong to their materials, and so are left out if those are overridden.
static bool place_lights(const placing *job)
{
    const clv_source *other = job->other;
    const transform *place = job->place;
    bool done = true;
    for (size_t i = 0; done && i < other->lights.count; i++) {
        point_light light = other->lights.items[i];
        light.position = transform_point(place, light.position);
        light.move.by = transform_direction(place, light.move.by);
        light.range *= transform_mean_scale(place);
        done = ARRAY_PUSH(job->source->lights, light) || FAIL_MEMORY(job->error);
    }
    for (size_t i = 0; done && !job->how->overrides && i < other->lit_patches.count; i++) {
        lit_patch face = other->lit_patches.items[i];
        int texels = other->images.items[other->materials.items[face.material].lightmap].width;
        face = (lit_patch){
            placed_material(job, face.material),     transform_point(place, face.corner),
            transform_direction(place, face.across), transform_direction(place, face.down),
            transform_normal(place, face.normal),    face.ambient};
        done = source_add_with_lightmap(job->source, face, texels, job->error);
    }
    return done;
}

static void override_collision(mover *thing, collision rule)
{
    if (thing->body) {
        mesh_set_collision(&thing->body->mesh, 0, rule);
    } else {
        thing->blob->collision = rule;
    }
}

// Before the mesh, since a mover counts the polygons that come before it.
static bool place_movers(const placing *job)
{
    index_array materials = {.heap = job->source->heap};
    bool done = true;
    for (size_t i = 0; done && i < job->other->movers.count; i++) {
        mover moved = job->other->movers.items[i];
        moved.outer = transform_compose(*job->place, moved.outer);
        done = ARRAY_RESIZE(materials, moved.materials.count) || FAIL_MEMORY(job->error);
        for (size_t k = 0; done && k < materials.count; k++) {
            materials.items[k] = placed_material(job, moved.materials.items[k]);
        }
        done = done && source_copy_mover(job->source, &moved, materials.items, job->error);
        if (done && job->how->overrides) {
            override_collision(&job->source->movers.items[job->first_mover + i],
                               job->how->collision);
        }
    }
    ARRAY_FREE(materials);
    return done;
}

static bool place_mesh(const placing *job)
{
    polygon_mesh *mesh = &job->source->mesh;
    if (!mesh_append(mesh, &job->other->mesh, 0, 0, job->error)) {
        return false;
    }
    for (size_t i = job->first_vertex; i < mesh->vertices.count; i++) {
        mesh->vertices.items[i] = vertex_moved(mesh->vertices.items[i], job->place);
    }
    bool mirrors = transform_mirrors(job->place);
    for (size_t i = job->start.first_polygon; i < mesh->polygons.count; i++) {
        place_surface(job, &mesh->polygons.items[i].material, &mesh->polygons.items[i].collision);
        if (mirrors) {
            mesh_flip_polygon(mesh, i);
        }
    }
    return true;
}

// A brush may lose its volume when it is moved. `kept_before` gets, for each of the other source's
// brushes and for their end, the index here of the first brush from that one on.
static bool place_brushes(const placing *job, uint32_t *kept_before)
{
    const brush_set *other = &job->other->brushwork;
    ARRAY(brush_side) sides = {.heap = job->source->heap};
    kept_before[0] = job->start.first_brush;
    bool done = true;
    for (size_t i = 0; done && i < other->brushes.count; i++) {
        brush solid = other->brushes.items[i];
        solid.position = transform_point(job->place, solid.position);
        done = ARRAY_RESIZE(sides, solid.side_count) || FAIL_MEMORY(job->error);
        for (size_t k = 0; done && k < solid.side_count; k++) {
            brush_side *side = &sides.items[k];
            *side = brush_side_moved(other, other->sides.items[solid.first_side + k], job->place);
            place_surface(job, &side->material, &side->collision);
        }
        done = done && source_add_brush(job->source, solid, sides.items, sides.count, job->error);
        kept_before[i + 1] = (uint32_t)job->source->brushwork.brushes.count;
    }
    ARRAY_FREE(sides);
    return done;
}

bool source_copy_entity(clv_source *source, const clv_source *other, size_t index,
                        const transform *place, clv_error *error)
{
    entity copy = other->entities.items[index];
    copy.position = copy.has_position ? transform_point(place, copy.position) : copy.position;
    bool done = source_add_entity(source, copy, error);
    for (uint32_t k = 0; done && k < copy.key_count; k++) {
        const clv_key *key = &other->keys.items[copy.first_key + k];
        done = source_add_key(source, key->name, key->value, error);
    }
    return done;
}

static bool place_entities(const placing *job)
{
    bool done = true;
    for (size_t i = 0; done && i < job->other->entities.count; i++) {
        done = source_copy_entity(job->source, job->other, i, job->place, job->error);
    }
    return done;
}

static geometry_range placed_range(const placing *job, geometry_range range,
                                   const uint32_t *kept_before)
{
    uint32_t first_brush = kept_before[range.first_brush];
    return (geometry_range){job->start.first_polygon + range.first_polygon, range.polygon_count,
                            first_brush,
                            kept_before[range.first_brush + range.brush_count] - first_brush};
}

// The instance itself, and then the parts and the instances that it holds.
static bool place_names(const placing *job, const uint32_t *kept_before)
{
    clv_source *source = job->source;
    const clv_source *other = job->other;
    bool done =
        source_add_instance(source,
                            (instance){job->how->name, *job->place,
                                       source_range_since(source, job->start), INSTANCE_OF_FILE},
                            job->error);
    for (size_t i = 0; done && i < other->instances.count; i++) {
        instance inner = other->instances.items[i];
        inner.place = transform_compose(*job->place, inner.place);
        inner.range = placed_range(job, inner.range, kept_before);
        done = source_add_instance(source, inner, job->error);
    }
    for (size_t i = 0; done && i < other->parts.count; i++) {
        named_part part = other->parts.items[i];
        part.entity += part.entity == NO_INDEX ? 0 : job->first_entity;
        part.range = placed_range(job, part.range, kept_before);
        done = source_add_part(source, part, job->error);
    }
    return done;
}

bool source_place(clv_source *source, const clv_source *other, const instancing *how,
                  clv_error *error)
{
    placing job = {source,
                   other,
                   how,
                   &how->place,
                   error,
                   .first_material = (uint32_t)source->materials.count,
                   .first_billboard_view = (uint32_t)source->billboard_views.count,
                   .first_mover = (uint32_t)source->movers.count,
                   .first_plan = (uint32_t)source->plans.count,
                   .first_vertex = (uint32_t)source->mesh.vertices.count,
                   .first_entity = (uint32_t)source->entities.count,
                   .first_atmosphere = (uint32_t)source->atmospheres.count,
                   .start = source_mark(source)};
    for (size_t i = 0; i < other->warnings.all.count; i++) {
        source_warn(source, other->warnings.all.items[i].code, "%s",
                    other->warnings.all.items[i].message);
    }
    uint32_t *kept_before = HEAP_NEW(source->heap, uint32_t, other->brushwork.brushes.count + 1);
    bool done = (kept_before || FAIL_MEMORY(error)) && (how->overrides || place_materials(&job)) &&
                place_terrains(&job) && place_plans(&job) && place_machinery(&job) &&
                place_billboards(&job) && place_lights(&job) && place_movers(&job) &&
                place_mesh(&job) && place_brushes(&job, kept_before) && place_entities(&job) &&
                place_names(&job, kept_before);
    heap_free(source->heap, kept_before);
    return done;
}
