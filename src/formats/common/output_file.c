#include "formats/common/output_file.h"

#include "formats/common/inputs.h"
#include "geometry/vec3.h"
#include "platform/interrupts.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

// As many as Linux follows.
#define MOST_LINKS 40

static const char *updated_path;

void append_point(GString *text, clv_vec3 point)
{
    for (int axis = 0; axis < 3; axis++) {
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append(text, g_ascii_dtostr(number, sizeof number, vec3_along(point, axis) + 0.0));
        g_string_append_c(text, axis < 2 ? ' ' : '\n');
    }
}

static bool fail_to_write(const char *path, clv_error *error)
{
    return FAIL(error, CLV_ERROR_FILE, "%s: cannot be written: %s", path, g_strerror(errno));
}

void output_allow_update(const char *path)
{
    updated_path = path;
}

bool output_check(const char *path, clv_error *error)
{
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return errno == ENOENT || fail_to_write(path, error);
    }
    if (!S_ISREG(facts.st_mode)) {
        return FAIL(error, CLV_ERROR_FILE, "%s: cannot be written: it is a %s, not a file", path,
                    S_ISDIR(facts.st_mode) ? "folder" : "pipe or device");
    }
    const char *input = inputs_find(path);
    return !input || (updated_path && paths_are_one_file(path, updated_path)) ||
           FAIL(error, CLV_ERROR_FILE,
                "%s: would replace an input; give the output another name (it was read as %s)",
                path, input);
}

static char *path_beside(const char *path, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return g_build_filename(folder, name, NULL);
}

// Unlike realpath, this also follows a link to a file that does not exist yet.
static char *follow_links(const char *path)
{
    char *target = g_strdup(path);
    for (int i = 0; i < MOST_LINKS; i++) {
        g_autofree char *link = g_file_read_link(target, NULL);
        if (!link) {
            break;
        }
        g_autofree char *from = target;
        target = g_path_is_absolute(link) ? g_steal_pointer(&link) : path_beside(from, link);
    }
    return target;
}

// Makes an empty, hidden file beside the target. Its name is not the target's with an ending, which
// may be too long. NULL, with errno set, if it cannot be made.
static char *make_temporary(const char *target, int mode, int *descriptor)
{
    g_autofree char *path = path_beside(target, ".cleave-XXXXXX");
    *descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, mode);
    return *descriptor < 0 ? NULL : g_steal_pointer(&path);
}

// Only root may give a file away, and some file systems have no permissions, so these may fail.
static void copy_permissions(int descriptor, const struct stat *old)
{
    (void)(fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
           fchown(descriptor, (uid_t)-1, old->st_gid) == 0);
    fchmod(descriptor, old->st_mode & ACCESSPERMS);
}

// Frees the output, and removes its temporary file if that was not put in place.
static void discard(output_file *out)
{
    if (out->stream) {
        fclose(out->stream);
    }
    if (out->temporary_path) {
        interrupts_hold();
        unlink(out->temporary_path);
        interrupts_forget_file(out->temporary_path);
        interrupts_release();
    }
    g_free(out->path);
    g_free(out->target);
    g_free(out->temporary_path);
    g_free(out->old_path);
}

bool output_open(output_file *out, const char *path, clv_error *error)
{
    if (!output_check(path, error)) {
        return false;
    }
    *out = (output_file){.path = g_strdup(path), .target = follow_links(path)};
    struct stat old;
    bool replaces = stat(out->target, &old) == 0;
    int descriptor;
    interrupts_hold();
    out->temporary_path = make_temporary(out->target, replaces ? 0600 : 0666, &descriptor);
    out->stream = out->temporary_path ? fdopen(descriptor, "wb") : NULL;
    bool done = out->stream || fail_to_write(path, error);
    if (out->temporary_path) {
        interrupts_list_file(out->temporary_path);
    }
    interrupts_release();
    if (!done) {
        (void)(descriptor >= 0 && close(descriptor));
        discard(out);
    } else if (replaces) {
        copy_permissions(descriptor, &old);
    }
    return done;
}

bool output_flush(output_file *out, clv_error *error)
{
    return (fflush(out->stream) == 0 && !ferror(out->stream)) || fail_to_write(out->path, error);
}

// An old file may go only once the new one is on the disk.
static bool finish_writing(output_file *out, clv_error *error)
{
    return output_flush(out, error) &&
           (((access(out->target, F_OK) != 0 || g_fsync(fileno(out->stream)) == 0) &&
             fclose(g_steal_pointer(&out->stream)) == 0) ||
            fail_to_write(out->path, error));
}

static bool set_old_aside(output_file *out, clv_error *error)
{
    if (access(out->target, F_OK) != 0) {
        return true;
    }
    int descriptor;
    g_autofree char *aside = make_temporary(out->target, 0600, &descriptor);
    if (aside && close(descriptor) == 0 && rename(out->target, aside) == 0) {
        out->old_path = g_steal_pointer(&aside);
        return true;
    }
    fail_to_write(out->path, error);
    (void)(aside && unlink(aside));
    return false;
}

static bool rename_into_place(output_file *out, clv_error *error)
{
    if (rename(out->temporary_path, out->target) != 0) {
        return fail_to_write(out->path, error);
    }
    interrupts_forget_file(out->temporary_path);
    g_clear_pointer(&out->temporary_path, g_free);
    return true;
}

// The old files are kept aside until the last new one is in place, and go back if any fails. The
// last needs no such care, so a single file is replaced in one step.
static bool put_in_place(output_file *files, size_t count, clv_error *error)
{
    interrupts_hold();
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = (i + 1 == count || set_old_aside(&files[i], error)) &&
               rename_into_place(&files[i], error);
    }
    for (size_t i = count; i-- > 0;) {
        const output_file *out = &files[i];
        if (out->old_path) {
            (void)(done ? unlink(out->old_path) : rename(out->old_path, out->target));
        } else if (!done && !out->temporary_path) {
            unlink(out->target);
        }
    }
    interrupts_release();
    return done;
}

bool output_close(output_file *out, bool is_whole, clv_error *error)
{
    bool done = is_whole && finish_writing(out, error) && put_in_place(out, 1, error);
    discard(out);
    return done;
}

bool write_file(const char *path, const void *bytes, size_t size, clv_error *error)
{
    output_set set = {0};
    return output_set_close(&set, output_set_add(&set, path, bytes, size, error), error);
}

// Whether renaming to the one target would replace the other, which may not exist yet.
static bool share_target(const output_file *one, const output_file *other)
{
    g_autofree char *name = g_path_get_basename(one->target);
    g_autofree char *other_name = g_path_get_basename(other->target);
    if (strcmp(name, other_name) != 0) {
        return false;
    }
    g_autofree char *folder = g_path_get_dirname(one->target);
    g_autofree char *other_folder = g_path_get_dirname(other->target);
    return paths_are_one_file(folder, other_folder);
}

bool output_set_add(output_set *set, const char *path, const void *bytes, size_t size,
                    clv_error *error)
{
    output_file out;
    if (!output_open(&out, path, error)) {
        return false;
    }
    if (size > 0) {
        fwrite(bytes, 1, size, out.stream);
    }
    bool done = finish_writing(&out, error);
    set->files = set->files ? set->files : g_array_new(false, false, sizeof out);
    for (guint i = 0; done && i < set->files->len; i++) {
        const output_file *other = &g_array_index(set->files, output_file, i);
        done = !share_target(&out, other) ||
               FAIL(error, CLV_ERROR_FILE,
                    "%s: cannot be written: a link makes it one file with %s", path, other->path);
    }
    g_array_append_val(set->files, out);
    return done;
}

bool output_set_close(output_set *set, bool is_whole, clv_error *error)
{
    g_autoptr(GArray) added = g_steal_pointer(&set->files);
    if (!added) {
        return is_whole;
    }
    output_file *files = &g_array_index(added, output_file, 0);
    bool done = is_whole && put_in_place(files, added->len, error);
    for (guint i = 0; i < added->len; i++) {
        discard(&files[i]);
    }
    return done;
}

bool output_remove(const char *path, clv_error *error)
{
    g_autofree char *target = follow_links(path);
    return output_check(path, error) &&
           (unlink(target) == 0 || errno == ENOENT ||
            FAIL(error, CLV_ERROR_FILE, "%s: is out of date, and cannot be removed: %s", path,
                 g_strerror(errno)));
}
