// A terrain as triangles, at full detail, with its light in the vertex colours.
#include "scene/terrain_ground.h"
#include "write/model/model.h"

// The most tiles. Those of a level's own atlas share no vertices, and count as 4.
#define LIMIT_EXPORTED_TILES 16777216U

typedef struct terrain_writer {
    model *made;
    const clv_scene *scene;
    bool unlit;
    clv_vec3 *means;     // of the atlas's cells, where the level brings no tiles; else NULL
    uint32_t *materials; // the model's for each cell, plus one
} terrain_writer;

// Each cell is an image of its own, so that none bleeds into another.
static bool add_material(terrain_writer *out, uint32_t cell_index, clv_error *error)
{
    const terrain *ground = out->scene->ground;
    material look = material_plain();
    look.name = "terrain";
    look.unlit = look.two_sided = true;
    look.wrap[0] = look.wrap[1] = WRAP_CLAMP;
    image picture = {.width = ground->tile_pixels,
                     .height = ground->tile_pixels,
                     .pixels = (uint8_t *)terrain_cell_pixels(out->scene, cell_index)};
    out->materials[cell_index] = (uint32_t)out->made->materials.count + 1;
    return (out->means ||
            model_add_image(out->made, &picture, out->scene->images.items[ground->atlas].width,
                            false, &look.texture, error)) &&
           (ARRAY_PUSH(out->made->materials, look) || FAIL_MEMORY(error));
}

// A node has the colour of the tile to its south-east, or else of `own`.
static vertex node_vertex(const terrain_writer *out, uint32_t row, uint32_t column, uint16_t own)
{
    const terrain *ground = out->scene->ground;
    vertex made =
        vertex_at(terrain_point(ground, row, column, terrain_height(ground, row, column)));
    two_lights light = out->unlit ? (two_lights){1, 0} : terrain_lights_at(ground, row, column, 1);
    clv_vec3 color = {light.primary, light.primary, light.primary};
    if (out->means) {
        uint16_t tile = terrain_tile(ground, row - (row == ground->rows),
                                     column - (column == ground->columns), 1);
        color = lit_by(out->means[tile == TILE_HOLE ? own : tile], light);
    }
    rgba_to_bytes((rgba){color, 1}, made.color);
    return made;
}

static bool add_tile(terrain_writer *out, uint32_t row, uint32_t column, clv_error *error)
{
    uint16_t tile = terrain_tile(out->scene->ground, row, column, 1);
    uint32_t cell_index = out->means ? 0 : tile;
    if (out->materials[cell_index] == 0 && !add_material(out, cell_index, error)) {
        return false;
    }
    model_part *part = model_part_for(out->made, out->materials[cell_index] - 1);
    uint32_t at[4] = {0}; // north-west, north-east, south-west, south-east
    bool done = part != NULL;
    for (uint32_t i = 0; done && i < 4; i++) {
        uint32_t south = i / 2, east = i % 2;
        vertex corner = node_vertex(out, row + south, column + east, tile);
        corner.uv[0] = out->means ? 0 : (float)east;
        corner.uv[1] = out->means ? 0 : (float)south;
        done = model_add_vertex(out->made, part, corner, &at[i]);
    }
    return (done && model_part_add_face(part, (uint32_t[]){at[0], at[2], at[3]}, 3) &&
            model_part_add_face(part, (uint32_t[]){at[0], at[3], at[1]}, 3)) ||
           FAIL_MEMORY(error);
}

bool model_add_terrain(model *made, const clv_scene *scene, bool unlit, clv_error *error)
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
    terrain_writer out = {made, scene, unlit, ground->tiles ? NULL : terrain_cell_means(scene),
                          g_new0(uint32_t, TILE_HOLE)};
    bool done = true;
    for (uint32_t row = 0; done && row < ground->rows; row++) {
        for (uint32_t column = 0; done && column < ground->columns; column++) {
            done = terrain_is_hole(ground, row, column) || add_tile(&out, row, column, error);
        }
    }
    model_close_object(made);
    g_free(out.means);
    g_free(out.materials);
    return done;
}
