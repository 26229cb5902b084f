// ZDoom's MAPINFO and ZMAPINFO, Hexen's older MAPINFO, UMAPINFO, DMAPINFO and Eternity's EMAPINFO.
//
// One reader serves them all, because each is a heading that names a map and then keys with values.
// They differ in whether they have braces and '='. Keys that change no picture are skipped.
#include "formats/doom/map_info.h"

#include "formats/doom/script.h"

// The game's 320 by 200 pixels filled a screen of 4 by 3.
#define GAME_PIXEL_ASPECT 1.2

// Hexen's FOGMAP, as GZDoom draws it.
#define FOG_TABLE_COLOR 0x808080U
#define FOG_TABLE_DENSITY 140

// Hexen gives a sky's speed in these parts of a texel.
#define HEXEN_SPEED_UNITS 256

typedef struct info_reader {
    const doom_map *map;
    reader *in;
    map_info own;      // of the map that is being opened
    map_info defaults; // for the maps that this lump goes on to define
    map_info game;     // the defaults that each lump starts with
    map_info *target;  // of the keys under the last heading, or NULL
    const char *sky_flat;
    unsigned depth;
    bool is_in_game_info, adds_to_earlier, is_hexen, has_sections;
} info_reader;

// By the episode, or by the third of the game that the map is in.
static const char *stock_sky(const char *map)
{
    static const char *const skies[] = {"SKY1", "SKY2", "SKY3", "SKY4"};
    if (g_ascii_toupper(map[0]) == 'E' && map[1] >= '1' && map[1] <= '4') {
        return skies[map[1] - '1'];
    }
    guint64 number =
        g_ascii_strncasecmp(map, "MAP", 3) == 0 ? g_ascii_strtoull(map + 3, NULL, 10) : 0;
    return skies[(number >= 12) + (number >= 21)];
}

static bool take_name(const info_reader *work, scanner *scan, const char **name)
{
    word text;
    if (!script_word(scan, &text, "the name of a texture")) {
        return false;
    }
    g_autofree char *upper = g_ascii_strup(text.start, (gssize)text.length);
    *name = map_hold_name(work->map, upper);
    return true;
}

static bool take_sky(info_reader *work, scanner *scan, int which)
{
    double *speed = &work->target->sky_speeds[which];
    *speed = 0;
    if (!take_name(work, scan, &work->target->skies[which])) {
        return false;
    }
    if (!work->has_sections && (script_take(scan, ',') || script_is_at_number(scan)) &&
        !script_fraction(scan, speed)) {
        return false;
    }
    *speed /= work->is_hexen ? HEXEN_SPEED_UNITS : 1;
    return true;
}

static bool take_fog(const info_reader *work, scanner *scan, uint32_t *color)
{
    word text;
    if (!script_word(scan, &text, "a colour")) {
        return false;
    }
    if (!script_color_of(text, color)) {
        *color = NO_COLOR;
        source_warn(work->in->source, WARNING_UNKNOWN_NAME,
                    "left out the fog \"%.*s\"; write its colour as \"rr gg bb\"",
                    WORD_ARGUMENTS(text));
    }
    return true;
}

static bool take_fade_table(info_reader *work, scanner *scan)
{
    word name;
    if (!script_word(scan, &name, "the name of a lump")) {
        return false;
    }
    if (!word_is(name, "colormap")) {
        work->target->fog_colors[0] = FOG_TABLE_COLOR;
        work->target->fog_densities[0] = FOG_TABLE_DENSITY;
    }
    return true;
}

static bool read_key(info_reader *work, scanner *scan, word key)
{
    map_info *info = work->target;
    bool *flags[] = {&info->has_no_contrast, &info->pans_in_world_units, &info->start_has_height,
                     &info->has_two_sky_layers};
    double *numbers[] = {&info->fog_densities[0], &info->fog_densities[1], &info->pixel_aspect};
    int flag = word_index(key, "evenlighting forceworldpanning useplayerstartz doublesky");
    int number = word_index(key, "fogdensity outsidefogdensity pixelratio");
    int sky = word_index(key, "sky2 sky2name sky1 skybox skytexture skyname");
    int fog = word_index(key, "fade outsidefog fadetable");
    if (flag < 0 && number < 0 && sky < 0 && fog < 0) {
        return true;
    }
    bool has_value = script_take(scan, '=');
    if (flag >= 0) {
        word value = {0};
        bool done = !has_value || script_word(scan, &value, "true or false");
        *flags[flag] = word_index(value, "0 false no off") < 0;
        return done;
    }
    return number >= 0 ? script_fraction(scan, numbers[number])
           : sky >= 0  ? take_sky(work, scan, sky < 2)
           : fog < 2   ? take_fog(work, scan, &info->fog_colors[fog])
                       : take_fade_table(work, scan);
}

// Hexen gives a map's number in place of its name.
static bool read_map_heading(info_reader *work, scanner *scan)
{
    word name;
    if (!script_word(scan, &name, "the name of a map")) {
        return false;
    }
    g_autofree char *text = g_strndup(name.start, name.length);
    guint64 number;
    work->is_hexen = g_ascii_string_to_unsigned(text, 10, 0, 99, &number, NULL);
    g_autofree char *numbered = g_strdup_printf("MAP%02u", work->is_hexen ? (unsigned)number : 0);
    bool is_own = word_is(name, work->in->map) ||
                  (work->is_hexen && g_ascii_strcasecmp(numbered, work->in->map) == 0);
    work->target = is_own ? &work->own : NULL;
    work->own = is_own && !work->adds_to_earlier ? work->defaults : work->own;
    return true;
}

static bool read_heading(info_reader *work, scanner *scan, word heading)
{
    work->is_in_game_info = word_is(heading, "gameinfo");
    if (word_is(heading, "defaultmap")) {
        work->defaults = work->game;
    }
    work->target = word_is(heading, "gamedefaults")                       ? &work->game
                   : word_index(heading, "defaultmap adddefaultmap") >= 0 ? &work->defaults
                                                                          : NULL;
    return !word_is(heading, "map") || read_map_heading(work, scan);
}

// EMAPINFO has a heading in brackets or a key on each line, and its values need no quotes.
static bool read_section_line(info_reader *work, scanner *scan, word first)
{
    bool done = word_is(first, "[") ? read_map_heading(work, scan)
                                    : !work->target || read_key(work, scan, first);
    scan->at += strcspn(scan->at, "\r\n");
    return done;
}

static bool read_statement(void *context, scanner *scan, word first)
{
    info_reader *work = context;
    if (work->has_sections) {
        return read_section_line(work, scan, first);
    }
    if (word_is(first, "{")) {
        work->depth++;
    } else if (word_is(first, "}")) {
        work->depth -= work->depth > 0;
        work->defaults = work->target == &work->game ? work->game : work->defaults;
        work->target = work->depth > 0 ? work->target : NULL;
    } else if (work->depth == 0 &&
               word_index(first, "map defaultmap adddefaultmap gamedefaults gameinfo clusterdef "
                                 "episode skill") >= 0) {
        return read_heading(work, scan, first);
    } else if (work->is_in_game_info && word_is(first, "skyflatname")) {
        return script_mark(scan, '=') && take_name(work, scan, &work->sky_flat);
    } else if (work->target) {
        return read_key(work, scan, first);
    }
    return true;
}

static int by_rank(const void *a, const void *b)
{
    unsigned first = (*(const lump *const *)a)->rank, second = (*(const lump *const *)b)->rank;
    return (first > second) - (first < second);
}

// A file may describe its maps for several engines. Only its first kind of these is read.
static GPtrArray *choose_lumps(const lump_stack *lumps)
{
    static const char *const names[] = {"ZMAPINFO", "MAPINFO", "UMAPINFO", "DMAPINFO", "EMAPINFO"};
    GPtrArray *chosen = g_ptr_array_new();
    g_autoptr(GHashTable) name_of_rank = g_hash_table_new(g_int_hash, g_int_equal);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        g_autoptr(GPtrArray) named = lumps_named(lumps, names[i]);
        for (guint k = 0; k < named->len; k++) {
            lump *text = named->pdata[k];
            const char *taken = g_hash_table_lookup(name_of_rank, &text->rank);
            if (!taken || taken == names[i]) {
                g_hash_table_insert(name_of_rank, &text->rank, (void *)names[i]);
                g_ptr_array_add(chosen, text);
            }
        }
    }
    g_ptr_array_sort(chosen, by_rank);
    return chosen;
}

map_info map_info_read(const doom_map *map, lump_stack *lumps)
{
    map_info plain = {.fog_colors = {NO_COLOR, NO_COLOR}, .pixel_aspect = GAME_PIXEL_ASPECT};
    info_reader work = {map, lumps->in, .own = plain, .game = plain,
                        .sky_flat = map_hold_name(map, "F_SKY1")};
    g_autoptr(GPtrArray) chosen = choose_lumps(lumps);
    for (guint i = 0; i < chosen->len; i++) {
        const lump *text = chosen->pdata[i];
        work.defaults = work.game;
        work.target = NULL;
        work.depth = 0;
        work.is_in_game_info = work.is_hexen = false;
        work.adds_to_earlier = strcmp(text->name, "UMAPINFO") == 0;
        work.has_sections = strcmp(text->name, "EMAPINFO") == 0;
        script_read(lumps, text, read_statement, &work);
    }
    map_info found = work.own;
    found.sky_flat = work.sky_flat;
    found.skies[0] =
        found.skies[0] ? found.skies[0] : map_hold_name(map, stock_sky(lumps->in->map));
    found.pixel_aspect =
        found.pixel_aspect > 0 ? clamp(found.pixel_aspect, 0.1, 10) : GAME_PIXEL_ASPECT;
    return found;
}
