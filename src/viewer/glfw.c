#include "viewer/glfw.h"

#include <stdlib.h>

LAZY_DEFINE(libglfw, GLFW_FUNCTIONS)

void *glfw_wayland_surface(GLFWwindow *window)
{
    void *(*surface_of)(GLFWwindow *) = NULL;
    return loaded_library_find(LAZY_FILE_libglfw, "glfwGetWaylandWindow", &surface_of)
               ? surface_of(window)
               : NULL;
}

static bool lacks_support(const char *variable, const char *native_function)
{
    void *function = NULL;
    const char *display = getenv(variable);
    return display && *display &&
           !loaded_library_find(LAZY_FILE_libglfw, native_function, &function);
}

const char *glfw_remedy_for_no_display(void)
{
    if (lacks_support("WAYLAND_DISPLAY", "glfwGetWaylandWindow")) {
        return "this GLFW is built for X11 alone: run Xwayland, or install libglfw3-wayland";
    }
    if (lacks_support("DISPLAY", "glfwGetX11Window")) {
        return "this GLFW is built for Wayland alone: install libglfw3";
    }
    return "`cleave render FILE -o OUT.png` needs none";
}
