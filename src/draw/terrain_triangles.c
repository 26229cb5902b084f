#include "draw/terrain_triangles.h"

#include "draw/terrain_colors.h"

// A patch on its way into the frame.
typedef struct meshed_patch {
    const clv_source *source;
    const terrain_patch *patch;
    const terrain *ground;
    const clv_vec3 *means;
    draw_mesh *mesh;
    float heights[PATCH_NODES];
    uint32_t corners[PATCH_CORNERS];
    size_t corner_count;
} meshed_patch;

bool terrain_triangles_create(terrain_triangles *made, const clv_source *source, clv_source *drawn,
                              clv_error *error)
{
    *made = (terrain_triangles){source,
                                HEAP_NEW(source->heap, clv_vec3 *, source->terrains.count),
                                (uint32_t)drawn->materials.count,
                                {.heap = drawn->heap}};
    clv_material material = clv_plain_material();
    material.name = "terrain";
    material.unlit = material.two_sided = true;
    bool done = (made->means || FAIL_MEMORY(error)) &&
                (source->terrains.count == 0 || source_add_material(drawn, material, error));
    for (size_t i = 0; done && i < source->terrains.count; i++) {
        material.texture = source->terrains.items[i].atlas;
        made->means[i] = terrain_atlas_means(source, &source->terrains.items[i]);
        done =
            (made->means[i] || FAIL_MEMORY(error)) && source_add_material(drawn, material, error);
    }
    return done;
}

void terrain_triangles_free(terrain_triangles *made)
{
    if (!made->means) {
        return;
    }
    for (size_t i = 0; i < made->source->terrains.count; i++) {
        heap_free(made->source->heap, made->means[i]);
    }
    heap_free(made->source->heap, made->means);
    ARRAY_FREE(made->patches);
}

typedef struct patch_node {
    uint32_t row, column;
    vertex at;
    terrain_colors light;
} patch_node;

static patch_node node_of(const meshed_patch *meshed, uint32_t index)
{
    const terrain_patch *patch = meshed->patch;
    uint32_t row = patch_row(meshed->ground, patch, index / (patch->columns + 1));
    uint32_t column = patch_column(meshed->ground, patch, index % (patch->columns + 1));
    return (patch_node){
        row, column, vertex_at(terrain_point(meshed->ground, row, column, meshed->heights[index])),
        terrain_lights_at(meshed->ground, row, column, patch->step)};
}

static void add_vertex(const meshed_patch *meshed, vertex at, clv_vec3 color,
                       uint32_t material_index)
{
    draw_mesh *mesh = meshed->mesh;
    for (int i = 0; i < 3; i++) {
        at.color[i] = color_byte(vec3_along(color, i));
    }
    mesh->moving.items[mesh->moving.count++] =
        draw_vertex_of(&mesh->frame, &at, vec3_axis(2), material_index);
}

// A node beside a hole takes the colour of the last one that had a tile.
static void add_shared_vertices(const meshed_patch *meshed, uint32_t material_index)
{
    uint16_t tile = 0;
    for (uint32_t i = 0; i < (meshed->patch->rows + 1) * (meshed->patch->columns + 1); i++) {
        patch_node at = node_of(meshed, i);
        uint16_t own = terrain_tile_at_node(meshed->ground, at.row, at.column, meshed->patch->step);
        tile = own == TILE_HOLE ? tile : own;
        at.at.position.z = isnan(at.at.position.z) ? 0 : at.at.position.z;
        clv_vec3 color =
            terrain_dressed(meshed->source, meshed->ground, meshed->means, meshed->means[tile],
                            (grid_point){at.row, at.column}, meshed->patch->step);
        add_vertex(meshed, at.at, lit_by(color, at.light), material_index);
    }
}

// Gives each triangle vertices of its own, and makes the corners count those. Texture coordinates
// stay half a texel inside the tile, so that its neighbours do not bleed into it.
static void add_tiled_vertices(meshed_patch *meshed, const image *atlas, uint32_t material_index)
{
    const terrain *ground = meshed->ground;
    size_t kept = 0;
    for (size_t i = 0; i < meshed->corner_count; i += 3) {
        patch_node nodes[3];
        uint32_t row = 0, column = 0;
        for (size_t k = 0; k < 3; k++) {
            nodes[k] = node_of(meshed, meshed->corners[i + k]);
            row += nodes[k].row;
            column += nodes[k].column;
        }
        row /= 3;
        column /= 3;
        uint16_t tile = terrain_tile_at_node(ground, row, column, 1);
        int side = ground->tile_pixels, across = atlas->width / side, atlas_row = tile / across;
        for (size_t k = 0; tile != TILE_HOLE && k < 3; k++, kept++) {
            double east = nodes[k].column > column ? side - 0.5 : 0.5,
                   south = nodes[k].row > row ? side - 0.5 : 0.5;
            nodes[k].at.uv[0] = (float)((tile % across * side + east) / atlas->width);
            nodes[k].at.uv[1] = (float)((atlas_row * side + south) / atlas->height);
            add_vertex(meshed, nodes[k].at, terrain_tint(meshed->means[tile], nodes[k].light),
                       material_index);
            meshed->corners[kept] = (uint32_t)kept;
        }
    }
    meshed->corner_count = kept;
}

static bool add_patch(const terrain_triangles *made, const terrain_patch *patch,
                      frame_builder *builder, triangle_list *list)
{
    const terrain *ground = &made->source->terrains.items[patch->terrain];
    draw_mesh *mesh = &builder->mesh;
    meshed_patch meshed;
    meshed.source = made->source;
    meshed.patch = patch;
    meshed.ground = ground;
    meshed.means = made->means[patch->terrain];
    meshed.mesh = mesh;
    terrain_patch_heights(ground, patch, meshed.heights);
    meshed.corner_count =
        terrain_patch_triangles(ground, patch, meshed.heights, &builder->view, meshed.corners);
    uint32_t base = mesh->first_moving + (uint32_t)mesh->moving.count;
    bool is_tiled = ground->tiles && patch->step == 1 && !dress_has_images(&ground->dress);
    uint32_t material_index = made->first_material + (is_tiled ? 1 + patch->terrain : 0);
    if (!ARRAY_RESERVE(mesh->moving,
                       mesh->moving.count + (is_tiled ? meshed.corner_count : PATCH_NODES)) ||
        !triangle_list_reserve(list, &builder->from, meshed.corner_count, 1)) {
        return false;
    }
    if (is_tiled) {
        add_tiled_vertices(&meshed, &made->source->images.items[ground->atlas], material_index);
    } else if (meshed.corner_count > 0) {
        add_shared_vertices(&meshed, material_index);
    }
    if (meshed.corner_count > 0) {
        triangle_list_add(list, &builder->from, (clv_indices){meshed.corners, meshed.corner_count},
                          base, material_index);
    }
    return true;
}

bool terrain_triangles_add(terrain_triangles *made, frame_builder *builder, triangle_list *list)
{
    bool done =
        terrain_patches_of_frame(made->source, builder->settings, &builder->view, &made->patches);
    // The nearest come first.
    for (size_t i = made->patches.count; done && i-- > 0;) {
        done = add_patch(made, &made->patches.items[i], builder, list);
    }
    return done;
}
