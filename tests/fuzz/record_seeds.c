// Linked into tests, to save each fixture that they read or give to the program as a case for the
// fuzzers, in $CLEAVE_FUZZ_SEEDS/KIND. Only files that the tests made themselves are saved.
#include "formats/common/files.h"
#include "fuzz/bundle.h"
#include "support/files.h"
#include "support/program.h"

#define LARGEST_SEED 60000

// Some tests read one file thousands of times, with one byte changed.
#define MOST_SEEDS_OF_A_SIZE 3

// The linker's --wrap chooses these names.
clv_source *real_read_source(const char *path, const read_options *options,
                             clv_error *error) __asm__("__real_read_source");
clv_source *recording_read_source(const char *path, const read_options *options,
                                  clv_error *error) __asm__("__wrap_read_source");

outcome real_run_program(const char *input,
                         const char *const *arguments) __asm__("__real_run_program");
outcome recording_run_program(const char *input,
                              const char *const *arguments) __asm__("__wrap_run_program");

static void note_path(void *paths, const char *path)
{
    const char *whole = g_intern_string(path);
    if (!g_ptr_array_find(paths, whole, NULL)) {
        g_ptr_array_add(paths, (void *)whole);
    }
}

// NULL for a path outside the scratch folder.
static char *name_in_scratch(const char *path)
{
    g_autofree char *folder = g_canonicalize_filename(scratch_path("."), NULL);
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    return g_str_has_prefix(whole, folder) ? g_strconcat(".", whole + strlen(folder), NULL) : NULL;
}

static void save(const GByteArray *bytes)
{
    bundle files = bundle_parse((byte_span){bytes->data, bytes->len});
    g_autofree char *name = g_compute_checksum_for_data(G_CHECKSUM_SHA1, bytes->data, bytes->len);
    for (const fuzz_kind *kind = fuzz_kinds; kind->name; kind++) {
        for (size_t i = 0; i < files.count; i++) {
            if (fuzz_kind_changes(kind, &files, i)) {
                g_autofree char *path =
                    g_build_filename(g_getenv("CLEAVE_FUZZ_SEEDS"), kind->name, name, NULL);
                g_file_set_contents_full(path, (const char *)bytes->data, bytes->len,
                                         G_FILE_SET_CONTENTS_NONE, 0644, NULL);
            }
        }
    }
}

static bool is_like_earlier_seeds(const GByteArray *bytes)
{
    static unsigned seen[LARGEST_SEED];
    return ++seen[bytes->len % LARGEST_SEED] > MOST_SEEDS_OF_A_SIZE;
}

static void save_compiled(const char *path)
{
    const char *out = scratch_path("seed.clv");
    outcome run = real_run_program(NULL, (const char *[]){"compile", path, "-o", out, NULL});
    g_autoptr(GBytes) contents = run.status == 0 ? file_map(out, NULL) : NULL;
    if (contents && g_bytes_get_size(contents) <= LARGEST_SEED) {
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        bundle_append(bytes, "seed.clv", span_of(contents));
        save(bytes);
    }
}

clv_source *recording_read_source(const char *path, const read_options *options, clv_error *error)
{
    g_autofree char *first = name_in_scratch(path);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    files_observe(first ? note_path : NULL, paths);
    clv_source *source = real_read_source(path, options, error);
    files_observe(NULL, NULL);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (size_t i = 0; i < paths->len; i++) {
        g_autofree char *name = name_in_scratch(paths->pdata[i]);
        g_autoptr(GBytes) contents = name ? file_map(paths->pdata[i], NULL) : NULL;
        if (contents && bytes->len + g_bytes_get_size(contents) <= LARGEST_SEED) {
            bundle_append(bytes, name, span_of(contents));
        } else if (i == 0) {
            return source;
        }
    }
    for (size_t i = 0; first && options && i < options->data_path_count; i++) {
        g_autofree char *name = name_in_scratch(options->data_paths[i]);
        g_autofree char *option = g_strconcat(BUNDLE_DATA, name, NULL);
        bundle_append(bytes, option, (byte_span){0});
    }
    if (bytes->len == 0 || is_like_earlier_seeds(bytes)) {
        return source;
    }
    save(bytes);
    if (source && source->mesh.corners.count < LARGEST_SEED / sizeof(vertex)) {
        save_compiled(path);
    }
    return source;
}

outcome recording_run_program(const char *input, const char *const *arguments)
{
    if (arguments[0] && arguments[1]) {
        g_autofree char *path = g_canonicalize_filename(arguments[1], scratch_path("."));
        source_destroy(recording_read_source(path, NULL, &(clv_error){0}));
    }
    return real_run_program(input, arguments);
}
