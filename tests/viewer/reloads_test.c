// The window runs inside this program, which can then count what it holds at each reload.
#include "render/gl.h"
#include "viewer/desktop.h"
#include "viewer/keys.h"

#include <malloc.h>
#include <stdio.h>

enum {
    WARM_UP = 10, // the driver fills its caches
    RELOADS = 100,
    SAMPLES = 20, // of memory, at each end
    HIGHEST_NAME = 20000,
};

typedef struct holdings {
    size_t bytes, gl_objects, descriptors;
} holdings;

static holdings first, last;
static int levels_shown, levels_walked;

static size_t bytes_in_use(void)
{
#ifdef __SANITIZE_ADDRESS__
    size_t __sanitizer_get_current_allocated_bytes(void);
    return __sanitizer_get_current_allocated_bytes();
#else
    return mallinfo2().uordblks + mallinfo2().hblkhd;
#endif
}

static holdings count_holdings(void)
{
    holdings held = {.bytes = SIZE_MAX};
    GLboolean (*const tests[])(GLuint) = {glIsBuffer,  glIsFramebuffer,  glIsProgram,
                                          glIsQuery,   glIsRenderbuffer, glIsShader,
                                          glIsTexture, glIsVertexArray};
    for (GLuint name = 1; name < HIGHEST_NAME; name++) {
        for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
            held.gl_objects += tests[i](name);
        }
    }
    g_autoptr(GDir) descriptors = g_dir_open("/proc/self/fd", 0, NULL);
    while (g_dir_read_name(descriptors)) {
        held.descriptors++;
    }
    return held;
}

// On a busy machine, memory swings by over a megabyte between reloads. A leak raises its floor.
static void sample(holdings *held, int from_level)
{
    if (levels_shown == from_level) {
        *held = count_holdings();
    }
    if (levels_shown >= from_level && levels_shown < from_level + SAMPLES) {
        size_t bytes = bytes_in_use();
        held->bytes = MIN(held->bytes, bytes);
    }
}

// With a texture, glass, terrain and a mover, so that each part of the renderer makes its objects.
static void save(bool is_broken)
{
    g_autofree char *text = g_strdup_printf(
        "{\"cleave\": 1, \"terrain\": {\"heights\": [[0, 1, 0], [1, 0, 1], [0, 1, 0]]},"
        " \"materials\": {\"glass\": {\"texture\": \"%s\", \"opacity\": 0.5}},"
        " \"objects\": [{\"sphere\": {}, \"material\": \"glass\"},"
        " {\"box\": {\"min\": [0, 0, 0], \"max\": [1, 1, 2]},"
        " \"move\": {\"by\": [1, 0, 0], \"seconds\": 1}}]%s",
        source_path("data/textures/brick.png"), is_broken ? "" : "}");
    scratch_text("often.level.json", text);
}

static void turn_tools_on(void)
{
    for (const char *key = "VKFUIMTG"; *key; key++) {
        keys_handle(glfwGetWindowUserPointer(glfwGetCurrentContext()), *key, true);
    }
}

static void on_level(G_GNUC_UNUSED const warning_list *warnings, G_GNUC_UNUSED size_t first_warning)
{
    if (levels_shown++ == 0) {
        turn_tools_on();
    }
    static double walked_until;
    const viewer *view = glfwGetWindowUserPointer(glfwGetCurrentContext());
    levels_walked += view->walk.clock != walked_until;
    walked_until = view->walk.clock;
    sample(&first, WARM_UP);
    sample(&last, WARM_UP + RELOADS);
    if (levels_shown == WARM_UP + RELOADS + SAMPLES) {
        glfwSetWindowShouldClose(glfwGetCurrentContext(), GLFW_TRUE);
    } else {
        save(levels_shown % 10 == 5);
    }
}

static void on_error(G_GNUC_UNUSED const char *message)
{
    save(false);
}

TEST(a_hundred_reloads_leave_memory_and_gl_objects_level)
{
    need_desktop();
    save(false);
    viewer_options options = {
        .frame = {.width = 64, .height = 64, .samples = 4, .paused = true},
        .report = on_error,
        .report_warnings = on_level,
    };
    require_ok(viewer_run(scratch_path("often.level.json"), &options, &error));
    printf("# %zu to %zu bytes, %zu to %zu GL objects, %zu to %zu descriptors\n", first.bytes,
           last.bytes, first.gl_objects, last.gl_objects, first.descriptors, last.descriptors);
    assert_true(first.gl_objects > 5 && levels_walked > RELOADS / 2);
    assert_int_equal(last.gl_objects, first.gl_objects);
    assert_int_equal(last.descriptors, first.descriptors);
    // Less than one copy of the level, whose texture alone takes more.
    assert_true(last.bytes < first.bytes + 256 * 1024);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hundred_reloads_leave_memory_and_gl_objects_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
