#include "write/file.h"

#include "geometry/vec3.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void append_point(GString *text, clv_vec3 point)
{
    for (int axis = 0; axis < 3; axis++) {
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append(text, g_ascii_dtostr(number, sizeof number, vec3_along(point, axis) + 0.0));
        g_string_append_c(text, axis < 2 ? ' ' : '\n');
    }
}

static bool fail_to_write(const output_file *out, clv_error *error)
{
    return FAIL(error, CLV_ERROR_FILE, "%s: cannot be written: %s", out->path, g_strerror(errno));
}

bool output_open(output_file *out, const char *path, clv_error *error)
{
    // Not the file's own name with an ending, which may be too long.
    g_autofree char *folder = g_path_get_dirname(path);
    *out = (output_file){path, g_build_filename(folder, ".cleave-XXXXXX", NULL), NULL};
    int descriptor = g_mkstemp_full(out->temporary_path, O_RDWR | O_CLOEXEC, 0666);
    out->stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (out->stream) {
        return true;
    }
    fail_to_write(out, error);
    if (descriptor >= 0) {
        close(descriptor);
        unlink(out->temporary_path);
    }
    g_free(out->temporary_path);
    return false;
}

bool output_flush(output_file *out, clv_error *error)
{
    return (fflush(out->stream) == 0 && !ferror(out->stream)) || fail_to_write(out, error);
}

bool output_close(output_file *out, bool is_whole, clv_error *error)
{
    // The old file may go only once the new one is on the disk.
    bool done = is_whole && output_flush(out, error) &&
                (access(out->path, F_OK) != 0 || fsync(fileno(out->stream)) == 0 ||
                 fail_to_write(out, error));
    bool is_closed = fclose(out->stream) == 0;
    done = done && ((is_closed && rename(out->temporary_path, out->path) == 0) ||
                    fail_to_write(out, error));
    if (!done) {
        unlink(out->temporary_path);
    }
    g_free(out->temporary_path);
    return done;
}

bool write_file(const char *path, const void *bytes, size_t size, clv_error *error)
{
    output_file out;
    if (!output_open(&out, path, error)) {
        return false;
    }
    if (size > 0) {
        fwrite(bytes, 1, size, out.stream);
    }
    return output_close(&out, true, error);
}
