#include "read/doom/pictures.h"

#include "base/input_limits.h"

#include <stb_image.h>

enum {
    PATCH_HEADER_SIZE = 8,
    END_OF_COLUMN = 255,
    COMPOSITE_HEADER_SIZE = 22,
    PLACEMENT_SIZE = 10,
    FLAT_SIDE = 64,
};

static bool is_image_file(byte_span bytes)
{
    return span_starts_with(bytes, "\x89PNG") || span_starts_with(bytes, "\xFF\xD8\xFF");
}

static bool is_drawable(const picture *size)
{
    return size->width > 0 && size->height > 0 && size->width <= LIMIT_IMAGE_SIDE &&
           size->height <= LIMIT_IMAGE_SIDE;
}

// A PNG keeps a sprite's origin in a chunk named grAb.
static void find_png_origin(byte_span bytes, picture *size)
{
    for (uint64_t at = 8; bytes.start[1] == 'P' && at + 16 <= bytes.size;) {
        const uint8_t *chunk = bytes.start + at;
        if (memcmp(chunk + 4, "grAb", 4) == 0) {
            size->left = (int16_t)(chunk[10] << 8 | chunk[11]);
            size->top = (int16_t)(chunk[14] << 8 | chunk[15]);
        }
        at += 12 + (uint64_t)GUINT32_SWAP_LE_BE(u32_at(chunk));
    }
}

static bool measure(byte_span bytes, bool is_flat, picture *size)
{
    *size = (picture){.image = NO_INDEX};
    if (is_image_file(bytes)) {
        find_png_origin(bytes, size);
        (void)stbi_info_from_memory(bytes.start, (int)bytes.size, &size->width, &size->height,
                                    NULL);
    } else if (is_flat) {
        // Larger flats are square. Some are a few rows too long, which the game never reaches.
        int side = (int)sqrt((double)bytes.size);
        size->width = size->height =
            (size_t)side * (size_t)side == bytes.size ? side : FLAT_SIDE * (side >= FLAT_SIDE);
    } else if (bytes.size >= PATCH_HEADER_SIZE &&
               bytes.size >= PATCH_HEADER_SIZE + 4 * (size_t)u16_at(bytes.start)) {
        *size = (picture){NO_INDEX, i16_at(bytes.start), i16_at(bytes.start + 2),
                          .left = i16_at(bytes.start + 4), .top = i16_at(bytes.start + 6)};
    }
    return is_drawable(size);
}

static uint8_t *pixel_at(const image *canvas, int x, int y)
{
    return canvas->pixels + 4 * ((size_t)y * (size_t)canvas->width + (size_t)x);
}

// A column is a list of runs. In a tall patch, a run that seems to start no lower than the one
// before counts from that one.
static bool draw_column(const gallery *art, byte_span patch, size_t at, const image *canvas, int x,
                        int y)
{
    for (int top = -1; at < patch.size && patch.start[at] != END_OF_COLUMN;) {
        const uint8_t *run = patch.start + at;
        if (at + 3 > patch.size || at + 3 + run[1] > patch.size || top > LIMIT_IMAGE_SIDE) {
            return false;
        }
        top = run[0] <= top ? top + run[0] : run[0];
        int end = MIN(run[1], canvas->height - y - top);
        for (int i = MAX(0, -y - top); i < end; i++) {
            memcpy(pixel_at(canvas, x, y + top + i), art->palette[run[3 + i]], 4);
        }
        at += run[1] + 4U;
    }
    return at < patch.size;
}

static bool draw_image_file(byte_span bytes, const image *canvas, int x, int y, bool *is_graded)
{
    image part = {0};
    part.pixels =
        stbi_load_from_memory(bytes.start, (int)bytes.size, &part.width, &part.height, NULL, 4);
    for (int row = MAX(0, -y); part.pixels && row < MIN(part.height, canvas->height - y); row++) {
        for (int column = MAX(0, -x); column < MIN(part.width, canvas->width - x); column++) {
            const uint8_t *source = pixel_at(&part, column, row);
            uint8_t *target = pixel_at(canvas, x + column, y + row);
            int over = source[3], under = target[3] * (UINT8_MAX - over) / UINT8_MAX;
            for (int k = 0; k < 3 && over > 0; k++) {
                target[k] = (uint8_t)((source[k] * over + target[k] * under) / (over + under));
            }
            target[3] = (uint8_t)(over + under);
            *is_graded |= target[3] % UINT8_MAX != 0;
        }
    }
    bool done = part.pixels != NULL;
    stbi_image_free(part.pixels);
    return done;
}

// False if the lump is damaged.
static bool draw_lump(gallery *art, const lump *source, const image *canvas, int x, int y,
                      bool *is_graded)
{
    byte_span bytes = lump_bytes(&art->lumps, source);
    picture size;
    bool is_flat = source->space == SPACE_FLATS, done = measure(bytes, is_flat, &size);
    if (done && is_image_file(bytes)) {
        return draw_image_file(bytes, canvas, x, y, is_graded);
    }
    for (int column = MAX(0, -x); done && column < MIN(size.width, canvas->width - x); column++) {
        for (int row = MAX(0, -y); is_flat && row < MIN(size.height, canvas->height - y); row++) {
            memcpy(pixel_at(canvas, x + column, y + row),
                   art->palette[bytes.start[row * size.width + column]], 4);
        }
        done = is_flat ||
               draw_column(art, bytes, u32_at(bytes.start + PATCH_HEADER_SIZE + 4 * (size_t)column),
                           canvas, x + column, y);
    }
    return done;
}

// Adds a clear image of the picture's size to the scene.
static bool add_canvas(gallery *art, const char *name, picture *made, image *canvas)
{
    size_t count = (size_t)made->width * (size_t)made->height;
    art->pixel_count += count;
    if (art->pixel_count > LIMIT_MAP_TEXTURE_PIXELS) {
        return FAIL(art->in->error, CLV_ERROR_LIMIT, "the map's textures have more than %u pixels",
                    LIMIT_MAP_TEXTURE_PIXELS);
    }
    *canvas = (image){name, made->width, made->height, ALLOCATE(uint8_t, 4 * count)};
    made->image = (uint32_t)art->in->scene->images.count;
    return (canvas->pixels || FAIL_MEMORY(art->in->error)) &&
           scene_add_image(art->in->scene, *canvas, art->in->error);
}

static bool recall(const gallery *art, const void *source, picture *found)
{
    const picture *held = g_hash_table_lookup(art->made, source);
    *found = held ? *held : (picture){.image = NO_INDEX};
    return held || !source;
}

static bool remember(gallery *art, const void *source, const picture *made)
{
    g_hash_table_insert(art->made, (void *)source, g_memdup2(made, sizeof *made));
    return true;
}

bool gallery_lump(gallery *art, const lump *source, picture *found)
{
    if (recall(art, source, found)) {
        return true;
    }
    image canvas;
    bool is_sound = measure(lump_bytes(&art->lumps, source), source->space == SPACE_FLATS, found);
    if (is_sound && !add_canvas(art, source->name, found, &canvas)) {
        return false;
    }
    if (!is_sound || !draw_lump(art, source, &canvas, 0, 0, &found->is_graded)) {
        scene_warn(art->in->scene, WARNING_MISSING_TEXTURE, "picture %s is damaged", source->name);
    }
    return remember(art, source, found);
}

// Patches need no marks round them, so the later of the two kinds wins.
static const lump *find_patch(const gallery *art, const char *name)
{
    const lump *found = lump_find(&art->lumps, SPACE_PATCHES, name);
    const lump *plain = lump_find(&art->lumps, SPACE_GLOBAL, name);
    found = !found || (plain && plain->rank > found->rank) ? plain : found;
    for (lump_space space = SPACE_COUNT - 1; !found && space > SPACE_PATCHES; space--) {
        found = lump_find(&art->lumps, space, name);
    }
    return found;
}

static bool compose(gallery *art, const composite *recipe, picture *found)
{
    if (recall(art, recipe, found)) {
        return true;
    }
    const uint8_t *record = recipe->record.start;
    *found = (picture){NO_INDEX, i16_at(record + 12), i16_at(record + 14), .left = 0};
    image canvas;
    if (!is_drawable(found) || !add_canvas(art, recipe->name, found, &canvas)) {
        return !is_drawable(found);
    }
    for (size_t at = COMPOSITE_HEADER_SIZE; at < recipe->record.size; at += PLACEMENT_SIZE) {
        byte_span field =
            span_part(recipe->patch_names, 4 + (uint64_t)LUMP_NAME_LENGTH * u16_at(record + at + 4),
                      LUMP_NAME_LENGTH);
        char name[LUMP_NAME_LENGTH + 1];
        lump_name_from(field.start ? (const char *)field.start : "?", name);
        const lump *patch = find_patch(art, name);
        if (!patch || !draw_lump(art, patch, &canvas, i16_at(record + at), i16_at(record + at + 2),
                                 &found->is_graded)) {
            scene_warn(art->in->scene, WARNING_MISSING_TEXTURE, "patch %s of texture %s is %s",
                       name, recipe->name, patch ? "damaged" : "missing");
        }
    }
    return remember(art, recipe, found);
}

bool gallery_texture(gallery *art, const char *name, bool is_flat, picture *found)
{
    const lump *flat = lump_find(&art->lumps, SPACE_FLATS, name);
    const lump *whole = lump_find(&art->lumps, SPACE_TEXTURES, name);
    const composite *recipe = g_hash_table_lookup(art->composite_of_name, name);
    if (whole && (!is_flat || !flat || whole->rank >= flat->rank)) {
        return gallery_lump(art, whole, found);
    }
    return recipe && !(is_flat && flat) ? compose(art, recipe, found)
                                        : gallery_lump(art, flat, found);
}

static bool list_composites(gallery *art, const lump *table)
{
    const lump *names = lump_find(&art->lumps, SPACE_GLOBAL, "PNAMES");
    while (names && names->earlier && names->rank > table->rank) {
        names = names->earlier;
    }
    byte_span bytes = lump_bytes(&art->lumps, table);
    size_t count = bytes.size >= 4 ? MIN(u32_at(bytes.start), bytes.size / 4 - 1) : 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t offset = u32_at(bytes.start + 4 + 4 * i);
        const uint8_t *head = span_part(bytes, offset, COMPOSITE_HEADER_SIZE).start;
        size_t size =
            COMPOSITE_HEADER_SIZE + (head ? PLACEMENT_SIZE * (size_t)u16_at(head + 20) : 0);
        composite recipe = {.record = span_part(bytes, offset, size),
                            .patch_names = lump_bytes(&art->lumps, names)};
        if (recipe.record.start) {
            lump_name_from(recipe.record.start, recipe.name);
            if (!ARRAY_PUSH(art->composites, recipe)) {
                return FAIL_MEMORY(art->in->error);
            }
        }
    }
    return true;
}

// The latest file's tables come first. Within a file, the game takes the first texture of a name.
static bool find_composites(gallery *art)
{
    const lump *tables[] = {lump_find(&art->lumps, SPACE_GLOBAL, "TEXTURE1"),
                            lump_find(&art->lumps, SPACE_GLOBAL, "TEXTURE2")};
    while (tables[0] || tables[1]) {
        const lump **next = &tables[!tables[0] || (tables[1] && tables[1]->rank > tables[0]->rank)];
        if (!list_composites(art, *next)) {
            return false;
        }
        *next = (*next)->earlier;
    }
    for (size_t i = art->composites.count; i-- > 0;) {
        composite *recipe = &art->composites.items[i];
        g_hash_table_insert(art->composite_of_name, recipe->name, recipe);
    }
    return true;
}

bool gallery_open(gallery *art, reader *in, GBytes *wad)
{
    *art = (gallery){.in = in,
                     .composite_of_name = g_hash_table_new(g_str_hash, g_str_equal),
                     .made = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    if (!lump_stack_open(&art->lumps, in, wad)) {
        return false;
    }
    // Without a palette, indices stand for greys.
    byte_span colors = lump_bytes(&art->lumps, lump_find(&art->lumps, SPACE_GLOBAL, "PLAYPAL"));
    for (size_t i = 0; i < COUNT_OF(art->palette); i++) {
        for (size_t k = 0; k < 3; k++) {
            art->palette[i][k] = 3 * i + k < colors.size ? colors.start[3 * i + k] : (uint8_t)i;
        }
        art->palette[i][3] = UINT8_MAX;
    }
    return find_composites(art);
}

void gallery_close(gallery *art)
{
    lump_stack_close(&art->lumps);
    ARRAY_FREE(art->composites);
    g_hash_table_unref(art->composite_of_name);
    g_hash_table_unref(art->made);
}
