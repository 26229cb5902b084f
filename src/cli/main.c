// Choosing the command, and turning its outcome into an exit status.
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/zdbsp.h"
#include "formats/common/inputs.h"
#include "formats/common/output_file.h"
#include "platform/egl_context.h"
#include "platform/memory.h"
#include "platform/process.h"
#include "solid/boolean.h"
#include "source/terrain_survey.h"

#include <glib.h>

enum {
    EXIT_UNUSABLE_INPUT = 1,
    EXIT_WRONG_USAGE = 2,
};

typedef struct command {
    const char *name;
    bool (*run)(document *opened, const arguments *given, clv_error *error);
    // For a command that has no `run`, since it opens the file itself.
    bool (*run_on_path)(const char *path, const arguments *given, clv_error *error);
    const char *output_extension; // parted by " or "; NULL if it writes no file
    const char *usage, *help;
} command;

#define EXPORT_EXTENSIONS ".glb or .obj or .stl or .map"

// The first is taken when none is named.
static const command commands[] = {
    {"", NULL, command_view, NULL, "[FILE]", "open a window; with no FILE, the showcase"},
    {"render", command_render, NULL, ".png or .svg", "render FILE -o OUT.png|OUT.svg",
     "one picture, drawn headless"},
    {"info", command_info, NULL, NULL, "info FILE [--json]", "compile and report"},
    {"check", command_check, NULL, ".pts", "check FILE [--json] [-o LEAK.pts]",
     "find leaks, problems and the way to the exit"},
    {"list", NULL, command_list, NULL, "list FILE", "the maps in a WAD or archive, one a line"},
    {"query", command_query, NULL, NULL, "query FILE", "queries on stdin, one JSON answer a line"},
    {"compile", command_compile, NULL, ".clv or .bsp or .wad", "compile FILE -o OUT.clv",
     "a compiled level, which opens at once"},
    {"compile", NULL, command_compile_for_quake, ".bsp", "compile LEVEL.map -o OUT.bsp",
     "a level that Quake plays"},
    {"compile", NULL, command_build_nodes, ".wad", "compile IN.wad -o OUT.wad",
     "build Doom's nodes, blockmap and reject"},
    {"export", command_export, NULL, EXPORT_EXTENSIONS, "export FILE -o OUT.glb|.obj|.stl|.map",
     "surfaces or brushes; or --solids, --cells, --colliders"},
    {"boolean", NULL, command_boolean, EXPORT_EXTENSIONS, "boolean OPERATION A B... -o OUT",
     "the union, difference or intersection of solids"},
    {"parts", command_parts, NULL, NULL, "parts FILE [--json]", "the named parts, one a line"},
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

static bool is_node_builder(const command *chosen)
{
    return chosen->run_on_path == command_build_nodes;
}

// Of the rows with one name, the output chooses. Failing that, the first is taken.
static const command *command_named(const arguments *given)
{
    const command *chosen = commands;
    for (const command *row = commands + 1;
         given->words.count > 0 && row < commands + COUNT_OF(commands); row++) {
        if (strcmp(given->words.items[0], row->name) == 0 &&
            (chosen == commands ||
             (given->in_place ? is_node_builder(row)
                              : given->output && output_ends_in(given, row->output_extension)))) {
            chosen = row;
        }
    }
    return chosen;
}

static bool check_solid_usage(const command *chosen, const arguments *given, clv_error *error)
{
    bool is_boolean = chosen->run_on_path == command_boolean;
    bool exports = is_boolean || chosen->run == command_export;
    bool is_map = exports && given->output && output_ends_in(given, ".map");
    bool of_cells = given->solids || given->cells;
    const struct {
        bool is_wrong;
        const char *message;
    } rules[] = {
        {is_boolean && operation_named(given->words.items[1]) > CLV_INTERSECTION,
         "the operation is union, difference or intersection"},
        {exports && given->wants_colliders && of_cells,
         "give --colliders, --pieces and --error without --solids and --cells"},
        {is_map && (given->wants_colliders || of_cells),
         "a .map holds brushes, and not cells or colliders"},
        {given->grid > 0 && !is_map, "--grid is only for the brushes of a .map"},
        {exports && given->frame.inspection.has_section,
         "--section is for pictures; `cleave boolean` cuts a solid"},
        {is_boolean && given->reading.part_rules,
         "--hide, --isolate and --ghost are for one level; export the parts first"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].is_wrong) {
            return FAIL(error, CLV_ERROR_ARGUMENT, "%s", rules[i].message);
        }
    }
    return true;
}

static bool check_usage(const command *chosen, const arguments *given, clv_error *error)
{
    if (chosen == commands && given->words.count > 1) {
        return FAIL(error, CLV_ERROR_ARGUMENT,
                    "'%s' is not a command, and the window takes one file", given->words.items[0]);
    }
    if ((chosen->run_on_path == command_boolean ? given->words.count < 3
                                                : chosen != commands && given->words.count != 2) ||
        (chosen->output_extension && chosen->run != command_check && !given->output &&
         !given->in_place)) {
        return FAIL(error, CLV_ERROR_ARGUMENT, "usage: cleave %s", chosen->usage);
    }
    if (!check_solid_usage(chosen, given, error)) {
        return false;
    }
    if (given->only_entities && chosen->run_on_path != command_compile_for_quake) {
        return FAIL(error, CLV_ERROR_ARGUMENT,
                    "--only-entities is only for `cleave compile LEVEL.map -o OUT.bsp`");
    }
    if (given->visibility != CLV_VISIBILITY_NONE && given->chunk_size > 0) {
        return FAIL(error, CLV_ERROR_ARGUMENT, "chunks store no PVS; give --vis or --chunk-size");
    }
    if (chosen->run == command_render && is_annotated(given) && given->camera.view != VIEW_MAP &&
        given->output && output_ends_in(given, ".svg")) {
        return FAIL(error, CLV_ERROR_ARGUMENT,
                    "--problems, --entities and --heat need a .png, or --view map");
    }
    if (given->in_place) {
        return (is_node_builder(chosen) ||
                FAIL(error, CLV_ERROR_ARGUMENT,
                     "--in-place is only for `cleave compile IN.wad`")) &&
               (!given->output || paths_are_one_file(given->output, given->words.items[1]) ||
                FAIL(error, CLV_ERROR_ARGUMENT, "--in-place writes to the input, and not to %s",
                     given->output));
    }
    if (!given->output) {
        return true;
    }
    if (!chosen->output_extension) {
        return FAIL(error, CLV_ERROR_ARGUMENT, "`cleave %s` writes no file, so it takes no -o",
                    chosen->usage);
    }
    if (paths_are_one_file(given->output, given->words.items[1])) {
        return FAIL(error, CLV_ERROR_ARGUMENT, "%s: is the input; give the output another name%s",
                    given->output, is_node_builder(chosen) ? ", or add --in-place" : "");
    }
    g_auto(GStrv) extensions = g_strsplit(chosen->output_extension, " or ", -1);
    bool is_known = false;
    for (char **extension = extensions; *extension; extension++) {
        is_known |= output_ends_in(given, *extension);
    }
    return is_known || FAIL(error, CLV_ERROR_ARGUMENT, "%s: the output's name must end in %s",
                            given->output, chosen->output_extension);
}

static bool shows_light(const command *chosen, const arguments *given)
{
    return chosen->run == command_compile ||
           (chosen->run == command_render && !given->frame.unlit && !given->frame.lines.is_on &&
            given->camera.view != VIEW_MAP) ||
           (chosen->run == command_export && output_ends_in(given, ".glb") && !given->solids &&
            !given->cells && !given->frame.unlit &&
            (!given->wants_colliders || given->with_surfaces));
}

static bool needs_findings(const command *chosen, const arguments *given)
{
    return chosen->run == command_check || (chosen->run == command_query && given->strict) ||
           (chosen->run == command_render && is_annotated(given));
}

static bool run_on_level(const command *chosen, const char *path, const arguments *given,
                         clv_error *error)
{
    document opened = {0};
    game_findings findings = {0};
    read_options reading = given->reading;
    reading.findings = needs_findings(chosen, given) ? &findings : NULL;
    if (chosen->run == command_render && !output_ends_in(given, ".svg")) {
        memory_prepare_for_stages();
        headless_start_early();
    }
    progress_begin("reading");
    bool done = document_open(&opened, path, &reading, error) &&
                (!given->output || output_check(given->output, error));
    if (done) {
        done = given->visibility == CLV_VISIBILITY_NONE
                   ? document_need_surfaces(&opened, &given->compiling, error)
                   : document_find_visibility(&opened, given->visibility, &given->compiling, error);
        clv_tree_options baking = given->compiling;
        baking.progress_context = (void *)"light";
        done = done && (!shows_light(chosen, given) ||
                        document_need_light(&opened, given->light, &baking, error));
        progress_end();
        print_warnings(&opened.level.warnings, 0);
        clv_vec3 eye = given->camera.eye;
        done = done &&
               (!given->camera.is_surveyed ||
                source_from_survey(opened.level.scene->source, eye, &eye) ||
                FAIL(error, CLV_ERROR_ARGUMENT, "--survey: " NO_SURVEY)) &&
               chosen->run(&opened, given, error);
    }
    progress_end();
    document_close(&opened);
    findings_free(&findings);
    headless_drop_early();
    return done;
}

// The installed showcase or, for a program that is not installed, the one in its checkout.
static char *showcase_path(void)
{
    g_autofree char *installed = process_path_from_program(INSTALLED_DATA);
    const char *data = g_file_test(installed, G_FILE_TEST_IS_DIR) ? installed : SOURCE_DATA;
    return g_build_filename(data, "showcase.level.json", NULL);
}

static int run(const command *chosen, arguments *given)
{
    size_t count = given->words.count;
    g_autofree char *showcase = count > 0 ? NULL : showcase_path();
    const char *path = count > 0 ? given->words.items[count - 1] : showcase;
    clv_error error = {0};
    // A file given with --data is an input even if this level needs nothing from it.
    for (size_t i = 0; i < given->reading.data_path_count; i++) {
        inputs_add(given->reading.data_paths[i]);
    }
    given->compiling.progress = chosen->run ? progress_of_compiler : NULL;
    bool done = chosen->run ? run_on_level(chosen, path, given, &error)
                            : chosen->run_on_path(path, given, &error);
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
    process_survive_file_limit();
    memory_prepare_heap();
    arguments given;
    clv_error error;
    int status = EXIT_SUCCESS;
    bool is_zdbsp = is_called_as_zdbsp(argv[0]);
    bool parsed = (is_zdbsp ? zdbsp_arguments_parse : arguments_parse)(&given, argc, argv, &error);
    const command *chosen = command_named(&given);
    if (parsed && given.help) {
        (is_zdbsp ? zdbsp_print_help : print_help)();
    } else if (parsed && given.version) {
        clv_version own = clv_library_version();
        printf("cleave %d.%d.%d\n", own.major, own.minor, own.patch);
    } else if (parsed && (is_zdbsp || check_usage(chosen, &given, &error))) {
        status = run(chosen, &given);
    } else {
        print_message(error.message);
        fputs(is_zdbsp ? "`cleave-zdbsp --help` lists the options.\n"
                       : "`cleave --help` lists the commands and options.\n",
              stderr);
        status = EXIT_WRONG_USAGE;
    }
    arguments_free(&given);
    return status;
}
