// LIBGL_ALWAYS_SOFTWARE, by which a user asks for Mesa's software renderer in place of the GPU.
#ifndef PLATFORM_SOFTWARE_GL_H
#define PLATFORM_SOFTWARE_GL_H

#include <stdbool.h>

bool software_gl_is_wanted(void);

// If it is wanted, makes GLX choose Mesa, since another vendor's driver ignores the variable. Call
// this before any thread starts, as it changes the environment.
void software_gl_choose_glx_vendor(void);

#endif
