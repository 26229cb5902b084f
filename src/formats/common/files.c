#include "formats/common/files.h"

#include "base/input_limits.h"
#include "formats/common/inputs.h"
#include "store/file.h"

#include <errno.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define FRESH_SECONDS 30

static _Thread_local struct {
    void (*notify)(void *context, const char *path);
    void *context;
} observer;

void files_observe(void (*notify)(void *context, const char *path), void *context)
{
    observer.notify = notify;
    observer.context = context;
}

void files_notify_observer(const char *path)
{
    inputs_add(path);
    if (observer.notify) {
        observer.notify(observer.context, path);
    }
}

bool file_check(const char *path, clv_error *error)
{
    files_notify_observer(path);
    struct stat facts;
    if (stat(path, &facts) != 0 || access(path, R_OK) != 0) {
        return FAIL(error, CLV_ERROR_FILE, "cannot open the file: %s", g_strerror(errno));
    }
    if (!S_ISREG(facts.st_mode)) {
        return FAIL(error, CLV_ERROR_FILE, "this is a %s, not a file",
                    S_ISDIR(facts.st_mode) ? "folder" : "pipe or device");
    }
    if (facts.st_size > LIMIT_FILE_BYTES && !file_has_extension(path, COMPILED_EXTENSION)) {
        return FAIL(error, CLV_ERROR_LIMIT, "the file is larger than the limit of %d MB",
                    LIMIT_FILE_BYTES / 1000000);
    }
    return facts.st_size > 0 || FAIL(error, CLV_ERROR_FORMAT, "the file is empty");
}

GBytes *file_read(const char *path, clv_error *error)
{
    if (!file_check(path, error)) {
        return NULL;
    }
    char *contents = NULL;
    gsize size = 0;
    g_autoptr(GError) failure = NULL;
    if (!g_file_get_contents(path, &contents, &size, &failure)) {
        error_set(error, CLV_ERROR_FILE, "%s", failure->message);
        return NULL;
    }
    return g_bytes_new_take(contents, size);
}

// Reading from a mapping whose file has been cut short kills the program, and a file that was
// saved a moment ago may well be written again, as by an editor and then its node builder.
static bool is_being_worked_on(const char *path)
{
    struct stat facts;
    return observer.notify && stat(path, &facts) == 0 &&
           time(NULL) - facts.st_mtime < FRESH_SECONDS;
}

GBytes *file_map(const char *path, clv_error *error)
{
    if (is_being_worked_on(path)) {
        return file_read(path, error);
    }
    if (!file_check(path, error)) {
        return NULL;
    }
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &failure);
    if (!file) {
        error_set(error, CLV_ERROR_FILE, "%s", failure->message);
    }
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

GBytes *bytes_as_text(GBytes *bytes, clv_error *error)
{
    if (!bytes) {
        return NULL;
    }
    gsize size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    if (strlen(text) < size) {
        error_set(error, CLV_ERROR_FORMAT,
                  "the file is binary or UTF-16 (byte %zu is zero); save it as UTF-8 text",
                  strlen(text) + 1);
        return NULL;
    }
    size_t mark = g_str_has_prefix(text, BYTE_ORDER_MARK) ? 3 : 0;
    return g_bytes_new_from_bytes(bytes, mark, size - mark);
}

GBytes *file_read_text(const char *path, clv_error *error)
{
    g_autoptr(GBytes) bytes = file_read(path, error);
    return bytes_as_text(bytes, error);
}

GBytes *reader_bytes(const reader *in)
{
    return in->contents ? g_bytes_ref(in->contents) : file_read(in->path, in->error);
}

GBytes *reader_text(const reader *in)
{
    g_autoptr(GBytes) bytes = reader_bytes(in);
    return bytes_as_text(bytes, in->error);
}

bool file_has_extension(const char *name, const char *extensions)
{
    size_t length = strlen(name);
    for (const char *at = extensions; *at; at += strspn(at, " ")) {
        size_t size = strcspn(at, " ");
        if (size <= length && g_ascii_strncasecmp(name + length - size, at, size) == 0) {
            return true;
        }
        at += size;
    }
    return false;
}

// Equal for names that differ only in letter case or in how their accents are composed.
static char *folded(const char *name)
{
    if (g_str_is_ascii(name)) { // much faster, which a folder of thousands needs
        return g_ascii_strdown(name, -1);
    }
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *lower = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(lower, -1, G_NORMALIZE_DEFAULT);
}

// The exact name wins, then the first in byte order, so the folder's own order never matters.
static char *find_entry(const char *folder, const char *name)
{
    g_autofree char *exact = g_build_filename(folder, name, NULL);
    if (g_file_test(exact, G_FILE_TEST_EXISTS)) {
        return g_steal_pointer(&exact);
    }
    g_autofree char *wanted = folded(name);
    g_autofree char *best = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *entry; listing && (entry = g_dir_read_name(listing));) {
        g_autofree char *candidate = folded(entry);
        if (strcmp(candidate, wanted) == 0 && (!best || strcmp(entry, best) < 0)) {
            g_free(best);
            best = g_strdup(entry);
        }
    }
    return best ? g_build_filename(folder, best, NULL) : NULL;
}

static char *find_under(const char *folder, const char *name, GFileTest kind)
{
    g_auto(GStrv) parts = g_strsplit_set(name, "/\\", -1);
    g_autofree char *path = g_strdup(folder);
    for (char **part = parts; path && *part; part++) {
        g_autofree char *parent = path;
        path = find_entry(parent, *part);
    }
    return path && g_file_test(path, kind) ? g_steal_pointer(&path) : NULL;
}

char *file_find_under(const char *folder, const char *name)
{
    return find_under(folder, name, G_FILE_TEST_IS_REGULAR);
}

char *folder_find_under(const char *folder, const char *name)
{
    return find_under(folder, name, G_FILE_TEST_IS_DIR);
}

char *file_find(const reader *in, const char *named_in, const char *name)
{
    if (g_path_is_absolute(name)) {
        return file_find_under("/", name);
    }
    g_autofree char *folder = g_path_get_dirname(named_in);
    char *path = file_find_under(folder, name);
    g_autofree char *beside = g_strdelimit(g_build_filename(folder, name, NULL), "\\", '/');
    files_notify_observer(path ? path : beside);
    const read_options *options = &in->job->options;
    for (size_t i = 0; !path && i < options->data_path_count; i++) {
        path = file_find_under(options->data_paths[i], name);
    }
    return path;
}

char *file_find_moved(const reader *in, const char *named_in, const char *name)
{
    if (strlen(name) >= PATH_MAX) {
        return NULL;
    }
    char *path = file_find(in, named_in, name);
    for (const char *slash; !path && (slash = strpbrk(name, "/\\"));) {
        name = slash + strspn(slash, "/\\");
        path = file_find(in, named_in, name);
    }
    g_autofree char *in_textures = g_build_filename("textures", name, NULL);
    return path ? path : file_find(in, named_in, in_textures);
}
