#include "base/hash.h"
#include "formats/common/scanner.h"
#include "support/check.h"

static scanner scan_text(const char *text, clv_error *error)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    return scanner_start(bytes, (scanner_syntax){.comment = "//", .joins_lines = true}, error);
}

TEST(numbers_have_the_same_bits_as_strtod)
{
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        char text[64];
        double size = pow(10, random_below(&seed, 12));
        g_snprintf(text, sizeof text, i % 8 ? "%.*f" : "%+.*e", (int)random_below(&seed, 20),
                   random_between(&seed, -size, size));
        scanner scan = scan_text(text, NULL);
        double value = 0;
        require(scanner_number(&scan, &value) && value == strtod(text, NULL), "%s", text);
    }
}

TEST(every_kind_of_line_end_counts_once)
{
    scanner scan = scan_text("a\r\n\tb // c\rd \\ \r\n e\n\nf", NULL);
    g_autoptr(GString) seen = g_string_new("");
    do {
        for (word found; (found = scanner_word(&scan)).length > 0;) {
            g_string_append_printf(seen, "%.*s%u", WORD_ARGUMENTS(found), scan.line);
        }
        g_string_append_c(seen, '|');
    } while (scanner_next_line(&scan));
    assert_string_equal(seen->str, "a1|b2|d3e4||f6|");
}

TEST(columns_count_characters)
{
    clv_error error = {0};
    scanner scan = scan_text("\ngr\xC3\xBCn 1,5", &error);
    scanner_next_line(&scan);
    scanner_word(&scan);
    double value = 0;
    assert_false(scanner_number(&scan, &value));
    assert_string_equal(error.message, "line 2, column 6: \"1,5\" has a decimal comma; write "
                                       "numbers with a point");
}

TEST(the_rest_of_a_line_is_trimmed_and_unquoted)
{
    const char *cases[][2] = {{"  two words \t\r\nnext", "two words"},
                              {"\"quoted name\" // comment", "quoted name"},
                              {"a//b", "a//b"},
                              {" ", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        scanner scan = scan_text(cases[i][0], NULL);
        g_autofree char *rest = scanner_rest(&scan);
        assert_string_equal(rest, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_have_the_same_bits_as_strtod),
        cmocka_unit_test(every_kind_of_line_end_counts_once),
        cmocka_unit_test(columns_count_characters),
        cmocka_unit_test(the_rest_of_a_line_is_trimmed_and_unquoted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
