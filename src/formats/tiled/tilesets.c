// A Tiled map's tilesets, and the pixels of their tiles.
#include "base/input_limits.h"
#include "formats/common/files.h"
#include "formats/common/textures.h"
#include "formats/tiled/tiled.h"

typedef struct tileset {
    json_t *json;
    char *path; // of the file that holds it
    uint32_t first_id;
    uint32_t tile[2], margin, spacing; // in pixels
    uint32_t clear_color;              // as 0xRRGGBB, or NO_INDEX
} tileset;

// A rectangle of an image.
typedef struct tile_picture {
    const image *sheet;
    uint32_t corner[2], size[2];
} tile_picture;

static bool read_measures(const field *own, tileset *set)
{
    const char *clear = NULL;
    bool done = field_is_object(own) && member_is_given(own, "tilewidth") &&
                member_is_given(own, "tileheight") &&
                member_count(own, "tilewidth", 1, LIMIT_IMAGE_SIDE, &set->tile[0]) &&
                member_count(own, "tileheight", 1, LIMIT_IMAGE_SIDE, &set->tile[1]) &&
                member_count(own, "margin", 0, LIMIT_IMAGE_SIDE, &set->margin) &&
                member_count(own, "spacing", 0, LIMIT_IMAGE_SIDE, &set->spacing) &&
                member_text(own, "transparentcolor", &clear);
    set->clear_color =
        clear ? (uint32_t)g_ascii_strtoull(clear + (*clear == '#'), NULL, 16) & 0xffffff : NO_INDEX;
    const json_t *tiles = json_object_get(own->json, "tiles");
    for (size_t i = 0; done && i < json_array_size(tiles); i++) {
        if (json_object_get(json_array_get(tiles, i), "animation")) {
            source_warn(own->in->source, WARNING_ASSUMED, "a tileset's animated tiles stand still");
            break;
        }
    }
    return done;
}

static bool read_tileset(const field *item, const char *map_path, tileset *set)
{
    reader *in = item->in;
    const char *name = NULL;
    if (!field_is_object(item) || !member_is_given(item, "firstgid") ||
        !member_count(item, "firstgid", 1, TILE_ID_BITS, &set->first_id) ||
        !member_text(item, "source", &name)) {
        return false;
    }
    if (!name) {
        set->path = g_strdup(map_path);
        set->json = json_incref(item->json);
        return read_measures(item, set);
    }
    set->path = file_find_moved(in, map_path, name);
    set->json = set->path ? tiled_load(in, set->path) : NULL;
    if ((set->path || FAIL(in->error, CLV_ERROR_FILE, "the file was not found")) && set->json &&
        read_measures(&(field){.in = in, .json = set->json}, set)) {
        return true;
    }
    error_prefix(in->error, "%s: ", name);
    return FIELD_BLAME(item);
}

static void free_image(void *picture)
{
    free(((image *)picture)->pixels);
    g_free(picture);
}

bool tilesets_read(const field *list, const char *map_path, tileset_list *sets)
{
    *sets = (tileset_list){.images =
                               g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_image)};
    bool done = field_is_list(list, 1, "tilesets");
    for (size_t i = 0; done && i < json_array_size(list->json); i++) {
        field item = field_item(list, i);
        done = (ARRAY_PUSH(sets->all, (tileset){0}) || FAIL_MEMORY(list->in->error)) &&
               read_tileset(&item, map_path, &sets->all.items[i]);
    }
    return done;
}

void tilesets_free(tileset_list *sets)
{
    for (size_t i = 0; i < sets->all.count; i++) {
        json_decref(sets->all.items[i].json);
        g_free(sets->all.items[i].path);
    }
    ARRAY_FREE(sets->all);
    g_clear_pointer(&sets->images, g_hash_table_unref);
}

// NULL after an error.
static const image *image_named(reader *in, tileset_list *sets, const tileset *set,
                                const char *name)
{
    g_autofree char *key = g_strconcat(set->path, "\n", name, NULL);
    image *picture = g_hash_table_lookup(sets->images, key);
    if (picture) {
        return picture;
    }
    picture = g_new0(image, 1);
    g_hash_table_insert(sets->images, g_steal_pointer(&key), picture);
    g_autofree char *path = file_find_moved(in, set->path, name);
    g_autoptr(GBytes) bytes = path ? file_read(path, in->error) : NULL;
    if ((path || FAIL(in->error, CLV_ERROR_FILE, "the file was not found")) && bytes &&
        image_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), picture, in->error)) {
        return picture;
    }
    error_prefix(in->error, "%s: ", name);
    return NULL;
}

// In a collection, each tile has an image of its own.
static const char *own_image_of(const tileset *set, uint32_t id)
{
    const json_t *tiles = json_object_get(set->json, "tiles");
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        const json_t *tile = json_array_get(tiles, i);
        if (json_number_value(json_object_get(tile, "id")) == id) {
            return json_string_value(json_object_get(tile, "image"));
        }
    }
    return NULL;
}

// Leaves the sheet NULL if the set has no such tile.
static bool find_picture(reader *in, tileset_list *sets, const tileset *set, uint32_t id,
                         tile_picture *found)
{
    const char *shared = json_string_value(json_object_get(set->json, "image"));
    const char *name = shared ? shared : own_image_of(set, id);
    const image *sheet = name ? image_named(in, sets, set, name) : NULL;
    if (!sheet) {
        return !name;
    }
    const uint32_t sides[] = {(uint32_t)sheet->width, (uint32_t)sheet->height};
    uint32_t fit[2];
    for (int k = 0; k < 2; k++) {
        fit[k] =
            (sides[k] + set->spacing - MIN(set->margin, sides[k])) / (set->tile[k] + set->spacing);
    }
    if (!shared) {
        *found = (tile_picture){sheet, {0, 0}, {sides[0], sides[1]}};
    } else if (fit[0] > 0 && id / fit[0] < fit[1]) {
        *found = (tile_picture){sheet,
                                {set->margin + id % fit[0] * (set->tile[0] + set->spacing),
                                 set->margin + id / fit[0] * (set->tile[1] + set->spacing)},
                                {set->tile[0], set->tile[1]}};
    }
    return true;
}

// Tiled flips a tile diagonally first, so that is undone last.
static const uint8_t *pixel_of(const tile_picture *from, uint32_t flips, size_t side, size_t index)
{
    size_t x = flips & FLIPPED_ACROSS ? side - 1 - index % side : index % side;
    size_t y = flips & FLIPPED_DOWN ? side - 1 - index / side : index / side;
    if (flips & FLIPPED_DIAGONALLY) {
        SWAP(size_t, x, y);
    }
    x = from->corner[0] + (2 * x + 1) * from->size[0] / (2 * side);
    y = from->corner[1] + (2 * y + 1) * from->size[1] / (2 * side);
    return from->sheet->pixels + 4 * (y * (size_t)from->sheet->width + x);
}

bool tilesets_paint(reader *in, tileset_list *sets, uint32_t global_id, double opacity,
                    const uint32_t cell[2], image *square)
{
    uint32_t id = global_id & TILE_ID_BITS;
    const tileset *set = NULL;
    for (size_t i = 0; i < sets->all.count; i++) {
        const tileset *other = &sets->all.items[i];
        set = other->first_id <= id && (!set || other->first_id > set->first_id) ? other : set;
    }
    tile_picture from = {0};
    if (set && !find_picture(in, sets, set, id - set->first_id, &from)) {
        return false;
    }
    if (!from.sheet) {
        return FAIL(in->error, CLV_ERROR_FORMAT, "tile %u is in none of the tilesets", id);
    }
    sets->has_odd_sizes |= from.size[0] != cell[0] || from.size[1] != cell[1];
    size_t side = (size_t)square->width;
    for (size_t i = 0; i < side * side; i++) {
        const uint8_t *over = pixel_of(&from, global_id, side, i);
        uint8_t *under = square->pixels + 4 * i;
        bool is_clear = (uint32_t)(over[0] << 16 | over[1] << 8 | over[2]) == set->clear_color;
        double alpha = is_clear ? 0 : opacity * over[3] / 255;
        for (int k = 0; k < 3; k++) {
            under[k] = color_byte((over[k] * alpha + under[k] * (1 - alpha)) / 255);
        }
    }
    return true;
}
