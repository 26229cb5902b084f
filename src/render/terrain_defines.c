#include "render/terrain_defines.h"

#include "render/gl.h"
#include "source/lightmaps.h"
#include "source/terrain_tiles.h"

DECLARE_EMBEDDED(terrain_page_h);

void terrain_append_defines(GString *text, const clv_source *source)
{
    bool has_chosen = false, has_own = false, has_holes = false, has_drape = false;
    uint32_t layer_count = 0;
    for (size_t i = 0; i < source->terrains.count; i++) {
        const terrain *ground = &source->terrains.items[i];
        has_chosen |= !ground->tiles;
        has_own |= ground->tiles != NULL;
        has_holes |= terrain_has_holes(ground);
        has_drape |= ground->dress.drape.is_given;
        layer_count = MAX(layer_count, ground->dress.layer_count);
    }
    g_string_append_len(text, (const char *)terrain_page_h, terrain_page_h_len);
    g_string_append_printf(text, "#define GRAINIEST_TILE %d\n#define SPLAT_LAYERS %u\n",
                           GRAINIEST_TILE, layer_count);
    g_string_append(text, has_chosen ? "#define CHOSEN_TILES\n" : "");
    g_string_append(text, has_own ? "#define OWN_TILES\n" : "");
    g_string_append(text, has_holes ? "#define HOLES\n" : "");
    g_string_append(text, has_drape ? "#define DRAPED\n" : "");
    g_string_append(text, has_drape || layer_count > 0 ? "#define DRESSED\n" : "");
    g_string_append(text, source->terrain_lightmaps.count > 0
                              ? "#define BAKED " G_STRINGIFY(LIGHTMAP_GAIN) "\n"
                              : "");
}
