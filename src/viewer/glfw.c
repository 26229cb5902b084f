#include "viewer/glfw.h"

LAZY_DEFINE(libglfw, GLFW_FUNCTIONS)
