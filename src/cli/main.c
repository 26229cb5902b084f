// Choosing the command, and turning its outcome into an exit status.
#include "cli/commands.h"
#include "cli/pages.h"
#include "cli/progress.h"

#include <glib.h>
#include <signal.h>
#include <sys/stat.h>

enum {
    EXIT_UNUSABLE_INPUT = 1,
    EXIT_WRONG_USAGE = 2,
};

typedef struct command {
    const char *name;
    // NULL for the window and `list`, which open the file themselves.
    bool (*run)(level *opened, const arguments *given, clv_error *error);
    const char *output_extension; // parted by " or "; NULL if it writes no file
    const char *usage, *help;
} command;

// The first is taken when none is named.
static const command commands[] = {
    {"", NULL, NULL, "[FILE]", "open a window; with no FILE, the showcase"},
    {"render", command_render, ".png or .svg", "render FILE -o OUT.png|OUT.svg",
     "one picture, no display needed"},
    {"info", command_info, NULL, "info FILE [--json]", "compile and report"},
    {"check", command_check, ".pts", "check FILE [--json] [-o LEAK.pts]",
     "validate, find leaks and bad geometry"},
    {"list", NULL, NULL, "list FILE", "the maps in a WAD or archive, one a line"},
    {"query", command_query, NULL, "query FILE", "questions on stdin, one JSON answer a line"},
    {"compile", command_compile, ".clv", "compile FILE -o OUT.clv",
     "a compiled level, which opens at once"},
    {"export", command_export, ".glb or .obj", "export FILE -o OUT.glb|OUT.obj",
     "the visible surfaces; or --solids, or --cells"},
};

static void print_help(void)
{
    puts("Usage:");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        printf("  cleave %-41s%s\n", commands[i].usage, commands[i].help);
    }
    puts("\nOptions:");
    arguments_print_help();
}

static const command *command_named(const arguments *given)
{
    for (size_t i = 1; given->words.count > 0 && i < COUNT_OF(commands); i++) {
        if (strcmp(given->words.items[0], commands[i].name) == 0) {
            return &commands[i];
        }
    }
    return &commands[0];
}

static bool are_one_file(const char *path, const char *other_path)
{
    struct stat one, other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

static bool check_usage(const command *chosen, const arguments *given, clv_error *error)
{
    if (chosen == commands && given->words.count > 1) {
        return FAIL(error, CLV_ERROR_ARGUMENT,
                    "'%s' is not a command, and the window takes one file", given->words.items[0]);
    }
    if ((chosen != commands && given->words.count != 2) ||
        (chosen->output_extension && chosen->run != command_check && !given->output)) {
        return FAIL(error, CLV_ERROR_ARGUMENT, "usage: cleave %s", chosen->usage);
    }
    if (!given->output) {
        return true;
    }
    if (!chosen->output_extension) {
        return FAIL(error, CLV_ERROR_ARGUMENT, "`cleave %s` writes no file, so it takes no -o",
                    chosen->usage);
    }
    if (are_one_file(given->output, given->words.items[1])) {
        return FAIL(error, CLV_ERROR_ARGUMENT, "%s: is the input; give the output another name",
                    given->output);
    }
    g_auto(GStrv) extensions = g_strsplit(chosen->output_extension, " or ", -1);
    bool is_known = false;
    for (char **extension = extensions; *extension; extension++) {
        is_known |= output_ends_in(given, *extension);
    }
    return is_known || FAIL(error, CLV_ERROR_ARGUMENT, "%s: the output's name must end in %s",
                            given->output, chosen->output_extension);
}

static bool run_on_level(const command *chosen, const char *path, const arguments *given,
                         clv_error *error)
{
    level opened = {0};
    progress_begin("reading");
    bool done = level_read(&opened, path, &given->reading, error);
    if (done) {
        done = level_carve(&opened, &given->compiling, error);
        progress_end();
        print_warnings(opened.scene, 0);
        done = done && chosen->run(&opened, given, error);
    }
    progress_end();
    level_close(&opened);
    return done;
}

// A program that is not installed takes the one in its checkout.
static char *showcase_path(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "/");
    g_autofree char *installed = g_canonicalize_filename(INSTALLED_DATA, folder);
    const char *data = g_file_test(installed, G_FILE_TEST_IS_DIR) ? installed : SOURCE_DATA;
    return g_build_filename(data, "showcase.level.json", NULL);
}

static int run(const command *chosen, arguments *given)
{
    size_t count = given->words.count;
    g_autofree char *showcase = count > 0 ? NULL : showcase_path();
    const char *path = count > 0 ? given->words.items[count - 1] : showcase;
    clv_error error = {0};
    given->compiling.progress = chosen->run ? progress_of_compiler : NULL;
    bool done = chosen->run          ? run_on_level(chosen, path, given, &error)
                : chosen == commands ? command_view(path, given, &error)
                                     : command_list(path, &error);
    if (!done) {
        g_autofree char *message = g_strconcat(error.message,
                                               error.code == CLV_ERROR_BUDGET
                                                   ? " (--mode zbuffer draws without a tree; "
                                                     "--max-fragments raises the fragment budget)"
                                                   : "",
                                               NULL);
        print_message(message);
    }
    return done ? EXIT_SUCCESS : EXIT_UNUSABLE_INPUT;
}

int main(int argc, char **argv)
{
    // Past a limit on file sizes, a write then fails and is reported.
    signal(SIGXFSZ, SIG_IGN);
    pages_prepare_heap();
    arguments given;
    clv_error error;
    int status = EXIT_SUCCESS;
    bool parsed = arguments_parse(&given, argc, argv, &error);
    const command *chosen = command_named(&given);
    if (parsed && given.help) {
        print_help();
    } else if (parsed && given.version) {
        puts("cleave " CLEAVE_VERSION);
    } else if (parsed && check_usage(chosen, &given, &error)) {
        status = run(chosen, &given);
    } else {
        print_message(error.message);
        fputs("`cleave --help` lists the commands and options.\n", stderr);
        status = EXIT_WRONG_USAGE;
    }
    arguments_free(&given);
    return status;
}
