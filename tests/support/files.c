#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for nftw
#include "support/files.h"

#include "support/check.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>

static const char *scratch_folder;

static const char *keep(char *path)
{
    const char *kept = g_intern_string(path);
    g_free(path);
    return kept;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

// This starts no process: at exit, PROJ's fork handler would read what its destructors have freed.
static void remove_scratch_folder(void)
{
    enum {
        OPEN_FOLDERS = 16
    };
    nftw(scratch_folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!scratch_folder) {
        scratch_folder = keep(g_dir_make_tmp("cleave-test-XXXXXX", NULL));
        require(scratch_folder, "no temporary folder");
        atexit(remove_scratch_folder);
    }
    const char *path = keep(g_build_filename(scratch_folder, name, NULL));
    assert_int_equal(g_mkdir_with_parents(keep(g_path_get_dirname(path)), 0700), 0);
    return path;
}

const char *scratch_bytes(const char *name, const void *bytes, size_t size)
{
    const char *path = scratch_path(name);
    assert_true(g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
                                         0600, NULL));
    return path;
}

const char *scratch_text(const char *name, const char *text)
{
    return scratch_bytes(name, text, strlen(text));
}

const char *scratch_quoted(const char *name, const char *text)
{
    g_autofree char *copy = g_strdup(text);
    return scratch_text(name, g_strdelimit(copy, "'", '"'));
}

const char *source_path(const char *name)
{
    return keep(g_build_filename(SOURCE_DIR, name, NULL));
}

void skip_for_want_of(const char *what, const char *remedy)
{
    require(g_strcmp0(g_getenv("CI"), "true") != 0, "%s is absent, and CI may not skip; %s", what,
            remedy);
    printf("# skipped: %s is absent; %s\n", what, remedy);
    skip();
}

static const char *path_or_skip(const char *folder, const char *name, const char *remedy)
{
    const char *path = keep(g_build_filename(folder, name, NULL));
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        skip_for_want_of(path, remedy);
    }
    return path;
}

const char *corpus_folder(void)
{
    const char *folder = g_getenv("CLEAVE_CORPUS");
    return folder ? folder : source_path("../shared/corpus");
}

const char *corpus_path(const char *name)
{
    return path_or_skip(corpus_folder(), name, "CLEAVE_CORPUS names the folder of real files");
}

const char *corpus_path_of(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *name = keep(g_strdup_vprintf(format, values));
    va_end(values);
    return corpus_path(name);
}

const char *freedoom_path(int phase)
{
    return path_or_skip("/", phase == 1 ? FREEDOOM_PHASE_1 : FREEDOOM_PHASE_2, "install freedoom");
}

const char *assimp_model_path(const char *name)
{
    return path_or_skip(ASSIMP_MODELS, name, "install assimp-testmodels");
}

const char *openarena_maps_path(void)
{
    return path_or_skip("/", OPENARENA_MAPS,
                        "install openarena-data, openarena-081-maps and openarena-081-textures");
}
