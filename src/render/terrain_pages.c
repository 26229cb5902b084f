#include "render/terrain_pages.h"

#include "draw/terrain_colors.h"
#include "render/atlas.h"

enum {
    TEXELS_PER_QUAD = 4,
    PAGE_SIDE = TEXELS_PER_QUAD * PATCH_QUADS + 1,
    TEXEL_BYTES = 8,
    MOST_PAGES_KEPT = 512, // about 70 MB
};

// Gives a texture layer to each atlas tile that the terrain uses. Returns how many there are.
static int assign_layers(terrain_pages *pages, uint32_t tile_count)
{
    const terrain *ground = pages->ground;
    uint16_t *layers = pages->layer_of_tile;
    for (size_t i = 0; ground->tiles && i < (size_t)ground->rows * ground->columns; i++) {
        layers[ground->tiles[i]] = true;
    }
    uint16_t count = 0;
    for (uint32_t tile = 0; tile < TILE_HOLE; tile++) {
        layers[tile] = tile < tile_count && (layers[tile] || !ground->tiles) ? count++ : TILE_HOLE;
    }
    return count;
}

// `levels` has room for two atlas tiles.
static void upload_tile(const image *picture, int side, uint32_t tile, int layer, uint8_t *levels)
{
    size_t across = (size_t)(picture->width / side), line = 4 * (size_t)side;
    const uint8_t *corner =
        picture->pixels + tile / across * line * (size_t)picture->width + tile % across * line;
    for (size_t y = 0; y < (size_t)side; y++) {
        memcpy(levels + y * line, corner + 4 * y * (size_t)picture->width, line);
    }
    image current = {.width = side, .height = side, .pixels = levels};
    image smaller = {.pixels = levels + line * (size_t)side};
    for (int level = 0; side >> level > 0; level++) {
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, layer, current.width, current.height, 1,
                        GL_RGBA, GL_UNSIGNED_BYTE, current.pixels);
        image_halve(&current, false, &smaller);
        SWAP(image, current, smaller);
    }
}

static bool upload_tiles(terrain_pages *pages, const clv_source *source, clv_error *error)
{
    int side = pages->ground->tile_pixels;
    int count = assign_layers(pages, terrain_atlas_count(source, pages->ground));
    if (count > gl_limit(GL_MAX_ARRAY_TEXTURE_LAYERS) || side > gl_limit(GL_MAX_TEXTURE_SIZE)) {
        return FAIL(error, CLV_ERROR_LIMIT,
                    "the terrain shows %d different tiles of %d pixels, and the driver holds at "
                    "most %d of %d; use fewer or smaller tiles",
                    count, side, gl_limit(GL_MAX_ARRAY_TEXTURE_LAYERS),
                    gl_limit(GL_MAX_TEXTURE_SIZE));
    }
    pages->atlas_tiles = gl_texture(GL_TEXTURE_2D_ARRAY, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    for (int level = 0; side >> level > 0; level++) {
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_RGBA8, side >> level, side >> level, count, 0,
                     GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    }
    uint8_t *levels = malloc(8 * (size_t)side * (size_t)side);
    bool done = (levels || FAIL_MEMORY(error)) && gl_check("making room for the tiles", error);
    for (uint32_t tile = 0; done && tile < TILE_HOLE; tile++) {
        if (pages->layer_of_tile[tile] != TILE_HOLE) {
            upload_tile(&source->images.items[pages->ground->atlas], side, tile,
                        pages->layer_of_tile[tile], levels);
        }
    }
    free(levels);
    return done;
}

bool terrain_pages_create(terrain_pages *pages, const clv_source *source, const terrain *ground,
                          clv_error *error)
{
    *pages = (terrain_pages){.ground = ground,
                             .layer_of_tile = ALLOCATE(uint16_t, TILE_HOLE + 1),
                             .texels = ALLOCATE(float, 2 * PAGE_SIDE * PAGE_SIDE)};
    bool done = pages->layer_of_tile && pages->texels;
    unsigned top = ground->top_level;
    for (unsigned level = top < PATCH_LEVEL ? top : PATCH_LEVEL; done && level <= top; level++) {
        pages->by_block[level] = ALLOCATE(terrain_page *, terrain_block_count(ground, level));
        done = pages->by_block[level] != NULL;
    }
    return done ? upload_tiles(pages, source, error) : FAIL_MEMORY(error);
}

static terrain_page **entry_of(const terrain_pages *pages, terrain_block block)
{
    return &pages->by_block[block.level][terrain_block_index(pages->ground, block)];
}

static void drop_page(terrain_pages *pages, terrain_page *page)
{
    *entry_of(pages, page->block) = NULL;
    glDeleteTextures(1, &page->texture);
    free(page);
}

void terrain_pages_free(terrain_pages *pages)
{
    for (size_t i = 0; i < pages->held.count; i++) {
        drop_page(pages, pages->held.items[i]);
    }
    for (unsigned level = 0; level < TERRAIN_LEVELS; level++) {
        free(pages->by_block[level]);
    }
    ARRAY_FREE(pages->held);
    glDeleteTextures(1, &pages->atlas_tiles);
    free(pages->layer_of_tile);
    free(pages->texels);
    *pages = (terrain_pages){0};
}

size_t terrain_pages_bytes(const terrain_pages *pages)
{
    return pages->held.count * (sizeof(terrain_page) + (size_t)TEXEL_BYTES * PAGE_SIDE * PAGE_SIDE);
}

void terrain_pages_trim(terrain_pages *pages)
{
    // The oldest come first.
    size_t kept = 0;
    for (size_t i = 0; i < pages->held.count; i++) {
        terrain_page *page = pages->held.items[i];
        if (!page->is_in_use && kept + pages->held.count - i > MOST_PAGES_KEPT) {
            drop_page(pages, page);
        } else {
            page->is_in_use = false;
            pages->held.items[kept++] = page;
        }
    }
    pages->held.count = kept;
}

static void fill_texture(terrain_pages *pages, terrain_page *page)
{
    const terrain *ground = pages->ground;
    float *texel = pages->texels;
    for (uint32_t y = 0; y <= page->rows; y++) {
        uint32_t row = terrain_row_after(ground, page->block.row, y * page->step);
        for (uint32_t x = 0; x <= page->columns; x++) {
            uint32_t column = terrain_column_after(ground, page->block.column, x * page->step);
            uint16_t tile = terrain_tile_at_node(ground, row, column, page->step);
            *texel++ =
                (float)(terrain_south_drop(ground, row, column, page->step) / ground->light_range);
            *texel++ = tile == TILE_HOLE ? -1 : (float)pages->layer_of_tile[tile];
        }
    }
    page->texture = gl_texture(GL_TEXTURE_2D, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32F, (GLsizei)page->columns + 1, (GLsizei)page->rows + 1, 0,
                 GL_RG, GL_FLOAT, pages->texels);
}

static terrain_page *make_page(terrain_pages *pages, const terrain_patch *patch)
{
    const terrain *ground = pages->ground;
    terrain_page *page = ALLOCATE(terrain_page, 1);
    if (!page || !ARRAY_PUSH(pages->held, page)) {
        free(page);
        return NULL;
    }
    page->block = patch->block;
    page->step = patch->step > TEXELS_PER_QUAD ? patch->step / TEXELS_PER_QUAD : 1;
    page->rows = (patch_row(ground, patch, patch->rows) - patch->block.row - 1) / page->step + 1;
    page->columns =
        (patch_column(ground, patch, patch->columns) - patch->block.column - 1) / page->step + 1;
    terrain_patch_heights(ground, patch, page->heights);
    fill_texture(pages, page);
    return page;
}

const terrain_page *terrain_page_of(terrain_pages *pages, const terrain_patch *patch)
{
    terrain_page **entry = entry_of(pages, patch->block);
    *entry = *entry ? *entry : make_page(pages, patch);
    if (*entry) {
        (*entry)->is_in_use = true;
    }
    return *entry;
}
