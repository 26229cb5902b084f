// Archives, and the order in which a game's files are searched.
#include "read/bsp_builder.h"
#include "support/program.h"

static const char *level_of(const char *name, const char *texture_name)
{
    return scratch_floor(name, (floor_level){46, .texture = texture_name});
}

static const char *image_of_red(char red)
{
    g_autofree char *name = g_strdup_printf("parts/%d.png", red);
    scratch_png(name, 1, (char[]){red, 0, 0, (char)255});
    return scratch_path(name);
}

static int red_in(const char *path, const char *data)
{
    clv_error error = {0};
    read_options options = {.data_paths = &data, .data_path_count = data != NULL};
    g_autoptr(clv_source) source = read_source(path, &options, &error);
    require(source, "%s", error.message);
    return source->missing_textures.count > 0 ? -1 : image_of(source, 0)->pixels[0];
}

TEST(maps_are_listed_and_chosen_in_any_letter_case)
{
    const char *names[] = {"list/a.pak", "list/a.pk3"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *first = level_of("parts/1.bsp", "one"),
                   *second = level_of("parts/2.bsp", "two");
        const char *path = scratch_archive(names[i], "MAPS\\Zed.BSP", second, "maps/b_box.bsp",
                                           second, "maps/end.bsp", first, "readme.bsp", first);
        assert_string_equal(succeeded(run_cleave("list", path)).out, "end\nzed\nb_box\n");
        assert_contains(succeeded(run_cleave("info", path)).err, "\"one\"");
        assert_contains(succeeded(run_cleave("info", path, "--map", "ZED")).err, "\"two\"");
        assert_contains(succeeded(run_cleave("info", path, "--map", "maps/zed.bsp")).err,
                        "\"two\"");
        outcome unknown = run_cleave("info", path, "--map", "ze");
        assert_int_equal(unknown.status, 1);
        assert_contains(unknown.err, "no map \"ze\"; it holds end, zed, b_box");
    }
}

TEST(later_archives_win_whatever_the_case_or_the_extension)
{
    const char *path = level_of("order/mod/maps/a.bsp", "textures/Wall.tga");
    assert_int_equal(red_in(path, NULL), -1);
    scratch_archive("order/baseq3/z.pk3", "textures/wall.png", image_of_red(1));
    assert_int_equal(red_in(path, NULL), 1);
    const char *data = scratch_archive("elsewhere.pak", "TEXTURES/WALL.PNG", image_of_red(2));
    assert_int_equal(red_in(path, data), 2);
    scratch_png("order/mod/Textures/wall.png", 1, "\3\0\0\xff");
    assert_int_equal(red_in(path, data), 3);
    const char *later[] = {"pak9.pak", "pak10.pak", "a.pk3", "B.pk3", "c.pk3"};
    for (char i = 0; i < (char)COUNT_OF(later); i++) {
        g_autofree char *name = g_strconcat("order/mod/", later[(size_t)i], NULL);
        scratch_archive(name, "textures/wall.png", image_of_red((char)(4 + i)));
        assert_int_equal(red_in(path, data), 4 + i);
    }
}

TEST(a_name_does_not_lead_out_of_the_game)
{
    scratch_png("climb/private.png", 1, "\3\0\0\xff");
    assert_int_equal(red_in(level_of("climb/game/maps/a.bsp", "../private"), NULL), -1);
}

TEST(damaged_and_oversized_archives_are_refused)
{
    const char *level = level_of("parts/1.bsp", "one");
    assert_refused(scratch_text("bad/a.pk3", "not a zip"), CLV_ERROR_FORMAT, "no PAK or ZIP");
    assert_refused(scratch_text("bad/a.pak", "PACKxxxxxxxx"), CLV_ERROR_FORMAT, "directory");
    assert_refused(scratch_archive("bad/a.pk3", "a.txt", level), CLV_ERROR_FORMAT, "no maps");

    // The size that a member claims is in its directory entry, 24 bytes after the mark.
    g_autofree char *bytes = NULL;
    gsize size = 0, at = 0;
    assert_true(g_file_get_contents(scratch_archive("bad/a.pk3", "maps/a.bsp", level), &bytes,
                                    &size, NULL));
    while (memcmp(bytes + at, "PK\1\2", 4) != 0) {
        at++;
    }
    bytes[at + 27] = 0x7f;
    assert_refused(scratch_bytes("bad/a.pk3", bytes, size), CLV_ERROR_LIMIT, "unpacks to more");
    bytes[at + 27] = bytes[at + 25] = 0;
    assert_refused(scratch_bytes("bad/a.pk3", bytes, size), CLV_ERROR_FORMAT, "damaged");

    g_autoptr(clv_source) beside = read_path(level_of("bad/maps/b.bsp", "one"));
    assert_warning(beside, 0, WARNING_MISSING_FILE, "a.pak");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_are_listed_and_chosen_in_any_letter_case),
        cmocka_unit_test(later_archives_win_whatever_the_case_or_the_extension),
        cmocka_unit_test(a_name_does_not_lead_out_of_the_game),
        cmocka_unit_test(damaged_and_oversized_archives_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
