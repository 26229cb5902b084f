#include "formats/quake/images.h"

#include "base/input_limits.h"
#include "formats/quake/game_files.h"

bool image_store_open(image_store *store, reader *in, const char *wad_names)
{
    *store =
        (image_store){.in = in,
                      .places = search_path_open(in),
                      .loaded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    store->loose = loose_images_open(in->source, store->places);
    return wad_set_open(&store->wads, in, wad_names);
}

const uint8_t *image_store_palette(image_store *store)
{
    if (!store->has_palette && !game_palette_find(store->in, store->places, store->palette)) {
        if (store->wads.palette) {
            memcpy(store->palette, store->wads.palette, PALETTE_BYTES);
        } else {
            game_palette_stand_in(store->palette);
        }
        if (!store->wads.palette && !store->wants_sizes_only) {
            source_warn(store->in->source, WARNING_MISSING_FILE,
                        "textures are grey because gfx/palette.lmp was not found; give the game's "
                        "folder, its pak0.pak or the palette with --data");
        }
    }
    store->has_palette = true;
    return store->palette;
}

// Leaves the picture without pixels if there is no such texture.
static bool decode_miptex(image_store *store, const image_request *wanted, image pictures[2])
{
    miptex stored;
    const wad_lump *lump = wad_set_find(&store->wads, wanted->name);
    clv_error cause = {0};
    if (!miptex_parse(wanted->stored, wanted->has_own_palette, &stored, NULL) &&
        (!lump || !wad_lump_parse(lump, &stored, &cause))) {
        if (lump) {
            source_warn(store->in->source, WARNING_MISSING_TEXTURE,
                        "cannot use texture \"%s\" in %s: %s", wanted->name, lump->wad_path,
                        cause.message);
        }
        return true;
    }
    bool glows = wanted->glows && !stored.palette;
    stored.palette = stored.palette ? stored.palette : image_store_palette(store);
    return (miptex_decode(&stored, wanted->use, &pictures[0]) &&
            (!glows || miptex_split_glow(&stored, &pictures[0], &pictures[1]))) ||
           FAIL_MEMORY(store->in->error);
}

static void change_pixels(image *picture, image_change change)
{
    size_t size = 4 * (size_t)picture->width * (size_t)picture->height;
    for (size_t i = 0; change != IMAGE_AS_STORED && i < size; i++) {
        int value = picture->pixels[i];
        picture->pixels[i] = (uint8_t)(i % 4 == 3                 ? 255
                                       : change == IMAGE_DOUBLED  ? MIN(2 * value, 255)
                                       : change == IMAGE_INVERTED ? 255 - value
                                                                  : value);
    }
}

static void fill_holes(image_store *store, image *picture, const image_request *wanted)
{
    image under = {0};
    uint8_t mean[4] = {0};
    if (image_alpha(picture) == ALPHA_NONE ||
        !(wanted->underlay_is_plain ? loose_image_mean(&store->loose, wanted->underlay, mean)
                                    : loose_image_read(&store->loose, wanted->underlay, &under))) {
        return;
    }
    uint8_t *out = picture->pixels;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++, out += 4) {
            const uint8_t *behind = under.pixels ? image_pixel_under(&under, picture, x, y) : mean;
            for (size_t k = 0; k < 3; k++) {
                out[k] = (uint8_t)((out[k] * out[3] + behind[k] * (255 - out[3])) / 255);
            }
            out[3] = 255;
        }
    }
    free(under.pixels);
}

static void decode_loose(image_store *store, const image_request *wanted, image *picture)
{
    // A file's name cannot hold a liquid's asterisk.
    g_autofree char *path = g_strconcat(wanted->is_path ? "" : "textures/", wanted->name, NULL);
    if (loose_image_read(&store->loose, g_strdelimit(path, "*", '#'), picture)) {
        if (wanted->underlay) {
            fill_holes(store, picture, wanted);
        }
        change_pixels(picture, wanted->change);
    }
}

bool image_store_add(image_store *store, image picture)
{
    store->pixel_count += (size_t)picture.width * (size_t)picture.height;
    if (store->pixel_count > LIMIT_MAP_TEXTURE_PIXELS) {
        free(picture.pixels);
        return FAIL(store->in->error, CLV_ERROR_LIMIT,
                    "the textures have more than %u million pixels",
                    LIMIT_MAP_TEXTURE_PIXELS / 1000000);
    }
    return source_add_image(store->in->source, picture, store->in->error);
}

static bool stand_in(reader *in, const image_request *wanted, map_image *loaded)
{
    texture placeholder = {.image = NO_INDEX};
    bool done = source_note_missing_texture(in->source, wanted->name, in->error) &&
                (wanted->use == MIPTEX_SKY || texture_placeholder(in, &placeholder));
    *loaded =
        (map_image){placeholder.image, USUAL_TEXTURE_SIDE, USUAL_TEXTURE_SIDE, .is_missing = true};
    return done;
}

static bool load(image_store *store, const image_request *wanted, map_image *loaded)
{
    const wad_lump *lump = store->wants_sizes_only && wanted->use != MIPTEX_FENCE
                               ? wad_set_find(&store->wads, wanted->name)
                               : NULL;
    miptex stored;
    if (lump && wad_lump_parse(lump, &stored, NULL)) {
        *loaded = (map_image){NO_INDEX, stored.width, stored.height, .alpha = ALPHA_NONE};
        return true;
    }
    image pictures[2] = {{.name = wanted->name}, {.name = wanted->name}};
    if (!wanted->is_path && !decode_miptex(store, wanted, pictures)) {
        free(pictures[0].pixels);
        return false;
    }
    if (wanted->use > MIPTEX_SKY && !pictures[0].pixels) {
        *loaded = (map_image){.image = NO_INDEX}; // only a texture in Quake's own form has layers
        return true;
    }
    if (!pictures[0].pixels) {
        decode_loose(store, wanted, &pictures[0]);
    }
    if (!pictures[0].pixels) {
        return stand_in(store->in, wanted, loaded);
    }
    *loaded = (map_image){(uint32_t)store->in->source->images.count,
                          pictures[0].width,
                          pictures[0].height,
                          image_alpha(&pictures[0]),
                          .has_holes = wanted->use == MIPTEX_FENCE,
                          .has_glow = pictures[1].pixels != NULL};
    // A finer image may stand for one whose size the level gives.
    miptex_size(wanted->stored, &loaded->width, &loaded->height);
    if (!image_store_add(store, pictures[0])) {
        free(pictures[1].pixels);
        return false;
    }
    return !loaded->has_glow || image_store_add(store, pictures[1]);
}

bool image_store_load(image_store *store, image_request wanted, map_image *loaded)
{
    g_autofree char *key = g_strdup_printf(
        "%u %d %d %u %p %s\n%s", wanted.use, wanted.glows, wanted.underlay_is_plain, wanted.change,
        (const void *)wanted.stored.start, wanted.name, wanted.underlay ? wanted.underlay : "");
    const map_image *known = g_hash_table_lookup(store->loaded, key);
    if (known) {
        *loaded = *known;
        return true;
    }
    if (!load(store, &wanted, loaded)) {
        return false;
    }
    g_hash_table_insert(store->loaded, g_steal_pointer(&key), g_memdup2(loaded, sizeof *loaded));
    return true;
}

bool image_store_load_sky_box(image_store *store, const char *stem, clv_material *material)
{
    static const char *const sides[] = {"rt", "lf", "bk", "ft", "up", "dn"};
    g_autofree char *first_name = g_strconcat(stem, sides[0], NULL);
    if (!loose_image_exists(&store->loose, first_name)) {
        return true;
    }
    uint32_t frames[COUNT_OF(sides)];
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        g_autofree char *name = g_strconcat(stem, sides[i], NULL);
        map_image loaded;
        if (!image_store_load(store, (image_request){.name = name, .is_path = true}, &loaded)) {
            return false;
        }
        frames[i] = loaded.image;
    }
    material->sky_shape = CLV_SKY_BOX;
    material->texture = frames[0];
    material->wrap[0] = material->wrap[1] = CLV_WRAP_CLAMP;
    return source_add_frames(store->in->source, material, frames, COUNT_OF(frames),
                             store->in->error);
}

// Such as: "a", "b" and 5 more
static void append_names(GString *text, const char *const *names, size_t count)
{
    size_t shown = MIN(count, 2U);
    for (size_t i = 0; i < shown; i++) {
        g_string_append_printf(text, "%s\"%.60s\"",
                               i == 0           ? ""
                               : i + 1 == count ? " and "
                                                : ", ",
                               names[i]);
    }
    if (count > shown) {
        g_string_append_printf(text, " and %zu more", count - shown);
    }
}

static void warn_of_missing(const image_store *store)
{
    clv_source *source = store->in->source;
    size_t count = source->missing_textures.count;
    const GPtrArray *wads = store->wads.not_found;
    g_autoptr(GString) text = g_string_new(count == 1 ? "texture " : "textures ");
    append_names(text, source->missing_textures.items, count);
    g_string_append(text, count == 1 ? " is missing" : " are missing");
    if (wads->len > 0) {
        g_string_append(text, wads->len == 1 ? ", as is the WAD " : ", as are the WADs ");
        append_names(text, (const char *const *)wads->pdata, wads->len);
    }
    source_warn(source, WARNING_MISSING_TEXTURE,
                "%s; --data adds a WAD, an archive or a game's folder", text->str);
}

void image_store_close(image_store *store)
{
    if (store->in->source->missing_textures.count > 0) {
        warn_of_missing(store);
    }
    wad_set_close(&store->wads);
    loose_images_close(&store->loose);
    search_path_close(store->places);
    g_hash_table_unref(store->loaded);
}
