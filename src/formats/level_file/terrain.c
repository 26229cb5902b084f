// The "terrain" of a level file.
#include "base/input_limits.h"
#include "formats/common/files.h"
#include "formats/common/textures.h"
#include "formats/heightmap/heightmap.h"
#include "formats/level_file/level.h"
#include "source/terrain_tiles.h"

#define DEFAULT_TILE_PIXELS 32
// The least tile size or light range. The terrain divides by both.
#define LEAST_SIZE 1e-30

// Checks that the field is rows of one length, and gives that length.
static bool measure_rows(const field *rows, size_t least, size_t *length)
{
    if (!field_is_list(rows, least, "rows")) {
        return false;
    }
    *length = json_array_size(json_array_get(rows->json, 0));
    for (size_t i = 0; i < json_array_size(rows->json); i++) {
        field row = field_item(rows, i);
        if (json_is_array(row.json) && json_array_size(row.json) != *length) {
            return FIELD_FAIL(&row, "this row has %zu values, but the first has %zu",
                              json_array_size(row.json), *length);
        }
        if (!field_is_list(&row, least, "numbers")) {
            return false;
        }
    }
    return true;
}

static bool read_height_rows(const field *rows, heightmap *map)
{
    size_t columns;
    if (!measure_rows(rows, 2, &columns)) {
        return false;
    }
    if (!heightmap_allocate(map, (double)columns, (double)json_array_size(rows->json),
                            rows->in->error)) {
        return FIELD_BLAME(rows);
    }
    map->spacing[0] = map->spacing[1] = 1;
    for (size_t i = 0; i < columns * map->rows; i++) {
        field row = field_item(rows, i / columns), item = field_item(&row, i % columns);
        map->heights[i] =
            json_is_number(item.json) ? height_or_void(json_number_value(item.json), NAN) : NAN;
        if (isnan(map->heights[i]) && !json_is_null(item.json)) {
            return FIELD_FAIL(&item, "expected a height below 1e30, or null for a void");
        }
    }
    return true;
}

static bool read_heights(const field *heights, heightmap *map)
{
    reader *in = heights->in;
    const char *name = json_string_value(heights->json);
    if (!name) {
        return read_height_rows(heights, map);
    }
    g_autofree char *path = file_find(in, in->path, name);
    if (path ? heightmap_read(in, path, map)
             : FAIL(in->error, CLV_ERROR_FILE, "the file was not found")) {
        return true;
    }
    error_prefix(in->error, "%s: ", name);
    return FIELD_BLAME(heights);
}

// With R rows of tiles, a row R + 2 of heights takes the place of the continued slope.
static bool read_tiles(const field *rows, uint32_t atlas_tile_count, terrain *ground)
{
    size_t columns, count = json_array_size(rows->json);
    if (!measure_rows(rows, 1, &columns)) {
        return false;
    }
    if (columns != ground->columns || (count != ground->rows && count + 1 != ground->rows)) {
        return FIELD_FAIL(rows,
                          "%zu rows of %zu tiles take %zu or %zu rows of %zu heights, but there "
                          "are %u rows of %u",
                          count, columns, count + 1, count + 2, columns + 1, ground->rows + 1,
                          ground->columns + 1);
    }
    ground->rows = (uint32_t)count;
    ground->tiles = ALLOCATE(uint16_t, count * columns);
    for (size_t i = 0; ground->tiles && i < count * columns; i++) {
        field row = field_item(rows, i / columns), item = field_item(&row, i % columns);
        double id = json_number_value(item.json);
        if (!json_is_null(item.json) && (!json_is_number(item.json) || id < 0 || id != floor(id))) {
            return FIELD_FAIL(&item, "expected a whole number from 0, or null for a hole");
        }
        if (id >= MIN(atlas_tile_count, TILE_HOLE)) {
            return FIELD_FAIL(&item, "tile %.10g is beyond the atlas, whose tiles are 0 to %u", id,
                              MIN(atlas_tile_count, TILE_HOLE) - 1);
        }
        ground->tiles[i] = json_is_null(item.json) ? TILE_HOLE : (uint16_t)id;
    }
    return ground->tiles || FAIL_MEMORY(rows->in->error);
}

// Sets `is_missing` if the atlas is named and cannot be had, in which case it is the placeholder.
static bool read_atlas(const field *object, terrain *ground, bool *is_missing)
{
    reader *in = object->in;
    image_source named = {.named_in = in->path};
    double pixels = DEFAULT_TILE_PIXELS;
    texture loaded;
    if (!member_text(object, "atlas", &named.name) ||
        !member_number(object, "tile_pixels", 1, LIMIT_IMAGE_SIDE, &pixels) ||
        !texture_load(in, named, (image_source){0}, &loaded)) {
        return false;
    }
    if (!named.name) {
        return terrain_paint_atlas(in->source, ground, in->error);
    }
    for (size_t i = 0; i < in->source->missing_textures.count; i++) {
        *is_missing |= strcmp(in->source->missing_textures.items[i], named.name) == 0;
    }
    const image *picture = &in->source->images.items[loaded.image];
    ground->atlas = loaded.image;
    ground->tile_pixels = *is_missing ? picture->width : (int)pixels;
    field at = field_member(object, "tile_pixels");
    return (pixels == floor(pixels) && terrain_atlas_count(in->source, ground) > 0) ||
           FIELD_FAIL(&at, "the atlas of %d x %d pixels has no tile of %g", picture->width,
                      picture->height, pixels);
}

static bool read_atlas_and_tiles(const field *object, terrain *ground)
{
    field tiles = field_member(object, "tiles");
    bool is_missing = false;
    if (!read_atlas(object, ground, &is_missing)) {
        return false;
    }
    if (!tiles.json) {
        // If the file gives an atlas but no tiles, the first atlas tile is shown everywhere.
        bool has_atlas = json_object_get(object->json, "atlas");
        ground->tiles =
            has_atlas ? ALLOCATE(uint16_t, (size_t)ground->rows * ground->columns) : NULL;
        return ground->tiles || !has_atlas || FAIL_MEMORY(object->in->error);
    }
    if (!read_tiles(&tiles,
                    is_missing ? TILE_HOLE : terrain_atlas_count(object->in->source, ground),
                    ground)) {
        return false;
    }
    for (size_t i = 0; is_missing && i < (size_t)ground->rows * ground->columns; i++) {
        ground->tiles[i] = ground->tiles[i] == TILE_HOLE ? TILE_HOLE : 0;
    }
    return true;
}

static bool read_measures(const field *object, terrain *ground)
{
    double size = 0;
    bool done =
        member_number(object, "tile_size", LEAST_SIZE, LIMIT_COORDINATE, &size) &&
        member_number(object, "height_scale", -LIMIT_COORDINATE, LIMIT_COORDINATE,
                      &ground->scale.z) &&
        member_number(object, "light_range", LEAST_SIZE, LIMIT_COORDINATE, &ground->light_range) &&
        member_point(object, "origin", &ground->origin);
    if (size > 0) {
        ground->scale.x = ground->scale.y = size;
    }
    return done;
}

bool level_read_terrain(const field *object)
{
    if (!object->json) {
        return true;
    }
    field_check_keys(object,
                     "heights tiles atlas tile_pixels tile_size height_scale light_range origin");
    member_goes_with(object, "tile_pixels", "atlas");
    field heights = field_member(object, "heights");
    heightmap map = {0};
    if (!field_is_object(object) || !member_is_given(object, "heights") ||
        !read_heights(&heights, &map)) {
        free(map.heights);
        return false;
    }
    terrain ground = heightmap_take(&map);
    if (!read_measures(object, &ground) || !read_atlas_and_tiles(object, &ground)) {
        free(ground.heights);
        free(ground.tiles);
        return false;
    }
    return terrain_settle(object->in, ground);
}
