// The commands that draw: the window, and `render`.
#include "cli/commands.h"
#include "render/gl.h"
#include "render/headless.h"
#include "render/renderer.h"
#include "viewer/viewer.h"
#include "write/png.h"

#include <malloc.h>

bool command_view(level *opened, const arguments *given, clv_error *error)
{
    clv_error refusal = {0};
    if (!level_compile(opened, &given->compiling, &refusal)) {
        if (refusal.code != CLV_ERROR_BUDGET) {
            *error = refusal;
            return false;
        }
        print_message(refusal.message);
        print_message("showing it in the Z-buffer mode instead");
    }
    viewer_options options = {given->frame,  given->camera,  refusal.message,
                              print_message, given->reading, given->compiling};
    return viewer_run(opened, &options, error);
}

static bool draw_to_file(const level *opened, const arguments *given, clv_error *error)
{
    frame_settings frame = given->frame;
    frame.camera =
        camera_resolve(opened->scene, &given->camera, (double)frame.width / frame.height);
    frame_stats stats = {0};
    renderer *drawer = renderer_create(opened->scene, opened->tree, error);
    // Compiling and loading leave much freed memory behind, which the driver cannot use.
    malloc_trim(0);
    uint8_t *pixels = drawer && renderer_draw(drawer, &frame, &stats, error)
                          ? renderer_read(drawer, error)
                          : NULL;
    renderer_destroy(drawer);
    bool done = pixels && write_png(given->output, frame.width, frame.height, pixels, error);
    free(pixels);
    if (!done || !given->json) {
        return done;
    }
    return print_result(
        json_pack("{sI sI so}", "fragments_drawn", (json_int_t)stats.fragments_drawn, "draw_calls",
                  (json_int_t)stats.draw_calls, "renderer", json_text(gl_renderer_name())),
        true, error);
}

bool command_render(level *opened, const arguments *given, clv_error *error)
{
    bool needs_tree = mode_uses_tree(given->frame.mode) || given->frame.outlines;
    headless_context headless;
    if ((needs_tree && !level_compile(opened, &given->compiling, error)) ||
        !headless_open(&headless, error)) {
        return false;
    }
    bool done = draw_to_file(opened, given, error);
    headless_close(&headless);
    return done;
}
