#include "read/quake/shader_look.h"

#include "read/quake/clouds.h"
#include "read/quake/looks.h"

// The surface of a fog stands for all of its depth.
#define FOG_OPACITY 0.5F

// What is multiplied by an image, or multiplies one, is taken to be this light.
#define USUAL_BRIGHTNESS 0.35F

#define BIT(blend) (1U << (blend))
#define ADDING (BIT(STAGE_ADD) | BIT(STAGE_ADD_BY_ALPHA))
#define COVERING (BIT(STAGE_ALPHA) | BIT(STAGE_PREMULTIPLIED))

typedef struct dresser {
    image_store *store;
    const shader *script;
    const shader_stage *main; // the most telling
    bool is_opaque;           // some stage hides all that is behind
    shader_look *made;
} dresser;

// How much a stage's image says about the surface. 0 for one that cannot stand for it.
static int worth_of(const shader_stage *stage, bool is_opaque)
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

static void choose_main_stage(dresser *work)
{
    const shader_stage *stages = work->script->stages, *end = stages + work->script->stage_count;
    for (const shader_stage *stage = stages; stage < end; stage++) {
        work->is_opaque |= stage->blend == STAGE_REPLACE && stage->cutoff == 0;
        work->made->takes_lightmap |= stage->is_lightmap;
    }
    int best = 0;
    for (const shader_stage *stage = stages; stage < end; stage++) {
        int worth = worth_of(stage, work->is_opaque);
        work->main = worth > best ? stage : work->main;
        best = MAX(best, worth);
    }
}

static char *name_of(word text)
{
    return g_strndup(text.start, text.length);
}

static bool load_frame(dresser *work, const shader_stage *stage, size_t frame, image_request how,
                       map_image *loaded)
{
    g_autofree char *name = name_of(stage->frames[frame]);
    how.name = name;
    how.is_path = true;
    return image_store_load(work->store, how, loaded);
}

// Our blends all heed alpha, and none passes what is behind, so the image makes up the difference.
static image_change change_for(stage_blend blend)
{
    return blend == STAGE_DOUBLE   ? IMAGE_DOUBLED
           : blend == STAGE_DARKEN ? IMAGE_INVERTED
           : BIT(blend) & (BIT(STAGE_ADD) | BIT(STAGE_MULTIPLY) | BIT(STAGE_BRIGHTEN))
               ? IMAGE_OPAQUE
               : IMAGE_AS_STORED;
}

// The stage that shows through the holes of the main one.
static const shader_stage *underlay_of(const dresser *work)
{
    bool has_holes = BIT(work->main->blend) & COVERING || work->main->cutoff > 0;
    for (const shader_stage *stage = work->script->stages; stage < work->main; stage++) {
        if (work->is_opaque && has_holes && stage->frame_count > 0) {
            return stage;
        }
    }
    return NULL;
}

static bool load_main_images(dresser *work)
{
    const shader_stage *stage = work->main;
    material *look = &work->made->look;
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
    look->texture = frames[0];
    look->frame_seconds = count > 1 ? 1 / stage->frames_a_second : 0;
    reader *in = work->store->in;
    return count < 2 || scene_add_frames(in->scene, look, frames, count, in->error);
}

static bool darkens_first(const dresser *work)
{
    const shader_stage *first = work->script->stages;
    return first < work->main && first->blend == STAGE_MULTIPLY && first->frame_count > 0;
}

static void choose_blend(dresser *work)
{
    static const blend_mode modes[] = {
        [STAGE_ALPHA] = BLEND_ALPHA,       [STAGE_PREMULTIPLIED] = BLEND_PREMULTIPLIED,
        [STAGE_ADD] = BLEND_ADDITIVE,      [STAGE_ADD_BY_ALPHA] = BLEND_ADDITIVE,
        [STAGE_BRIGHTEN] = BLEND_ADDITIVE, [STAGE_MULTIPLY] = BLEND_MULTIPLY,
        [STAGE_DOUBLE] = BLEND_MULTIPLY,   [STAGE_DARKEN] = BLEND_MULTIPLY};
    const shader_stage *stage = work->main;
    shader_look *made = work->made;
    material *look = &made->look;
    if (work->is_opaque || work->script->is_portal) {
        return;
    }
    look->cutoff = stage->cutoff;
    look->test = stage->test;
    look->blend = modes[stage->blend];
    if (BIT(stage->blend) & (COVERING | BIT(STAGE_ADD_BY_ALPHA))) {
        look->opacity = stage->opacity;
        made->has_vertex_alpha = stage->has_vertex_alpha;
    }
    look->opacity = stage->blend == STAGE_BRIGHTEN ? USUAL_BRIGHTNESS : look->opacity;
    // Water often darkens what is behind it, and then adds its ripples.
    if (look->blend == BLEND_ADDITIVE && stage->blend != STAGE_BRIGHTEN && darkens_first(work)) {
        look->blend = BLEND_PREMULTIPLIED;
        look->opacity = 1 - USUAL_BRIGHTNESS;
    }
    // A grate that blends only at the edges of its holes is drawn, far faster, as a cut-out.
    if (look->blend == BLEND_ALPHA && look->opacity == 1 && !made->has_vertex_alpha &&
        (made->picture.alpha != ALPHA_GRADED || (stage->cutoff >= 0.5F && stage->writes_depth))) {
        look->blend = BLEND_OPAQUE;
        look->cutoff = made->picture.alpha == ALPHA_NONE ? look->cutoff : 0.5F;
    }
    // Light would darken what is behind, not the surface.
    made->takes_lightmap &= look->blend != BLEND_MULTIPLY;
    made->has_vertex_color &= look->blend != BLEND_MULTIPLY;
}

// The first stage that adds a still image is a glow, and the first that adds the surroundings a
// reflection.
static bool add_shine(dresser *work)
{
    material *look = &work->made->look;
    bool done = true;
    for (size_t i = 0; done && i < work->script->stage_count; i++) {
        const shader_stage *stage = &work->script->stages[i];
        float strength = (stage->color[0] + stage->color[1] + stage->color[2]) / 3 *
                         (stage->blend == STAGE_ADD ? 1 : stage->opacity);
        bool lies_alike = !stage->moves && !work->main->moves && !work->main->is_environment &&
                          stage->scale[0] == work->main->scale[0];
        uint32_t *slot = stage->is_environment ? &look->reflection : &look->glow;
        if (stage == work->main || !(BIT(stage->blend) & ADDING) || stage->frame_count == 0 ||
            *slot != NO_INDEX || strength < 0.25F || (!stage->is_environment && !lies_alike) ||
            (!stage->is_environment && look->blend == BLEND_MULTIPLY)) {
            continue;
        }
        map_image loaded = {0};
        done = load_frame(work, stage, 0, (image_request){.change = change_for(stage->blend)},
                          &loaded);
        *slot = loaded.is_missing ? NO_INDEX : loaded.image;
        // A reflection is not lit here, as it mostly is in the game.
        look->reflectivity =
            stage->is_environment ? USUAL_BRIGHTNESS * strength : look->reflectivity;
    }
    return done;
}

static bool multiplies(const shader_stage *stage)
{
    return stage->blend == STAGE_MULTIPLY && !stage->is_lightmap && !stage->is_detail;
}

// Where an opaque shader multiplies images together, any one of them is far too light. So the main
// one is tinted by the mean colours of the others.
static void tint_by_other_stages(dresser *work)
{
    const shader_stage *main = work->main, *first = work->script->stages;
    float *color = work->made->look.color;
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

static bool dress_surface(dresser *work)
{
    const shader_stage *stage = work->main;
    shader_look *made = work->made;
    material *look = &made->look;
    memcpy(look->color, stage->color, sizeof look->color);
    memcpy(look->scroll, stage->scroll, sizeof look->scroll);
    memcpy(made->uv_scale, stage->scale, sizeof made->uv_scale);
    look->wrap[0] = look->wrap[1] = stage->is_clamped ? WRAP_CLAMP : WRAP_REPEAT;
    look->sphere_mapped = stage->is_environment;
    made->has_vertex_color = stage->has_vertex_color;
    made->sprite_margin = stage->is_clamped ? 1 - stage->stretch : 0;
    if (!load_main_images(work)) {
        return false;
    }
    tint_by_other_stages(work);
    choose_blend(work);
    return add_shine(work);
}

material shader_look_of_missing_sky(const char *name)
{
    material look = material_plain();
    look.name = name;
    look.sky = true;
    look_without_texture(&look, SUBSTANCE_SKY);
    return look;
}

static bool hides_its_box(const shader *sky)
{
    bool hides = false;
    for (size_t i = 0; i < sky->stage_count; i++) {
        hides |= sky->stages[i].blend == STAGE_REPLACE || sky->stages[i].blend == STAGE_MULTIPLY;
    }
    return hides;
}

// The box if there is one and it shows, else the clouds.
static bool dress_sky(dresser *work)
{
    material *look = &work->made->look;
    g_autofree char *stem =
        g_strdup_printf("%.*s_", (int)work->script->sky_box.length,
                        work->script->sky_box.length ? work->script->sky_box.start : "");
    look->sky = true;
    work->made->takes_lightmap = false;
    bool done = hides_its_box(work->script) || image_store_load_sky_box(work->store, stem, look);
    if (done && look->texture == NO_INDEX) {
        reader *in = work->store->in;
        image painted = {.name = look->name};
        done = clouds_paint(&work->store->loose, work->script, &painted) || FAIL_MEMORY(in->error);
        if (painted.pixels) {
            look->texture = (uint32_t)in->scene->images.count;
            clouds_place(work->script, work->main, look);
            done = image_store_add(work->store, painted);
        }
    }
    if (look->texture == NO_INDEX) {
        *look = shader_look_of_missing_sky(look->name);
    }
    return done;
}

static bool dress(image_store *store, const shader *script, shader_look *made)
{
    dresser work = {.store = store, .script = script, .made = made};
    choose_main_stage(&work);
    made->look.two_sided = script->is_two_sided;
    made->is_inside_out = script->is_inside_out;
    made->is_sprite = script->is_sprite;
    made->shift = script->shift;
    made->is_decal = script->is_decal;
    if (script->kind.substance == SUBSTANCE_SKY) {
        return dress_sky(&work);
    }
    if (work.main) {
        return dress_surface(&work);
    }
    if (script->is_fog) {
        memcpy(made->look.color, script->fog_color, sizeof made->look.color);
        made->look.opacity = FOG_OPACITY;
        made->look.blend = BLEND_ALPHA;
    }
    made->is_hidden = !script->is_fog && !work.is_opaque;
    return true;
}

const shader_look *shader_looks_find(shader_looks *looks, const char *name)
{
    shader_look *made = g_hash_table_lookup(looks->known, name);
    if (made) {
        return made;
    }
    char *kept_name = g_strdup(name);
    made = g_new(shader_look, 1);
    *made = (shader_look){
        .look = material_plain(),
        .picture = {.image = NO_INDEX, .width = USUAL_TEXTURE_SIDE, .height = USUAL_TEXTURE_SIDE},
        .uv_scale = {1, 1}};
    made->look.name = kept_name;
    g_hash_table_insert(looks->known, kept_name, made);
    shader script;
    if (shader_scripts_find(&looks->scripts, name, &script)) {
        return dress(looks->store, &script, made) ? made : NULL;
    }
    made->takes_lightmap = made->has_vertex_color = true;
    made->is_hidden = surface_of_name(name).is_hidden;
    bool done = made->is_hidden ||
                image_store_load(looks->store, (image_request){.name = name, .is_path = true},
                                 &made->picture);
    made->look.texture = made->picture.image;
    return done ? made : NULL;
}

void shader_looks_open(shader_looks *looks, image_store *store)
{
    *looks = (shader_looks){
        .store = store, .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    shader_scripts_open(&looks->scripts, store->places, store->in->scene);
}

void shader_looks_close(shader_looks *looks)
{
    shader_scripts_close(&looks->scripts);
    g_hash_table_unref(looks->known);
}
