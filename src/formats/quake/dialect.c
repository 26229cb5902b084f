#include "formats/quake/dialect.h"

// TrenchBroom's first two lines name the game and the format.
#define HEADER_BYTES 200

static bool has_quake_3_geometry(const map_text *parsed)
{
    for (size_t i = 0; i < parsed->sides.count; i++) {
        if (parsed->sides.items[i].is_in_repeats) {
            return true;
        }
    }
    return parsed->controls.count > 0;
}

static bool names_any_texture(const map_text *parsed, const char *pattern)
{
    for (size_t i = 0; i < parsed->texture_names.count; i++) {
        g_autofree char *name = g_ascii_strdown(parsed->texture_names.items[i], -1);
        if (g_pattern_match_simple(pattern, name)) {
            return true;
        }
    }
    return false;
}

// The surest sign comes first.
bool map_is_for_quake_3(const char *text, const map_text *parsed, bool has_wals, bool has_shaders)
{
    if (g_strstr_len(text, HEADER_BYTES, "// Format: Quake")) {
        return g_strstr_len(text, HEADER_BYTES, "// Format: Quake3") != NULL;
    }
    if (has_wals || has_shaders) {
        return !has_wals;
    }
    return !names_any_texture(parsed, "e?u?/*") &&
           (has_quake_3_geometry(parsed) || names_any_texture(parsed, "common/*"));
}
