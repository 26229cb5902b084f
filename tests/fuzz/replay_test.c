// The cases that the fuzzers start from or have found, without libFuzzer.
#include "formats/common/files.h"
#include "fuzz/trial.h"
#include "support/check.h"
#include "support/files.h"

static void replay(void **state)
{
    const fuzz_kind *kind = *state;
    g_autofree char *folder = g_build_filename(source_path("tests/fuzz/cases"), kind->name, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    assert_non_null(listing);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(GBytes) bytes = NULL;
        require_ok(bytes = file_read(path, &error));
        require(bundle_parse(span_of(bytes)).count > 0, "%s holds no files", name);
        clv_error fault = {0};
        require(trial_run(span_of(bytes), scratch_path("game"), &fault), "%s: %s", name,
                fault.message);
    }
}

int main(void)
{
    struct CMUnitTest tests[32];
    size_t count = 0;
    for (const fuzz_kind *kind = fuzz_kinds; kind->name; kind++) {
        g_autofree char *folder = g_strconcat("tests/fuzz/cases/", kind->name, NULL);
        if (g_file_test(source_path(folder), G_FILE_TEST_IS_DIR)) {
            tests[count++] = (struct CMUnitTest){kind->name, replay, NULL, NULL, (void *)kind};
        }
    }
    return _cmocka_run_group_tests("replay", tests, count, NULL, NULL);
}
