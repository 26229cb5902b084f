// The functions of EGL that are called.
#ifndef PLATFORM_EGL_H
#define PLATFORM_EGL_H

#include "platform/lazy_library.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#define EGL_FUNCTIONS(F)                                                                           \
    F(eglBindAPI)                                                                                  \
    F(eglChooseConfig)                                                                             \
    F(eglCreateContext)                                                                            \
    F(eglDestroyContext)                                                                           \
    F(eglGetPlatformDisplay)                                                                       \
    F(eglGetProcAddress)                                                                           \
    F(eglInitialize)                                                                               \
    F(eglMakeCurrent)                                                                              \
    F(eglQueryString)                                                                              \
    F(eglReleaseThread)                                                                            \
    F(eglTerminate)
LAZY_DECLARE(libEGL, EGL_FUNCTIONS);

#endif
