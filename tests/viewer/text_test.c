// Panels and the help, without a window.
#include "support/check.h"
#include "viewer/help.h"
#include "viewer/keys.h"

#include <glib.h>

static typeface font;

// Enlarging a picture of text would widen its soft edges with it.
TEST(edges_are_a_pixel_wide_at_any_scale)
{
    static const double scales[] = {1, 1.25, 1.5, 2, 3.3};
    int left, right, advance;
    stbtt_GetCodepointBox(&font.info, '|', &left, NULL, &right, NULL);
    stbtt_GetCodepointHMetrics(&font.info, '|', &advance, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(scales); i++) {
        int line_height = (int)(17 * scales[i]), soft = 0, ink = 0;
        image panel = text_panel(&font, "|", line_height, 1000);
        for (int x = 0; x < panel.width; x++) {
            uint8_t red = panel.pixels[4 * (panel.height / 2 * panel.width + x)];
            soft += red > 0 && red < 255;
            ink += red;
        }
        assert_in_range(soft, 0, 2);
        int text_width = panel.width - line_height / 2 * 2;
        assert_near(ink / 255.0, text_width * (double)(right - left) / advance, 0.02);
        free(panel.pixels);
    }
}

static void check_help_fits(const char *help, int line_height, int width, int height,
                            int most_pages)
{
    g_autoptr(GString) shown = g_string_new(NULL);
    for (int page = 0, count = 1; page < count; page++) {
        help_layout fitted = help_lay_out(&font, help, line_height, width, height, page);
        image panel = text_panel(&font, fitted.text, fitted.line_height, INT_MAX);
        count = fitted.page_count;
        assert_in_range(count, 1, most_pages);
        assert_in_range(panel.width, 1, width);
        assert_in_range(panel.height, 1, height);
        assert_in_range(fitted.line_height, 12 * line_height / 17, line_height);
        g_string_append_printf(shown, "%s\n", fitted.text);
        g_free(fitted.text);
        free(panel.pixels);
    }
    g_auto(GStrv) words = g_strsplit_set(help, " \n", -1);
    for (char **word = words; *word; word++) {
        assert_contains(shown->str, *word);
    }
}

TEST(the_help_shows_every_key_in_a_small_window_even_with_twenty_more)
{
    g_autofree char *today = keys_help();
    g_autoptr(GString) help = g_string_new(today);
    for (int i = 0; i < 20; i++) {
        g_string_append_printf(
            help, "\nKey%02d         does a thing that takes some words, end%02d", i, i);
    }
    check_help_fits(help->str, 17, 1260, 620, 1);
    check_help_fits(help->str, 34, 2520, 1240, 1);
    check_help_fits(help->str, 17, 620, 380, 3);
    check_help_fits(help->str, 17, 300, 140, 20);
}

TEST(the_help_starts_with_moving_and_the_order_and_keeps_groups_in_one_column)
{
    g_autofree char *help = keys_help();
    g_auto(GStrv) groups = g_strsplit(help, "\n\n", -1);
    assert_true(g_str_has_prefix(groups[0], "MOVING\nW A S D "));
    assert_true(strstr(groups[1], "\nB ") && strstr(groups[1], "\nZ "));

    // Two groups of four rows, and room for one column of six.
    const char *two = "ONE\na  1\nb  2\nc  3\n\nTWO\nd  4\ne  5\nf  6";
    help_layout second = help_lay_out(&font, two, 17, 200, 100, 1);
    assert_true(g_str_has_prefix(second.text, "TWO\nd  4\ne  5\nf  6\npage 2 of 2"));
    g_free(second.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_are_a_pixel_wide_at_any_scale),
        cmocka_unit_test(the_help_shows_every_key_in_a_small_window_even_with_twenty_more),
        cmocka_unit_test(the_help_starts_with_moving_and_the_order_and_keeps_groups_in_one_column),
    };
    return typeface_open(&font, NULL) ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
