// The public call of libcleave-io.
#include "base/arguments.h"
#include "compile/compile.h"
#include "document/document.h"

#include <cleave/io.h>

typedef struct opened_level {
    clv_level level;
    document opened;
} opened_level;

static void destroy_opened(clv_level *level)
{
    document_close(&((opened_level *)level)->opened);
    g_free(level);
}

static bool check_options(const clv_open_options *options, clv_error *error)
{
    bool valid = check_length(options->tolerance, "the tolerance", error) &&
                 compile_check_options(&options->tree, error) &&
                 (options->data_path_count == 0 || GIVEN(options->data_paths, error));
    for (size_t i = 0; valid && i < options->data_path_count; i++) {
        valid = REQUIRE(options->data_paths[i], error, "data path %zu is NULL", i);
    }
    return valid;
}

static bool compile(document *opened, const clv_open_options *options, clv_error *error)
{
    if (opened->mapped) {
        return options->skips_cells || document_need_cells(opened, NULL, error);
    }
    clv_compile_options own = {sizeof own, options->tree, options->skips_cells, options->visibility,
                               options->light};
    if (!compile_rest(&opened->level, opened->source, &own, error)) {
        error_prefix(error, "%s: ", opened->path);
        return false;
    }
    return true;
}

clv_level *clv_level_open(const char *path, const clv_open_options *options, clv_error *error)
{
    clv_open_options own;
    if (!GIVEN(path, error) || !SIZED_READ(clv_open_options, &own, options, error) ||
        !check_options(&own, error)) {
        return NULL;
    }
    read_options reading = {own.map, own.data_paths, own.data_path_count,
                            .tolerance = own.tolerance};
    opened_level *made = g_new0(opened_level, 1);
    document *opened = &made->opened;
    // The readers look at the errors of their own steps, so they always get one.
    clv_error cause = {0};
    if (!document_open(opened, path, &reading, &cause) ||
        ((opened->world || (opened->mapped && own.visibility)) &&
         !document_read_whole(opened, &cause)) ||
        !compile(opened, &own, &cause)) {
        error_set(error, cause.code, "%s", cause.message);
        destroy_opened(&made->level);
        return NULL;
    }
    made->level = opened->level;
    made->level.destroy = destroy_opened;
    return &made->level;
}
