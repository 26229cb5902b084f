#include "read/quake/game_files.h"

#include "read/files.h"

#define PALETTE_NAME "gfx/palette.lmp"

// A .pak starts with "PACK" and its directory's offset and size. An entry is a name, an offset
// and a size.
enum {
    PAK_HEADER_BYTES = 12,
    PAK_NAME_BYTES = 56,
    PAK_ENTRY_BYTES = 64,
};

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

static byte_span pak_find(byte_span pak, const char *name)
{
    byte_span entries = pak.size < PAK_HEADER_BYTES
                            ? (byte_span){0}
                            : span_part(pak, u32_at(pak.start + 4), u32_at(pak.start + 8));
    for (size_t i = 0; i < entries.size / PAK_ENTRY_BYTES; i++) {
        const uint8_t *entry = entries.start + i * PAK_ENTRY_BYTES;
        if (g_ascii_strncasecmp((const char *)entry, name, PAK_NAME_BYTES) == 0) {
            return span_part(pak, u32_at(entry + PAK_NAME_BYTES),
                             u32_at(entry + PAK_NAME_BYTES + 4));
        }
    }
    return (byte_span){0};
}

static bool load_palette(reader *in, const char *path, uint8_t palette[PALETTE_BYTES])
{
    clv_error cause = {0};
    g_autoptr(GBytes) file = file_map(path, &cause);
    byte_span colors = file ? span_of(file) : (byte_span){0};
    if (span_starts_with(colors, "PACK")) {
        colors = pak_find(colors, PALETTE_NAME);
        if (!colors.start) {
            return false;
        }
    }
    if (colors.size != PALETTE_BYTES) {
        scene_warn(in->scene, WARNING_MISSING_FILE, "cannot use the palette in %s: %s", path,
                   file ? "it is not 768 bytes long" : cause.message);
        return false;
    }
    memcpy(palette, colors.start, PALETTE_BYTES);
    return true;
}

bool game_palette_may_be_in(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".lmp") || g_str_has_suffix(lower, ".pak");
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

bool game_palette_find(reader *in, uint8_t palette[PALETTE_BYTES])
{
    const read_options *options = &in->job->options;
    bool found = false;
    for (size_t i = 0; !found && i < options->data_path_count; i++) {
        const char *path = options->data_paths[i];
        found = game_palette_may_be_in(path) ? load_palette(in, path, palette)
                                             : find_palette_in(in, path, palette);
    }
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
