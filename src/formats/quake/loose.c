#include "formats/quake/loose.h"

#include "formats/common/files.h"
#include "formats/common/textures.h"
#include "formats/quake/game_files.h"

enum {
    // A .wal has a name, its size, the offsets of four ever smaller levels, and more.
    WAL_WIDTH_AT = 32,
    WAL_HEIGHT_AT = 36,
    WAL_FIRST_LEVEL_AT = 40,
    WAL_FLAGS_AT = 88,
    WAL_CONTENTS_AT = 92,
    WAL_HEADER_BYTES = 100,

    // Across and down. A prime, so that they do not fall in step with an image's pattern.
    MEAN_SAMPLES = 37,
};

loose_images loose_images_open(clv_source *source, search_path *places)
{
    return (loose_images){source, places,
                          .means = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
}

void loose_images_close(loose_images *loose)
{
    g_hash_table_unref(loose->means);
}

// A PCX file ends with its palette.
static const uint8_t *palette_of(loose_images *loose)
{
    if (!loose->has_palette) {
        g_autoptr(GBytes) file = search_path_read(loose->places, "pics/colormap.pcx");
        if (file && span_of(file).size > PALETTE_BYTES) {
            memcpy(loose->palette, span_of(file).start + span_of(file).size - PALETTE_BYTES,
                   PALETTE_BYTES);
        } else {
            game_palette_stand_in(loose->palette);
            source_warn(loose->source, WARNING_MISSING_FILE,
                        "textures are grey because pics/colormap.pcx was not found; give the "
                        "game's folder or its pak0.pak with --data");
        }
    }
    loose->has_palette = true;
    return loose->palette;
}

static bool decode_wal(loose_images *loose, byte_span file, image *picture, clv_error *error)
{
    if (file.size < WAL_HEADER_BYTES) {
        return FAIL(error, CLV_ERROR_FORMAT, "it is cut short");
    }
    miptex stored = {.width = (int)u32_at(file.start + WAL_WIDTH_AT),
                     .height = (int)u32_at(file.start + WAL_HEIGHT_AT)};
    if (!image_size_is_allowed(stored.width, stored.height, error)) {
        return false;
    }
    stored.indices = span_part(file, u32_at(file.start + WAL_FIRST_LEVEL_AT),
                               (uint64_t)stored.width * (uint64_t)stored.height)
                         .start;
    if (!stored.indices) {
        return FAIL(error, CLV_ERROR_FORMAT, "its pixels lie outside it");
    }
    stored.palette = palette_of(loose);
    return miptex_decode(&stored, MIPTEX_FENCE, picture) || FAIL_MEMORY(error);
}

// The name of the first file that is there, or NULL.
static char *find_file(const loose_images *loose, const char *name)
{
    bool has_extension = file_has_extension(name, ".wal .tga .jpg .png .jpeg .bmp .pcx .dds");
    const char *dot = has_extension ? strrchr(name, '.') : name + strlen(name);
    const char *const extensions[] = {dot, ".wal", ".tga", ".jpg", ".png", ".jpeg", ".bmp"};
    for (size_t i = !has_extension; i < COUNT_OF(extensions); i++) {
        g_autofree char *path = g_strdup_printf("%.*s%s", (int)(dot - name), name, extensions[i]);
        if (search_path_has(loose->places, path)) {
            return g_steal_pointer(&path);
        }
    }
    return NULL;
}

bool loose_image_exists(const loose_images *loose, const char *name)
{
    g_autofree char *path = find_file(loose, name);
    return path != NULL;
}

bool loose_image_flags(loose_images *loose, const char *name, wal_flags *found)
{
    g_autofree char *path = g_strconcat(name, ".wal", NULL);
    g_autoptr(GBytes) file = search_path_read(loose->places, path);
    if (!file || span_of(file).size < WAL_HEADER_BYTES) {
        return false;
    }
    const uint8_t *header = span_of(file).start;
    *found = (wal_flags){u32_at(header + WAL_FLAGS_AT), u32_at(header + WAL_CONTENTS_AT)};
    return true;
}

static void keep_mean(loose_images *loose, const char *name, const image *picture)
{
    const image grid = {.width = MEAN_SAMPLES, .height = MEAN_SAMPLES};
    uint8_t mean[4];
    for (size_t k = 0; k < 4; k++) {
        int sum = 0;
        for (int i = 0; i < MEAN_SAMPLES * MEAN_SAMPLES; i++) {
            sum += image_pixel_under(picture, &grid, i % MEAN_SAMPLES, i / MEAN_SAMPLES)[k];
        }
        mean[k] = (uint8_t)(sum / (MEAN_SAMPLES * MEAN_SAMPLES));
    }
    g_hash_table_insert(loose->means, g_strdup(name), g_memdup2(mean, sizeof mean));
}

bool loose_image_read(loose_images *loose, const char *name, image *picture)
{
    g_autofree char *path = find_file(loose, name);
    g_autoptr(GBytes) file = path ? search_path_read(loose->places, path) : NULL;
    if (!file) {
        return false;
    }
    clv_error cause = {0};
    byte_span bytes = span_of(file);
    bool done = file_has_extension(path, ".wal")
                    ? decode_wal(loose, bytes, picture, &cause)
                    : image_decode(bytes.start, bytes.size, picture, &cause);
    if (done) {
        keep_mean(loose, name, picture);
    } else {
        source_warn(loose->source, WARNING_MISSING_TEXTURE, "cannot use %s: %s", path,
                    cause.message);
    }
    return done;
}

bool loose_image_mean(loose_images *loose, const char *name, uint8_t mean[4])
{
    image picture = {0};
    bool found =
        g_hash_table_contains(loose->means, name) || loose_image_read(loose, name, &picture);
    if (found) {
        memcpy(mean, g_hash_table_lookup(loose->means, name), 4);
    }
    free(picture.pixels);
    return found;
}
