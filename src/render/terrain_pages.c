#include "render/terrain_pages.h"

#include "draw/terrain_colors.h"
#include "render/surface_shader.h"
#include "terrain_page.h"

enum {
    TEXELS_PER_QUAD = 4,
    MOST_PAGES_KEPT = 512, // about 36 MB
};

_Static_assert(PAGE_YS - PAGE_XS == PATCH_QUADS + 1 && PAGE_TEXELS - PAGE_ZS == PATCH_NODES &&
                   PATCH_NODES <= PAGE_VERTICES,
               "a page holds a patch");

// Neither colour changes beyond this l.
#define BRIGHTEST_LIGHT 2.5

// Along a side of a page, for a side of the terrain with so many tiles.
static size_t most_texels(uint32_t tiles)
{
    return MIN(tiles, TEXELS_PER_QUAD * PATCH_QUADS) + 1;
}

bool terrain_pages_create(terrain_pages *pages, const clv_source *source, const terrain *ground,
                          const local_frame *frame, clv_error *error)
{
    size_t words = PAGE_TEXELS + most_texels(ground->rows) * most_texels(ground->columns);
    *pages = (terrain_pages){
        .ground = ground, .frame = *frame, .page_words = words, .words = ALLOCATE(uint32_t, words)};
    glGenTextures(1, &pages->texture);
    bool done = pages->words != NULL;
    unsigned top = ground->top_level;
    for (unsigned level = top < PATCH_LEVEL ? top : PATCH_LEVEL; done && level <= top; level++) {
        pages->by_block[level] = ALLOCATE(terrain_page *, terrain_block_count(ground, level));
        done = pages->by_block[level] != NULL;
    }
    return done ? terrain_textures_create(&pages->textures, source, ground, error)
                : FAIL_MEMORY(error);
}

void terrain_pages_free(terrain_pages *pages)
{
    for (size_t i = 0; i < pages->held.count; i++) {
        free(pages->held.items[i]);
    }
    for (unsigned level = 0; level < TERRAIN_LEVELS; level++) {
        free(pages->by_block[level]);
    }
    ARRAY_FREE(pages->held);
    ARRAY_FREE(pages->free_numbers);
    terrain_textures_free(&pages->textures);
    glDeleteTextures(1, &pages->texture);
    glDeleteBuffers(1, &pages->buffer.name);
    free(pages->words);
    *pages = (terrain_pages){0};
}

size_t terrain_pages_bytes(const terrain_pages *pages)
{
    return pages->held.count * sizeof(terrain_page) + pages->buffer.capacity;
}

static terrain_page **entry_of(const terrain_pages *pages, terrain_block block)
{
    return &pages->by_block[block.level][terrain_block_index(pages->ground, block)];
}

void terrain_pages_trim(terrain_pages *pages)
{
    // The oldest come first.
    size_t kept = 0;
    for (size_t i = 0; i < pages->held.count; i++) {
        terrain_page *page = pages->held.items[i];
        if (!page->is_in_use && kept + pages->held.count - i > MOST_PAGES_KEPT &&
            ARRAY_PUSH(pages->free_numbers, page->number)) {
            *entry_of(pages, page->block) = NULL;
            free(page);
        } else {
            page->is_in_use = false;
            pages->held.items[kept++] = page;
        }
    }
    pages->held.count = kept;
}

static void put_number(terrain_pages *pages, size_t word, double value)
{
    memcpy(&pages->words[word], &(float){(float)value}, sizeof(float));
}

static void fill_vertices(terrain_pages *pages, terrain_page *page, const terrain_patch *patch)
{
    const terrain *ground = pages->ground;
    put_number(pages, PAGE_NODES_ACROSS, patch->columns + 1);
    put_number(pages, PAGE_TILES_A_TEXEL, page->step);
    put_number(pages, PAGE_COLUMN, patch->block.column);
    put_number(pages, PAGE_ROW, patch->block.row);
    put_number(pages, PAGE_COLUMNS,
               patch_column(ground, patch, patch->columns) - patch->block.column);
    put_number(pages, PAGE_ROWS, patch_row(ground, patch, patch->rows) - patch->block.row);
    for (uint32_t y = 0, i = 0; y <= patch->rows; y++) {
        for (uint32_t x = 0; x <= patch->columns; x++, i++) {
            uint32_t row = patch_row(ground, patch, y), column = patch_column(ground, patch, x);
            clv_vec3 at =
                local_point(&pages->frame, terrain_point(ground, row, column, page->heights[i]));
            put_number(pages, PAGE_XS + x, at.x);
            put_number(pages, PAGE_YS + y, at.y);
            put_number(pages, PAGE_ZS + i, at.z);
            put_number(pages, PAGE_PLACE_XS + x,
                       (double)(column - patch->block.column) / page->step);
            put_number(pages, PAGE_PLACE_YS + y, (double)(row - patch->block.row) / page->step);
            page->has_gaps |=
                isnan(at.z) || (patch->step == 1 && y < patch->rows && x < patch->columns &&
                                terrain_is_hole(ground, row, column));
        }
    }
}

// A bit for each side on which the same tile goes on.
static uint32_t joins_of(const terrain *ground, uint32_t row, uint32_t column, uint16_t tile)
{
    const uint32_t sides[4][2] = {
        {row, column - 1}, {row - 1, column}, {row, column + 1}, {row + 1, column}};
    uint32_t joins = 0;
    for (uint32_t i = 0; i < COUNT_OF(sides); i++) {
        if (sides[i][0] < ground->rows && sides[i][1] < ground->columns &&
            ground->tiles[(size_t)sides[i][0] * ground->columns + sides[i][1]] == tile) {
            joins |= 1U << i;
        }
    }
    return joins;
}

static uint32_t texel_at(const terrain_pages *pages, uint32_t row, uint32_t column, uint32_t step)
{
    const terrain *ground = pages->ground;
    uint16_t tile = terrain_tile_at_node(ground, row, column, step);
    double light = clamp(terrain_light_at(ground, row, column, step), -1, BRIGHTEST_LIGHT);
    uint32_t layer = tile == TILE_HOLE ? TEXEL_HOLE : pages->textures.layer_of_tile[tile];
    uint32_t joins = ground->tiles && step == 1 ? joins_of(ground, row, column, tile) : 0;
    return (uint32_t)((light + 1) * TEXEL_LIGHT_STEPS + 0.5) | layer << TEXEL_LAYER_SHIFT |
           joins << TEXEL_JOINS_SHIFT;
}

// Returns the number of words in the page.
static size_t fill_texels(terrain_pages *pages, const terrain_patch *patch, uint32_t step)
{
    const terrain *ground = pages->ground;
    terrain_block block = patch->block;
    uint32_t rows = (patch_row(ground, patch, patch->rows) - block.row - 1) / step + 2;
    uint32_t columns = (patch_column(ground, patch, patch->columns) - block.column - 1) / step + 2;
    put_number(pages, PAGE_TEXELS_ACROSS, columns);
    put_number(pages, PAGE_TEXELS_DOWN, rows);
    size_t count = PAGE_TEXELS;
    for (uint32_t y = 0; y < rows; y++) {
        uint32_t row = terrain_row_after(ground, block.row, y * step);
        for (uint32_t x = 0; x < columns; x++) {
            pages->words[count++] =
                texel_at(pages, row, terrain_column_after(ground, block.column, x * step), step);
        }
    }
    return count;
}

static bool upload(terrain_pages *pages, uint32_t number, size_t word_count, clv_error *error)
{
    size_t first = number * pages->page_words, capacity = pages->buffer.capacity;
    int most = gl_limit(GL_MAX_TEXTURE_BUFFER_SIZE);
    if (first + word_count > (size_t)most) {
        return FAIL(error, CLV_ERROR_LIMIT,
                    "the terrain in view needs more than the %d words that the driver's buffer "
                    "textures hold",
                    most);
    }
    bool done = resident_buffer_write(&pages->buffer, first * sizeof(uint32_t), pages->words,
                                      word_count * sizeof(uint32_t), error);
    if (pages->buffer.capacity != capacity) {
        glBindTexture(GL_TEXTURE_BUFFER, pages->texture);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, pages->buffer.name);
    }
    return done;
}

static terrain_page *make_page(terrain_pages *pages, const terrain_patch *patch, clv_error *error)
{
    terrain_page *page = ALLOCATE(terrain_page, 1);
    if (!page || !ARRAY_RESERVE(pages->held, pages->held.count + 1)) {
        free(page);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    index_array *spare = &pages->free_numbers;
    page->block = patch->block;
    page->number = spare->count > 0 ? spare->items[spare->count - 1] : (uint32_t)pages->held.count;
    page->step = patch->step > TEXELS_PER_QUAD ? patch->step / TEXELS_PER_QUAD : 1;
    terrain_patch_heights(pages->ground, patch, page->heights);
    fill_vertices(pages, page, patch);
    if (!upload(pages, page->number, fill_texels(pages, patch, page->step), error)) {
        free(page);
        return NULL;
    }
    spare->count -= spare->count > 0;
    pages->held.items[pages->held.count++] = page;
    return page;
}

const terrain_page *terrain_page_of(terrain_pages *pages, const terrain_patch *patch,
                                    clv_error *error)
{
    terrain_page **entry = entry_of(pages, patch->block);
    *entry = *entry ? *entry : make_page(pages, patch, error);
    if (*entry) {
        (*entry)->is_in_use = true;
    }
    return *entry;
}

void terrain_pages_bind(const terrain_pages *pages, GLuint program)
{
    glActiveTexture(GL_TEXTURE0 + UNIT_TERRAIN_PAGE);
    glBindTexture(GL_TEXTURE_BUFFER, pages->texture);
    terrain_textures_bind(&pages->textures, pages->ground, program);
}
