// The "terrain" of a level file.
#include "formats/level_file/terrain.h"

#include "base/input_limits.h"
#include "formats/common/files.h"
#include "formats/common/textures.h"
#include "formats/level_file/level.h"
#include "formats/tiled/tiled.h"
#include "source/terrain_tiles.h"

#define DEFAULT_TILE_PIXELS 32

bool field_blame_file(const field *name)
{
    error_prefix(name->in->error, "%s: ", json_string_value(name->json));
    return FIELD_BLAME(name);
}

char *field_find_file(const field *name)
{
    if (!json_is_string(name->json)) {
        (void)FIELD_FAIL(name, "expected the name of a file");
        return NULL;
    }
    char *path = file_find(name->in, name->in->path, json_string_value(name->json));
    if (!path) {
        error_set(name->in->error, CLV_ERROR_FILE, "the file was not found");
        field_blame_file(name);
    }
    return path;
}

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

static bool read_height_files(const field *names, heightmap *map)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < json_array_size(names->json); i++) {
        field name = field_item(names, i);
        g_ptr_array_add(paths, field_find_file(&name));
        if (!paths->pdata[i]) {
            return false;
        }
    }
    return heightmap_read_mosaic(names->in, (const char *const *)paths->pdata, paths->len, map) ||
           FIELD_BLAME(names);
}

static bool read_heights(const field *heights, heightmap *map)
{
    if (!json_is_string(heights->json)) {
        return (json_is_string(json_array_get(heights->json, 0)) ? read_height_files
                                                                 : read_height_rows)(heights, map);
    }
    g_autofree char *path = field_find_file(heights);
    return path && (heightmap_read(heights->in, path, map) || field_blame_file(heights));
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

static bool read_tiled_map(const field *object, const field *name, terrain *ground)
{
    reader *in = object->in;
    member_leave_out(object, "atlas", "a Tiled map has its own tilesets");
    g_autofree char *path = field_find_file(name);
    tiled_map map = {0};
    bool done = path && (tiled_read(in, path, ground->columns, ground->rows, &map) ||
                         field_blame_file(name));
    ground->tiles = map.tiles;
    if (!done) {
        free(map.atlas.pixels);
        return false;
    }
    ground->rows = map.rows;
    ground->tile_pixels = map.tile_pixels;
    ground->atlas = (uint32_t)in->source->images.count;
    return source_add_image(in->source, map.atlas, in->error);
}

static bool read_atlas_and_tiles(const field *object, terrain *ground)
{
    field tiles = field_member(object, "tiles");
    const char *name = json_string_value(tiles.json);
    bool is_missing = false, is_tiled = name && file_has_extension(name, TILED_EXTENSIONS);
    if (!name || is_tiled) {
        member_leave_out(object, "tile_colors", "the tiles are not an image");
    }
    if (is_tiled) {
        return read_tiled_map(object, &tiles, ground);
    }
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
    uint32_t count = is_missing ? TILE_HOLE : terrain_atlas_count(object->in->source, ground);
    if (!(name ? level_read_tile_image(object, count, ground)
               : read_tiles(&tiles, count, ground))) {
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
                     "heights tiles atlas tile_pixels tile_size height_scale light_range origin "
                     "tile_colors drape splat light_direction sun sky");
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
    clv_source *source = object->in->source;
    return terrain_settle(object->in, ground) &&
           level_read_dress(object, &source->terrains.items[source->terrains.count - 1],
                            &map.system) &&
           terrain_dress_as_asked(object->in, &map.system);
}
