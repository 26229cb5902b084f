#include "read/quake/images.h"

#include "base/input_limits.h"
#include "read/quake/game_files.h"
#include "read/textures.h"

// The commonest size of a texture, which one that is missing is taken to have.
#define USUAL_SIDE 64

bool image_store_open(image_store *store, reader *in, const char *wad_names)
{
    *store = (image_store){.in = in};
    return wad_set_open(&store->wads, in, wad_names);
}

static const uint8_t *shared_palette(image_store *store)
{
    if (!store->has_palette && !game_palette_find(store->in, store->palette)) {
        if (store->wads.palette) {
            memcpy(store->palette, store->wads.palette, PALETTE_BYTES);
        } else {
            game_palette_stand_in(store->palette);
            scene_warn(store->in->scene, WARNING_MISSING_FILE,
                       "textures are grey because gfx/palette.lmp was not found; give the game's "
                       "folder, its pak0.pak or the palette with --data");
        }
    }
    store->has_palette = true;
    return store->palette;
}

static bool stand_in(reader *in, const char *name, miptex_use use, map_image *loaded)
{
    texture placeholder = {.image = NO_INDEX};
    bool done = scene_note_missing_texture(in->scene, name, in->error) &&
                (use == MIPTEX_SKY || texture_placeholder(in, &placeholder));
    *loaded = (map_image){placeholder.image, USUAL_SIDE, USUAL_SIDE, .is_missing = true};
    return done;
}

bool image_store_load(image_store *store, const char *name, miptex_use use, map_image *loaded)
{
    reader *in = store->in;
    const wad_lump *lump = wad_set_find(&store->wads, name);
    miptex stored;
    clv_error cause = {0};
    if (!lump || !wad_lump_parse(lump, &stored, &cause)) {
        if (lump) {
            scene_warn(in->scene, WARNING_MISSING_TEXTURE, "cannot use texture \"%s\" in %s: %s",
                       name, lump->wad_path, cause.message);
        }
        return stand_in(in, name, use, loaded);
    }
    store->pixel_count += (size_t)stored.width * (size_t)stored.height;
    if (store->pixel_count > LIMIT_MAP_TEXTURE_PIXELS) {
        return FAIL(in->error, CLV_ERROR_LIMIT, "the textures have more than %u million pixels",
                    LIMIT_MAP_TEXTURE_PIXELS / 1000000);
    }
    stored.palette = stored.palette ? stored.palette : shared_palette(store);
    *loaded = (map_image){(uint32_t)in->scene->images.count, stored.width, stored.height,
                          .has_holes = use == MIPTEX_FENCE};
    image picture = {.name = name};
    return miptex_decode(&stored, use, &picture) ? scene_add_image(in->scene, picture, in->error)
                                                 : FAIL_MEMORY(in->error);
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
    clv_scene *scene = store->in->scene;
    size_t count = scene->missing_textures.count;
    const GPtrArray *wads = store->wads.not_found;
    g_autoptr(GString) text = g_string_new(count == 1 ? "texture " : "textures ");
    append_names(text, scene->missing_textures.items, count);
    g_string_append(text, count == 1 ? " is missing" : " are missing");
    if (wads->len > 0) {
        g_string_append(text, wads->len == 1 ? ", as is the WAD " : ", as are the WADs ");
        append_names(text, (const char *const *)wads->pdata, wads->len);
    }
    scene_warn(scene, WARNING_MISSING_TEXTURE, "%s; --data adds a WAD or a folder of them",
               text->str);
}

void image_store_close(image_store *store)
{
    if (store->in->scene->missing_textures.count > 0) {
        warn_of_missing(store);
    }
    wad_set_close(&store->wads);
}
