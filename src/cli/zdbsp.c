#include "cli/zdbsp.h"

#include <getopt.h>
#include <stdio.h>

// For the options that have no letter.
enum {
    HELP = 256,
    NO_SSE,
    NO_SSE2,
};

typedef struct zdbsp_option {
    const char *name;
    int letter;
    const char *value; // its name in the help; NULL for a flag
    const char *help;  // NULL for one that changes nothing here
} zdbsp_option;

static const zdbsp_option options[] = {
    {"map", 'm', "NAME", "build only this map"},
    {"output", 'o', "FILE", "the file to write, which may be the input; default tmp.wad"},
    {"no-nodes", 'N', NULL, "keep the nodes"},
    {"gl", 'g', NULL, "add GL nodes"},
    {"gl-matching", 'G', NULL, "the same"},
    {"gl-only", 'x', NULL, "the same; with -X or -z, GL nodes alone"},
    {"extended", 'X', NULL, "extended nodes"},
    {"compress", 'z', NULL, "extended nodes, compressed"},
    {"compress-normal", 'Z', NULL, "the same"},
    {"empty-blockmap", 'b', NULL, "an empty BLOCKMAP"},
    {"zero-reject", 'R', NULL, "a REJECT of zeros"},
    {"empty-reject", 'r', NULL, "the same"},
    {"no-reject", 'E', NULL, "keep the REJECT"},
    {"full-reject", 'e', NULL, "work out the REJECT, which is the default"},
    {"version", 'V', NULL, "print the version"},
    {"help", HELP, NULL, "print this"},
    {"partition", 'p', "N", NULL},
    {"split-cost", 's', "N", NULL},
    {"diagonal-cost", 'd', "N", NULL},
    {"gl-v5", '5', NULL, NULL},
    {"no-polyobjs", 'P', NULL, NULL},
    {"no-prune", 'q', NULL, NULL},
    {"no-timing", 't', NULL, NULL},
    {"warn", 'w', NULL, NULL},
    {"comments", 'c', NULL, NULL},
    {"no-sse", NO_SSE, NULL, NULL},
    {"no-sse2", NO_SSE2, NULL, NULL},
};

bool is_called_as_zdbsp(const char *program)
{
    return program && g_str_has_suffix(program, "zdbsp");
}

static void apply(arguments *given, int letter, const char *value)
{
    rebuild_options *wanted = &given->rebuilding;
    given->reading.map = letter == 'm' ? value : given->reading.map;
    given->output = letter == 'o' ? value : given->output;
    given->version |= letter == 'V';
    given->help |= letter == HELP;
    wanted->adds_gl_nodes |= letter == 'g' || letter == 'G' || letter == 'x';
    wanted->compresses |= letter == 'z' || letter == 'Z';
    wanted->blockmap = letter == 'b' ? BLOCKMAP_EMPTY : wanted->blockmap;
    wanted->reject = letter == 'R' || letter == 'r' ? REJECT_EMPTY
                     : letter == 'E'                ? REJECT_KEEP
                     : letter == 'e'                ? REJECT_FULL
                                                    : wanted->reject;
}

bool zdbsp_arguments_parse(arguments *given, int argc, char **argv, clv_error *error)
{
    *given = (arguments){.output = "tmp.wad", .in_place = true};
    struct option known[COUNT_OF(options) + 1] = {0};
    g_autoptr(GString) letters = g_string_new(":");
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        known[i] =
            (struct option){options[i].name, options[i].value != NULL, NULL, options[i].letter};
        if (options[i].letter < HELP) {
            g_string_append_printf(letters, "%c%s", options[i].letter, options[i].value ? ":" : "");
        }
    }
    bool has[NO_SSE2 + 1] = {false};
    for (int letter; (letter = getopt_long(argc, argv, letters->str, known, NULL)) != -1;) {
        if (letter == '?' && optopt > 0 && optopt < HELP) {
            return FAIL(error, CLV_ERROR_ARGUMENT, "unknown option -%c", optopt);
        }
        if (letter == '?' || letter == ':') {
            return FAIL(error, CLV_ERROR_ARGUMENT,
                        letter == ':' ? "%s needs a value" : "unknown option %s", argv[optind - 1]);
        }
        has[letter] = true;
        apply(given, letter, optarg);
    }
    bool is_extended = has['X'] || given->rebuilding.compresses;
    given->rebuilding.nodes = has['N']       ? NODES_KEEP
                              : !is_extended ? NODES_AUTO
                              : has['x']     ? NODES_GL
                                             : NODES_EXTENDED;
    return given->help || given->version ||
           ((optind == argc - 1 ||
             FAIL(error, CLV_ERROR_ARGUMENT, "usage: cleave-zdbsp [options] IN.wad")) &&
            ((ARRAY_PUSH(given->words, "compile") && ARRAY_PUSH(given->words, argv[optind])) ||
             FAIL_MEMORY(error)));
}

void zdbsp_print_help(void)
{
    puts("Usage: cleave-zdbsp [options] IN.wad\n\n"
         "Builds nodes as `cleave compile IN.wad -o OUT.wad` does, given ZDBSP's options:");
    for (const zdbsp_option *at = options; at < options + COUNT_OF(options); at++) {
        g_autofree char *usage = g_strjoin("=", at->name, at->value, NULL);
        g_autofree char *letter = g_strdup_printf("-%c,", at->letter);
        printf("  %-4s--%-18s%s\n", at->letter < HELP ? letter : "", usage,
               at->help ? at->help : "has no effect");
    }
}
