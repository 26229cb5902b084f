#include "formats/quake/lights.h"

#include "base/input_limits.h"
#include "formats/quake/roles.h"
#include "formats/quake/styles.h"
#include "source/lightmaps.h"

// All of these are in the map's units, or in degrees.
#define USUAL_LIGHT 300.0
#define FALLOFF_UNIT 128.0 // the distance at which an inverse falloff leaves the light as it is
#define USUAL_CONE 40.0
#define SURFACE_SPACING 128.0
#define USUAL_STAND_OFF 2.0
#define USUAL_DIRT_DEPTH 128.0
#define HIGHEST_SKY_RAY 73.0
#define SAMPLE_SPACING 16.0
#define USUAL_COPIES 16.0

// The tools' bounce lacks the division by pi, and counts nothing as nearer than this.
#define BOUNCE_NEAR 128.0
#define BOUNCE_RAYS 64

typedef struct light_reader {
    light_plan *plan;
    const clv_source *source;
    const map_text *parsed;
    const map_entity *world;
    GHashTable *targets; // by name
    double unit;         // of brightness, as a share of a texture's own colour
    bool uses_dirt;
} light_reader;

// The first of some keys, parted by spaces, that the entity has with or without a leading
// underscore.
static const char *key_in(const map_entity *thing, const char *keys)
{
    for (const char *at = keys; *at; at += strcspn(at, " "), at += *at == ' ') {
        size_t length = strcspn(at, " ");
        for (size_t i = thing->pair_count; i-- > 0;) {
            const char *key = thing->pairs[i].key, *bare = key + (*key == '_');
            if (g_ascii_strncasecmp(bare, at, length) == 0 && !bare[length] &&
                *thing->pairs[i].value) {
                return key;
            }
        }
    }
    return NULL;
}

static double number_or(const map_entity *thing, const char *keys, double otherwise)
{
    const char *key = key_in(thing, keys);
    return key ? clamp(entity_number(thing, key), -1e9, 1e9) : otherwise;
}

static double positive_or(const map_entity *thing, const char *keys, double otherwise)
{
    return number_or(thing, keys, 0) > 0 ? number_or(thing, keys, 0) : otherwise;
}

// From 0 to 1, or to 255 if any part is above 1.
static clv_vec3 color_in(const map_entity *thing, const char *keys)
{
    const char *key = key_in(thing, keys);
    clv_vec3 color = key ? vec3_min(vec3_abs(entity_vector(thing, key)), (clv_vec3){1e9, 1e9, 1e9})
                         : (clv_vec3){1, 1, 1};
    return vec3_scale(color, vec3_along(color, vec3_main_axis(color)) > 1 ? 1.0 / 255 : 1);
}

// Yaw, and pitch upwards.
static clv_vec3 direction_in(const map_entity *thing, const char *keys, clv_vec3 otherwise)
{
    const char *key = key_in(thing, keys);
    clv_vec3 angles = vec3_scale(entity_vector(thing, key ? key : ""), radians(1));
    return key ? (clv_vec3){cos(angles.x) * cos(angles.y), sin(angles.x) * cos(angles.y),
                            sin(angles.y)}
               : otherwise;
}

// 1 turns it on, -1 off, and otherwise the world decides.
static dirt_response dirt_in(light_reader *work, const map_entity *thing, const char *key)
{
    double own = number_or(thing, key, 0);
    bool is_on = own > 0 || (own == 0 && number_or(work->world, "dirt dirty", 0) > 0);
    work->uses_dirt |= is_on;
    return (dirt_response){
        is_on ? positive_or(thing, "dirtscale", number_or(work->world, "dirtscale", 1)) : 0,
        positive_or(thing, "dirtgain", positive_or(work->world, "dirtgain", 1))};
}

static double flatness_in(const light_reader *work, const map_entity *thing)
{
    double own = number_or(thing, "anglescale anglesense", -1);
    return 1 - (own >= 0 && own <= 1
                    ? own
                    : clamp(number_or(work->world, "anglescale anglesense", 0.5), 0, 1));
}

static void make_sky(lamp *made, double way)
{
    made->basic.kind = CLV_LAMP_SKY;
    made->basic.direction = (clv_vec3){0, 0, way};
    made->basic.spread = 0;
    made->highest_ray = HIGHEST_SKY_RAY;
}

static bool add_world_lamps(light_reader *work)
{
    static const struct {
        const char *light, *color, *direction, *dirt;
        double sky_way;
    } kinds[] = {
        {"sunlight sun_light", "sunlight_color sun_color", "sunlight_mangle sun_mangle sun_angle",
         "sunlight_dirt", 0},
        {"sun2", "sun2_color", "sun2_mangle", "sunlight_dirt", 0},
        {"sunlight2", "sunlight2_color sunlight_color2", "", "sunlight2_dirt", -1},
        {"sunlight3", "sunlight3_color sunlight_color3", "", "sunlight2_dirt", 1},
    };
    const map_entity *world = work->world;
    bool done = true;
    for (size_t i = 0; done && i < COUNT_OF(kinds); i++) {
        double light = number_or(world, kinds[i].light, 0);
        if (light == 0) {
            continue;
        }
        lamp made = {{.kind = CLV_LAMP_SUN,
                      .color = vec3_scale(color_in(world, kinds[i].color), light * work->unit),
                      .direction = direction_in(world, kinds[i].direction, (clv_vec3){0, 0, -1}),
                      .spread = clamp(number_or(world, "sunlight_penumbra", 0), 0, 180)},
                     flatness_in(work, world),
                     dirt_in(work, world, kinds[i].dirt),
                     .line = world->line};
        if (kinds[i].sky_way != 0) {
            make_sky(&made, kinds[i].sky_way);
        }
        done = ARRAY_PUSH(work->plan->lamps, made);
    }
    return done;
}

// "light" is a brightness, or Half-Life's colour and then a brightness.
static double brightness_in(const map_entity *thing, clv_vec3 *color)
{
    const char *key = key_in(thing, "light");
    g_auto(GStrv) words = g_regex_split_simple("\\s+", key ? entity_text(thing, key) : "", 0, 0);
    bool has_color = g_strv_length(words) >= 3 && *words[0] && *words[2];
    *color = color_in(thing, has_color ? "color light" : "color");
    double light = !has_color ? number_or(thing, "light", 0)
                   : words[3] ? g_ascii_strtod(words[3], NULL)
                              : 0;
    return light != 0 && fabs(light) < 1e9 ? light : USUAL_LIGHT;
}

static void read_falloff(const light_reader *work, const map_entity *thing, double light,
                         lamp *made)
{
    static const clv_falloff by_delay[] = {CLV_FALLOFF_LINEAR, CLV_FALLOFF_INVERSE,
                                           CLV_FALLOFF_SQUARE, CLV_FALLOFF_NONE,
                                           CLV_FALLOFF_NONE,   CLV_FALLOFF_SOFTENED};
    double delay = number_or(thing, "delay", 0);
    if (delay < 0 || (size_t)delay >= COUNT_OF(by_delay)) {
        warnings_add(&work->plan->warnings, (warning){.code = WARNING_ASSUMED},
                     "line %u: a light's \"delay\" is from 0 to 5, so %g is taken as 0",
                     thing->line, delay);
        delay = 0;
    }
    clv_lamp *basic = &made->basic;
    double fade = positive_or(thing, "wait", 1) * positive_or(work->world, "dist", 1);
    basic->falloff = by_delay[(size_t)delay];
    made->is_floor = (size_t)delay == 4;
    basic->range = basic->falloff == CLV_FALLOFF_LINEAR
                       ? positive_or(thing, "falloff", fabs(light) / fade)
                       : FALLOFF_UNIT / fade;
}

static void read_aim(const light_reader *work, const map_entity *thing, clv_lamp *basic)
{
    const map_entity *target = g_hash_table_lookup(work->targets, entity_text(thing, "target"));
    basic->direction = target ? vec3_sub(entity_vector(target, "origin"), basic->position)
                              : direction_in(thing, "mangle", (clv_vec3){0, 0, 0});
    bool follows_surface = number_or(thing, "surface_spotlight", 0) != 0;
    if (follows_surface || !vec3_is_zero(basic->direction)) {
        basic->cone = lesser(positive_or(thing, "angle", USUAL_CONE), 360);
        basic->inner_cone = clamp(number_or(thing, "softangle", 0), 0, basic->cone);
    }
    basic->direction = follows_surface ? (clv_vec3){0, 0, 0} : basic->direction;
}

static bool add_surface_lamps(const light_reader *work, const map_entity *thing, lamp made)
{
    made.basic.kind = CLV_LAMP_SURFACE;
    made.spacing = SURFACE_SPACING;
    made.stand_off = number_or(thing, "surface_offset", USUAL_STAND_OFF);
    const char *name = entity_text(thing, key_in(thing, "surface"));
    size_t before = work->plan->lamps.count;
    bool done = true;
    for (; done && made.basic.material < work->source->materials.count; made.basic.material++) {
        done = g_ascii_strcasecmp(work->source->materials.items[made.basic.material].name, name) !=
                   0 ||
               ARRAY_PUSH(work->plan->lamps, made);
    }
    if (work->plan->lamps.count == before) {
        warnings_add(&work->plan->warnings, (warning){.code = WARNING_UNKNOWN_NAME},
                     "line %u: no face has the texture \"%.60s\" that this light is for",
                     thing->line, name);
    }
    return done;
}

static bool add_light(light_reader *work, const map_entity *thing)
{
    clv_vec3 color;
    double light = brightness_in(thing, &color);
    lamp made = {{.color = vec3_scale(color, light * work->unit),
                  .position = entity_vector(thing, "origin"),
                  .spread = positive_or(thing, "deviance", 0)},
                 flatness_in(work, thing),
                 dirt_in(work, thing, "dirt"),
                 1 - number_or(thing, "bouncescale", 1),
                 .style = (uint32_t)clamp(number_or(thing, "style", 0), 0, NO_STYLE - 1),
                 .line = thing->line};
    read_aim(work, thing, &made.basic);
    if (number_or(thing, "sunlight2 sunlight3", 0) != 0) {
        make_sky(&made, number_or(thing, "sunlight2", 0) != 0 ? -1 : 1);
    } else if (number_or(thing, "sun", 0) != 0) {
        made.basic.kind = CLV_LAMP_SUN;
        made.basic.direction = made.basic.cone > 0 ? made.basic.direction : (clv_vec3){0, 0, -1};
    } else {
        read_falloff(work, thing, light, &made);
        made.copies = (uint32_t)clamp(positive_or(thing, "samples", USUAL_COPIES), 1, 1024);
        // The copies of a linear light each have the whole of it.
        bool is_repeated = made.basic.spread > 0 && made.basic.falloff == CLV_FALLOFF_LINEAR;
        made.basic.color = vec3_scale(made.basic.color, is_repeated ? made.copies : 1);
    }
    return key_in(thing, "surface") ? add_surface_lamps(work, thing, made)
                                    : ARRAY_PUSH(work->plan->lamps, made);
}

static clv_vec3 floor_in(const light_reader *work, const map_entity *thing, const char *keys)
{
    return vec3_scale(color_in(thing, "minlight_color mincolor"),
                      positive_or(thing, keys, 0) * work->unit);
}

static light_rule rule_of(const light_reader *work, const named_part *part)
{
    const map_entity *thing = &work->parsed->entities.items[part->entity];
    bool is_world = entity_is(thing, "worldspawn");
    double shadow = number_or(thing, "shadow", 0);
    return (light_rule){
        part->range.first_brush,
        part->range.brush_count,
        shadow > 0 || (shadow == 0 && !entity_has_model(thing)) ? SHADOW_ON_ALL
        : number_or(thing, "shadowworldonly", 0) > 0            ? SHADOW_ON_WORLD
        : number_or(thing, "shadowself selfshadow", 0) > 0      ? SHADOW_ON_ITSELF
                                                                : SHADOW_ON_NOTHING,
        positive_or(thing, "phong_angle", number_or(thing, "phong", 0) > 0 ? 89 : 0),
        floor_in(work, thing, "minlight"),
        number_or(thing, "lightignore", 0) > 0,
        !is_world && number_or(thing, "dirt", 0) < 0,
        number_or(thing, "bounce", 0) < 0};
}

// Any key of a light that starts with an underscore is for the baker. Those of other entities are
// told by how they start.
static void warn_of_unknown_keys(const light_reader *work, const map_entity *thing,
                                 GHashTable *warned)
{
    static const char known[] =
        " anglescale anglesense bounce bouncecolorscale bouncescale color deviance dirt dirtangle "
        "dirtdepth dirtgain"
        " dirtmode dirtscale dirty falloff light lightignore mincolor minlight minlight_color "
        "minlight_dirt nofill"
        " nostaticlight phong phong_angle samples selfshadow shadow shadowself shadowworldonly "
        "softangle sun sun2"
        " sun2_color sun2_mangle sun_angle sun_color sun_light sun_mangle sunlight sunlight2 "
        "sunlight2_color"
        " sunlight2_dirt sunlight3 sunlight3_color sunlight_color sunlight_color2 sunlight_color3 "
        "sunlight_dirt"
        " sunlight_mangle sunlight_penumbra surface surface_offset surface_spotlight ";
    static const char *const starts[] = {"_autominlight...", "_bounce...", "_dirt...",
                                         "_light...",        "_maxlight",  "_minlight...",
                                         "_phong...",        "_shadow...", "_spotlight...",
                                         "_sun...",          "_surf...",   "_switchableshadow..."};
    for (size_t i = 0; i < thing->pair_count; i++) {
        const char *key = thing->pairs[i].key;
        bool is_for_light =
            entity_is(thing, "light...") && *key == '_' && !name_matches(key, "_tb_...");
        for (size_t k = 0; *key == '_' && k < COUNT_OF(starts); k++) {
            is_for_light |= name_matches(key, starts[k]);
        }
        g_autofree char *lower = is_for_light ? g_ascii_strdown(key + 1, -1) : NULL;
        g_autofree char *word = is_for_light ? g_strdup_printf(" %s ", lower) : NULL;
        if (is_for_light && !strstr(known, word) &&
            g_hash_table_add(warned, g_steal_pointer(&lower))) {
            warnings_add(&work->plan->warnings, (warning){.code = WARNING_UNKNOWN_NAME},
                         "line %u: the lighting key \"%.60s\" is not known, and has no effect",
                         thing->line, key);
        }
    }
}

static void read_world(light_reader *work)
{
    light_plan *plan = work->plan;
    const map_entity *world = work->world;
    plan->basic.texel = SAMPLE_SPACING;
    plan->lift = 1;
    plan->sky_is_a_face = true;
    plan->gamma = positive_or(world, "gamma", 1);
    plan->floor = floor_in(work, world, "minlight light");
    plan->floor_dirt = dirt_in(work, world, "minlight_dirt");
    plan->bounce_dirt = (dirt_response){number_or(world, "dirtscale", 1), plan->floor_dirt.gain};
    plan->dirt_angle = clamp(number_or(world, "dirtangle", 0), 0, 90);
    plan->basic.occlusion_depth =
        work->uses_dirt ? positive_or(world, "dirtdepth", USUAL_DIRT_DEPTH) : 0;
    plan->basic.bounces = (uint32_t)clamp(number_or(world, "bounce", 0), 0, LIMIT_BOUNCES);
    plan->bounce_boost = PI * greater(number_or(world, "bouncescale", 1), 0) - 1;
    plan->bounce_grey = 1 - clamp(number_or(world, "bouncecolorscale", 0), 0, 1);
    plan->bounce_near = BOUNCE_NEAR;
    plan->bounce_rays = BOUNCE_RAYS;
}

bool map_add_lights(clv_source *source, const map_text *parsed, clv_error *error)
{
    g_autoptr(GHashTable) targets = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    light_plan *plan = &source->lighting;
    light_reader work = {
        plan,    source,
        parsed,  &parsed->world,
        targets, .unit = LIGHTMAP_GAIN * positive_or(&parsed->world, "range", 0.5) / 255};
    for (size_t i = parsed->entities.count; i-- > 0;) {
        g_hash_table_insert(targets, (char *)entity_text(&parsed->entities.items[i], "targetname"),
                            &parsed->entities.items[i]);
    }
    g_hash_table_remove(targets, "");
    bool done = ARRAY_RESIZE(plan->patterns, STYLE_COUNT) && add_world_lamps(&work);
    for (size_t i = 0; done && i < parsed->entities.count; i++) {
        const map_entity *thing = &parsed->entities.items[i];
        warn_of_unknown_keys(&work, thing, warned);
        done =
            !entity_is(thing, "light...") || number_or(thing, "nostaticlight", 0) != 0 ||
            box_reach((clv_box){.max = entity_vector(thing, "origin")}) > LIMIT_BRUSH_COORDINATE ||
            add_light(&work, thing);
    }
    for (size_t i = 0; done && i < source->parts.count; i++) {
        done = source->parts.items[i].range.brush_count == 0 ||
               ARRAY_PUSH(plan->rules, rule_of(&work, &source->parts.items[i]));
    }
    if (done) {
        styles_find_patterns(parsed, plan->patterns.items);
        read_world(&work);
    }
    plan->is_wanted = plan->lamps.count > 0;
    return done || FAIL_MEMORY(error);
}

bool map_lights_need_colors(const map_text *parsed)
{
    bool needs = number_or(&parsed->world, "bouncecolorscale", 0) > 0;
    for (size_t i = 0; !needs && i < parsed->entities.count; i++) {
        double alpha = entity_number(&parsed->entities.items[i], "alpha");
        needs = alpha > 0 && alpha < 1 && number_or(&parsed->entities.items[i], "shadow", 0) > 0;
    }
    return needs;
}
