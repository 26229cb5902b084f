#include "formats/quake/compile/project.h"

#include "formats/common/files.h"
#include "formats/quake/external.h"
#include "formats/quake/lights.h"
#include "formats/quake/styles.h"

static bool read_geometry(map_project *made, reader *in, GBytes *text)
{
    image_store store;
    bool done = image_store_open(&store, in, entity_wads(&made->parsed.world));
    store.wants_sizes_only = !map_lights_need_colors(&made->parsed);
    done = done && map_build(&store, &made->parsed, g_bytes_get_data(text, NULL), MAP_TO_COMPILE) &&
           project_write_textures(made, &store);
    image_store_close(&store);
    if (done && in->source->mesh.polygons.count > 0) {
        return FAIL(in->error, CLV_ERROR_FORMAT,
                    "line %u: a Quake level cannot hold a curved patch",
                    in->source->mesh.polygons.items->line);
    }
    bool has_world = false;
    for (size_t i = 0; i < in->source->brushwork.brushes.count; i++) {
        has_world |= in->source->brushwork.brushes.items[i].model == WORLD_MODEL;
    }
    return done && source_finish(in->source, in->error) &&
           (has_world || FAIL(in->error, CLV_ERROR_FORMAT, "the world has no brushes"));
}

static bool read_project(map_project *made, reader *in, bool entities_only)
{
    g_autoptr(GBytes) text = reader_text(in);
    if (!text || !map_text_parse(in, text, &made->parsed)) {
        return false;
    }
    if (!entity_is(&made->parsed.world, "worldspawn")) {
        return FAIL(in->error, CLV_ERROR_FORMAT, "there is no worldspawn entity");
    }
    map_text_drop_omitted_layers(&made->parsed);
    if (!map_text_place_externals(in, &made->parsed) || !project_find_models(made, in->error) ||
        !styles_assign(&made->parsed, in->error)) {
        return false;
    }
    project_write_entities(made);
    return entities_only || read_geometry(made, in, text);
}

bool project_read(map_project *made, const char *path, const read_options *options,
                  bool entities_only, clv_error *error)
{
    *made = (map_project){.source = source_create(NULL),
                          .entity_lump = g_byte_array_new(),
                          .texture_lump = g_byte_array_new()};
    if (!made->source) {
        return FAIL_MEMORY(error);
    }
    made->source->format = "map";
    made->source->up_axis = 2;
    made->source->asked_tolerance = options->tolerance;
    g_autoptr(GHashTable) textures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    read_job job = {.options = *options};
    reader in = {&job, path, made->source, textures, .error = error};
    return read_project(made, &in, entities_only);
}

void project_free(map_project *made)
{
    source_destroy(made->source);
    map_text_free(&made->parsed);
    ARRAY_FREE(made->models);
    ARRAY_FREE(made->textures);
    g_clear_pointer(&made->entity_lump, g_byte_array_unref);
    g_clear_pointer(&made->texture_lump, g_byte_array_unref);
}
