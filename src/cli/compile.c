// `cleave compile`: writes a compiled level, and checks that it opens.
#include "cli/commands.h"
#include "cli/progress.h"
#include "formats/clv/world.h"
#include "formats/common/output_file.h"

// A file that would not open must not take the place of one that does. This also prints the
// warnings that dividing the level has added to those that are known.
static bool opens(const char *path, size_t known_warnings, clv_error *error)
{
    world *whole = world_create(0);
    const world_file *file = world_open_file(whole, path, error);
    bool done = file != NULL;
    for (uint32_t i = 0; done && i < whole->chunks->len; i++) {
        done = chunk_load(world_chunk(whole, i), NEED_STORED, error);
        held_unload(world_held(whole, i));
    }
    if (done && file->stored.outline) {
        done = world_place_file(whole, file, transform_identity(), error) &&
               world_arrange(whole, error);
        print_warnings(&file->stored.outline->warnings, known_warnings);
    }
    world_destroy(whole);
    return done;
}

static bool write_at(void *stream, uint64_t offset, const void *bytes, size_t size)
{
    return (offset > 0 || fseek(stream, 0, SEEK_SET) == 0) &&
           fwrite(bytes, 1, size, stream) == size;
}

static bool save(const document *opened, const arguments *given, output_file *out, clv_error *error)
{
    clv_save_options options = {sizeof options, given->chunk_size, given->compiling};
    bool done = opened->world
                    ? world_save(opened->world, &opened->level, write_at, out->stream, error)
                    : clv_level_save(&opened->level, &options, write_at, out->stream, error);
    // The stream knows why a write failed.
    if (!output_flush(out, error) || !done) {
        return false;
    }
    if (!opens(out->temporary_path, opened->level.warnings.all.count, error)) {
        error_prefix(error, "%s: cannot be stored, since reading it back gives: ", opened->path);
        return false;
    }
    return true;
}

static bool is_sealed(const document *opened, clv_error *error)
{
    return !opened->level.cells->leak.entity ||
           FAIL(error, CLV_ERROR_INVALID, "%s: leaks", opened->path);
}

bool command_compile(document *opened, const arguments *given, clv_error *error)
{
    bool divides = given->chunk_size > 0 && !box_is_empty(opened->level.scene->bounds);
    output_file out;
    if ((divides && !need_one_level(opened, given, error)) || !need_cells(opened, given, error) ||
        (given->strict && !is_sealed(opened, error)) ||
        (!divides && !document_need_tree(opened, &given->compiling, error)) ||
        !output_open(&out, given->output, error)) {
        return false;
    }
    progress_begin("writing");
    bool done = save(opened, given, &out, error);
    json_int_t size = done && fseeko(out.stream, 0, SEEK_END) == 0 ? ftello(out.stream) : 0;
    done = output_close(&out, done, error);
    progress_end();
    return done && (!given->json || print_result(json_pack("{sI}", "bytes", size), true, error));
}
