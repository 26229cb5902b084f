// Flattening a Tiled map. Each cell is a pile of tiles from its layers, and each different pile is
// painted once, as a tile of a new atlas.
#include "base/hash.h"
#include "base/input_limits.h"
#include "formats/common/left_out.h"
#include "formats/tiled/tiled.h"

enum {
    LARGEST_TILE = 1024,
    MOST_PILES = 1 << 20, // counting those that later layers add to
    MOST_LAYERS = 256,
};

// Of all the layers of all the different tiles together.
#define MOST_PAINTED_PIXELS 1e9

// A tile on top of an earlier pile. Pile 0 is the empty one.
typedef struct pile {
    uint32_t below, global_id;
    float opacity;
    uint32_t number, depth; // which are no part of its identity
} pile;

typedef struct tile_layer {
    json_t *json;
    double opacity;
} tile_layer;

typedef struct flattener {
    reader *in;
    tiled_map *map;
    ARRAY(tile_layer) layers; // from the bottom
    bool is_infinite;
    uint32_t cell[2]; // in pixels
    uint32_t *pile_of_cell;
    GPtrArray *piles;
    GHashTable *known_piles;
    tileset_list sets;
    left_out_list left_out;
} flattener;

static guint hash_pile(const void *key)
{
    const pile *own = key;
    return (guint)hash_mix(hash_mix(0, own->below), own->global_id);
}

static gboolean piles_are_equal(const void *a, const void *b)
{
    const pile *first = a, *second = b;
    return first->below == second->below && first->global_id == second->global_id &&
           first->opacity == second->opacity;
}

static double number_in(const json_t *object, const char *key, double otherwise)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : otherwise;
}

// Lists the visible layers of tiles, in the order of their painting.
static bool list_layers(flattener *work, json_t *top)
{
    ARRAY(tile_layer) pending = {0};
    bool done = ARRAY_PUSH(pending, ((tile_layer){top, 1}));
    while (done && pending.count > 0) {
        tile_layer own = pending.items[--pending.count];
        const char *type = json_string_value(json_object_get(own.json, "type"));
        const json_t *inner = json_object_get(own.json, "layers");
        own.opacity *= clamp(number_in(own.json, "opacity", 1), 0, 1);
        if (json_is_false(json_object_get(own.json, "visible"))) {
            continue;
        }
        if (number_in(own.json, "offsetx", 0) != 0 || number_in(own.json, "offsety", 0) != 0 ||
            json_object_get(own.json, "tintcolor")) {
            left_out_add(&work->left_out, "offsets and tints of the map's layers", 1);
        }
        if (g_strcmp0(type, "tilelayer") == 0) {
            done = ARRAY_PUSH(work->layers, own);
        } else if (g_strcmp0(type, "objectgroup") == 0 || g_strcmp0(type, "imagelayer") == 0) {
            left_out_add(&work->left_out, "layers of objects or images", 1);
        }
        for (size_t i = json_array_size(inner); done && i-- > 0;) {
            done = ARRAY_PUSH(pending, ((tile_layer){json_array_get(inner, i), own.opacity}));
        }
    }
    ARRAY_FREE(pending);
    return (done || FAIL_MEMORY(work->in->error)) &&
           ((work->layers.count > 0 && work->layers.count <= MOST_LAYERS) ||
            FAIL(work->in->error, CLV_ERROR_FORMAT,
                 "the map has %zu visible layers of tiles, and from 1 to %d are read",
                 work->layers.count, MOST_LAYERS));
}

static bool pile_on(flattener *work, uint32_t *top, uint32_t global_id, double opacity)
{
    pile wanted = {*top, global_id, (float)opacity, work->piles->len, 0};
    pile *found = g_hash_table_lookup(work->known_piles, &wanted);
    if (!found) {
        wanted.depth = 1 + (*top == 0 ? 0 : ((const pile *)work->piles->pdata[*top])->depth);
        found = g_memdup2(&wanted, sizeof wanted);
        g_ptr_array_add(work->piles, found);
        g_hash_table_add(work->known_piles, found);
    }
    *top = found->number;
    return work->piles->len <= MOST_PILES ||
           FAIL(work->in->error, CLV_ERROR_LIMIT, "its layers pile up in over %d ways", MOST_PILES);
}

// A block is a whole layer, or a chunk of an infinite map's.
static bool add_block(flattener *work, const field *layer, const field *block, double opacity)
{
    const tiled_map *map = work->map;
    uint32_t width = map->columns, height = map->rows;
    if (!field_is_object(block) ||
        !member_count(block, "width", 1, MAX(map->columns, LARGEST_TILE), &width) ||
        !member_count(block, "height", 1, MAX(map->rows, LARGEST_TILE), &height)) {
        return false;
    }
    field data = field_member(block, "data");
    size_t count = (size_t)width * height, outside = 0;
    uint32_t *ids = ALLOCATE(uint32_t, count);
    bool done = (ids || FAIL_MEMORY(work->in->error)) && tiled_decode(layer, &data, ids, count);
    double left = block == layer ? 0 : number_in(block->json, "x", 0);
    double top = block == layer ? 0 : number_in(block->json, "y", 0);
    for (size_t i = 0; done && i < count; i++) {
        size_t y = i / width;
        double column = left + (double)(i % width), row = top + (double)y;
        if ((ids[i] & TILE_ID_BITS) == 0) {
            continue;
        }
        if (column >= 0 && column < map->columns && row >= 0 && row < map->rows) {
            done = pile_on(work, &work->pile_of_cell[(size_t)row * map->columns + (size_t)column],
                           ids[i], opacity);
        } else {
            outside++;
        }
    }
    if (outside > 0) {
        left_out_add(&work->left_out, "tiles that lie beyond the terrain", outside);
    }
    free(ids);
    return done;
}

static bool add_layer(flattener *work, const tile_layer *own)
{
    field layer = {.in = work->in, .json = own->json}, chunks = field_member(&layer, "chunks");
    bool is_empty = !chunks.json && work->is_infinite;
    bool done = chunks.json || is_empty || add_block(work, &layer, &layer, own->opacity);
    for (size_t i = 0; done && i < json_array_size(chunks.json); i++) {
        field chunk = field_item(&chunks, i);
        done = add_block(work, &layer, &chunk, own->opacity);
    }
    if (!done) {
        const char *name = json_string_value(json_object_get(own->json, "name"));
        error_prefix(work->in->error, "layer \"%.40s\": ", name ? name : "");
    }
    return done;
}

// Gives each cell its atlas tile, and lists the piles that those show.
static bool number_tiles(const flattener *work, index_array *shown)
{
    tiled_map *map = work->map;
    g_autofree uint32_t *tile_of_pile = g_new0(uint32_t, work->piles->len); // plus one
    bool done = true;
    double painted = 0;
    for (size_t i = 0; done && i < (size_t)map->columns * map->rows; i++) {
        uint32_t top = work->pile_of_cell[i];
        if (top != 0 && tile_of_pile[top] == 0) {
            done = ARRAY_PUSH(*shown, top) || FAIL_MEMORY(work->in->error);
            tile_of_pile[top] = (uint32_t)shown->count;
            painted += ((const pile *)work->piles->pdata[top])->depth * pow(map->tile_pixels, 2);
        }
        map->tiles[i] = top == 0 ? TILE_HOLE : (uint16_t)(tile_of_pile[top] - 1);
    }
    double side = ceil(sqrt((double)shown->count)) * map->tile_pixels;
    return done &&
           (shown->count > 0 || FAIL(work->in->error, CLV_ERROR_FORMAT, "the map is empty")) &&
           ((shown->count < TILE_HOLE && side <= LIMIT_IMAGE_SIDE &&
             painted <= MOST_PAINTED_PIXELS) ||
            FAIL(work->in->error, CLV_ERROR_LIMIT,
                 "the map shows %zu different tiles of %d pixels, which are too many to paint",
                 shown->count, map->tile_pixels));
}

static bool paint_pile(flattener *work, uint32_t top, image *square)
{
    const pile *from_top[MOST_LAYERS];
    size_t count = 0;
    for (; top != 0 && count < MOST_LAYERS; top = from_top[count++]->below) {
        from_top[count] = work->piles->pdata[top];
    }
    for (size_t i = 0; i < (size_t)square->width * (size_t)square->height; i++) {
        memcpy(square->pixels + 4 * i, (uint8_t[]){0, 0, 0, UINT8_MAX}, 4);
    }
    bool done = true;
    while (done && count-- > 0) {
        done = tilesets_paint(work->in, &work->sets, from_top[count]->global_id,
                              from_top[count]->opacity, work->cell, square);
    }
    return done;
}

static bool paint_atlas(flattener *work, const index_array *shown)
{
    image *atlas = &work->map->atlas;
    size_t side = (size_t)work->map->tile_pixels, across = (size_t)ceil(sqrt((double)shown->count));
    size_t down = (shown->count + across - 1) / across, line = 4 * side;
    *atlas = (image){"tiles", (int)(across * side), (int)(down * side),
                     ALLOCATE(uint8_t, across * down * side * line)};
    g_autofree uint8_t *pixels = g_malloc(side * line);
    image square = {NULL, (int)side, (int)side, pixels};
    bool done = atlas->pixels || FAIL_MEMORY(work->in->error);
    for (size_t i = 0; done && i < shown->count; i++) {
        done = paint_pile(work, shown->items[i], &square);
        for (size_t y = 0; y < side; y++) {
            memcpy(atlas->pixels + ((i / across * side + y) * across + i % across) * line,
                   pixels + y * line, line);
        }
    }
    if (work->sets.has_odd_sizes) {
        source_warn(work->in->source, WARNING_ASSUMED,
                    "tiles that are not of the map's tile size are scaled to it");
    }
    return done;
}

// An infinite map has no size of its own, so it takes the terrain's.
static bool read_size(flattener *work, const field *top)
{
    tiled_map *map = work->map;
    const char *orientation = "orthogonal";
    uint32_t width = 0, height = 0;
    if (!field_is_object(top) || !member_is_given(top, "tilewidth") ||
        !member_is_given(top, "tileheight") || !member_text(top, "orientation", &orientation) ||
        !member_flag(top, "infinite", &work->is_infinite) ||
        !member_count(top, "tilewidth", 1, LARGEST_TILE, &work->cell[0]) ||
        !member_count(top, "tileheight", 1, LARGEST_TILE, &work->cell[1]) ||
        !member_count(top, "width", 0, UINT32_MAX, &width) ||
        !member_count(top, "height", 0, UINT32_MAX, &height)) {
        return false;
    }
    if (strcmp(orientation, "orthogonal") != 0) {
        return FIELD_FAIL(top, "the map is %.20s, and a terrain's tiles are orthogonal",
                          orientation);
    }
    if (!work->is_infinite && (width != map->columns || height == 0 ||
                               (height != map->rows && height != map->rows - 1))) {
        return FIELD_FAIL(top, "the map is %u x %u tiles, but the %u x %u heights take %u x %u",
                          width, height, map->columns + 1, map->rows + 1, map->columns, map->rows);
    }
    map->rows = work->is_infinite ? map->rows : height;
    map->tile_pixels = (int)MAX(work->cell[0], work->cell[1]);
    map->tiles = ALLOCATE(uint16_t, (size_t)map->columns * map->rows);
    work->pile_of_cell = ALLOCATE(uint32_t, (size_t)map->columns * map->rows);
    return (map->tiles && work->pile_of_cell) || FAIL_MEMORY(work->in->error);
}

bool tiled_read(reader *in, const char *path, uint32_t columns, uint32_t rows, tiled_map *map)
{
    *map = (tiled_map){.columns = columns, .rows = rows};
    g_autoptr(GPtrArray) piles = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) known = g_hash_table_new(hash_pile, piles_are_equal);
    g_ptr_array_add(piles, NULL);
    flattener work = {.in = in, .map = map, .piles = piles, .known_piles = known};
    field top = {.in = in, .json = tiled_load(in, path)}, sets = field_member(&top, "tilesets");
    bool done = top.json && read_size(&work, &top) && tilesets_read(&sets, path, &work.sets) &&
                list_layers(&work, top.json);
    for (size_t i = 0; done && i < work.layers.count; i++) {
        done = add_layer(&work, &work.layers.items[i]);
    }
    index_array shown = {0};
    done = done && number_tiles(&work, &shown) && paint_atlas(&work, &shown);
    left_out_warn(&work.left_out, in->source);
    left_out_free(&work.left_out);
    tilesets_free(&work.sets);
    ARRAY_FREE(shown);
    ARRAY_FREE(work.layers);
    free(work.pile_of_cell);
    json_decref(top.json);
    return done;
}
