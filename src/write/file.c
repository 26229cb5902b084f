#include "write/file.h"

#include "geometry/vec3.h"

void append_point(GString *text, clv_vec3 point)
{
    for (int axis = 0; axis < 3; axis++) {
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append(text, g_ascii_dtostr(number, sizeof number, vec3_along(point, axis) + 0.0));
        g_string_append_c(text, axis < 2 ? ' ' : '\n');
    }
}

bool write_file(const char *path, const void *bytes, size_t size, clv_error *error)
{
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, bytes, (gssize)size, &cause) ||
           FAIL(error, CLV_ERROR_FILE, "%s: cannot be written: %s", path, cause->message);
}
