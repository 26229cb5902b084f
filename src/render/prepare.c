// Preparing a frame: the frame builder's lists, the terrain and the lightmaps go to the GPU.
#include "inspect/paint.h"
#include "render/renderer.h"
#include "render/renderer_state.h"

static void repaint(void *context, const lit_patch *face, double time)
{
    renderer *drawer = context;
    atlas_place place = surface_table_lightmap(&drawer->table, face->material);
    image picture = {.width = place.width, .height = place.height, .pixels = drawer->texels};
    lit_patch_compute_lightmap(drawer->scene->source, face, time, &picture);
    atlas_replace(&drawer->table.images, place, &picture, drawer->bordered);
}

// One that had to be halved to fit stays as it is.
static bool replace_lightmap(const renderer *drawer, uint32_t index, const image *picture)
{
    const clv_source *source = drawer->scene->source;
    uint32_t user = 0;
    while (user < source->materials.count && source->materials.items[user].lightmap != index) {
        user++;
    }
    atlas_place place = user < source->materials.count
                            ? surface_table_lightmap(&drawer->table, user)
                            : (atlas_place){0};
    uint8_t *bordered = malloc(4 * (size_t)(place.width + 2) * (size_t)(place.height + 2));
    bool done = bordered != NULL;
    if (done && place.width == picture->width && place.height == picture->height) {
        atlas_replace(&drawer->table.images, place, picture, bordered);
    }
    free(bordered);
    return done;
}

static bool flicker(renderer *drawer, double time)
{
    const flicker_set *flickers = &drawer->scene->source->flickers;
    if (flickers->parts.count == 0) {
        return true;
    }
    image *own = &drawer->flickering;
    double before = own->pixels ? drawer->flicker_time : NAN;
    if (!own->pixels) {
        *own = drawer->scene->source->images.items[flickers->parts.items->image];
        own->pixels = heap_copy(NULL, own->pixels, 4 * (size_t)own->width * (size_t)own->height);
    }
    drawer->flicker_time = time;
    return own->pixels && (!flickers_repaint(flickers, before, time, own) ||
                           replace_lightmap(drawer, flickers->parts.items->image, own));
}

bool renderer_take_light(renderer *drawer)
{
    const clv_source *source = drawer->scene->source;
    g_clear_pointer(&drawer->flickering.pixels, free);
    drawer->is_animated = scene_is_animated(drawer->scene);
    return replace_lightmap(drawer, (uint32_t)source->images.count - 1,
                            &source->images.items[source->images.count - 1]);
}

static bool fill_terrain(void *context, slot_finder *finder, index_array *slots, clv_error *error)
{
    renderer *drawer = context;
    bool done = terrain_mesh_fill(&drawer->terrains, drawer->settings, &drawer->builder.view,
                                  finder, error);
    for (size_t i = 0; done && finder && i < drawer->terrains.runs.count; i++) {
        done = ARRAY_PUSH(*slots, drawer->terrains.runs.items[i].slot) || FAIL_MEMORY(error);
    }
    return done;
}

bool renderer_prepare_frame(renderer *drawer, const frame_settings *settings, clv_error *error)
{
    drawer->settings = drawer->shader.settings = settings;
    drawer->shader.fog = frame_fog_of(drawer->scene->source, settings);
    surface_table_animate(&drawer->table, settings->time);
    relight(&drawer->lights, settings->time, repaint, drawer);
    if (!(flicker(drawer, settings->time) || FAIL_MEMORY(error)) ||
        !frame_build(&drawer->builder, settings, fill_terrain, drawer, error)) {
        return false;
    }
    drawer->shader.depths = drawer->builder.depths;
    drawer->stats = (frame_stats){.depths = drawer->builder.depths, .scrubbed_fragment = NO_INDEX};
    draw_mesh *mesh = &drawer->builder.mesh;
    if (drawer->is_painted) {
        draw_vertices_paint(mesh->moving.items, mesh->moving.count, NEUTRAL_COLOR);
    }
    gpu_mesh_set_moving(&drawer->geometry, mesh);
    return gpu_lists_fill(&drawer->lists) || FAIL_MEMORY(error);
}
