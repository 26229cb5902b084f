// The colour of each sector's light, and its fog.
#include "formats/doom/plan_builder.h"
#include "source/plan_ray.h"

enum {
    COLOR_SETTER = 9038, // the next thing sets the fog
    SECTOR_IS_OUTSIDE = 87,
    // Fog that has no density of its own is as thick as the sector is dark.
    THINNEST_FOG = 30,
    LIGHT_WITH_NO_FOG = 248,
};

// GZDoom's fog of density 1 leaves 1 / e of a colour at this depth. Maps give twice the density.
#define FOG_DEPTH 64000.0
#define MOST_GIVEN_DENSITY 512.0

// A texture's name gives a colour as RRGGBB, or in Legacy as #RRGGBB and then a letter from A to Z
// for how strongly it tints the light.
static void take_color(const plan_builder *work, const char *name, bool is_fog, uint32_t *color)
{
    if (!name || picture_cache_has_texture(&work->materials->pictures, name)) {
        return;
    }
    bool is_legacy = name[0] == '#';
    g_autofree char *digits = g_strndup(name + is_legacy, is_legacy ? 6 : LUMP_NAME_LENGTH);
    guint64 value;
    if (!g_ascii_string_to_unsigned(digits, 16, 0, WHITE, &value, NULL)) {
        return;
    }
    double strength =
        is_legacy && !is_fog ? clamp((name[strlen(digits) + 1] - 'A') / 25.0, 0, 1) : 1;
    *color = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        double channel = (double)(value >> shift & UINT8_MAX) / UINT8_MAX;
        *color |= (uint32_t)color_byte(1 + strength * (channel - 1)) << shift;
    }
}

static void apply_color_line(plan_builder *work, const control_line *control)
{
    const map_sidedef *face = map_side_of(work->map, &work->map->lines.items[control->line], 0);
    uint32_t light = NO_COLOR, fog = NO_COLOR;
    if (face) {
        take_color(work, face->textures[UPPER], false, &light);
        take_color(work, face->textures[LOWER], true, &fog);
    }
    FOR_EACH_TAGGED (work->sector_tags, control->effect.arguments[0], at) {
        map_sector *sector = &work->map->sectors.items[at->index];
        sector->light_color = light == NO_COLOR ? sector->light_color : light;
        sector->fog_color = fog == NO_COLOR ? sector->fog_color : fog;
    }
}

static void apply_color_thing(plan_builder *work, const map_thing *thing)
{
    uint32_t index = plan_sector_by_ray(work->plan, (plan_point){thing->x, thing->y}), color = 0;
    for (size_t k = 0; k < 3; k++) {
        color = color << 8 | color_byte(thing->arguments[k] / UINT8_MAX);
    }
    if (index != NO_INDEX && thing->type == COLOR_SETTER) {
        work->map->sectors.items[index].light_color = color;
        work->map->sectors.items[index].desaturation = thing->arguments[3] / UINT8_MAX;
    } else if (index != NO_INDEX) {
        work->map->sectors.items[index].fog_color = color;
    }
}

void apply_colors(plan_builder *work)
{
    doom_map *map = work->map;
    const map_info *info = &work->materials->info;
    FOR_EACH_CONTROL (work, control) {
        if (control->effect.special == STATIC_INIT && control->effect.arguments[1] == INIT_COLOR) {
            apply_color_line(work, control);
        }
    }
    for (size_t i = 0; map->has_hexen_specials && i < map->things.count; i++) {
        if (map_index(map->things.items[i].type - COLOR_SETTER, 2) != NO_INDEX) {
            apply_color_thing(work, &map->things.items[i]);
        }
    }
    for (size_t i = 0; i < map->sectors.count; i++) {
        map_sector *sector = &map->sectors.items[i];
        bool is_outside =
            sector->flats[CEILING].texture == info->sky_flat ||
            (map->has_hexen_specials && (uint8_t)(int)sector->special == SECTOR_IS_OUTSIDE);
        uint32_t usual = info->fog_colors[is_outside && info->fog_colors[1] != NO_COLOR];
        sector->fog_color = sector->fog_color != NO_COLOR ? sector->fog_color
                            : usual != NO_COLOR           ? usual
                                                          : 0;
        if (sector->wall_colors[LOWER] != sector->wall_colors[UPPER]) {
            omissions_note(&map->omitted, OMIT_COLOR_EFFECTS, "sector %zu", i);
        }
    }
}

static double fog_density_of(const map_sector *sector, const map_info *info)
{
    bool is_outside = sector->fog_color == info->fog_colors[1] && info->fog_densities[1] > 0;
    double given = sector->fog_density > 0  ? sector->fog_density
                   : sector->fog_color != 0 ? info->fog_densities[is_outside]
                                            : 0;
    if (given > 0) {
        return lesser(given, MOST_GIVEN_DENSITY) / 2 / FOG_DEPTH;
    }
    return sector->fog_color == 0 || sector->light >= LIGHT_WITH_NO_FOG
               ? 0
               : clamp(UINT8_MAX - sector->light, THINNEST_FOG, UINT8_MAX) / FOG_DEPTH;
}

// `known` maps the bytes of each atmosphere so far to its number.
static bool number_atmosphere(plan_builder *work, const map_sector *sector, GHashTable *known,
                              uint32_t *number)
{
    atmosphere made = {.desaturation = (float)clamp(sector->desaturation, 0, 1),
                       .fog_density = (float)fog_density_of(sector, &work->materials->info)};
    if (sector->light_color == WHITE && made.desaturation == 0 && made.fog_density == 0) {
        *number = 0;
        return true;
    }
    color_to_floats(sector->light_color, made.color);
    color_to_floats(sector->fog_color, made.fog_color);
    g_autoptr(GBytes) key = g_bytes_new(&made, sizeof made);
    const uint32_t *held = g_hash_table_lookup(known, key);
    *number = held ? *held : (uint32_t)work->source->atmospheres.count + 1;
    if (!held) {
        g_hash_table_insert(known, g_steal_pointer(&key), g_memdup2(number, sizeof *number));
    }
    return held || source_add_atmosphere(work->source, made, work->error);
}

bool add_atmospheres(plan_builder *work)
{
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    bool done = true;
    for (size_t i = 0; done && i < work->map->sectors.count; i++) {
        plan_sector *made = &work->plan->sectors.items[i];
        done = number_atmosphere(work, &work->map->sectors.items[i], known, &made->atmosphere);
        made->flats[FLOOR].atmosphere = made->flats[CEILING].atmosphere = made->atmosphere;
    }
    return done;
}
