#include "cli/commands.h"
#include "cli/progress.h"
#include "compiled/save.h"
#include "write/file.h"

#include <limits.h>
#include <signal.h>
#include <unistd.h>

// It is hidden, and may grow to gigabytes.
static char unfinished_path[PATH_MAX];

static void remove_and_end(int number)
{
    unlink(unfinished_path);
    signal(number, SIG_DFL);
    raise(number);
}

static void remove_if_interrupted(const char *path)
{
    g_strlcpy(unfinished_path, path, sizeof unfinished_path);
    const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (signal(numbers[i], remove_and_end) == SIG_IGN) {
            signal(numbers[i], SIG_IGN);
        }
    }
}

// A file that would not open must not take the place of one that does.
static bool opens(const char *path, clv_error *error)
{
    world *whole = world_create(0);
    bool done = world_open_file(whole, path, error) != NULL;
    for (uint32_t i = 0; done && i < whole->chunks->len; i++) {
        done = chunk_load(world_chunk(whole, i), NEED_STORED, error);
        chunk_unload(world_chunk(whole, i));
    }
    world_destroy(whole);
    return done;
}

static bool save(const level *opened, output_file *out, clv_error *error)
{
    if (!(opened->world ? compiled_save_world(out->stream, opened->world, opened->scene, error)
                        : compiled_save_level(out->stream, opened->tree, opened->cells, error)) ||
        !output_flush(out, error)) {
        return false;
    }
    if (!opens(out->temporary_path, error)) {
        error_prefix(error, "%s: cannot be stored, since reading it back gives: ", opened->path);
        return false;
    }
    return true;
}

bool command_compile(level *opened, const arguments *given, clv_error *error)
{
    output_file out;
    if (!need_cells(opened, given, error) || !level_compile(opened, &given->compiling, error) ||
        !output_open(&out, given->output, error)) {
        return false;
    }
    remove_if_interrupted(out.temporary_path);
    progress_begin("writing");
    bool done = save(opened, &out, error);
    json_int_t size = done && fseeko(out.stream, 0, SEEK_END) == 0 ? ftello(out.stream) : 0;
    done = output_close(&out, done, error);
    progress_end();
    return done && (!given->json || print_result(json_pack("{sI}", "bytes", size), true, error));
}
