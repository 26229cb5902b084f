#include "render/headless.h"

#include "render/gl.h"

bool headless_open(headless_context *headless, clv_error *error)
{
    bool done = headless_create(headless, error) && gl_load(headless->find_function, error);
    if (!done) {
        headless_close(headless);
    }
    return done;
}
