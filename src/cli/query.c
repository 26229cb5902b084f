// Queries on stdin, and one JSON answer a line.
#include "base/input_limits.h"
#include "cli/answers.h"
#include "formats/common/scanner.h"

static const query *parse_query(scanner *scan, query_context *context)
{
    scanner start = *scan;
    word name = scanner_word(scan);
    for (const query *kind = queries; kind->name; kind++) {
        if (!word_is(name, kind->name)) {
            continue;
        }
        unsigned count = 0;
        for (; count < kind->number_count && scanner_has_more(scan); count++) {
            start = *scan;
            if (!scanner_number(scan, &context->numbers[count]) ||
                !(fabs(context->numbers[count]) <= LIMIT_COORDINATE ||
                  SCANNER_FAIL(&start, "the number is out of range"))) {
                return NULL;
            }
        }
        bool is_whole = (count == kind->number_count && !scanner_has_more(scan)) ||
                        SCANNER_FAIL(scan, "the form is: %s %s", kind->name, kind->numbers);
        return is_whole ? kind : NULL;
    }
    g_autoptr(GString) names = g_string_new(queries->name);
    for (const query *kind = queries + 1; kind->name; kind++) {
        g_string_append_printf(names, "%s%s", kind[1].name ? ", " : " or ", kind->name);
    }
    (void)SCANNER_FAIL(&start, "'%.*s' is not %s", WORD_ARGUMENTS(name), names->str);
    return NULL;
}

// A query that cannot be answered gets an `error`, so that answers stay in step with queries.
static bool answer_line(document *opened, way_guide *guide, const arguments *given, scanner *scan,
                        size_t *refused, clv_error *error)
{
    clv_error cause = {.code = CLV_ERROR_MEMORY, .message = "out of memory"};
    query_context context = {.level = &opened->level,
                             .whole = opened->world,
                             .time = given->frame.time,
                             .movers = guide->movers,
                             .guide = guide,
                             .error = &cause};
    scan->error = &cause;
    const query *kind = parse_query(scan, &context);
    scan->error = error;
    if (kind && kind->needs_cells && !need_cells(opened, given, error)) {
        return false;
    }
    json_t *answer = kind ? kind->answer(&context) : NULL;
    if (!answer) {
        if (kind) {
            error_prefix(&cause, "line %u: ", scan->line);
        }
        print_message(cause.message);
        answer = json_pack("{so}", "error", json_text(cause.message));
        ++*refused;
    }
    return print_result(answer, true, error);
}

// A route under --strict is that of a player who has done all that the rules allow.
static bool *find_locked_machines(const clv_scene *scene)
{
    if (scene->source->rules.starts.count == 0) {
        print_message(
            "warning: the level has no game's rules and start, so --strict changes nothing");
        return NULL;
    }
    verdict finish;
    verdict_find(&finish, scene, NULL);
    bool *is_locked = report_locked_machines(&finish, scene->source);
    verdict_free(&finish);
    return is_locked;
}

bool command_query(document *opened, const arguments *given, clv_error *error)
{
    g_autofree char *line = NULL;
    size_t capacity = 0, refused = 0;
    uint32_t number = 1;
    clv_movers *movers = document_need_tree(opened, &given->compiling, error)
                             ? clv_movers_create(&opened->level, error)
                             : NULL;
    bool done = movers && clv_movers_pose(movers, given->frame.time, error);
    g_autofree bool *is_locked =
        done && given->strict ? find_locked_machines(opened->level.scene) : NULL;
    way_guide guide = {&opened->level,
                       movers,
                       {given->body, given->frame.time, given->camera.up},
                       .is_locked = is_locked};
    for (ssize_t length; done && (length = getline(&line, &capacity, stdin)) >= 0; number++) {
        size_t mark = g_str_has_prefix(line, "\xef\xbb\xbf") ? 3 : 0;
        g_autoptr(GBytes) text = g_bytes_new_static(line + mark, (size_t)length - mark);
        scanner scan = scanner_start(text, (scanner_syntax){.comment = "#"}, error);
        scan.line = number;
        do {
            done = !scanner_has_more(&scan) ||
                   answer_line(opened, &guide, given, &scan, &refused, error);
        } while (done && scanner_next_line(&scan));
    }
    guide_free(&guide);
    clv_movers_destroy(movers);
    return done && (refused == 0 || FAIL(error, CLV_ERROR_FORMAT,
                                         "%zu of the queries could not be answered", refused));
}
