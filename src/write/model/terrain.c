// A terrain as triangles, at full detail, with its light in the vertex colours.
#include "scene/terrain_ground.h"
#include "write/model/model.h"

// The most tiles. Those of a level's own atlas share no vertices, and count as 4.
#define LIMIT_EXPORTED_TILES 16777216U

// A vertex colour can only darken. To leave room for the secondary light, a tile's image is made
// brighter, as far as it can be without clipping and up to this.
#define MOST_GAIN 2.0

typedef struct terrain_writer {
    model *made;
    const clv_scene *scene;
    // For each cell of the atlas.
    clv_vec3 *means;
    double *gains;
    uint32_t *materials; // the model's, plus one
} terrain_writer;

// Each cell is an image of its own, so that none bleeds into another.
static bool add_cell_image(terrain_writer *out, uint32_t cell_index, uint32_t *index,
                           clv_error *error)
{
    const terrain *ground = out->scene->ground;
    const uint8_t *corner = terrain_cell_pixels(out->scene, cell_index);
    size_t side = (size_t)ground->tile_pixels, size = 4 * side * side;
    size_t width = (size_t)out->scene->images.items[ground->atlas].width;
    g_autofree uint8_t *pixels = g_malloc0(size);
    uint8_t brightest = 1;
    for (size_t i = 0; i < size; i++) {
        pixels[i] = i % 4 == 3 ? 0 : corner[i / (4 * side) * 4 * width + i % (4 * side)];
        brightest = MAX(brightest, pixels[i]);
    }
    out->gains[cell_index] = out->made->is_unlit ? 1 : lesser(255.0 / brightest, MOST_GAIN);
    for (size_t i = 0; i < size; i++) {
        pixels[i] = color_byte(pixels[i] / 255.0 * out->gains[cell_index]);
    }
    image picture = {"", ground->tile_pixels, ground->tile_pixels, pixels};
    return model_add_image(out->made, &picture, false, index, error);
}

static bool add_material(terrain_writer *out, uint32_t cell_index, clv_error *error)
{
    material look = material_plain();
    look.name = "terrain";
    look.unlit = look.two_sided = true;
    look.wrap[0] = look.wrap[1] = WRAP_CLAMP;
    out->materials[cell_index] = (uint32_t)out->made->materials.count + 1;
    return (!out->scene->ground->tiles || add_cell_image(out, cell_index, &look.texture, error)) &&
           (ARRAY_PUSH(out->made->materials, look) || FAIL_MEMORY(error));
}

// What takes a cell's mean colour to what the lights make of it.
static double tint_for(double mean, double gain, two_lights light)
{
    return (light.primary + light.secondary / greater(mean, 1 / 255.0)) / gain;
}

// Where the level brings no tiles, a node has the colour of the tile to its south-east, or else of
// `own`.
static vertex node_vertex(const terrain_writer *out, uint32_t row, uint32_t column, uint16_t own)
{
    const terrain *ground = out->scene->ground;
    vertex made =
        vertex_at(terrain_point(ground, row, column, terrain_height(ground, row, column)));
    two_lights light =
        out->made->is_unlit ? (two_lights){1, 0} : terrain_lights_at(ground, row, column, 1);
    clv_vec3 color = out->means[own];
    if (ground->tiles) {
        double gain = out->gains[own];
        color = (clv_vec3){tint_for(color.x, gain, light), tint_for(color.y, gain, light),
                           tint_for(color.z, gain, light)};
    } else {
        uint16_t tile = terrain_tile(ground, row - (row == ground->rows),
                                     column - (column == ground->columns), 1);
        color = lit_by(tile == TILE_HOLE ? color : out->means[tile], light);
    }
    rgba_to_bytes((rgba){color, 1}, made.color);
    return made;
}

static bool add_tile(terrain_writer *out, uint32_t row, uint32_t column, clv_error *error)
{
    uint16_t tile = terrain_tile(out->scene->ground, row, column, 1);
    bool has_tiles = out->scene->ground->tiles != NULL;
    uint32_t cell_index = has_tiles ? tile : 0;
    if (out->materials[cell_index] == 0 && !add_material(out, cell_index, error)) {
        return false;
    }
    model_part *part = model_part_for(out->made, out->materials[cell_index] - 1);
    uint32_t at[4] = {0}; // north-west, north-east, south-west, south-east
    bool done = part != NULL;
    for (uint32_t i = 0; done && i < 4; i++) {
        uint32_t south = i / 2, east = i % 2;
        vertex corner = node_vertex(out, row + south, column + east, tile);
        corner.uv[0] = has_tiles ? (float)east : 0;
        corner.uv[1] = has_tiles ? (float)south : 0;
        done = model_add_vertex(out->made, part, corner, &at[i]);
    }
    return (done && model_part_add_face(part, (uint32_t[]){at[0], at[2], at[3]}, 3) &&
            model_part_add_face(part, (uint32_t[]){at[0], at[3], at[1]}, 3)) ||
           FAIL_MEMORY(error);
}

bool model_add_terrain(model *made, const clv_scene *scene, clv_error *error)
{
    const terrain *ground = scene->ground;
    size_t most = LIMIT_EXPORTED_TILES / (ground->tiles ? 4 : 1);
    if (ground->tile_count > most) {
        return FAIL(error, CLV_ERROR_LIMIT,
                    "the terrain has %zu tiles, and at most %zu are exported", ground->tile_count,
                    most);
    }
    if (!model_open_object(made, g_strdup("terrain"))) {
        return FAIL_MEMORY(error);
    }
    terrain_writer out = {made, scene, terrain_cell_means(scene), g_new0(double, TILE_HOLE),
                          g_new0(uint32_t, TILE_HOLE)};
    bool done = true;
    for (uint32_t row = 0; done && row < ground->rows; row++) {
        for (uint32_t column = 0; done && column < ground->columns; column++) {
            done = terrain_is_hole(ground, row, column) || add_tile(&out, row, column, error);
        }
    }
    model_close_object(made);
    g_free(out.means);
    g_free(out.gains);
    g_free(out.materials);
    return done;
}
