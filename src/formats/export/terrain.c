// A terrain as triangles, at full detail, with its light in the vertex colours.
#include "formats/export/model.h"
#include "source/terrain_tiles.h"

// The most tiles. Those of a level's own atlas share no vertices, and count as 4.
#define LIMIT_EXPORTED_TILES 16777216U

// A vertex colour can only darken. To leave room for the secondary light, a tile's image is made
// brighter, as far as it can be without clipping and up to this.
#define MOST_GAIN 2.0

// A terrain with a drape or a splat map is painted into one image. It has at most so many pixels a
// side and, within that, so many to a repeat of a splat layer.
#define MOST_PAINTED_SIDE 4096
#define PIXELS_A_REPEAT 64

typedef struct terrain_writer {
    model *made;
    const clv_source *source;
    const terrain *ground;
    // For each atlas tile.
    clv_vec3 *means;
    double *gains;
    uint32_t *materials; // the model's, plus one
} terrain_writer;

// Each atlas tile is an image of its own, so that none bleeds into another.
static bool add_tile_image(terrain_writer *out, uint32_t atlas_tile, uint32_t *index,
                           clv_error *error)
{
    const terrain *ground = out->ground;
    const uint8_t *corner = terrain_atlas_pixels(out->source, ground, atlas_tile);
    size_t side = (size_t)ground->tile_pixels, size = 4 * side * side;
    size_t width = (size_t)out->source->images.items[ground->atlas].width;
    g_autofree uint8_t *pixels = g_malloc0(size);
    uint8_t brightest = 1;
    for (size_t i = 0; i < size; i++) {
        pixels[i] = i % 4 == 3 ? 0 : corner[i / (4 * side) * 4 * width + i % (4 * side)];
        brightest = MAX(brightest, pixels[i]);
    }
    out->gains[atlas_tile] = out->made->is_unlit ? 1 : lesser(255.0 / brightest, MOST_GAIN);
    for (size_t i = 0; i < size; i++) {
        pixels[i] = color_byte(pixels[i] / 255.0 * out->gains[atlas_tile]);
    }
    image picture = {"", ground->tile_pixels, ground->tile_pixels, pixels};
    return model_add_image(out->made, &picture, false, index, error);
}

// The pixels to a tile that show all of the dress.
static double wanted_density(const terrain_writer *out)
{
    const terrain_dress *dress = &out->ground->dress;
    const terrain_overlay *overlays[] = {&dress->drape, &dress->splat};
    double density = 2;
    for (size_t i = 0; i < COUNT_OF(overlays); i++) {
        const double *to_u = overlays[i]->to_uv[0];
        density = greater(density, hypot(to_u[0], to_u[1]) *
                                       out->source->images.items[overlays[i]->image].width);
    }
    for (uint32_t i = 0; i < dress->layer_count; i++) {
        density = greater(density, PIXELS_A_REPEAT * dress->layer_repeats[i][0]);
    }
    return density;
}

static clv_vec3 painted_at(const terrain_writer *out, grid_point at, double span)
{
    const terrain *ground = out->ground;
    uint32_t row = (uint32_t)at.row, column = (uint32_t)at.column;
    double south = at.row - row, east = at.column - column;
    uint16_t tile = terrain_tile(ground, row, column, 1);
    clv_vec3 color = terrain_dressed(out->source, ground, out->means,
                                     out->means[tile == TILE_HOLE ? 0 : tile], at, span);
    const double weights[] = {1 - greater(south, east), fabs(south - east), lesser(south, east)};
    const uint32_t corners[][2] = {{0, 0}, {south > east, south <= east}, {1, 1}};
    terrain_colors light = {0};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        terrain_colors own =
            terrain_lights_at(ground, row + corners[i][0], column + corners[i][1], 1);
        light.primary += weights[i] * own.primary;
        light.secondary += weights[i] * own.secondary;
    }
    return out->made->is_unlit ? color : lit_by(color, light);
}

// One image of all the ground, with its light.
static bool add_painted_image(const terrain_writer *out, uint32_t *index, clv_error *error)
{
    const terrain *ground = out->ground;
    double density = wanted_density(out);
    image picture = {"", (int)lesser(round(density * ground->columns), MOST_PAINTED_SIDE),
                     (int)lesser(round(density * ground->rows), MOST_PAINTED_SIDE), NULL};
    g_autofree uint8_t *pixels = g_malloc(4 * (size_t)picture.width * (size_t)picture.height);
    picture.pixels = pixels;
    double across = (double)ground->columns / picture.width;
    double down = (double)ground->rows / picture.height;
    for (size_t y = 0; y < (size_t)picture.height; y++) {
        for (size_t x = 0; x < (size_t)picture.width; x++) {
            grid_point at = {((double)y + 0.5) * down, ((double)x + 0.5) * across};
            rgba_to_bytes((rgba){painted_at(out, at, across), 1},
                          pixels + 4 * (y * (size_t)picture.width + x));
        }
    }
    return model_add_image(out->made, &picture, false, index, error);
}

static bool add_material(terrain_writer *out, uint32_t atlas_tile, clv_error *error)
{
    clv_material material = clv_plain_material();
    material.name = "terrain";
    material.unlit = material.two_sided = true;
    material.wrap[0] = material.wrap[1] = CLV_WRAP_CLAMP;
    out->materials[atlas_tile] = (uint32_t)out->made->materials.count + 1;
    return (dress_has_images(&out->ground->dress)
                ? add_painted_image(out, &material.texture, error)
                : !out->ground->tiles ||
                      add_tile_image(out, atlas_tile, &material.texture, error)) &&
           (ARRAY_PUSH(out->made->materials, material) || FAIL_MEMORY(error));
}

// Where the level brings no tiles, a node has the colour of the tile to its south-east, or else of
// `own`.
static vertex node_vertex(const terrain_writer *out, uint32_t row, uint32_t column, uint16_t own)
{
    const terrain *ground = out->ground;
    vertex made =
        vertex_at(terrain_point(ground, row, column, terrain_height(ground, row, column)));
    if (dress_has_images(&ground->dress)) {
        made.uv[0] = (float)column / (float)ground->columns;
        made.uv[1] = (float)row / (float)ground->rows;
        return made;
    }
    terrain_colors light =
        out->made->is_unlit ? (terrain_colors){1, 0} : terrain_lights_at(ground, row, column, 1);
    clv_vec3 color = out->means[own];
    if (ground->tiles) {
        color = vec3_scale(terrain_tint(color, light), 1 / out->gains[own]);
    } else {
        uint16_t tile = terrain_tile_at_node(ground, row, column, 1);
        color = lit_by(tile == TILE_HOLE ? color : out->means[tile], light);
    }
    rgba_to_bytes((rgba){color, 1}, made.color);
    return made;
}

static bool add_tile(terrain_writer *out, uint32_t row, uint32_t column, clv_error *error)
{
    uint16_t tile = terrain_tile(out->ground, row, column, 1);
    bool has_tiles = out->ground->tiles && !dress_has_images(&out->ground->dress);
    uint32_t atlas_tile = has_tiles ? tile : 0;
    if (out->materials[atlas_tile] == 0 && !add_material(out, atlas_tile, error)) {
        return false;
    }
    model_part *part = model_part_for(out->made, out->materials[atlas_tile] - 1);
    uint32_t at[4] = {0}; // north-west, north-east, south-west, south-east
    bool done = part != NULL;
    for (uint32_t i = 0; done && i < 4; i++) {
        uint32_t south = i / 2, east = i % 2;
        vertex corner = node_vertex(out, row + south, column + east, tile);
        corner.uv[0] = has_tiles ? (float)east : corner.uv[0];
        corner.uv[1] = has_tiles ? (float)south : corner.uv[1];
        done = model_add_vertex(out->made, part, corner, &at[i]);
    }
    return (done && model_part_add_face(part, (uint32_t[]){at[0], at[2], at[3]}, 3) &&
            model_part_add_face(part, (uint32_t[]){at[0], at[3], at[1]}, 3)) ||
           FAIL_MEMORY(error);
}

static bool add_terrain(model *made, const clv_source *source, size_t index, clv_error *error)
{
    const terrain *ground = &source->terrains.items[index];
    if (!model_open_object(made, index == 0 ? g_strdup("terrain")
                                            : g_strdup_printf("terrain %zu", index + 1))) {
        return FAIL_MEMORY(error);
    }
    terrain_writer out = {made,
                          source,
                          ground,
                          terrain_atlas_means(source, ground),
                          g_new0(double, TILE_HOLE),
                          g_new0(uint32_t, TILE_HOLE)};
    bool done = out.means || FAIL_MEMORY(error);
    for (uint32_t row = 0; done && row < ground->rows; row++) {
        for (uint32_t column = 0; done && column < ground->columns; column++) {
            done = terrain_is_hole(ground, row, column) || add_tile(&out, row, column, error);
        }
    }
    model_close_object(made);
    heap_free(source->heap, out.means);
    g_free(out.gains);
    g_free(out.materials);
    return done;
}

bool model_add_terrains(model *made, const clv_source *source, clv_error *error)
{
    size_t tiles = 0, weight = 0;
    for (size_t i = 0; i < source->terrains.count; i++) {
        const terrain *ground = &source->terrains.items[i];
        tiles += ground->tile_count;
        weight += ground->tile_count * (ground->tiles ? 4 : 1);
    }
    bool done =
        weight <= LIMIT_EXPORTED_TILES ||
        FAIL(error, CLV_ERROR_LIMIT, "the terrain has %zu tiles, and at most %zu are exported",
             tiles, LIMIT_EXPORTED_TILES * tiles / weight);
    for (size_t i = 0; done && i < source->terrains.count; i++) {
        done = add_terrain(made, source, i, error);
    }
    return done;
}
