// Saving to memory and loading from it, whole and in chunks.
#include "base/hash.h"
#include "library/made.h"
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"
#include "support/samples.h"

#include <cleave/io.h>

static saved_bytes saved(const clv_level *level, double chunk_size)
{
    saved_bytes file = {0};
    clv_save_options options = {sizeof options, .chunk_size = chunk_size};
    require_ok(clv_level_save(level, &options, write_to_memory, &file, &error));
    return file;
}

TEST(the_library_and_the_program_write_the_same_bytes_and_load_them_again)
{
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        const char *path = sample_path(sample_names[i]);
        clv_level *level = clv_level_open(path, NULL, NULL), *loaded;
        saved_bytes file = saved(level, 0);
        assert_same_bytes(scratch_bytes("own.clv", file.bytes, file.size), compiled_copy(path));
        clv_load_options options = {sizeof options, .borrows = i % 2};
        require_ok(loaded = clv_level_load(file.bytes, file.size, &options, &error));
        saved_bytes again = saved(loaded, 0);
        assert_int_equal(again.size, file.size);
        assert_memory_equal(again.bytes, file.bytes, file.size);
        clv_level_destroy(loaded);
        clv_level_destroy(level);
        free(again.bytes);
        free(file.bytes);
    }
}

TEST(a_file_that_is_cut_short_or_changed_anywhere_is_refused)
{
    clv_source *source = made_source(MADE_ROOM, NULL, NULL);
    clv_level *level = clv_level_compile(source, NULL, NULL);
    saved_bytes file = saved(level, 0);
    for (size_t at = 0; at < file.size; at += 7) {
        clv_error cut = {0}, changed = {0};
        assert_null(clv_level_load(file.bytes, at, NULL, &cut));
        file.bytes[at] ^= 4;
        assert_null(clv_level_load(file.bytes, file.size, NULL, &changed));
        file.bytes[at] ^= 4;
        assert_true(cut.code == CLV_ERROR_FORMAT && changed.code == CLV_ERROR_FORMAT);
    }
    free(file.bytes);
    clv_level_destroy(level);
    clv_source_destroy(source);
}

typedef struct chunk_list {
    const saved_bytes *file;
    clv_level *levels[256];
    clv_box boxes[256];
    size_t count;
} chunk_list;

static void load_chunk(void *context, uint32_t chunk, const clv_transform *place, clv_box box)
{
    chunk_list *list = context;
    clv_load_options options = {sizeof options, .chunk = chunk, .borrows = true};
    require(list->count < G_N_ELEMENTS(list->levels) && place->x.x == 1, "chunk %u is unexpected",
            chunk);
    require_ok(list->levels[list->count] =
                   clv_level_load(list->file->bytes, list->file->size, &options, &error));
    list->boxes[list->count++] = box;
}

static clv_vec3 random_in(clv_box box, uint64_t *seed)
{
    return (clv_vec3){random_between(seed, box.min.x, box.max.x),
                      random_between(seed, box.min.y, box.max.y),
                      random_between(seed, box.min.z, box.max.z)};
}

// A floor plan's chunks cannot tell its void from the solid under its floors.
static clv_contents filling_at(const clv_level *level, clv_vec3 point)
{
    clv_contents contents = clv_cells_locate(clv_level_cells(level), point).contents;
    return contents == CLV_CONTENTS_OUTSIDE ? CLV_CONTENTS_SOLID : contents;
}

static void compare_chunks(const char *path, double size)
{
    clv_level *whole = clv_level_open(path, NULL, NULL);
    saved_bytes file = saved(whole, size);
    chunk_list list = {.file = &file};
    require_ok(clv_file_visit_chunks(file.bytes, file.size, NULL, load_chunk, &list, &error));
    assert_true(list.count > 3);
    assert_null(clv_level_load(file.bytes, file.size, NULL, NULL));
    uint64_t seed = 5;
    for (size_t i = 0; i < 3000; i++) {
        clv_vec3 point = random_in(list.boxes[i % list.count], &seed),
                 end = random_in(list.boxes[i / 2 % list.count], &seed);
        require(filling_at(list.levels[i % list.count], point) == filling_at(whole, point),
                "%s at %g %g %g", path, point.x, point.y, point.z);
        double first = 1;
        for (size_t k = 0; k < list.count; k++) {
            first =
                lesser(first, clv_tree_trace(clv_level_tree(list.levels[k]), point, end).fraction);
        }
        assert_near(first, clv_tree_trace(clv_level_tree(whole), point, end).fraction, 1e-4);
    }
    for (size_t k = 0; k < list.count; k++) {
        require_ok(clv_tree_validate(clv_level_tree(list.levels[k]), &error) &&
                   clv_cells_validate(clv_level_cells(list.levels[k]), &error));
        clv_level_destroy(list.levels[k]);
    }
    free(file.bytes);
    clv_level_destroy(whole);
}

TEST(chunks_have_the_surfaces_and_the_contents_of_the_whole)
{
    compare_chunks(source_path("data/links.obj"), 1);
    compare_chunks(source_path("data/room.map"), 200);
    compare_chunks(freedoom_path(2), 700);
}

static void require_same_picture(const char *path, const char *size, const char *view)
{
    succeeded(run_cleave("compile", path, "-o", "chunks.clv", "--chunk-size", size));
    assert_true(number_in(json_of(run_cleave("info", "chunks.clv", "--json")), "chunks") > 3);
    succeeded(
        run_cleave("render", path, "-o", "whole.png", "--size", "320x200", "--time", "1", view));
    succeeded(run_cleave("render", "chunks.clv", "-o", "chunks.png", "--size", "320x200", "--time",
                         "1", view));
    size_t wrong =
        wrong_pixels(load_png(scratch_path("whole.png")), load_png(scratch_path("chunks.png")));
    require(wrong <= 320 * 200 / 200, "%s: %zu pixels differ", path, wrong);
}

TEST(a_chunked_level_looks_as_the_whole_does)
{
    require_same_picture(source_path("data/links.obj"), "1", "--eye=3,2,4");
    require_same_picture(source_path("data/room.map"), "200", "--far=300");
    require_same_picture(freedoom_path(2), "700", "--far=5000");
}

TEST(chunks_say_what_they_leave_out_and_too_many_are_refused)
{
    assert_contains(
        run_cleave("compile", freedoom_path(2), "-o", "chunks.clv", "--chunk-size", "2000").err,
        "chunks leave out the motions of doors");
    outcome run =
        run_cleave("compile", source_path("data/room.map"), "-o", "many.clv", "--chunk-size", "1");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "more than 16384 chunks");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_and_the_program_write_the_same_bytes_and_load_them_again),
        cmocka_unit_test(a_file_that_is_cut_short_or_changed_anywhere_is_refused),
        cmocka_unit_test(chunks_have_the_surfaces_and_the_contents_of_the_whole),
        cmocka_unit_test(a_chunked_level_looks_as_the_whole_does),
        cmocka_unit_test(chunks_say_what_they_leave_out_and_too_many_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
