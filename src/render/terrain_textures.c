#include "render/terrain_textures.h"

#include "draw/terrain_colors.h"
#include "render/atlas.h"
#include "render/surface_shader.h"
#include "terrain_page.h"

// The splat layers share one size, which is the largest of theirs up to this.
#define LARGEST_LAYER_SIDE 2048

static size_t bytes_of(const image *picture)
{
    return 4 * (size_t)picture->width * (size_t)picture->height;
}

// Room for the image and, after it, for its next mipmap level. NULL pixels when out of memory.
static image scratch_image(int width, int height)
{
    image made = {.width = width, .height = height};
    made.pixels = ALLOCATE(uint8_t, bytes_of(&made) + bytes_of(&(image){.width = width / 2 + 1,
                                                                        .height = height / 2 + 1}));
    return made;
}

// Leaves it bound.
static GLuint layered_texture(int width, int height, int count, GLint wrap)
{
    GLuint texture = gl_texture(GL_TEXTURE_2D_ARRAY, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, wrap);
    for (int level = 0; (width | height) >> level > 0; level++) {
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_RGBA8, MAX(width >> level, 1),
                     MAX(height >> level, 1), count, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    }
    return texture;
}

// Uses up a scratch image. The first `skipped` levels are left out.
static void upload_mipmaps(image current, int layer, int skipped)
{
    image smaller = {.pixels = current.pixels + bytes_of(&current)};
    for (int level = -skipped;; level++) {
        if (level >= 0) {
            glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, layer, current.width, current.height,
                            1, GL_RGBA, GL_UNSIGNED_BYTE, current.pixels);
        }
        if (current.width == 1 && current.height == 1) {
            return;
        }
        image_halve(&current, false, &smaller);
        SWAP(image, current, smaller);
    }
}

// Gives a texture layer to each atlas tile that the terrain uses. Returns how many there are.
static int assign_layers(const terrain *ground, uint32_t tile_count, uint16_t *layers)
{
    for (size_t i = 0; ground->tiles && i < (size_t)ground->rows * ground->columns; i++) {
        layers[ground->tiles[i]] = true;
    }
    uint16_t count = 0;
    for (uint32_t tile = 0; tile < TILE_HOLE; tile++) {
        layers[tile] = tile < tile_count && (layers[tile] || !ground->tiles) ? count++ : TILE_HOLE;
    }
    return count;
}

static void copy_tile(const clv_source *source, const terrain *ground, uint32_t tile, image *to)
{
    const uint8_t *corner = terrain_atlas_pixels(source, ground, tile);
    size_t line = 4 * (size_t)to->width, width = (size_t)source->images.items[ground->atlas].width;
    for (size_t y = 0; y < (size_t)to->height; y++) {
        memcpy(to->pixels + y * line, corner + 4 * y * width, line);
    }
}

// The standard deviation of its green, as a share of the mean.
static double grain_of(const image *picture)
{
    double sum = 0, squares = 0, count = (double)picture->width * picture->height;
    for (size_t i = 1; i < bytes_of(picture); i += 4) {
        sum += picture->pixels[i];
        squares += picture->pixels[i] * picture->pixels[i];
    }
    return sum > 0 ? sqrt(greater(squares * count / (sum * sum) - 1, 0)) : 0;
}

// A chosen tile's alpha becomes the strength of its grain, beside the grainiest's.
static void upload_tiles(const terrain_textures *made, const clv_source *source,
                         const terrain *ground, image tile)
{
    double most_grain = 0;
    if (!ground->tiles && terrain_atlas_count(source, ground) > GRAINIEST_TILE) {
        copy_tile(source, ground, GRAINIEST_TILE, &tile);
        most_grain = grain_of(&tile);
    }
    for (uint32_t i = 0; i < TILE_HOLE; i++) {
        if (made->layer_of_tile[i] == TILE_HOLE) {
            continue;
        }
        copy_tile(source, ground, i, &tile);
        uint8_t grain = most_grain > 0 ? color_byte(grain_of(&tile) / most_grain) : 0;
        for (size_t k = 3; k < bytes_of(&tile); k += 4) {
            tile.pixels[k] = grain;
        }
        upload_mipmaps(tile, made->layer_of_tile[i], 0);
    }
}

static bool create_tiles(terrain_textures *made, const clv_source *source, const terrain *ground,
                         clv_error *error)
{
    int side = ground->tile_pixels, most = MIN(gl_limit(GL_MAX_ARRAY_TEXTURE_LAYERS), TEXEL_HOLE);
    int count = assign_layers(ground, terrain_atlas_count(source, ground), made->layer_of_tile);
    if (count > most || side > gl_limit(GL_MAX_TEXTURE_SIZE)) {
        return FAIL(error, CLV_ERROR_LIMIT,
                    "the terrain shows %d different tiles of %d pixels, and the driver holds at "
                    "most %d of %d; use fewer or smaller tiles",
                    count, side, most, gl_limit(GL_MAX_TEXTURE_SIZE));
    }
    made->tiles = layered_texture(side, side, count, GL_REPEAT);
    if (ground->tiles) {
        // The shader mixes the levels of these, since it clamps each one apart.
        glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    }
    image tile = scratch_image(side, side);
    bool done = (tile.pixels || FAIL_MEMORY(error)) && gl_check("making room for the tiles", error);
    if (done) {
        upload_tiles(made, source, ground, tile);
    }
    free(tile.pixels);
    return done;
}

// One that is too large for the driver is halved until it fits.
static bool create_overlay(GLuint *texture, const image *picture, bool premultiplies,
                           clv_error *error)
{
    int skipped = 0;
    while (MAX(picture->width, picture->height) >> skipped > gl_limit(GL_MAX_TEXTURE_SIZE)) {
        skipped++;
    }
    *texture = layered_texture(MAX(picture->width >> skipped, 1),
                               MAX(picture->height >> skipped, 1), 1, GL_CLAMP_TO_EDGE);
    image copy = scratch_image(picture->width, picture->height);
    bool done = (copy.pixels || FAIL_MEMORY(error)) &&
                gl_check("making room for the terrain's image", error);
    for (size_t i = 0; done && i < bytes_of(picture); i++) {
        unsigned alpha = premultiplies && i % 4 < 3 ? picture->pixels[i | 3] : UINT8_MAX;
        copy.pixels[i] = (uint8_t)((picture->pixels[i] * alpha + 127) / 255);
    }
    if (done) {
        upload_mipmaps(copy, 0, skipped);
    }
    free(copy.pixels);
    return done;
}

static void resample(const image *from, image *to)
{
    uint8_t *pixel = to->pixels;
    for (int y = 0; y < to->height; y++) {
        for (int x = 0; x < to->width; x++) {
            double color[4];
            terrain_sample_image(from, (x + 0.5) / to->width, (y + 0.5) / to->height, true, color);
            for (int k = 0; k < 4; k++) {
                *pixel++ = color_byte(color[k]);
            }
        }
    }
}

static bool create_layers(terrain_textures *made, const clv_source *source,
                          const terrain_dress *dress, clv_error *error)
{
    int width = 1, height = 1, most = MIN(LARGEST_LAYER_SIDE, gl_limit(GL_MAX_TEXTURE_SIZE));
    for (uint32_t i = 0; i < dress->layer_count; i++) {
        const image *picture = &source->images.items[dress->layer_images[i]];
        width = CLAMP(picture->width, width, most);
        height = CLAMP(picture->height, height, most);
    }
    made->layers = layered_texture(width, height, MAX((int)dress->layer_count, 1), GL_REPEAT);
    image layer = scratch_image(width, height);
    bool done =
        (layer.pixels || FAIL_MEMORY(error)) && gl_check("making room for the splat layers", error);
    for (uint32_t i = 0; done && i < dress->layer_count; i++) {
        resample(&source->images.items[dress->layer_images[i]], &layer);
        upload_mipmaps(layer, (int)i, 0);
    }
    free(layer.pixels);
    return done;
}

bool terrain_textures_create(terrain_textures *made, const clv_source *source,
                             const terrain *ground, clv_error *error)
{
    const terrain_dress *dress = &ground->dress;
    const image *images = source->images.items;
    *made = (terrain_textures){.layer_of_tile = ALLOCATE(uint16_t, TILE_HOLE + 1)};
    return (made->layer_of_tile || FAIL_MEMORY(error)) &&
           create_tiles(made, source, ground, error) &&
           (!dress->drape.is_given ||
            create_overlay(&made->drape, &images[dress->drape.image], true, error)) &&
           (!dress->splat.is_given ||
            (create_overlay(&made->splat, &images[dress->splat.image], false, error) &&
             create_layers(made, source, dress, error)));
}

void terrain_textures_free(terrain_textures *made)
{
    glDeleteTextures(4, (GLuint[]){made->tiles, made->drape, made->splat, made->layers});
    free(made->layer_of_tile);
}

static void bind(GLenum unit, GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
}

static void set_overlay(GLint location, const terrain_overlay *overlay)
{
    // A place that is off every image stands for none.
    float rows[2][3] = {{0, 0, -1}, {0, 0, -1}};
    for (int i = 0; overlay->is_given && i < 6; i++) {
        rows[i / 3][i % 3] = (float)overlay->to_uv[i / 3][i % 3];
    }
    glUniformMatrix2x3fv(location, 1, GL_FALSE, rows[0]);
}

void terrain_textures_bind(const terrain_textures *made, const terrain *ground, GLuint program)
{
    const terrain_dress *dress = &ground->dress;
    bind(UNIT_TERRAIN_ATLAS, made->tiles);
    GLint location = glGetUniformLocation(program, "to_drape");
    if (location >= 0) {
        bind(UNIT_TERRAIN_DRAPE, made->drape);
        glUniform1i(glGetUniformLocation(program, "drape"), UNIT_TERRAIN_DRAPE);
        set_overlay(location, &dress->drape);
    }
    location = glGetUniformLocation(program, "to_splat");
    if (location >= 0) {
        bind(UNIT_TERRAIN_SPLAT, made->splat);
        bind(UNIT_TERRAIN_LAYERS, made->layers);
        glUniform1i(glGetUniformLocation(program, "splat"), UNIT_TERRAIN_SPLAT);
        glUniform1i(glGetUniformLocation(program, "splat_layers"), UNIT_TERRAIN_LAYERS);
        set_overlay(location, &dress->splat);
        float layers[SPLAT_LAYERS][3];
        for (uint32_t i = 0; i < SPLAT_LAYERS; i++) {
            const double *repeats = dress->layer_repeats[i];
            vec3_to_floats((clv_vec3){repeats[0], repeats[1], i < dress->layer_count}, layers[i]);
        }
        glUniform3fv(glGetUniformLocation(program, "layer_facts"), SPLAT_LAYERS, layers[0]);
    }
    glActiveTexture(GL_TEXTURE0 + UNIT_SCRATCH);
}
