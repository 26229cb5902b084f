// Finding the picture that a name means, and composing it of its patches.
#include "formats/doom/pictures.h"

#include "formats/common/textures.h"

enum {
    COMPOSITE_HEADER_SIZE = 22,
    PLACEMENT_SIZE = 10,
    // ZDoom keeps a flag and the scales, in eighths, in bytes of a composite that Doom left unused.
    PANS_IN_WORLD_UNITS = 0x8000,
    SCALE_UNIT = 8,
    FLAT_SIDE = 64,
    // A patch of a definition counts as at least this many pixels, so that the limit on pixels also
    // ends a tree of tiny ones.
    LEAST_PATCH_PIXELS = 256,
};

// Where a picture comes from: one of these, or none.
typedef struct recipe {
    const lump *whole;
    const composite *composed;
    const texture_definition *defined;
} recipe;

// The definitions that are being drawn, each as a patch of the one before.
typedef struct nesting {
    const texture_definition *open[LIMIT_TEXTURE_NESTING];
    size_t count;
} nesting;

static const void *recipe_key(recipe how)
{
    return how.whole      ? (const void *)how.whole
           : how.composed ? (const void *)how.composed
                          : how.defined;
}

static unsigned rank_of(recipe how)
{
    return how.whole ? how.whole->rank : how.composed ? how.composed->rank : how.defined->rank;
}

// The one from the later file, or within a file the second.
static recipe later_of(recipe first, recipe second)
{
    return !recipe_key(second) || (recipe_key(first) && rank_of(first) > rank_of(second)) ? first
                                                                                          : second;
}

static recipe lump_in(const picture_cache *pictures, lump_space space, const char *name)
{
    return (recipe){.whole = lump_find(&pictures->lumps, space, name)};
}

// A definition that is open cannot be a patch of itself, and so means the picture that it hides.
static recipe defined_in(const picture_cache *pictures, lump_space space, const char *name,
                         const nesting *within)
{
    const texture_definition *found =
        g_hash_table_lookup(pictures->definitions.by_name[space], name);
    for (size_t i = 0; within && i < within->count; i++) {
        found = within->open[i] == found ? NULL : found;
    }
    return (recipe){.defined = within && within->count == LIMIT_TEXTURE_NESTING ? NULL : found};
}

static recipe find_of_kind(const picture_cache *pictures, const char *name, bool is_flat,
                           const nesting *within)
{
    recipe found =
        is_flat ? lump_in(pictures, SPACE_FLATS, name)
                : (recipe){.composed = g_hash_table_lookup(pictures->composite_of_name, name)};
    found = later_of(found, lump_in(pictures, SPACE_TEXTURES, name));
    found =
        later_of(found, defined_in(pictures, is_flat ? SPACE_FLATS : SPACE_GLOBAL, name, within));
    return later_of(found, defined_in(pictures, SPACE_TEXTURES, name, within));
}

// Any picture will do for a texture that has none of its own kind.
static recipe find_texture(const picture_cache *pictures, const char *name, bool is_flat,
                           const nesting *within)
{
    recipe found = find_of_kind(pictures, name, is_flat, within);
    found = recipe_key(found) ? found : find_of_kind(pictures, name, !is_flat, within);
    static const lump_space others[] = {SPACE_PATCHES, SPACE_SPRITES};
    for (size_t i = 0; !recipe_key(found) && i < COUNT_OF(others); i++) {
        found = later_of(lump_in(pictures, others[i], name),
                         defined_in(pictures, others[i], name, within));
    }
    return found;
}

// A patch need not lie between P_START and P_END, so the later file wins whichever namespace it
// uses.
static const lump *find_patch(const picture_cache *pictures, const char *name)
{
    const lump *found = lump_find(&pictures->lumps, SPACE_PATCHES, name);
    const lump *plain = lump_find(&pictures->lumps, SPACE_GLOBAL, name);
    found = !found || (plain && plain->rank > found->rank) ? plain : found;
    for (lump_space space = SPACE_COUNT - 1; !found && space > SPACE_PATCHES; space--) {
        found = lump_find(&pictures->lumps, space, name);
    }
    return found;
}

static recipe find_part(const picture_cache *pictures, const patch_placement *place,
                        const nesting *within)
{
    recipe found = later_of(lump_in(pictures, place->space, place->name),
                            defined_in(pictures, place->space, place->name, within));
    found = recipe_key(found) ? found : find_texture(pictures, place->name, false, within);
    return recipe_key(found) ? found : (recipe){.whole = find_patch(pictures, place->name)};
}

static bool measure_lump(picture_cache *pictures, const lump *entry, picture *size)
{
    bool is_flat = entry->space == SPACE_FLATS;
    bool is_sound = patch_measure(lump_bytes(&pictures->lumps, entry), is_flat, size);
    // ZDoom takes flats of just these two sizes to be finer, and not larger.
    if (is_flat && size->width == size->height &&
        (size->width == 2 * FLAT_SIDE || size->width == 4 * FLAT_SIDE)) {
        size->scale[0] = size->scale[1] = (double)size->width / FLAT_SIDE;
        size->pans_in_world_units = true;
    }
    return is_sound;
}

// False if the picture is damaged or has no size.
static bool measure(picture_cache *pictures, recipe how, picture *size)
{
    if (how.whole) {
        return measure_lump(pictures, how.whole, size);
    }
    *size = how.defined ? how.defined->size : NO_PICTURE;
    if (how.composed) {
        const uint8_t *record = how.composed->record.start;
        size->pans_in_world_units = u16_at(record + 8) & PANS_IN_WORLD_UNITS;
        size->width = i16_at(record + 12);
        size->height = i16_at(record + 14);
        for (size_t k = 0; k < 2; k++) {
            size->scale[k] = record[10 + k] ? (double)record[10 + k] / SCALE_UNIT : 1;
        }
    }
    return image_size_is_allowed(size->width, size->height, NULL);
}

// Makes a clear canvas, whose pixels are the caller's to free.
static bool start_canvas(picture_cache *pictures, const char *name, const picture *size,
                         patch_canvas *canvas)
{
    size_t count = (size_t)size->width * (size_t)size->height;
    *canvas = (patch_canvas){
        {name, size->width, size->height, NULL}, pictures->palette[0], .is_graded = false};
    pictures->pixel_count += MAX(count, (size_t)LEAST_PATCH_PIXELS);
    if (pictures->pixel_count > LIMIT_MAP_TEXTURE_PIXELS) {
        return FAIL(pictures->in->error, CLV_ERROR_LIMIT,
                    "the map's textures have more than %u pixels", LIMIT_MAP_TEXTURE_PIXELS);
    }
    canvas->pixels.pixels = ALLOCATE(uint8_t, 4 * count);
    return canvas->pixels.pixels || FAIL_MEMORY(pictures->in->error);
}

static bool draw_lump(picture_cache *pictures, const lump *entry, patch_canvas *canvas, int x,
                      int y)
{
    return patch_draw(canvas, lump_bytes(&pictures->lumps, entry), entry->space == SPACE_FLATS, x,
                      y);
}

static void warn_of_patch(const picture_cache *pictures, const char *patch,
                          const char *texture_name, bool exists)
{
    source_warn(pictures->in->source, WARNING_MISSING_TEXTURE, "patch %.80s of texture %.80s is %s",
                patch, texture_name, exists ? "damaged" : "missing");
}

// `placement` is one of the composite's records.
static const lump *patch_of(const picture_cache *pictures, const composite *composed,
                            const uint8_t *placement, char name[LUMP_NAME_LENGTH + 1])
{
    byte_span field =
        span_part(composed->patch_names, 4 + (uint64_t)LUMP_NAME_LENGTH * u16_at(placement + 4),
                  LUMP_NAME_LENGTH);
    lump_name_from(field.start ? (const char *)field.start : "?", name);
    return find_patch(pictures, name);
}

// Maps in Hexen's numbering are made for ZDoom, which places patches where they say. It makes an
// exception of the two stock textures that look wrong so.
static bool is_placed_as_in_doom(const picture_cache *pictures, const composite *composed)
{
    return !pictures->map->has_hexen_specials || strcmp(composed->name, "BIGDOOR7") == 0 ||
           strcmp(composed->name, "SKY1") == 0;
}

static uint8_t *count_coverage(picture_cache *pictures, const composite *composed, int width)
{
    uint8_t *coverage = g_new0(uint8_t, (size_t)width);
    for (size_t at = COMPOSITE_HEADER_SIZE; at < composed->record.size; at += PLACEMENT_SIZE) {
        const uint8_t *placement = composed->record.start + at;
        char name[LUMP_NAME_LENGTH + 1];
        const lump *patch = patch_of(pictures, composed, placement, name);
        picture size;
        int left = i16_at(placement);
        int right =
            patch && measure_lump(pictures, patch, &size) ? MIN(left + size.width, width) : 0;
        for (int x = MAX(left, 0); x < right; x++) {
            coverage[x] = coverage[x] == 0 ? 1 : 2;
        }
    }
    return coverage;
}

static void draw_composite(picture_cache *pictures, const composite *composed, patch_canvas *canvas)
{
    g_autofree uint8_t *coverage = is_placed_as_in_doom(pictures, composed)
                                       ? count_coverage(pictures, composed, canvas->pixels.width)
                                       : NULL;
    canvas->coverage = coverage;
    for (size_t at = COMPOSITE_HEADER_SIZE; at < composed->record.size; at += PLACEMENT_SIZE) {
        const uint8_t *placement = composed->record.start + at;
        char name[LUMP_NAME_LENGTH + 1];
        const lump *patch = patch_of(pictures, composed, placement, name);
        if (!patch ||
            !draw_lump(pictures, patch, canvas, i16_at(placement), i16_at(placement + 2))) {
            warn_of_patch(pictures, name, composed->name, patch != NULL);
        }
    }
    canvas->coverage = NULL;
}

// These recurse no deeper than LIMIT_TEXTURE_NESTING.
// NOLINTBEGIN(misc-no-recursion)
static bool draw(picture_cache *pictures, recipe how, patch_canvas *canvas, nesting *within);

static bool draw_part(picture_cache *pictures, patch_placement place, patch_canvas *canvas,
                      nesting *within)
{
    const texture_definition *owner = within->open[within->count - 1];
    recipe how = find_part(pictures, &place, within);
    picture size;
    if (!measure(pictures, how, &size)) {
        if (!owner->is_optional) {
            warn_of_patch(pictures, place.name, owner->name, recipe_key(how) != NULL);
        }
        pictures->pixel_count += LEAST_PATCH_PIXELS;
        return true;
    }
    patch_canvas part;
    bool done =
        start_canvas(pictures, place.name, &size, &part) && draw(pictures, how, &part, within);
    if (done) {
        place.x -= place.uses_origin ? size.left : 0;
        place.y -= place.uses_origin ? size.top : 0;
        patch_blend(canvas, &part.pixels, &place);
    }
    free(part.pixels.pixels);
    return done;
}

static bool draw(picture_cache *pictures, recipe how, patch_canvas *canvas, nesting *within)
{
    if (how.whole && !draw_lump(pictures, how.whole, canvas, 0, 0)) {
        source_warn(pictures->in->source, WARNING_MISSING_TEXTURE, "picture %s is damaged",
                    how.whole->name);
    } else if (how.composed) {
        draw_composite(pictures, how.composed, canvas);
    }
    if (!how.defined) {
        return true;
    }
    if (how.defined->has_translations) {
        omissions_note(&pictures->map->omitted, OMIT_TRANSLATIONS, "texture %s", how.defined->name);
    }
    within->open[within->count++] = how.defined;
    bool done = true;
    for (guint i = 0; done && i < how.defined->patch_count; i++) {
        done = draw_part(pictures,
                         g_array_index(pictures->definitions.patches, patch_placement,
                                       how.defined->first_patch + i),
                         canvas, within);
    }
    within->count--;
    return done;
}
// NOLINTEND(misc-no-recursion)

// Adds the picture to the source, unless it is there already.
static bool make_picture(picture_cache *pictures, recipe how, picture *found)
{
    const void *key = recipe_key(how);
    const picture *held = g_hash_table_lookup(pictures->made, key);
    *found = held ? *held : NO_PICTURE;
    if (held || !key) {
        return true;
    }
    const char *name = how.whole      ? how.whole->name
                       : how.composed ? how.composed->name
                                      : how.defined->name;
    if (measure(pictures, how, found)) {
        patch_canvas canvas;
        if (!start_canvas(pictures, name, found, &canvas) ||
            !draw(pictures, how, &canvas, &(nesting){.count = 0})) {
            free(canvas.pixels.pixels);
            return false;
        }
        found->is_graded = canvas.is_graded;
        found->image = (uint32_t)pictures->in->source->images.count;
        if (!source_add_image(pictures->in->source, canvas.pixels, pictures->in->error)) {
            return false;
        }
    } else if (how.whole) {
        source_warn(pictures->in->source, WARNING_MISSING_TEXTURE, "picture %s is damaged", name);
    }
    g_hash_table_insert(pictures->made, (void *)key, g_memdup2(found, sizeof *found));
    return true;
}

bool picture_cache_texture(picture_cache *pictures, const char *name, bool is_flat, picture *found)
{
    return make_picture(pictures, find_texture(pictures, name, is_flat, NULL), found);
}

bool picture_cache_has_texture(const picture_cache *pictures, const char *name)
{
    return recipe_key(find_of_kind(pictures, name, false, NULL)) != NULL;
}

int picture_cache_texture_height(const picture_cache *pictures, const char *name)
{
    const composite *composed = find_of_kind(pictures, name, false, NULL).composed;
    return composed ? i16_at(composed->record.start + 14) : 0;
}

bool picture_cache_sprite(picture_cache *pictures, const lump *entry, picture *found)
{
    recipe how = {.whole = entry};
    return make_picture(
        pictures,
        entry ? later_of(how, defined_in(pictures, SPACE_SPRITES, entry->name, NULL)) : how, found);
}

static bool list_composites(picture_cache *pictures, const lump *table)
{
    const lump *names = lump_find(&pictures->lumps, SPACE_GLOBAL, "PNAMES");
    while (names && names->earlier && names->rank > table->rank) {
        names = names->earlier;
    }
    byte_span bytes = lump_bytes(&pictures->lumps, table);
    size_t count = bytes.size >= 4 ? MIN(u32_at(bytes.start), bytes.size / 4 - 1) : 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t offset = u32_at(bytes.start + 4 + 4 * i);
        const uint8_t *head = span_part(bytes, offset, COMPOSITE_HEADER_SIZE).start;
        size_t size =
            COMPOSITE_HEADER_SIZE + (head ? PLACEMENT_SIZE * (size_t)u16_at(head + 20) : 0);
        composite listed = {.rank = table->rank,
                            .record = span_part(bytes, offset, size),
                            .patch_names = lump_bytes(&pictures->lumps, names)};
        if (listed.record.start) {
            lump_name_from(listed.record.start, listed.name);
            if (!ARRAY_PUSH(pictures->composites, listed)) {
                return FAIL_MEMORY(pictures->in->error);
            }
        }
    }
    return true;
}

// The latest file's tables come first. Within a file, the game takes the first texture of a name.
static bool find_composites(picture_cache *pictures)
{
    const lump *tables[] = {lump_find(&pictures->lumps, SPACE_GLOBAL, "TEXTURE1"),
                            lump_find(&pictures->lumps, SPACE_GLOBAL, "TEXTURE2")};
    while (tables[0] || tables[1]) {
        const lump **next = &tables[!tables[0] || (tables[1] && tables[1]->rank > tables[0]->rank)];
        if (!list_composites(pictures, *next)) {
            return false;
        }
        *next = (*next)->earlier;
    }
    for (size_t i = pictures->composites.count; i-- > 0;) {
        composite *listed = &pictures->composites.items[i];
        g_hash_table_insert(pictures->composite_of_name, listed->name, listed);
    }
    return true;
}

bool picture_cache_open(picture_cache *pictures, reader *in, GBytes *wad, doom_map *map)
{
    *pictures = (picture_cache){.in = in,
                                .map = map,
                                .composite_of_name = g_hash_table_new(g_str_hash, g_str_equal),
                                .made = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    if (!lump_stack_open(&pictures->lumps, in, wad)) {
        return false;
    }
    // Without a palette, indices stand for greys.
    byte_span colors =
        lump_bytes(&pictures->lumps, lump_find(&pictures->lumps, SPACE_GLOBAL, "PLAYPAL"));
    for (size_t i = 0; i < COUNT_OF(pictures->palette); i++) {
        for (size_t k = 0; k < 3; k++) {
            pictures->palette[i][k] =
                3 * i + k < colors.size ? colors.start[3 * i + k] : (uint8_t)i;
        }
        pictures->palette[i][3] = UINT8_MAX;
    }
    definitions_read(&pictures->definitions, &pictures->lumps);
    return find_composites(pictures);
}

void picture_cache_close(picture_cache *pictures)
{
    lump_stack_close(&pictures->lumps);
    definitions_free(&pictures->definitions);
    ARRAY_FREE(pictures->composites);
    g_hash_table_unref(pictures->composite_of_name);
    g_hash_table_unref(pictures->made);
}
