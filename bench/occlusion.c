// Occlusion culling: frames from the player starts of large levels, beside the same with frustum
// culling alone. The frame's time has no target, because no code can meet one on a software
// renderer.
#include "bench.h"

#include "document/document.h"
#include "render/headless.h"

enum {
    WIDTH = 1280,
    HEIGHT = 720,
    PIXELS = WIDTH * HEIGHT,
    ROUNDS = 3,
};

static uint8_t *picture_of(drawing job, frame_stats *stats)
{
    uint8_t *pixels = NULL;
    must(renderer_draw(job.drawer, &job.frame, stats, &error) &&
         (pixels = renderer_read(job.drawer, &error)));
    return pixels;
}

static void measure(const char *name, const char *path, const char *map)
{
    if (!path || !g_file_test(path, G_FILE_TEST_EXISTS)) {
        row_skipped(name, "the level is absent");
        return;
    }
    document opened;
    must(document_open(&opened, path, &(read_options){.map = map}, &error) &&
         document_need_surfaces(&opened, NULL, &error) &&
         document_need_tree(&opened, NULL, &error));
    clv_camera camera =
        camera_resolve(opened.level.scene, &(camera_request){0}, (double)WIDTH / HEIGHT);
    drawing own = {.frame = {.camera = camera, .width = WIDTH, .height = HEIGHT, .samples = 1}};
    must(own.drawer = renderer_create(opened.level.scene, opened.level.tree, &error));
    drawing peer = own;
    peer.frame.no_occlusion = true;

    frame_stats own_stats, peer_stats;
    uint8_t *own_pixels = picture_of(own, &own_stats), *peer_pixels = picture_of(peer, &peer_stats);
    size_t changed = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        changed += memcmp(own_pixels + 3 * i, peer_pixels + 3 * i, 3) != 0;
    }
    double own_time = INFINITY, peer_time = INFINITY;
    for (int i = 0; i < ROUNDS; i++) {
        own_time = fmin(own_time, milliseconds_in(own, MODE_HYBRID));
        peer_time = fmin(peer_time, milliseconds_in(peer, MODE_HYBRID));
    }
    row_ratio_at_most(named("%s: drawn", name), (double)own_stats.fragments_drawn, "", "frustum",
                      (double)peer_stats.fragments_drawn, 0.25);
    row_beside(named("%s: frame", name), own_time, "ms", "frustum", peer_time);
    row_at_most(named("%s: pixels changed", name), (double)changed, "", 0);
    free(own_pixels);
    free(peer_pixels);
    renderer_destroy(own.drawer);
    document_close(&opened);
}

void bench_occlusion(void)
{
    headless_context headless;
    must(headless_open(&headless, &error));
    for (size_t i = 0; i < COUNT_OF(large_doom_maps); i++) {
        measure(large_doom_maps[i].name, large_doom_maps[i].path, large_doom_maps[i].name);
    }
    for (size_t i = 0; i < COUNT_OF(large_quake_maps); i++) {
        measure(large_quake_maps[i].name, find_in_corpus(large_quake_maps[i].path), NULL);
    }
    headless_close(&headless);
}
