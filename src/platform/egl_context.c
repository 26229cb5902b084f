#include "platform/egl_context.h"

#include "platform/egl.h"
#include "platform/memory.h"
#include "platform/software_gl.h"

#include <glib.h>
#include <string.h>

LAZY_DEFINE(libEGL, EGL_FUNCTIONS)

enum {
    MOST_DEVICES = 16
};

// Whether a list of extensions has the name whole, and not just as the start of a longer one.
static bool lists(const char *extensions, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = extensions; at && (at = strstr(at, name)); at += length) {
        if (at[length] == ' ' || at[length] == '\0') {
            return true;
        }
    }
    return false;
}

static bool egl_has(const char *extension)
{
    return lists(libEGL.eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), extension);
}

static bool open_on(headless_context *headless, EGLenum platform, void *device, bool *has_driver)
{
    static const EGLint wanted_config[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                                           EGL_NONE};
    static const EGLint wanted_context[] = {EGL_CONTEXT_MAJOR_VERSION,
                                            3,
                                            EGL_CONTEXT_MINOR_VERSION,
                                            3,
                                            EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                            EGL_NONE};
    EGLDisplay display = libEGL.eglGetPlatformDisplay(platform, device, NULL);
    if (display == EGL_NO_DISPLAY || !libEGL.eglInitialize(display, NULL, NULL)) {
        return false;
    }
    *has_driver = true;
    *headless = (headless_context){.display = display};
    EGLConfig config;
    EGLint count = 0;
    if (libEGL.eglBindAPI(EGL_OPENGL_API) &&
        libEGL.eglChooseConfig(display, wanted_config, &config, 1, &count) && count > 0) {
        headless->context =
            libEGL.eglCreateContext(display, config, EGL_NO_CONTEXT, wanted_context);
    }
    if (!headless->context ||
        !libEGL.eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context)) {
        headless_close(headless);
        return false;
    }
    return true;
}

// NVIDIA's driver is reached only as a device, and Mesa lists its software renderer as one too.
static bool open_on_device(headless_context *headless, bool software, bool *has_driver)
{
    // eglGetProcAddress may give an address even for a function that is not there.
    if (!egl_has("EGL_EXT_platform_device")) {
        return false;
    }
    PFNEGLQUERYDEVICESEXTPROC list_devices =
        (PFNEGLQUERYDEVICESEXTPROC)libEGL.eglGetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)libEGL.eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (!list_devices || !describe || !list_devices(MOST_DEVICES, devices, &count)) {
        return false;
    }
    for (EGLint i = 0; i < count; i++) {
        bool is_software = lists(describe(devices[i], EGL_EXTENSIONS), "EGL_MESA_device_software");
        if (is_software == software &&
            open_on(headless, EGL_PLATFORM_DEVICE_EXT, devices[i], has_driver)) {
            return true;
        }
    }
    return false;
}

static bool create_context(headless_context *headless, clv_error *error)
{
    *headless = (headless_context){0};
    if (!libEGL_load(error)) {
        return false;
    }
    bool has_driver = false;
    // Mesa ignores the variable for a GPU that is asked for as a device, so none is asked for.
    bool software = software_gl_is_wanted();
    if (!open_on_device(headless, software, &has_driver) &&
        !(egl_has("EGL_MESA_platform_surfaceless") &&
          open_on(headless, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, &has_driver)) &&
        (software || !open_on_device(headless, true, &has_driver))) {
        return FAIL(error, CLV_ERROR_GRAPHICS,
                    "%s; Mesa's software renderer is in the packages libegl-mesa0 and "
                    "libgl1-mesa-dri",
                    has_driver ? "the driver's OpenGL is older than 3.3"
                               : "no EGL driver was found");
    }
    headless->find_function = libEGL.eglGetProcAddress;
    return true;
}

static struct {
    GMutex lock;
    GThread *thread;
    headless_context made; // is current on no thread, and has no display if it could not be made
} early;

static void *create_early(G_GNUC_UNUSED void *unused)
{
    if (create_context(&early.made, NULL)) {
        libEGL.eglReleaseThread();
    }
    return NULL;
}

void headless_start_early(void)
{
    early.thread = g_thread_try_new("context", create_early, NULL, NULL);
}

void headless_await_early(void)
{
    g_mutex_lock(&early.lock);
    g_clear_pointer(&early.thread, g_thread_join);
    g_mutex_unlock(&early.lock);
}

void headless_drop_early(void)
{
    headless_await_early();
    headless_close(&early.made);
}

bool headless_create(headless_context *headless, clv_error *error)
{
    headless_await_early();
    if (early.made.display && libEGL.eglBindAPI(EGL_OPENGL_API) &&
        libEGL.eglMakeCurrent(early.made.display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                              early.made.context)) {
        *headless = early.made;
        early.made = (headless_context){0};
        return true;
    }
    headless_drop_early();
    return create_context(headless, error);
}

void headless_close(headless_context *headless)
{
    if (headless->display) {
        memory_check_leaks();
        libEGL.eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        if (headless->context) {
            libEGL.eglDestroyContext(headless->display, headless->context);
        }
        libEGL.eglTerminate(headless->display);
        libEGL.eglReleaseThread();
    }
    *headless = (headless_context){0};
}
