// What the program asks of OpenGL and EGL, without a window.
#include "platform/egl.h"
#include "render/headless.h"
#include "support/check.h"
#include "viewer/frame_timer.h"

#include <glib.h>

// A GPU that is listed before the real devices, and counts the times that it is asked for.
static struct libEGL_functions real;
static int mock_gpu_requests;
#define MOCK_GPU ((EGLDeviceEXT)&mock_gpu_requests)

static EGLBoolean list_devices(EGLint most, EGLDeviceEXT *devices, EGLint *count)
{
    PFNEGLQUERYDEVICESEXTPROC list =
        (PFNEGLQUERYDEVICESEXTPROC)real.eglGetProcAddress("eglQueryDevicesEXT");
    devices[0] = MOCK_GPU;
    EGLBoolean done = list(most - 1, devices + 1, count);
    ++*count;
    return done;
}

static const char *describe_device(EGLDeviceEXT device, EGLint name)
{
    PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)real.eglGetProcAddress("eglQueryDeviceStringEXT");
    return device == MOCK_GPU ? "EGL_EXT_device_drm" : describe(device, name);
}

static __eglMustCastToProperFunctionPointerType find_function(const char *name)
{
    return strcmp(name, "eglQueryDevicesEXT") == 0        ? (void (*)(void))list_devices
           : strcmp(name, "eglQueryDeviceStringEXT") == 0 ? (void (*)(void))describe_device
                                                          : real.eglGetProcAddress(name);
}

static EGLDisplay display_of(EGLenum platform, void *device, const EGLAttrib *attributes)
{
    mock_gpu_requests += device == MOCK_GPU;
    return device == MOCK_GPU ? EGL_NO_DISPLAY
                              : real.eglGetPlatformDisplay(platform, device, attributes);
}

TEST(libgl_always_software_passes_over_a_gpu)
{
    require_ok(libEGL_load(&error));
    real = libEGL;
    libEGL.eglGetProcAddress = find_function;
    libEGL.eglGetPlatformDisplay = display_of;
    const char *values[] = {"0", "false", "1", "True"};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        g_setenv("LIBGL_ALWAYS_SOFTWARE", values[i], true);
        mock_gpu_requests = 0;
        headless_context headless;
        require_ok(headless_open(&headless, &error));
        assert_int_equal(mock_gpu_requests, i < 2);
        assert_true(i < 2 || strstr(gl_renderer_name(), "llvmpipe"));
        headless_close(&headless);
    }
    libEGL = real;
}

TEST(the_timer_survives_more_frames_than_it_has_queries)
{
    headless_context headless;
    require_ok(headless_open(&headless, &error));
    frame_timer timer = {0};
    assert_false(frame_timer_poll(&timer));
    for (int i = 0; i < 11; i++) {
        frame_timer_begin(&timer);
        g_usleep(1000);
        frame_timer_end(&timer);
    }
    assert_true(frame_timer_is_waiting(&timer) && timer.processor_seconds >= 1e-3);
    glFinish();
    assert_true(frame_timer_poll(&timer));
    assert_false(frame_timer_is_waiting(&timer) || frame_timer_poll(&timer));
    require_ok(gl_check("timing", &error));
    headless_close(&headless);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(libgl_always_software_passes_over_a_gpu),
        cmocka_unit_test(the_timer_survives_more_frames_than_it_has_queries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
