#include "formats/doom/materials.h"

#include "base/hash.h"
#include "formats/common/textures.h"

enum {
    STOCK_TICS = 8,
    MOST_FRAMES = 256,
    ANIMATED_RECORD_SIZE = 23,
    ANIMATED_END = 255,
    SKY_TEXELS_IN_A_TURN = 1024,
    OFFSETS_IN_A_TURN = 65536,
    SKY_ROWS = 128,
    SKY_HORIZON_ROW = 100,
    TALL_SKY_ROWS = 200,
    MOST_SKY_ROWS = 240,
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

// Appends the name if it belongs to the animation from `first` to `last`. Returns true once the
// animation is complete.
static bool extend(cycle *frames, const char *name, const char *first, const char *last)
{
    frames->count = strcmp(name, first) == 0 ? 0 : frames->count;
    if (frames->count < MOST_FRAMES && (frames->count > 0 || strcmp(name, first) == 0)) {
        frames->names[frames->count++] = name;
    }
    return frames->count > 1 && strcmp(frames->names[frames->count - 1], last) == 0;
}

static void add_cycle(material_set *set, bool is_flat, const char *first, const char *last,
                      uint32_t tics)
{
    const picture_cache *pictures = &set->pictures;
    cycle frames = {.is_flat = is_flat, .tics = MAX(tics, 1)};
    bool is_whole = false;
    if (is_flat) {
        // A file that replaces only some frames leaves the order to the one beneath it.
        for (const lump *start = lump_find(&pictures->lumps, SPACE_FLATS, first);
             start && !is_whole; start = start->earlier) {
            const lump *end = pictures->lumps.lumps.items + pictures->lumps.lumps.count;
            for (const lump *at = start;
                 !is_whole && at < end && at->space == SPACE_FLATS && at->rank == start->rank;
                 at++) {
                is_whole = extend(&frames, at->name, first, last);
            }
        }
    } else {
        const composite *at = g_hash_table_lookup(pictures->composite_of_name, first);
        for (; at && !is_whole && at < pictures->composites.items + pictures->composites.count;
             at++) {
            is_whole = extend(&frames, at->name, first, last);
        }
    }
    if (is_whole) {
        g_ptr_array_add(set->cycles, g_memdup2(&frames, sizeof frames));
    }
}

// Boom's ANIMATED lump takes the place of the game's own list.
static void find_cycles(material_set *set)
{
    lump_stack *lumps = &set->pictures.lumps;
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

static bool animate(material_set *set, const cycle *frames, size_t start, clv_material *made)
{
    uint32_t images[MOST_FRAMES];
    for (size_t i = 0; i < frames->count; i++) {
        picture frame;
        if (!picture_cache_texture(&set->pictures, frames->names[(start + i) % frames->count],
                                   frames->is_flat, &frame)) {
            return false;
        }
        images[i] = frame.image == NO_INDEX ? made->texture : frame.image;
    }
    made->frame_seconds = (float)frames->tics / TICS_PER_SECOND;
    return source_add_frames(set->pictures.in->source, made, images, frames->count,
                             set->pictures.in->error);
}

static bool animate_if_listed(material_set *set, const char *name, bool is_flat, clv_material *made)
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

void color_to_floats(uint32_t color, float floats[3])
{
    for (unsigned k = 0; k < 3; k++) {
        floats[k] = (float)(color >> (16 - 8 * k) & UINT8_MAX) / UINT8_MAX;
    }
}

clv_material doom_material(const char *name, uint32_t image_index)
{
    clv_material made = clv_plain_material();
    made.name = name;
    made.texture = image_index;
    made.nearest = made.sector_light = true;
    return made;
}

// For a sheet or a face of a slab, which have a face of their own on each side.
static void blend(clv_material *made, material_request request, alpha_use alpha)
{
    made->front_only = true;
    made->opacity = request.opacity;
    made->wrap[1] = request.use == ON_SHEET && !request.repeats ? CLV_WRAP_CLAMP : CLV_WRAP_REPEAT;
    material_choose_blend(made, alpha);
    if (request.is_additive) {
        made->blend = CLV_BLEND_ADDITIVE;
        made->cutoff = 0;
    }
    // What cannot be seen at all is cut out, and so needs no ordering.
    if (request.use != ON_SHEET && request.opacity == 0) {
        made->blend = CLV_BLEND_OPAQUE;
        made->cutoff = 1;
    }
}

// The ports keep the foot of a taller sky where the game's is, 28 rows under the horizon. From 200
// rows on, the horizon is at row 200, and a sky of over 240 is squeezed to that.
static void shape_sky(clv_material *made, material_request request, const material *found)
{
    double rows = clamp(found->size[1], SKY_ROWS, MOST_SKY_ROWS);
    double horizon = rows < TALL_SKY_ROWS ? rows - (SKY_ROWS - SKY_HORIZON_ROW) : TALL_SKY_ROWS;
    double repeats =
        greater(1, SKY_TEXELS_IN_A_TURN / found->size[0]) * (request.is_mirrored ? -1 : 1);
    made->sky = true;
    made->sector_light = false;
    made->sky_shape = CLV_SKY_PANORAMA;
    made->sky_repeats = (float)repeats;
    made->sky_rows = (float)rows;
    double across =
        request.is_transferred ? repeats / OFFSETS_IN_A_TURN : repeats / SKY_TEXELS_IN_A_TURN;
    made->uv_offset[0] = (float)(request.sky_offset[0] * across);
    made->uv_offset[1] = (float)((horizon - SKY_HORIZON_ROW) / rows +
                                 remainder(request.sky_offset[1] / found->size[1], 1));
    made->scroll[0] = (float)(request.scroll[0] * TICS_PER_SECOND * across);
    made->scroll[1] = 0;
}

static bool find_picture(material_set *set, material_request request, const char *name,
                         picture *shown)
{
    reader *in = set->pictures.in;
    if (!request.name && (request.use == ON_SLAB_SIDE || request.use == ON_SLAB_FLAT)) {
        *shown = NO_PICTURE;
        shown->width = shown->height = 1;
        return true;
    }
    if (!picture_cache_texture(&set->pictures, name, request.use >= ON_FLOOR && !request.is_sky,
                               shown)) {
        return false;
    }
    omissions_note(&set->pictures.map->omitted, definitions_omit(&set->pictures.definitions, name),
                   "texture %s", name);
    if (shown->image != NO_INDEX) {
        return true;
    }
    texture stand_in;
    if (!source_note_missing_texture(in->source, name, in->error) ||
        !texture_placeholder(in, &stand_in)) {
        return false;
    }
    *shown = (picture){stand_in.image, PLACEHOLDER_SIDE, PLACEHOLDER_SIDE, .scale = {1, 1}};
    return true;
}

static bool make_material(material_set *set, material_request request, material *found)
{
    clv_source *source = set->pictures.in->source;
    bool is_flat = request.use >= ON_FLOOR && !request.is_sky;
    const char *name = request.name ? request.name : "-";
    picture shown;
    if (!find_picture(set, request, name, &shown)) {
        return false;
    }
    *found = (material){request, (uint32_t)source->materials.count, .is_null = shown.is_null,
                        .pans_in_world_units =
                            is_flat || shown.pans_in_world_units || set->info.pans_in_world_units};
    clv_material made = doom_material(name, shown.image);
    made.overhead = request.use == ON_CEILING;
    color_to_floats(request.color, made.color);
    for (size_t k = 0; k < 2; k++) {
        double texels = k == 0 ? shown.width : shown.height;
        found->size[k] = texels / shown.scale[k];
        found->pan_units[k] = found->pans_in_world_units ? found->size[k] : texels;
        made.scroll[k] = request.scroll[k] * TICS_PER_SECOND *
                         (found->pans_in_world_units ? request.stretch[k] : 1) /
                         (float)found->pan_units[k];
    }
    if (request.is_sky) {
        shape_sky(&made, request, found);
    } else if (request.use == ON_SHEET) {
        blend(&made, request, shown.is_graded ? ALPHA_GRADED : ALPHA_CUT_OUT);
    } else if (request.use == ON_SLAB_SIDE || request.use == ON_SLAB_FLAT) {
        blend(&made, request,
              shown.image == NO_INDEX ? ALPHA_NONE
                                      : image_alpha(&source->images.items[shown.image]));
    }
    return animate_if_listed(set, name, is_flat, &made) &&
           source_add_material(source, made, set->pictures.in->error);
}

static bool pairs_match(const float a[2], const float b[2])
{
    return a[0] == b[0] && a[1] == b[1];
}

static bool requests_match(const material_request *a, const material_request *b)
{
    return a->name == b->name && a->use == b->use && a->is_additive == b->is_additive &&
           a->repeats == b->repeats && a->is_sky == b->is_sky && a->is_mirrored == b->is_mirrored &&
           a->is_transferred == b->is_transferred && a->opacity == b->opacity &&
           a->color == b->color && pairs_match(a->scroll, b->scroll) &&
           pairs_match(a->stretch, b->stretch) && pairs_match(a->sky_offset, b->sky_offset);
}

bool materials_find(material_set *set, material_request request, material *found)
{
    for (size_t k = 0; k < 2; k++) {
        request.stretch[k] = request.scroll[k] == 0 ? 0 : request.stretch[k];
    }
    index_search search = {
        .hash = hash_mix((uintptr_t)request.name, (uint64_t)request.color << 8 | request.use)};
    for (uint32_t i; (i = index_table_next(&set->known, &search)) != NO_INDEX;) {
        if (requests_match(&set->made.items[i].request, &request)) {
            *found = set->made.items[i];
            return true;
        }
    }
    clv_error *error = set->pictures.in->error;
    if (set->made.count == LIMIT_MAP_TEXTURES) {
        return FAIL(error, CLV_ERROR_LIMIT, "the map uses more than %u textures",
                    LIMIT_MAP_TEXTURES);
    }
    return make_material(set, request, found) &&
           ((index_table_add(&set->known, search.hash, (uint32_t)set->made.count) &&
             ARRAY_PUSH(set->made, *found)) ||
            FAIL_MEMORY(error));
}

void materials_warn(const material_set *set)
{
    clv_source *source = set->pictures.in->source;
    size_t count = source->missing_textures.count;
    if (count == 0) {
        return;
    }
    source_warn(source, WARNING_MISSING_TEXTURE, "%zu %s missing (%s%.40s); %s", count,
                count == 1 ? "texture is" : "textures are",
                count == 1 ? "" : "the first: ", source->missing_textures.items[0],
                set->pictures.lumps.has_iwad
                    ? "give the IWAD or texture WAD that the map was made for with --data"
                    : "no IWAD was found: give one with --data, set DOOMWADDIR to its folder, or "
                      "install Freedoom");
}

bool materials_open(material_set *set, reader *in, GBytes *wad, doom_map *map)
{
    *set = (material_set){.cycles = g_ptr_array_new_with_free_func(g_free)};
    if (!picture_cache_open(&set->pictures, in, wad, map)) {
        return false;
    }
    set->info = map_info_read(map, &set->pictures.lumps);
    find_cycles(set);
    return true;
}

void materials_close(material_set *set)
{
    picture_cache_close(&set->pictures);
    ARRAY_FREE(set->made);
    index_table_free(&set->known);
    g_ptr_array_unref(set->cycles);
}
