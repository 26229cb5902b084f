// The functions of GLFW that are called. Only a window loads it, and with it X11 or Wayland.
#ifndef VIEWER_GLFW_H
#define VIEWER_GLFW_H

#include "platform/lazy_library.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#define GLFW_FUNCTIONS(F)                                                                          \
    F(glfwCreateWindow)                                                                            \
    F(glfwGetCursorPos)                                                                            \
    F(glfwGetError)                                                                                \
    F(glfwGetFramebufferSize)                                                                      \
    F(glfwGetKey)                                                                                  \
    F(glfwGetKeyName)                                                                              \
    F(glfwGetKeyScancode)                                                                          \
    F(glfwGetMouseButton)                                                                          \
    F(glfwGetProcAddress)                                                                          \
    F(glfwGetTime)                                                                                 \
    F(glfwGetWindowAttrib)                                                                         \
    F(glfwGetWindowContentScale)                                                                   \
    F(glfwGetWindowSize)                                                                           \
    F(glfwGetWindowUserPointer)                                                                    \
    F(glfwHideWindow)                                                                              \
    F(glfwInit)                                                                                    \
    F(glfwMakeContextCurrent)                                                                      \
    F(glfwPollEvents)                                                                              \
    F(glfwPostEmptyEvent)                                                                          \
    F(glfwSetClipboardString)                                                                      \
    F(glfwSetCursorPosCallback)                                                                    \
    F(glfwSetDropCallback)                                                                         \
    F(glfwSetFramebufferSizeCallback)                                                              \
    F(glfwSetKeyCallback)                                                                          \
    F(glfwSetMouseButtonCallback)                                                                  \
    F(glfwSetScrollCallback)                                                                       \
    F(glfwSetWindowContentScaleCallback)                                                           \
    F(glfwSetWindowRefreshCallback)                                                                \
    F(glfwSetWindowShouldClose)                                                                    \
    F(glfwSetWindowTitle)                                                                          \
    F(glfwSetWindowUserPointer)                                                                    \
    F(glfwShowWindow)                                                                              \
    F(glfwSwapBuffers)                                                                             \
    F(glfwSwapInterval)                                                                            \
    F(glfwTerminate)                                                                               \
    F(glfwWaitEvents)                                                                              \
    F(glfwWaitEventsTimeout)                                                                       \
    F(glfwWindowHint)                                                                              \
    F(glfwWindowShouldClose)
LAZY_DECLARE(libglfw, GLFW_FUNCTIONS);

// The rest need the library loaded. GLFW 3.4 can serve both kinds of display, but a build of 3.3
// serves only one.

// The window's wl_surface, or NULL if it is not on Wayland.
void *glfw_wayland_surface(GLFWwindow *window);

// What to do when GLFW finds no display.
const char *glfw_remedy_for_no_display(void);

#endif
