#include "read/doom/looks.h"

#include "base/hash.h"
#include "read/textures.h"

enum {
    STOCK_TICS = 8,
    MOST_FRAMES = 256,
    ANIMATED_RECORD_SIZE = 23,
    ANIMATED_END = 255,
    SKY_TEXELS_IN_A_TURN = 1024,
    PLACEHOLDER_SIDE = 64,
};

// An animation is all the textures or flats from one name to another, in the file's order.
typedef struct cycle {
    bool is_flat;
    uint32_t tics;
    size_t count;
    const char *names[MOST_FRAMES];
} cycle;

// The game's own, as pairs of the first and the last.
#define STOCK_FLATS                                                                                \
    "BLOOD1 BLOOD3 FWATER1 FWATER4 LAVA1 LAVA4 NUKAGE1 NUKAGE3 RROCK05 RROCK08 SLIME01 SLIME04 "   \
    "SLIME05 SLIME08 SLIME09 SLIME12 SWATER1 SWATER4"
#define STOCK_WALLS                                                                                \
    "BFALL1 BFALL4 BLODGR1 BLODGR4 BLODRIP1 BLODRIP4 DBRAIN1 DBRAIN4 FIREBLU1 FIREBLU2 FIRELAV3 "  \
    "FIRELAVA FIREMAG1 FIREMAG3 FIREWALA FIREWALL GSTFONT1 GSTFONT3 ROCKRED1 ROCKRED3 SFALL1 "     \
    "SFALL4 SLADRIP1 SLADRIP3 WFALL1 WFALL4"

// Takes the name as the next of the cycle that runs from `first` to `last`. True once it is whole.
static bool extend(cycle *frames, const char *name, const char *first, const char *last)
{
    frames->count = strcmp(name, first) == 0 ? 0 : frames->count;
    if (frames->count < MOST_FRAMES && (frames->count > 0 || strcmp(name, first) == 0)) {
        frames->names[frames->count++] = name;
    }
    return frames->count > 1 && strcmp(frames->names[frames->count - 1], last) == 0;
}

static void add_cycle(look_set *set, bool is_flat, const char *first, const char *last,
                      uint32_t tics)
{
    const gallery *art = &set->art;
    cycle frames = {.is_flat = is_flat, .tics = MAX(tics, 1)};
    bool is_whole = false;
    if (is_flat) {
        // A file that replaces only some frames leaves the order to the one beneath it.
        for (const lump *start = lump_find(&art->lumps, SPACE_FLATS, first); start && !is_whole;
             start = start->earlier) {
            const lump *end = art->lumps.lumps.items + art->lumps.lumps.count;
            for (const lump *at = start;
                 !is_whole && at < end && at->space == SPACE_FLATS && at->rank == start->rank;
                 at++) {
                is_whole = extend(&frames, at->name, first, last);
            }
        }
    } else {
        const composite *at = g_hash_table_lookup(art->composite_of_name, first);
        for (; at && !is_whole && at < art->composites.items + art->composites.count; at++) {
            is_whole = extend(&frames, at->name, first, last);
        }
    }
    if (is_whole) {
        g_ptr_array_add(set->cycles, g_memdup2(&frames, sizeof frames));
    }
}

// Boom's ANIMATED lump takes the place of the game's own list.
static void find_cycles(look_set *set)
{
    lump_stack *lumps = &set->art.lumps;
    byte_span table = lump_bytes(lumps, lump_find(lumps, SPACE_GLOBAL, "ANIMATED"));
    for (size_t at = 0; at + ANIMATED_RECORD_SIZE <= table.size && table.start[at] != ANIMATED_END;
         at += ANIMATED_RECORD_SIZE) {
        char first[LUMP_NAME_LENGTH + 1], last[LUMP_NAME_LENGTH + 1];
        lump_name_from(table.start + at + 1, last);
        lump_name_from(table.start + at + 10, first);
        add_cycle(set, table.start[at] % 2 == 0, first, last, u32_at(table.start + at + 19));
    }
    for (int is_flat = 0; table.size == 0 && is_flat < 2; is_flat++) {
        g_auto(GStrv) names = g_strsplit(is_flat ? STOCK_FLATS : STOCK_WALLS, " ", -1);
        for (char **pair = names; *pair; pair += 2) {
            add_cycle(set, is_flat, pair[0], pair[1], STOCK_TICS);
        }
    }
}

static bool animate(look_set *set, const cycle *frames, size_t start, material *made)
{
    uint32_t images[MOST_FRAMES];
    for (size_t i = 0; i < frames->count; i++) {
        picture frame;
        if (!gallery_texture(&set->art, frames->names[(start + i) % frames->count], frames->is_flat,
                             &frame)) {
            return false;
        }
        images[i] = frame.image == NO_INDEX ? made->texture : frame.image;
    }
    made->frame_seconds = (float)frames->tics / TICS_PER_SECOND;
    return scene_add_frames(set->art.in->scene, made, images, frames->count, set->art.in->error);
}

static bool animate_if_listed(look_set *set, const char *name, bool is_flat, material *made)
{
    for (guint i = set->cycles->len; i-- > 0;) {
        const cycle *frames = set->cycles->pdata[i];
        for (size_t k = 0; frames->is_flat == is_flat && k < frames->count; k++) {
            if (strcmp(frames->names[k], name) == 0) {
                return animate(set, frames, k, made);
            }
        }
    }
    return true;
}

// By the episode, or by the third of the game that the map is in.
static const char *sky_of(const char *map)
{
    static const char *const skies[] = {"SKY1", "SKY2", "SKY3", "SKY4"};
    if (g_ascii_toupper(map[0]) == 'E' && map[1] >= '1' && map[1] <= '4') {
        return skies[map[1] - '1'];
    }
    guint64 number =
        g_ascii_strncasecmp(map, "MAP", 3) == 0 ? g_ascii_strtoull(map + 3, NULL, 10) : 0;
    return skies[(number >= 12) + (number >= 21)];
}

material doom_material(const char *name, uint32_t image_index)
{
    material made = material_plain();
    made.name = name;
    made.texture = image_index;
    made.nearest = made.sector_light = true;
    return made;
}

static void blend_sheet(material *made, look_request request, bool is_graded)
{
    made->thin = made->front_only = true; // each side of a line has a sheet of its own
    made->opacity = request.opacity;
    made->wrap[1] = request.repeats ? WRAP_REPEAT : WRAP_CLAMP;
    material_choose_blend(made, is_graded ? ALPHA_GRADED : ALPHA_CUT_OUT);
    if (request.is_additive) {
        made->blend = BLEND_ADDITIVE;
        made->cutoff = 0;
    }
}

static bool make_look(look_set *set, look_request request, look *found)
{
    reader *in = set->art.in;
    bool is_flat = request.use >= ON_FLOOR;
    bool is_sky = is_flat && g_strcmp0(request.name, "F_SKY1") == 0;
    const char *name = is_sky ? sky_of(in->map) : request.name ? request.name : "-";
    picture shown;
    if (!gallery_texture(&set->art, name, is_flat && !is_sky, &shown)) {
        return false;
    }
    if (shown.image == NO_INDEX) {
        texture stand_in;
        if (!scene_note_missing_texture(in->scene, name, in->error) ||
            !texture_placeholder(in, &stand_in)) {
            return false;
        }
        shown = (picture){stand_in.image, PLACEHOLDER_SIDE, PLACEHOLDER_SIDE, .left = 0};
    }
    material made = doom_material(name, shown.image);
    made.overhead = request.use == ON_CEILING;
    made.scroll[0] = request.scroll[0] / (float)shown.width;
    made.scroll[1] = request.scroll[1] / (float)shown.height;
    if (is_sky) {
        made.sky = true;
        made.sector_light = false;
        made.sky_shape = SKY_PANORAMA;
        made.sky_repeats = MAX(1, (float)SKY_TEXELS_IN_A_TURN / (float)shown.width);
    } else if (request.use == ON_SHEET) {
        blend_sheet(&made, request, shown.is_graded);
    }
    *found = (look){request, (uint32_t)in->scene->materials.count, shown.width, shown.height};
    return animate_if_listed(set, name, is_flat, &made) &&
           scene_add_material(in->scene, made, in->error);
}

static bool requests_match(const look_request *a, const look_request *b)
{
    return a->name == b->name && a->use == b->use && a->is_additive == b->is_additive &&
           a->repeats == b->repeats && a->opacity == b->opacity && a->scroll[0] == b->scroll[0] &&
           a->scroll[1] == b->scroll[1];
}

bool looks_find(look_set *set, look_request request, look *found)
{
    index_search search = {.hash = hash_mix((uintptr_t)request.name, request.use)};
    for (uint32_t i; (i = index_table_next(&set->known, &search)) != NO_INDEX;) {
        if (requests_match(&set->made.items[i].request, &request)) {
            *found = set->made.items[i];
            return true;
        }
    }
    clv_error *error = set->art.in->error;
    if (set->made.count == LIMIT_MAP_TEXTURES) {
        return FAIL(error, CLV_ERROR_LIMIT, "the map uses more than %u textures",
                    LIMIT_MAP_TEXTURES);
    }
    return make_look(set, request, found) &&
           ((index_table_add(&set->known, search.hash, (uint32_t)set->made.count) &&
             ARRAY_PUSH(set->made, *found)) ||
            FAIL_MEMORY(error));
}

void looks_warn(const look_set *set)
{
    clv_scene *scene = set->art.in->scene;
    size_t count = scene->missing_textures.count;
    if (count == 0) {
        return;
    }
    scene_warn(scene, WARNING_MISSING_TEXTURE, "%zu %s missing (%s%.40s); %s", count,
               count == 1 ? "texture is" : "textures are",
               count == 1 ? "" : "the first: ", scene->missing_textures.items[0],
               set->art.lumps.has_iwad
                   ? "give the IWAD or texture WAD that the map was made for with --data"
                   : "no IWAD was found: give one with --data, set DOOMWADDIR to its folder, or "
                     "install Freedoom");
}

bool looks_open(look_set *set, reader *in, GBytes *wad)
{
    *set = (look_set){.cycles = g_ptr_array_new_with_free_func(g_free)};
    if (!gallery_open(&set->art, in, wad)) {
        return false;
    }
    find_cycles(set);
    return true;
}

void looks_close(look_set *set)
{
    gallery_close(&set->art);
    ARRAY_FREE(set->made);
    index_table_free(&set->known);
    g_ptr_array_unref(set->cycles);
}
