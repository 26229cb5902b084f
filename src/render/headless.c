#include "render/headless.h"

// EGL comes first: glad has its own copy of a header that EGL needs, which lacks a macro.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "render/gl.h"

#include <string.h>

enum {
    MOST_DEVICES = 16
};

static bool open_on(headless_context *headless, EGLenum platform, void *device)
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
    EGLDisplay display = eglGetPlatformDisplay(platform, device, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL)) {
        return false;
    }
    *headless = (headless_context){.display = display};
    EGLConfig config;
    EGLint count = 0;
    if (eglBindAPI(EGL_OPENGL_API) && eglChooseConfig(display, wanted_config, &config, 1, &count) &&
        count > 0) {
        headless->context = eglCreateContext(display, config, EGL_NO_CONTEXT, wanted_context);
    }
    if (!headless->context ||
        !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context)) {
        headless_close(headless);
        return false;
    }
    return true;
}

// NVIDIA's driver is reached only as a device, and Mesa lists its software renderer as one too.
static bool open_on_device(headless_context *headless, bool software)
{
    PFNEGLQUERYDEVICESEXTPROC list_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (!list_devices || !describe || !list_devices(MOST_DEVICES, devices, &count)) {
        return false;
    }
    for (EGLint i = 0; i < count; i++) {
        const char *extensions = describe(devices[i], EGL_EXTENSIONS);
        bool is_software = extensions && strstr(extensions, "EGL_MESA_device_software");
        if (is_software == software && open_on(headless, EGL_PLATFORM_DEVICE_EXT, devices[i])) {
            return true;
        }
    }
    return false;
}

bool headless_open(headless_context *headless, clv_error *error)
{
    *headless = (headless_context){0};
    if (!open_on_device(headless, false) &&
        !open_on(headless, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY) &&
        !open_on_device(headless, true)) {
        return FAIL(error, CLV_ERROR_GRAPHICS,
                    "EGL gives no OpenGL 3.3 context; Mesa's software renderer is in the packages "
                    "libegl-mesa0 and libgl1-mesa-dri");
    }
    if (!gl_load(eglGetProcAddress, error)) {
        headless_close(headless);
        return false;
    }
    return true;
}

void headless_close(headless_context *headless)
{
    if (headless->display) {
        gl_before_unloading();
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        if (headless->context) {
            eglDestroyContext(headless->display, headless->context);
        }
        eglTerminate(headless->display);
    }
    *headless = (headless_context){0};
}
