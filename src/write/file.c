#include "write/file.h"

#include <glib.h>

bool write_file(const char *path, const void *bytes, size_t size, clv_error *error)
{
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, bytes, (gssize)size, &cause) ||
           FAIL(error, CLV_ERROR_FILE, "%s: cannot be written: %s", path, cause->message);
}
