// Damaged files are refused with one message. Those with wrong values under right checksums are
// refused too, or else are safe to use.
#include "compiled/questions.h"
#include "document/document.h"
#include "formats/clv/world.h"
#include "formats/common/output_file.h"
#include "formats/export/model.h"
#include "formats/svg/svg.h"
#include "store/checksum.h"
#include "store/version1.h"

#include <cleave/cleave.h>

enum {
    CHANGES = 300 // to each sample
};

// A file in memory, to be changed.
typedef struct file_copy {
    uint8_t *bytes;
    size_t size;
    file_header *header;
    section_entry *entries;
    size_t entry_count;
} file_copy;

static file_copy copy_of(const char *path)
{
    file_copy copy;
    copy.bytes = g_bytes_unref_to_data(bytes_of_file(path), &copy.size);
    copy.header = (void *)copy.bytes;
    copy.entries = (void *)(copy.bytes + copy.header->directory_at);
    copy.entry_count = (copy.size - copy.header->directory_at) / sizeof(section_entry);
    return copy;
}

static const char *saved(const file_copy *copy)
{
    // A new file, unlike one that replaces another, does not wait for the disk.
    const char *path = scratch_path("changed.clv");
    remove(path);
    require_ok(write_file(path, copy->bytes, copy->size, &error));
    return path;
}

// Saves it with its checksums put right, and frees it.
static const char *resealed(file_copy copy)
{
    for (section_entry *at = copy.entries; at < copy.entries + copy.entry_count; at++) {
        at->checksum = XXH3_64bits(copy.bytes + at->at, section_bytes(at));
    }
    copy.header->directory_checksum =
        XXH3_64bits(copy.entries, copy.entry_count * sizeof(section_entry));
    copy.header->checksum = XXH3_64bits(copy.header, offsetof(file_header, checksum));
    const char *path = saved(&copy);
    g_free(copy.bytes);
    return path;
}

static section_entry *entry_of(const file_copy *copy, section_kind kind)
{
    size_t index = 0;
    while (copy->entries[index].kind != kind) {
        assert_true(++index < copy->entry_count);
    }
    return &copy->entries[index];
}

static void *records_of(const file_copy *copy, section_kind kind)
{
    return copy->bytes + entry_of(copy, kind)->at;
}

static void assert_refused(const char *path, const char *cause)
{
    outcome run = run_cleave("info", path);
    assert_int_equal(run.status, 1);
    assert_string_equal(run.out, "");
    assert_contains(run.err, cause);
    const char *name = strstr(run.err, path);
    require(name && !strstr(name + 1, path) && strchr(run.err, '\n')[1] == '\0', "%s", run.err);
}

TEST(a_file_that_is_no_whole_level_gets_one_message)
{
    assert_refused(scratch_text("empty.clv", ""), "the file is empty");
    assert_refused(scratch_text("text.clv", "{\"cleave\": 1}"), "not a compiled level");
    file_copy copy = copy_of(compiled_copy(sample_path("steps.obj")));
    assert_refused(scratch_bytes("stub.clv", copy.bytes, 30), "ends within its header");
    assert_refused(scratch_bytes("short.clv", copy.bytes, 1000), "has 1000 bytes, and should have");
    *(uint8_t *)records_of(&copy, SECTION_VERTICES) ^= 1;
    assert_refused(saved(&copy), "must be compiled again: the checksum of its vertices is wrong");
    copy.header->version = 3;
    assert_refused(resealed(copy), "of version 3, and needs a newer Cleave");
}

TEST(an_unknown_section_is_passed_over_unless_it_is_essential)
{
    const char *path = compiled_copy(sample_path("room.map"));
    file_copy copy = copy_of(path);
    entry_of(&copy, SECTION_MISSING_TEXTURES)->kind = 999;
    const char *changed = resealed(copy);
    assert_refused(changed, "kind 999, and needs a newer Cleave");
    copy = copy_of(changed);
    entry_of(&copy, 999)->flags = 0;
    assert_same_picture(picture_of(resealed(copy)), picture_of(path));
}

static bool loads_whole(const char *path, clv_error *error)
{
    world *whole = world_create(0);
    bool done = world_open_file(whole, path, error) != NULL;
    for (uint32_t i = 0; done && i < whole->chunks->len; i++) {
        done = world_load(whole, i, NEED_STORED, error) != NULL;
    }
    world_destroy(whole);
    return done;
}

TEST(a_flipped_bit_is_found_in_any_part_of_a_world)
{
    file_copy copy = copy_of(compiled_copy(sample_world()));
    require_ok(loads_whole(saved(&copy), &error));
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (uint64_t i = 0; i < sizeof(file_header); i++) {
        g_array_append_val(places, i);
    }
    for (uint64_t i = 0; i < copy.entry_count; i++) {
        const section_entry *entry = &copy.entries[i];
        uint64_t own[] = {entry->at, entry->at + section_bytes(entry) - 1,
                          copy.header->directory_at + i * sizeof *entry + i % sizeof *entry};
        g_array_append_vals(places, own, COUNT_OF(own));
    }
    for (guint i = 0; i < places->len; i++) {
        uint64_t place = g_array_index(places, uint64_t, i);
        clv_error error = {0};
        copy.bytes[place] ^= 1U << i % 8;
        require(!loads_whole(saved(&copy), &error), "byte %zu is not checked", (size_t)place);
        assert_int_equal(error.code, CLV_ERROR_FORMAT);
        copy.bytes[place] ^= 1U << i % 8;
    }
    g_free(copy.bytes);
}

TEST(a_tree_that_the_queries_would_misread_is_refused)
{
    const char *path = compiled_copy(sample_path("effects.level.json"));
    for (int change = 0; change < 5; change++) {
        file_copy copy = copy_of(path);
        node *nodes = records_of(&copy, SECTION_NODES), *fork = nodes;
        while (fork->child[FRONT] == NO_INDEX || fork->child[BACK] == NO_INDEX) {
            assert_true(++fork < nodes + entry_of(&copy, SECTION_NODES)->count);
        }
        if (change == 0) {
            SWAP(uint32_t, fork->child[FRONT], fork->child[BACK]); // a tree, but not in preorder
        } else if (change == 1) {
            fork->child[BACK] = 0;
        } else if (change == 2) {
            fork->child[BACK] = NO_INDEX;
        } else if (change == 3) {
            fork->kind = CLV_NODE_CONVEX;
        } else {
            fork->fragment_count++;
        }
        assert_refused(resealed(copy), "its tree is not joined up");
    }
}

// Changes one number of one record: to a neighbour, an extreme, or another record's.
static void change_a_value(file_copy *copy, uint64_t *seed)
{
    static const double reals[] = {0, -1, 1e-300, 1e-9, 1e9, -1e29, 1e300, NAN, INFINITY};
    const section_entry *entry = &copy->entries[random_below(seed, (uint32_t)copy->entry_count)];
    section_layout layouts[SECTION_COUNT];
    memcpy(layouts, section_layouts, sizeof layouts);
    if (copy->header->version == 1) {
        version1_change_layouts(layouts);
    }
    const section_layout *layout = &layouts[entry->kind];
    const record_field *field;
    do {
        field = &layout->fields[random_below(seed, (uint32_t)layout->field_count)];
    } while (field->rule == VALUE_APART);
    bool is_real = field->size % 8 == 0 && field->rule <= VALUE_BOX;
    uint32_t size = is_real ? 8 : MIN(field->size, 4);
    uint8_t *first = copy->bytes + entry->at + field->at;
    first += (size_t)size * random_below(seed, field->size / size);
    uint8_t *value = first + random_below(seed, (uint32_t)entry->count) * layout->size;
    uint32_t word = 0;
    memcpy(&word, value, MIN(size, 4));
    const uint32_t words[] = {0, 1, word + 1, word - 1, word ^ LEAF_BIT, NO_INDEX, 0x7f7fffff};
    const void *from = first + random_below(seed, (uint32_t)entry->count) * layout->size;
    if (entry->count == 1 || random_below(seed, 3) > 0) {
        from = is_real ? (const void *)&reals[random_below(seed, COUNT_OF(reals))]
                       : &words[random_below(seed, COUNT_OF(words))];
    }
    memmove(value, from, size);
}

static void ignore_cell(G_GNUC_UNUSED void *context, G_GNUC_UNUSED uint32_t index)
{
}

static void walk_about(const document *opened)
{
    clv_walker *walker = clv_walker_create(opened->level.tree, opened->level.cells, NULL, NULL);
    const start_view *start = &opened->level.scene->start;
    clv_walk_input input = {.move = vec3_normalize(vec3_sub(start->target, start->eye))};
    for (int step = 0; walker && step < 150; step++) {
        clv_walker_step(walker, &input);
    }
    clv_walker_destroy(walker);
}

// Any of it may fail or be wrong, but all must return, and keep to their memory.
static void use(const document *opened, clv_box bounds, uint64_t *seed)
{
    for (int i = 0; i < 20; i++) {
        clv_vec3 start = point_within(seed, bounds), end = point_within(seed, bounds);
        clv_tree_trace(opened->level.tree, start, end);
        clv_tree_sweep(opened->level.tree, opened->level.cells, (clv_vec3){0.1, 0.1, 0.1}, start,
                       end);
        clv_cells_locate(opened->level.cells, start);
    }
    clv_error error;
    clv_cells_visit_box(opened->level.cells, bounds, ignore_cell, NULL, &error);
    clv_tree_validate(opened->level.tree, &error);
    clv_cells_validate(opened->level.cells, &error);
    walk_about(opened);

    frame_settings frame = {.camera = camera_resolve(opened->level.scene, &(camera_request){0}, 1),
                            .width = 64,
                            .height = 64,
                            .wireframe = true,
                            .time = 1.3};
    write_svg(scratch_path("view.svg"), "", opened->level.tree, &frame, NULL, &(frame_stats){0},
              &error);
    remove(scratch_path("view.svg"));
    model made = {
        .turn = transform_identity(), .scale = 1, .is_gltf = true, .is_triangulated = true};
    model_add_surfaces(&made, opened->level.scene, &(surface_options){.time = 1.3}, &error);
    model_add_cells(&made, opened->level.cells, true, true, &error);
    model_free(&made);
}

TEST(a_wrong_value_under_a_right_checksum_is_refused_or_harmless)
{
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        const char *path = compiled_copy(sample_path(sample_names[i]));
        size_t refused = 0;
        for (uint64_t change = 0; change < CHANGES; change++) {
            uint64_t seed = change * SAMPLE_COUNT + i;
            file_copy copy = copy_of(path);
            clv_box bounds = ((const chunk_summary *)records_of(&copy, SECTION_CHUNKS))->bounds;
            change_a_value(&copy, &seed);
            document opened;
            clv_error error = {0};
            if (document_open(&opened, resealed(copy), NULL, &error) &&
                document_need_cells(&opened, NULL, &error)) {
                use(&opened, bounds, &seed);
            } else {
                assert_contains(error.message, "changed.clv: ");
                refused++;
            }
            document_close(&opened);
        }
        printf("# %s: %zu of %d changes refused\n", sample_names[i], refused, CHANGES);
        assert_in_range(refused, CHANGES / 10, CHANGES * 9 / 10);
    }
}

// Version 1 has a loader of its own. The file is also turned, so that it is merged into another
// level and compiled again.
TEST(a_wrong_value_in_a_version_1_file_is_refused_or_harmless)
{
    const char *outer =
        scratch_text("outer.level.json",
                     "{\"cleave\": 1, \"objects\": [{\"file\": \"changed.clv\", \"rotate\": 30}]}");
    size_t refused = 0;
    for (uint64_t change = 0; change < CHANGES; change++) {
        uint64_t seed = change;
        file_copy copy = copy_of(source_path("tests/compiled/version1.clv"));
        change_a_value(&copy, &seed);
        clv_error error = {0};
        world *whole = world_create(0);
        bool done = world_open_file(whole, resealed(copy), &error) != NULL;
        for (uint32_t i = 0; done && i < whole->chunks->len; i++) {
            const chunk *part = world_load(whole, i, NEED_STORED, &error);
            done = part != NULL;
            if (done && i == change % whole->chunks->len) {
                use(&(document){.level = part->level}, part->level.cells->bounds, &seed);
            }
        }
        world_destroy(whole);
        refused += !done;
        if (done) {
            document opened;
            document_open(&opened, outer, NULL, &error);
            document_close(&opened);
        }
    }
    assert_in_range(refused, CHANGES / 10, CHANGES * 9 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_is_no_whole_level_gets_one_message),
        cmocka_unit_test(an_unknown_section_is_passed_over_unless_it_is_essential),
        cmocka_unit_test(a_flipped_bit_is_found_in_any_part_of_a_world),
        cmocka_unit_test(a_tree_that_the_queries_would_misread_is_refused),
        cmocka_unit_test(a_wrong_value_under_a_right_checksum_is_refused_or_harmless),
        cmocka_unit_test(a_wrong_value_in_a_version_1_file_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
