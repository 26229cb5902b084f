#include "formats/quake/shader_stages.h"

#include "source/stages.h"

#include <float.h>

static bool is_still_and_untinted(const shader_stage *stage, float level)
{
    const clv_stage *own = &stage->whole;
    return stage->step_count == 0 && stage->frame_count <= 1 && !stage_tests_alpha(own) &&
           (stage->is_lightmap || own->coordinates == CLV_COORDINATES_UV) &&
           own->color_tint == CLV_TINT_NONE && own->color_wave.shape == CLV_WAVE_NONE &&
           own->color[0] == level && own->color[1] == level && own->color[2] == level;
}

// A texture alone, or times the lightmap. Most shaders are no more, and are drawn faster so.
static bool is_plain(const shader *script)
{
    const shader_stage *first = script->stages, *second = first + 1;
    if (script->kind.substance == SUBSTANCE_SKY || first->whole.source != CLV_FACTOR_ONE ||
        first->whole.destination != CLV_FACTOR_ZERO) {
        return false;
    }
    if (script->stage_count == 1) {
        return !first->is_lightmap && is_still_and_untinted(first, IDENTITY_LIGHT);
    }
    return script->stage_count == 2 && first->is_lightmap != second->is_lightmap &&
           second->whole.source == CLV_FACTOR_DST_COLOR &&
           second->whole.destination == CLV_FACTOR_ZERO && is_still_and_untinted(first, 1) &&
           is_still_and_untinted(second, 1);
}

// Leaves out the frames that are missing, as a placeholder would flash among the others.
static bool load_images(image_store *store, const shader_stage *from, clv_stage *stage)
{
    uint32_t frames[STAGE_FRAMES];
    size_t count = 0;
    for (size_t i = 0; i < from->frame_count; i++) {
        g_autofree char *name = g_strndup(from->frames[i].start, from->frames[i].length);
        map_image loaded;
        if (!image_store_load(store, (image_request){.name = name, .is_path = true}, &loaded)) {
            return false;
        }
        if (!loaded.is_missing) {
            frames[count++] = loaded.image;
        }
    }
    stage->texture = count > 0 ? frames[0] : NO_INDEX;
    if (count < 2 || !(from->frames_a_second > 0)) {
        return true;
    }
    clv_material taker;
    bool done = source_add_frames(store->in->source, &taker, frames, count, store->in->error);
    stage->first_frame = taker.first_frame;
    stage->frame_count = taker.frame_count;
    stage->frame_seconds = (float)lesser(1.0 / from->frames_a_second, FLT_MAX);
    return done;
}

static void place_stage(const shader *script, const float uv_scale[2], clv_stage *stage)
{
    if (stage->coordinates != CLV_COORDINATES_UV) {
        return;
    }
    if (script->kind.substance == SUBSTANCE_SKY) {
        stage->coordinates = CLV_COORDINATES_CLOUDS;
        stage->cloud_height = (float)(shader_cloud_height(script) / PLANET_RADIUS);
    } else if (!script->is_billboard && (uv_scale[0] != 1 || uv_scale[1] != 1)) {
        // The vertices have the main stage's scale already, for those who draw only that.
        memmove(stage->steps + 1, stage->steps, STAGE_STEPS * sizeof *stage->steps);
        stage->steps[0] = uv_scaling(1.0 / uv_scale[0], 1.0 / uv_scale[1]);
    }
}

bool shader_stages_load(image_store *store, const shader *script, shader_material *made)
{
    if (script->is_portal || made->picture.is_missing || store->wants_sizes_only ||
        is_plain(script)) {
        return true;
    }
    for (size_t k = 0; k < 2; k++) {
        made->uv_scale[k] = fabsf(made->uv_scale[k]) > 1e-6F ? made->uv_scale[k] : 1;
    }
    bool has_missing_base = false;
    for (size_t i = 0; i < script->stage_count; i++) {
        const shader_stage *from = &script->stages[i];
        clv_stage stage = from->whole;
        if (!load_images(store, from, &stage)) {
            return false;
        }
        place_stage(script, made->uv_scale, &stage);
        stage.color_tint = from->is_lightmap ? CLV_TINT_LIGHT : stage.color_tint;
        if (from->frame_count == 0 || stage.texture != NO_INDEX) {
            made->stages[made->stage_count++] = stage;
        } else {
            has_missing_base |= i == 0;
        }
    }
    made->stage_count = has_missing_base ? 0 : made->stage_count;
    if (made->stage_count == 0 || made->material.sky) {
        return true;
    }
    material_fit_to_stages(&made->material, made->stages, made->stage_count);
    made->billboard_margin = 0;
    made->takes_lightmap = made->has_vertex_color = made->has_vertex_alpha = false;
    for (const clv_stage *stage = made->stages; stage < made->stages + made->stage_count; stage++) {
        made->takes_lightmap |= stage->color_tint == CLV_TINT_LIGHT;
        made->has_vertex_color |=
            stage->color_tint == CLV_TINT_VERTEX || stage->color_tint == CLV_TINT_ONE_MINUS_VERTEX;
        made->has_vertex_alpha |= stage->opacity_tint == CLV_TINT_VERTEX ||
                                  stage->opacity_tint == CLV_TINT_ONE_MINUS_VERTEX;
    }
    return true;
}

static void light_stage(clv_stage *stage, surface_light light)
{
    if (light == SURFACE_SHADED && stage->color_tint == CLV_TINT_VERTEX) {
        stage->color_tint = CLV_TINT_LIGHT;
        stage->color[0] = stage->color[1] = stage->color[2] = 1;
    } else if (light != SURFACE_SHADED && light != SURFACE_LIGHTMAPPED &&
               stage->color_tint == CLV_TINT_LIGHT) {
        stage->color_tint = CLV_TINT_NONE; // the game's lightmap is white where a surface has none
    }
}

bool shader_stages_add(const shader_material *shown, surface_light light, reader *in,
                       clv_material *material)
{
    clv_stage stages[SHADER_STAGES];
    for (size_t i = 0; i < shown->stage_count; i++) {
        stages[i] = shown->stages[i];
        light_stage(&stages[i], light);
    }
    material->headroom = shown->stage_count > 0 ? 1 / IDENTITY_LIGHT - 1 : 0;
    return source_add_stages(in->source, material, stages, shown->stage_count, in->error);
}
