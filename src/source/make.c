// The public calls that create and finish a source, and give it materials, entities and machinery.
#include "source/make.h"

#include "base/input_limits.h"
#include "source/add_mover.h"
#include "source/instance.h"
#include "source/stages.h"

static bool check_options(const clv_source_options *options, clv_error *error)
{
    bool valid = check_length(options->tolerance, "the tolerance", error) &&
                 check_point(options->eye, "the eye", error) &&
                 check_point(options->target, "the target", error) &&
                 check_allocator(options->heap, error);
    clv_body body = options->body;
    for (const body_key *key = body_keys; valid && key->name; key++) {
        double value = *body_value(&body, key);
        valid = REQUIRE(value >= 0 && value <= key->most, error,
                        "the body's %s must be from 0 to %g", key->name, key->most);
    }
    return valid;
}

clv_source *clv_source_create(const clv_source_options *options, clv_error *error)
{
    clv_source_options own;
    if (!SIZED_READ(clv_source_options, &own, options, error) || !check_options(&own, error)) {
        return NULL;
    }
    clv_source *source = source_create(own.heap);
    if (!source) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    source->up_axis = own.y_is_up ? 1 : 2;
    source->asked_tolerance = own.tolerance;
    source->start = (start_view){!vec3_equal(own.eye, own.target), own.eye, .target = own.target};
    source->machinery.body = own.body;
    return source;
}

void clv_source_destroy(clv_source *source)
{
    source_destroy(source);
}

static bool check_image(const clv_image *added, clv_error *error)
{
    return GIVEN(added, error) && GIVEN(added->pixels, error) &&
           REQUIRE(added->width > 0 && added->width <= LIMIT_IMAGE_SIDE && added->height > 0 &&
                       added->height <= LIMIT_IMAGE_SIDE,
                   error, "an image has from 1 to %d pixels a side", LIMIT_IMAGE_SIDE);
}

uint32_t clv_source_add_image(clv_source *source, const clv_image *added, clv_error *error)
{
    if (!source_check_stage(source, SOURCE_OPEN, error) || !check_image(added, error)) {
        return NO_INDEX;
    }
    image own = {
        added->name ? added->name : "", added->width, added->height,
        heap_copy(source->heap, added->pixels, 4 * (size_t)added->width * (size_t)added->height)};
    return end_adding(source,
                      own.pixels ? source_add_image(source, own, error) : FAIL_MEMORY(error))
               ? (uint32_t)source->images.count - 1
               : NO_INDEX;
}

uint32_t clv_source_add_frames(clv_source *source, const uint32_t *images, size_t count,
                               clv_error *error)
{
    bool valid = source_check_stage(source, SOURCE_OPEN, error) && GIVEN(images, error) &&
                 REQUIRE(count > 0, error, "there are no frames");
    for (size_t i = 0; valid && i < count; i++) {
        valid = check_index(images[i], source->images.count, "images", error);
    }
    clv_material taker;
    return valid && end_adding(source, source_add_frames(source, &taker, images, count, error))
               ? taker.first_frame
               : NO_INDEX;
}

static bool check_floats(const float *values, size_t count, clv_error *error)
{
    bool valid = true;
    for (size_t i = 0; valid && i < count; i++) {
        valid = check_number(values[i], "each of a material's values", error);
    }
    return valid;
}

static bool check_wave(const clv_wave *wave, clv_error *error)
{
    const float numbers[] = {wave->base, wave->amplitude, wave->phase, wave->frequency};
    return REQUIRE((unsigned)wave->shape <= CLV_WAVE_NOISE, error, "there is no such wave") &&
           check_floats(numbers, COUNT_OF(numbers), error);
}

static bool check_stage(const clv_source *source, const clv_stage *own, clv_error *error)
{
    const float numbers[] = {own->frame_seconds, own->opacity, own->cutoff, own->cloud_height};
    bool valid = REQUIRE((unsigned)own->role <= CLV_STAGE_SPECULAR_GLOSSINESS &&
                             (unsigned)own->source <= CLV_FACTOR_ONE_MINUS_DST_COLOR &&
                             (unsigned)own->destination <= CLV_FACTOR_ONE_MINUS_DST_COLOR &&
                             (unsigned)own->wrap[0] <= CLV_WRAP_MIRROR &&
                             (unsigned)own->wrap[1] <= CLV_WRAP_MIRROR &&
                             (unsigned)own->color_tint <= CLV_TINT_SPECULAR &&
                             (unsigned)own->opacity_tint <= CLV_TINT_SPECULAR &&
                             (unsigned)own->test <= CLV_ALPHA_EQUAL &&
                             (unsigned)own->coordinates <= CLV_COORDINATES_CLOUDS,
                         error, "a member of the stage is not one of its enum's") &&
                 REQUIRE((uint64_t)own->first_frame + own->frame_count <= source->frames.count,
                         error, "the stage has frames that were not added") &&
                 (own->texture == NO_INDEX ||
                  check_index(own->texture, source->images.count, "images", error)) &&
                 check_floats(numbers, COUNT_OF(numbers), error) &&
                 check_floats(own->color, 3, error) && check_floats(own->axes[0], 3, error) &&
                 check_floats(own->axes[1], 3, error) && check_wave(&own->color_wave, error) &&
                 check_wave(&own->opacity_wave, error);
    for (const clv_uv_step *step = own->steps; valid && step < own->steps + CLV_UV_STEPS; step++) {
        valid =
            REQUIRE((unsigned)step->kind <= CLV_UV_TURBULENCE, error, "there is no such step") &&
            check_floats(step->values, COUNT_OF(step->values), error) &&
            check_wave(&step->wave, error);
    }
    return valid;
}

uint32_t clv_source_add_stages(clv_source *source, const clv_stage *stages, size_t count,
                               clv_error *error)
{
    bool valid = source_check_stage(source, SOURCE_OPEN, error) && GIVEN(stages, error) &&
                 REQUIRE(count > 0 && count <= CLV_MOST_STAGES, error,
                         "a material has from 1 to %d stages", CLV_MOST_STAGES);
    for (size_t i = 0; valid && i < count; i++) {
        valid = check_stage(source, &stages[i], error);
    }
    clv_material taker;
    return valid && end_adding(source, source_add_stages(source, &taker, stages, count, error))
               ? taker.first_stage
               : NO_INDEX;
}

static bool check_members(const clv_source *source, const clv_material *own, clv_error *error)
{
    const float numbers[] = {
        own->color[0],  own->color[1],      own->color[2],     own->opacity,
        own->cutoff,    own->lightmap_gain, own->reflectivity, own->sky_repeats,
        own->sky_rows,  own->uv_offset[0],  own->uv_offset[1], own->scroll[0],
        own->scroll[1], own->frame_seconds, own->last_cutoff,  own->cutoff_seconds,
        own->headroom,  own->ripple,        own->sway_spread,  own->sway_per_u,
        own->metallic,  own->roughness,     own->transmission, own->glass_opacity};
    const uint32_t *images[] = MATERIAL_IMAGES(own);
    bool valid =
        REQUIRE((unsigned)own->blend <= CLV_BLEND_MULTIPLY &&
                    (unsigned)own->test <= CLV_ALPHA_EQUAL &&
                    (unsigned)own->wrap[0] <= CLV_WRAP_MIRROR &&
                    (unsigned)own->wrap[1] <= CLV_WRAP_MIRROR &&
                    (unsigned)own->sky_shape <= CLV_SKY_BOX,
                error, "the material's blend, test, wrap or sky shape is not one of its enum's") &&
        REQUIRE((uint64_t)own->first_frame + own->frame_count <= source->frames.count, error,
                "the material has frames that were not added") &&
        REQUIRE(own->stage_count <= CLV_MOST_STAGES &&
                    (uint64_t)own->first_stage + own->stage_count <= source->stages.count,
                error, "the material has stages that were not added, or more than %d",
                CLV_MOST_STAGES) &&
        check_floats(numbers, COUNT_OF(numbers), error) && check_wave(&own->sway, error) &&
        check_floats(own->sway_direction, 3, error) && check_floats(own->specular, 3, error);
    for (size_t i = 0; valid && i < COUNT_OF(images); i++) {
        valid = *images[i] == NO_INDEX ||
                check_index(*images[i], source->images.count, "images", error);
    }
    return valid;
}

uint32_t clv_source_add_material(clv_source *source, const clv_material *added, clv_error *error)
{
    clv_material own;
    if (!BEGIN_ADDING(source, clv_material, &own, added, error) ||
        !check_members(source, &own, error)) {
        return NO_INDEX;
    }
    own.name = own.name ? own.name : "";
    return end_adding(source, source_add_material(source, own, error))
               ? (uint32_t)source->materials.count - 1
               : NO_INDEX;
}

bool clv_source_add_instance(clv_source *source, const clv_source *other,
                             const clv_transform *place, const char *name, clv_error *error)
{
    return source_check_stage(source, SOURCE_OPEN, error) &&
           source_check_stage(other, SOURCE_FINISHED, error) && check_transform(place, error) &&
           REQUIRE(isnormal(transform_determinant(place)), error,
                   "the transform flattens what it places") &&
           end_adding(source,
                      source_place(source, other, &(instancing){name ? name : "", .place = *place},
                                   error));
}

bool clv_source_add_entity(clv_source *source, const clv_entity *added, clv_error *error)
{
    bool done = source_check_stage(source, SOURCE_OPEN, error) && GIVEN(added, error) &&
                GIVEN(added->class_name, error) &&
                (added->key_count == 0 || GIVEN(added->keys, error)) &&
                check_point(added->position, "the entity", error);
    for (size_t i = 0; done && i < added->key_count; i++) {
        done = REQUIRE(added->keys[i].name && added->keys[i].value, error,
                       "key %zu lacks its name or its value", i);
    }
    if (!done) {
        return false;
    }
    done =
        source_add_entity(
            source,
            (entity){added->class_name, added->position, .has_position = added->has_position},
            error) &&
        (!added->has_position ||
         source_add_flood_seed(source, (flood_seed){added->class_name, added->position, 0}, error));
    for (size_t i = 0; done && i < added->key_count; i++) {
        done = source_add_key(source, added->keys[i].name, added->keys[i].value, error);
    }
    return end_adding(source, done);
}

bool clv_source_add_trigger(clv_source *source, const clv_trigger *added, clv_error *error)
{
    clv_trigger own;
    if (!BEGIN_ADDING(source, clv_trigger, &own, added, error)) {
        return false;
    }
    trigger made = trigger_in_box(own.volume, NO_INDEX);
    made.effect = own.effect;
    made.vector = own.vector;
    const char *name = own.name ? own.name : "";
    if (!check_box(own.volume, "the volume", error) ||
        !check_point(own.vector, "the vector", error) ||
        !REQUIRE((unsigned)own.effect <= CLV_EFFECT_SWIM, error, "there is no such effect") ||
        !REQUIRE(strlen(name) < sizeof made.name, error, "a trigger's name has at most %zu bytes",
                 sizeof made.name - 1)) {
        return false;
    }
    memcpy(made.name, name, strlen(name) + 1);
    return end_adding(source, source_add_trigger(source, made, error));
}

bool clv_source_add_door(clv_source *source, const clv_door *added, clv_error *error)
{
    clv_door own;
    clv_mesh mesh;
    if (!BEGIN_ADDING(source, clv_door, &own, added, error) ||
        !REQUIRE(own.mesh, error, "the door has no mesh") ||
        !SIZED_READ(clv_mesh, &mesh, own.mesh, error) || !source_check_mesh(source, &mesh, error) ||
        !check_box(own.zone, "the zone", error) || !check_point(own.by, "the door's move", error) ||
        !check_length(own.seconds, "the door's time", error) ||
        !check_length(own.wait, "the door's wait", error) ||
        !REQUIRE(own.seconds > 0, error, "a door needs some seconds to move in") ||
        !REQUIRE((unsigned)own.habit <= CLV_HABIT_ONCE, error, "there is no such habit")) {
        return false;
    }
    size_t polygons = source->mesh.polygons.count, vertices = source->mesh.vertices.count;
    machine made = {.kind = MACHINE_MOVER,
                    .index = (uint32_t)source->movers.count,
                    .channel = (uint32_t)source->machinery.machines.count,
                    .habit = (machine_habit)own.habit,
                    .far = own.by,
                    .seconds = own.seconds,
                    .wait = own.wait};
    // The course has the offset but no time, so that the level's bounds hold the whole move.
    return end_adding(
        source,
        source_add_mesh(source, &mesh, error) &&
            source_detach_mover(source, polygons, vertices, (course){.move.by = own.by}, error) &&
            source_add_machine(source, made, error) &&
            source_add_trigger(source, trigger_in_box(own.zone, made.channel), error));
}

bool clv_source_finish(clv_source *source, clv_error *error)
{
    if (!source_check_stage(source, SOURCE_OPEN, error)) {
        return false;
    }
    // Only brushes have an outside to tell from the inside.
    if (source->brushwork.brushes.count == 0) {
        source->brushwork.seeds.count = 0;
    }
    source->stage = SOURCE_FINISHED;
    return end_adding(source, source_finish(source, error));
}
