#include "platform/software_gl.h"

#include <glib.h>

bool software_gl_is_wanted(void)
{
    static const char *const yes[] = {"1", "true", "t", "yes", "y"};
    const char *value = g_getenv("LIBGL_ALWAYS_SOFTWARE");
    for (size_t i = 0; value && i < G_N_ELEMENTS(yes); i++) {
        if (g_ascii_strcasecmp(value, yes[i]) == 0) {
            return true;
        }
    }
    return false;
}

void software_gl_choose_glx_vendor(void)
{
    if (software_gl_is_wanted()) {
        g_setenv("__GLX_VENDOR_LIBRARY_NAME", "mesa", FALSE);
    }
}
