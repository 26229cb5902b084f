#include "formats/quake/air.h"

#include "source/stages.h"

// The engines lay a sky's layer this many times between the zenith and the horizon, and move the
// two by 8 and 16 of their 128 texels a second.
#define SKY_REPEATS (6 * 63 / 128.0)
#define SKY_SPEED (8 / 128.0F)

// The density of the world's fog is for this many units.
#define FOG_UNITS 64
#define USUAL_FOG_GREY 0.3
#define USUAL_SKY_FOG 0.5

// Engines take a key of the world with or without an underscore before it.
static const char *world_text(const map_entity *world, const char *underscored)
{
    const char *text = entity_text(world, underscored);
    return *text ? text : entity_text(world, underscored + 1);
}

bool air_load_sky_box(image_store *store, const map_entity *world, quake_game game,
                      clv_material *sky)
{
    const char *name = world_text(world, "_sky");
    name = *name && game != GAME_HALF_LIFE ? name : world_text(world, "_skyname");
    const char *usual = game == GAME_QUAKE_2 ? "unit1_" : game == GAME_HALF_LIFE ? "desert" : "";
    g_autofree char *stem =
        g_strconcat(game == GAME_QUAKE_2 ? "env/" : "gfx/env/", *name ? name : usual, NULL);
    if (!image_store_load_sky_box(store, stem, sky)) {
        return false;
    }
    if (*name && game == GAME_QUAKE && sky->sky_shape != CLV_SKY_BOX) {
        source_warn(store->in->source, WARNING_MISSING_FILE,
                    "the sky box \"%.60s\" is missing; --data adds a game's folder", stem);
    }
    return true;
}

bool air_load_sky_layers(image_store *store, image_request wanted, clv_material *sky)
{
    clv_stage layers[2];
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        map_image loaded;
        wanted.use = i == 0 ? MIPTEX_SKY_BACK : MIPTEX_SKY_CLOUDS;
        if (!image_store_load(store, wanted, &loaded)) {
            return false;
        }
        if (loaded.image == NO_INDEX) {
            return true;
        }
        float speed = (float)(i + 1) * SKY_SPEED;
        layers[i] = clv_plain_stage();
        layers[i].texture = loaded.image;
        layers[i].coordinates = CLV_COORDINATES_DOME;
        layers[i].steps[0] = uv_scaling(SKY_REPEATS, SKY_REPEATS);
        layers[i].steps[1] = (clv_uv_step){CLV_UV_SCROLL, .values = {speed, speed}};
    }
    layers[1].source = CLV_FACTOR_SRC_ALPHA;
    layers[1].destination = CLV_FACTOR_ONE_MINUS_SRC_ALPHA;
    return source_add_stages(store->in->source, sky, layers, COUNT_OF(layers), store->in->error);
}

// Leaves the values that the text lacks as they are.
static void read_numbers(const char *text, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        double value = g_ascii_strtod(text, &end);
        if (end == text || !isfinite(value)) {
            return;
        }
        values[i] = value;
        text = end;
    }
}

static clv_box bounds_so_far(const clv_source *source)
{
    clv_box bounds = box_empty();
    for (size_t i = 0; i < source->brushwork.brushes.count; i++) {
        bounds = box_union(bounds, source->brushwork.brushes.items[i].bounds);
    }
    return bounds;
}

static bool has_liquid(const clv_source *source, clv_contents liquid)
{
    bool has = false;
    for (size_t i = 0; !has && i < source->brushwork.brushes.count; i++) {
        has = source->brushwork.brushes.items[i].contents == liquid;
    }
    return has;
}

bool air_add_fog(const map_entity *world, quake_game game, reader *in)
{
    // Out of 255: Quake's colours, and how much of them the picture takes.
    static const float tints[][4] = {[CLV_CONTENTS_WATER] = {130, 80, 50, 128},
                                     [CLV_CONTENTS_SLIME] = {0, 25, 5, 150},
                                     [CLV_CONTENTS_LAVA] = {255, 80, 0, 150}};
    clv_source *source = in->source;
    double given[] = {0, USUAL_FOG_GREY, USUAL_FOG_GREY, USUAL_FOG_GREY}, sky = USUAL_SKY_FOG;
    read_numbers(world_text(world, "_fog"), given, COUNT_OF(given));
    read_numbers(world_text(world, "_skyfog"), &sky, 1);
    fog_volume fog = {.bounds = bounds_so_far(source),
                      .density = (float)(clamp(given[0], 0, FOG_UNITS) / FOG_UNITS),
                      .sky = (float)clamp(sky, 0, 1),
                      .falloff = FOG_SQUARED};
    for (size_t k = 0; k < 3; k++) {
        fog.color[k] = (float)clamp(given[k + 1], 0, 1);
    }
    if (game == GAME_QUAKE_3 || box_is_empty(fog.bounds)) {
        return true;
    }
    bool done = fog.density == 0 || ARRAY_PUSH(source->fogs, fog);
    fog.falloff = FOG_TINT;
    for (fog.liquid = CLV_CONTENTS_WATER; done && fog.liquid <= CLV_CONTENTS_LAVA; fog.liquid++) {
        for (size_t k = 0; k < 3; k++) {
            fog.color[k] = tints[fog.liquid][k] / 255;
        }
        fog.density = fog.sky = tints[fog.liquid][3] / 255;
        done = !has_liquid(source, fog.liquid) || ARRAY_PUSH(source->fogs, fog);
    }
    return done || FAIL_MEMORY(in->error);
}
