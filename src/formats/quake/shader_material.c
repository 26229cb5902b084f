#include "formats/quake/shader_material.h"

#include "formats/quake/clouds.h"
#include "formats/quake/materials.h"
#include "formats/quake/shader_stages.h"

// The brightness that is assumed for an unknown factor, where a stage multiplies it by an image.
#define USUAL_BRIGHTNESS 0.35F

#define BIT(blend) (1U << (blend))
#define ADDING (BIT(STAGE_ADD) | BIT(STAGE_ADD_BY_ALPHA))
#define COVERING (BIT(STAGE_ALPHA) | BIT(STAGE_PREMULTIPLIED))

typedef struct shader_converter {
    image_store *store;
    const shader *script;
    const shader_stage *main; // the one whose image becomes the texture
    bool is_opaque;           // some stage hides all that is behind
    shader_material *made;
} shader_converter;

// Exports have one texture, so one stage must stand for the whole shader. Each stage is scored,
// and the first with the highest score becomes the main stage:
//
// 1. A lightmap stage, or one that draws nothing, scores 0 and is never chosen.
// 2. A stage with an image gains 16.
// 3. It gains 8 if it is not an environment map, and 8 if it is not a detail texture.
// 4. It gains up to 8 by its blend:
//    - 8 if it is an unblended cut-out, or is alpha-blended and not faint in an opaque shader;
//    - 6 if it replaces what is behind, multiplies in an opaque shader, or adds in a clear one;
//    - 0 if it adds in an opaque shader, and 2 in any other case.
// 5. It gains 3 if its texture does not move.
//
// For example, take a floor of scrolling lava, then an alpha-blended grate, then the lightmap.
// With the 1 that each starts from, the lava scores 39, the grate 44 and the lightmap 0. So the
// grate is the texture, and the lava is painted into its holes.
static int score_of(const shader_stage *stage, bool is_opaque)
{
    if (stage->is_lightmap || stage->blend == STAGE_KEEP) {
        return 0;
    }
    unsigned bit = BIT(stage->blend);
    bool is_faint = stage->opacity < 0.5F || stage->has_vertex_alpha;
    int by_blend = bit & COVERING                           ? (is_opaque && is_faint ? 1 : 4)
                   : stage->blend == STAGE_REPLACE          ? (stage->cutoff > 0 ? 4 : 3)
                   : is_opaque && bit & BIT(STAGE_MULTIPLY) ? 3
                   : bit & ADDING                           ? (is_opaque ? 0 : 3)
                                                            : 1;
    return 1 + 2 * by_blend + 3 * !stage->moves + 8 * !stage->is_environment +
           8 * !stage->is_detail + 16 * (stage->frame_count > 0);
}

static void choose_main_stage(shader_converter *work)
{
    const shader_stage *stages = work->script->stages, *end = stages + work->script->stage_count;
    for (const shader_stage *stage = stages; stage < end; stage++) {
        work->is_opaque |= stage->blend == STAGE_REPLACE && stage->cutoff == 0;
        work->made->takes_lightmap |= stage->is_lightmap;
    }
    int best = 0;
    for (const shader_stage *stage = stages; stage < end; stage++) {
        int score = score_of(stage, work->is_opaque);
        work->main = score > best ? stage : work->main;
        best = MAX(best, score);
    }
}

static char *name_of(word text)
{
    return g_strndup(text.start, text.length);
}

static bool load_frame(shader_converter *work, const shader_stage *stage, size_t frame,
                       image_request how, map_image *loaded)
{
    g_autofree char *name = name_of(stage->frames[frame]);
    how.name = name;
    how.is_path = true;
    return image_store_load(work->store, how, loaded);
}

// Cleave has fewer blend modes than the game, and its modes use alpha. The image is changed to make
// up the difference.
static image_change change_for(stage_blend blend)
{
    return blend == STAGE_DOUBLE   ? IMAGE_DOUBLED
           : blend == STAGE_DARKEN ? IMAGE_INVERTED
           : BIT(blend) & (BIT(STAGE_ADD) | BIT(STAGE_MULTIPLY) | BIT(STAGE_BRIGHTEN))
               ? IMAGE_OPAQUE
               : IMAGE_AS_STORED;
}

// The stage that shows through the holes of the main one.
static const shader_stage *underlay_of(const shader_converter *work)
{
    bool has_holes = BIT(work->main->blend) & COVERING || work->main->cutoff > 0;
    for (const shader_stage *stage = work->script->stages; stage < work->main; stage++) {
        if (work->is_opaque && has_holes && stage->frame_count > 0) {
            return stage;
        }
    }
    return NULL;
}

static bool load_main_images(shader_converter *work)
{
    const shader_stage *stage = work->main;
    clv_material *material = &work->made->material;
    const shader_stage *under = underlay_of(work);
    g_autofree char *underlay = under ? name_of(under->frames[0]) : NULL;
    image_request how = {.change = work->is_opaque ? IMAGE_AS_STORED : change_for(stage->blend),
                         .underlay = underlay,
                         .underlay_is_plain = under && under->is_environment};
    uint32_t frames[STAGE_FRAMES] = {NO_INDEX};
    size_t wanted = stage->frames_a_second > 0 ? stage->frame_count : MIN(stage->frame_count, 1U);
    size_t count = 0;
    for (size_t i = 0; i < wanted; i++) {
        map_image loaded;
        if (!load_frame(work, stage, i, how, &loaded)) {
            return false;
        }
        // A placeholder would flash among the frames that are there.
        if (i == 0 || !loaded.is_missing) {
            frames[count++] = loaded.image;
        }
        work->made->picture = i == 0 ? loaded : work->made->picture;
    }
    material->texture = frames[0];
    material->frame_seconds = count > 1 ? 1 / stage->frames_a_second : 0;
    reader *in = work->store->in;
    return count < 2 || source_add_frames(in->source, material, frames, count, in->error);
}

static bool darkens_first(const shader_converter *work)
{
    const shader_stage *first = work->script->stages;
    return first < work->main && first->blend == STAGE_MULTIPLY && first->frame_count > 0;
}

static void choose_blend(shader_converter *work)
{
    static const clv_blend modes[] = {
        [STAGE_ALPHA] = CLV_BLEND_ALPHA,       [STAGE_PREMULTIPLIED] = CLV_BLEND_PREMULTIPLIED,
        [STAGE_ADD] = CLV_BLEND_ADDITIVE,      [STAGE_ADD_BY_ALPHA] = CLV_BLEND_ADDITIVE,
        [STAGE_BRIGHTEN] = CLV_BLEND_ADDITIVE, [STAGE_MULTIPLY] = CLV_BLEND_MULTIPLY,
        [STAGE_DOUBLE] = CLV_BLEND_MULTIPLY,   [STAGE_DARKEN] = CLV_BLEND_MULTIPLY};
    const shader_stage *stage = work->main;
    shader_material *made = work->made;
    clv_material *material = &made->material;
    if (work->is_opaque || work->script->is_portal) {
        return;
    }
    material->cutoff = stage->cutoff;
    material->test = stage->test;
    material->blend = modes[stage->blend];
    if (BIT(stage->blend) & (COVERING | BIT(STAGE_ADD_BY_ALPHA))) {
        material->opacity = stage->opacity;
        made->has_vertex_alpha = stage->has_vertex_alpha;
    }
    material->opacity = stage->blend == STAGE_BRIGHTEN ? USUAL_BRIGHTNESS : material->opacity;
    // Water often darkens what is behind it, and then adds its ripples.
    if (material->blend == CLV_BLEND_ADDITIVE && stage->blend != STAGE_BRIGHTEN &&
        darkens_first(work)) {
        material->blend = CLV_BLEND_PREMULTIPLIED;
        material->opacity = 1 - USUAL_BRIGHTNESS;
    }
    // A grate that blends only at the edges of its holes is drawn, far faster, as a cut-out.
    if (material->blend == CLV_BLEND_ALPHA && material->opacity == 1 && !made->has_vertex_alpha &&
        (made->picture.alpha != ALPHA_GRADED || (stage->cutoff >= 0.5F && stage->writes_depth))) {
        material->blend = CLV_BLEND_OPAQUE;
        material->cutoff = made->picture.alpha == ALPHA_NONE ? material->cutoff : 0.5F;
    }
    // Light would darken what is behind, not the surface.
    made->takes_lightmap &= material->blend != CLV_BLEND_MULTIPLY;
    made->has_vertex_color &= material->blend != CLV_BLEND_MULTIPLY;
}

// The first additive stage whose image stands still becomes the glow. The first additive
// environment map becomes the reflection.
static bool add_glow_and_reflection(shader_converter *work)
{
    clv_material *material = &work->made->material;
    bool done = true;
    for (size_t i = 0; done && i < work->script->stage_count; i++) {
        const shader_stage *stage = &work->script->stages[i];
        float strength = (stage->color[0] + stage->color[1] + stage->color[2]) / 3 *
                         (stage->blend == STAGE_ADD ? 1 : stage->opacity);
        bool lies_alike = !stage->moves && !work->main->moves && !work->main->is_environment &&
                          stage->scale[0] == work->main->scale[0];
        uint32_t *slot = stage->is_environment ? &material->reflection : &material->glow;
        if (stage == work->main || !(BIT(stage->blend) & ADDING) || stage->frame_count == 0 ||
            *slot != NO_INDEX || strength < 0.25F || (!stage->is_environment && !lies_alike) ||
            (!stage->is_environment && material->blend == CLV_BLEND_MULTIPLY)) {
            continue;
        }
        map_image loaded = {0};
        done = load_frame(work, stage, 0, (image_request){.change = change_for(stage->blend)},
                          &loaded);
        *slot = loaded.is_missing ? NO_INDEX : loaded.image;
        // A reflection is not lit here, as it mostly is in the game.
        material->reflectivity =
            stage->is_environment ? USUAL_BRIGHTNESS * strength : material->reflectivity;
    }
    return done;
}

static bool multiplies(const shader_stage *stage)
{
    return stage->blend == STAGE_MULTIPLY && !stage->is_lightmap && !stage->is_detail;
}

// Where an opaque shader multiplies images together, any one of them is far too light. So the main
// one is tinted by the mean colours of the others.
static void tint_by_other_stages(shader_converter *work)
{
    const shader_stage *main = work->main, *first = work->script->stages;
    float *color = work->made->material.color;
    for (const shader_stage *stage = first; stage < first + work->script->stage_count; stage++) {
        bool is_base = stage < main && multiplies(main) && stage->blend == STAGE_REPLACE;
        if (!work->is_opaque || stage->is_lightmap ||
            !(is_base || (stage > main && multiplies(stage)))) {
            continue;
        }
        uint8_t mean[4] = {255, 255, 255, 255};
        if (stage->frame_count > 0) {
            g_autofree char *name = name_of(stage->frames[0]);
            loose_image_mean(&work->store->loose, name, mean);
        }
        for (size_t k = 0; k < 3; k++) {
            color[k] *= stage->color[k] * (float)mean[k] / 255;
        }
    }
}

static bool convert_surface(shader_converter *work)
{
    const shader_stage *stage = work->main;
    shader_material *made = work->made;
    clv_material *material = &made->material;
    memcpy(material->color, stage->color, sizeof material->color);
    memcpy(material->scroll, stage->scroll, sizeof material->scroll);
    memcpy(made->uv_scale, stage->scale, sizeof made->uv_scale);
    material->wrap[0] = material->wrap[1] = stage->is_clamped ? CLV_WRAP_CLAMP : CLV_WRAP_REPEAT;
    material->sphere_mapped = stage->is_environment;
    made->has_vertex_color = stage->has_vertex_color;
    made->billboard_margin = stage->is_clamped ? 1 - stage->stretch : 0;
    if (!load_main_images(work)) {
        return false;
    }
    tint_by_other_stages(work);
    choose_blend(work);
    return add_glow_and_reflection(work);
}

clv_material shader_material_of_missing_sky(const char *name)
{
    clv_material material = clv_plain_material();
    material.name = name;
    material.sky = true;
    material_without_texture(&material, SUBSTANCE_SKY);
    return material;
}

static bool hides_its_box(const shader *sky)
{
    bool hides = false;
    for (size_t i = 0; i < sky->stage_count; i++) {
        hides |= sky->stages[i].blend == STAGE_REPLACE || sky->stages[i].blend == STAGE_MULTIPLY;
    }
    return hides;
}

// Uses the sky box if there is one and the clouds do not hide it, and the clouds otherwise.
static bool convert_sky(shader_converter *work)
{
    clv_material *material = &work->made->material;
    g_autofree char *stem =
        g_strdup_printf("%.*s_", (int)work->script->sky_box.length,
                        work->script->sky_box.length ? work->script->sky_box.start : "");
    material->sky = true;
    work->made->takes_lightmap = false;
    bool done =
        hides_its_box(work->script) || image_store_load_sky_box(work->store, stem, material);
    if (done && material->texture == NO_INDEX) {
        reader *in = work->store->in;
        image painted = {.name = material->name};
        done = clouds_paint(&work->store->loose, work->script, &painted) || FAIL_MEMORY(in->error);
        if (painted.pixels) {
            material->texture = (uint32_t)in->source->images.count;
            clouds_place(work->script, work->main, material);
            done = image_store_add(work->store, painted);
        }
    }
    if (material->texture == NO_INDEX) {
        *material = shader_material_of_missing_sky(material->name);
    }
    return done;
}

static bool convert_shader(image_store *store, const shader *script, shader_material *made)
{
    shader_converter work = {.store = store, .script = script, .made = made};
    choose_main_stage(&work);
    made->material.two_sided = script->is_two_sided;
    made->is_inside_out = script->is_inside_out;
    made->is_billboard = script->is_billboard;
    made->shift = script->shift;
    made->is_decal = script->is_decal;
    if (script->is_fog) {
        made->fog = (fog_volume){.density = 1 / script->fog_depth, .falloff = FOG_ROOT};
        memcpy(made->fog.color, script->fog_color, sizeof made->fog.color);
    }
    if (script->kind.substance == SUBSTANCE_SKY) {
        return convert_sky(&work) && shader_stages_load(store, script, made);
    }
    made->is_hidden = !work.main && !work.is_opaque;
    return !work.main || (convert_surface(&work) && shader_stages_load(store, script, made));
}

static void add_sway(const shader_materials *materials, const shader *script, shader_material *made)
{
    clv_material *material = &made->material;
    if (materials->has_fine_meshes && !made->is_billboard && !material->sky &&
        !material_is_translucent(material)) {
        material->sway = script->sway;
        memcpy(material->sway_direction, script->sway_direction, sizeof material->sway_direction);
        material->sway_spread = script->sway_spread;
        material->sway_per_u = made->uv_scale[0] != 0 ? script->sway_per_u / made->uv_scale[0] : 0;
    }
}

static void note_lost_effects(shader_materials *materials, const shader *script,
                              const clv_material *made)
{
    bool is_lost[SHADER_EFFECTS] = {[EFFECT_OF_PORTAL] = script->is_portal,
                                    [EFFECT_OF_DEFORMATION] =
                                        script->has_other_deformation ||
                                        script->sway.shape != made->sway.shape};
    for (size_t i = 0; i < SHADER_EFFECTS; i++) {
        if (is_lost[i] && !materials->first_to_lose[i]) {
            materials->first_to_lose[i] = made->name;
        }
    }
}

static void warn_of_lost_effects(const shader_materials *materials)
{
    static const char *const names[SHADER_EFFECTS] = {
        [EFFECT_OF_PORTAL] = "mirrors and portals",
        [EFFECT_OF_DEFORMATION] = "deformVertexes",
    };
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < SHADER_EFFECTS; i++) {
        if (materials->first_to_lose[i]) {
            g_string_append_printf(text, "%s%s (as in %.64s)", text->len > 0 ? ", " : "", names[i],
                                   materials->first_to_lose[i]);
        }
    }
    if (text->len > 0) {
        source_warn(materials->store->in->source, WARNING_UNKNOWN_NAME,
                    "left out of the shaders: %s", text->str);
    }
}

const shader_material *shader_materials_find(shader_materials *materials, const char *name)
{
    shader_material *made = g_hash_table_lookup(materials->known, name);
    if (made) {
        return made;
    }
    char *kept_name = g_strdup(name);
    made = g_new(shader_material, 1);
    *made = (shader_material){
        .material = clv_plain_material(),
        .picture = {.image = NO_INDEX, .width = USUAL_TEXTURE_SIDE, .height = USUAL_TEXTURE_SIDE},
        .uv_scale = {1, 1}};
    made->material.name = kept_name;
    g_hash_table_insert(materials->known, kept_name, made);
    shader script;
    if (shader_scripts_find(&materials->scripts, name, &script)) {
        bool done = convert_shader(materials->store, &script, made);
        add_sway(materials, &script, made);
        note_lost_effects(materials, &script, &made->material);
        return done ? made : NULL;
    }
    made->takes_lightmap = made->has_vertex_color = true;
    made->is_hidden = surface_of_name(name).is_hidden;
    bool done = made->is_hidden ||
                image_store_load(materials->store, (image_request){.name = name, .is_path = true},
                                 &made->picture);
    made->material.texture = made->picture.image;
    return done ? made : NULL;
}

void shader_materials_open(shader_materials *materials, image_store *store)
{
    *materials = (shader_materials){
        .store = store, .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    shader_scripts_open(&materials->scripts, store->places, store->in->source);
}

void shader_materials_close(shader_materials *materials)
{
    warn_of_lost_effects(materials);
    shader_scripts_close(&materials->scripts);
    g_hash_table_unref(materials->known);
}
