#include "formats/quake/game_files.h"

#include "formats/archive/archive.h"
#include "formats/common/files.h"

#define PALETTE_NAME "gfx/palette.lmp"

// The level's own path, then each folder above it but the root. file_find looks beside each.
static GStrv places_above(const char *path)
{
    g_autoptr(GStrvBuilder) places = g_strv_builder_new();
    g_autofree char *place = g_canonicalize_filename(path, NULL);
    for (char *slash; (slash = strrchr(place, '/')); *slash = '\0') {
        g_strv_builder_add(places, place);
    }
    return g_strv_builder_end(places);
}

char *game_file_find(const reader *in, const char *name)
{
    char *path = file_find_moved(in, in->path, name);
    g_auto(GStrv) places = places_above(in->path);
    for (size_t i = 1; !path && places[i]; i++) {
        path = file_find_moved(in, places[i], name);
    }
    return path;
}

static bool use_palette(reader *in, GBytes *file, const char *place, uint8_t palette[PALETTE_BYTES])
{
    bool fits = file && g_bytes_get_size(file) == PALETTE_BYTES;
    if (fits) {
        memcpy(palette, span_of(file).start, PALETTE_BYTES);
    } else if (file) {
        source_warn(in->source, WARNING_MISSING_FILE,
                    "cannot use the palette in %s: it is not 768 bytes long", place);
    }
    return fits;
}

static bool load_palette(reader *in, const char *path, uint8_t palette[PALETTE_BYTES])
{
    clv_error cause = {0};
    g_autoptr(archive) packed = archive_is_named(path) ? archive_open(path, NULL) : NULL;
    g_autoptr(GBytes) file = !archive_is_named(path) ? file_map(path, &cause)
                             : packed && archive_has(packed, PALETTE_NAME)
                                 ? archive_read(packed, PALETTE_NAME, &cause)
                                 : NULL;
    if (cause.message[0]) {
        source_warn(in->source, WARNING_MISSING_FILE, "cannot use the palette in %s: %s", path,
                    cause.message);
    }
    return use_palette(in, file, path, palette);
}

bool game_palette_may_be_in(const char *path)
{
    return file_has_extension(path, ".lmp " ARCHIVE_EXTENSIONS);
}

static bool find_palette_in(reader *in, const char *folder, uint8_t palette[PALETTE_BYTES])
{
    // A mod's folder lies beside id1, and takes the palette from there.
    static const char *const names[] = {PALETTE_NAME, "palette.lmp", "pak0.pak",
                                        "id1/gfx/palette.lmp", "id1/pak0.pak"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        g_autofree char *path = file_find_under(folder, names[i]);
        if (path && load_palette(in, path, palette)) {
            return true;
        }
    }
    return false;
}

bool game_palette_find(reader *in, search_path *game, uint8_t palette[PALETTE_BYTES])
{
    const read_options *options = &in->job->options;
    bool found = false;
    for (size_t i = options->data_path_count; !found && i-- > 0;) {
        const char *path = options->data_paths[i];
        found = game_palette_may_be_in(path) ? load_palette(in, path, palette)
                                             : find_palette_in(in, path, palette);
    }
    g_autoptr(GBytes) file = found ? NULL : search_path_read(game, PALETTE_NAME);
    found = found || (file && g_bytes_get_size(file) == PALETTE_BYTES &&
                      use_palette(in, file, PALETTE_NAME, palette));
    g_auto(GStrv) places = places_above(in->path);
    for (size_t i = 0; !found && places[i]; i++) {
        g_autofree char *folder = g_path_get_dirname(places[i]);
        found = find_palette_in(in, folder, palette);
    }
    return found;
}

void game_palette_stand_in(uint8_t palette[PALETTE_BYTES])
{
    // Sixteen ramps of sixteen shades. Ramps 8 to 13 run from light to dark, and the last is lamps.
    for (size_t i = 0; i < 256; i++) {
        size_t ramp = i / 16, step = i % 16;
        size_t shade = ramp == 15 ? 13 : ramp >= 8 && ramp <= 13 ? 15 - step : step;
        memset(palette + 3 * i, (int)(24 + 13 * shade), 3);
    }
}
