// Questions on stdin, and one JSON answer a line.
#include "base/input_limits.h"
#include "bsp/tree.h"
#include "cli/commands.h"
#include "query/pose_query.h"
#include "read/scanner.h"

#include <cleave/cleave.h>
#include <glib.h>

enum {
    MOST_NUMBERS = 9
};

typedef struct asking {
    level *opened;
    const pose_set *movers;
    double numbers[MOST_NUMBERS];
    clv_error *error;
} asking;

static clv_vec3 point_at(const asking *ask, size_t first)
{
    return (clv_vec3){ask->numbers[first], ask->numbers[first + 1], ask->numbers[first + 2]};
}

static json_t *refuse(const asking *ask, const char *why)
{
    error_set(ask->error, CLV_ERROR_FORMAT, "%s", why);
    return NULL;
}

static json_t *answer_locate(const asking *ask)
{
    clv_location found = clv_cells_locate(ask->opened->cells, point_at(ask, 0));
    json_t *index = found.cell == NO_INDEX ? json_null() : json_integer(found.cell);
    json_t *answer =
        json_pack("{so ss}", "cell", index, "contents", clv_contents_name(found.contents));
    if (ask->opened->scene->plan) {
        json_object_set_new(answer, "sector",
                            found.sector == NO_INDEX ? json_null() : json_integer(found.sector));
    }
    return answer;
}

static json_t *describe_hit(clv_hit found)
{
    if (!found.hit) {
        return json_pack("{sb}", "hit", false);
    }
    return json_pack("{sb sf so so so}", "hit", true, "fraction", found.fraction, "point",
                     json_point(found.point), "normal", json_point(found.normal), "polygon",
                     found.polygon == NO_INDEX ? json_null() : json_integer(found.polygon));
}

static json_t *answer_trace(const asking *ask)
{
    clv_vec3 start = point_at(ask, 0), end = point_at(ask, 3);
    return describe_hit(
        poses_trace(ask->movers, clv_tree_trace(ask->opened->tree, start, end), start, end));
}

static json_t *answer_sight(const asking *ask)
{
    clv_vec3 start = point_at(ask, 0), end = point_at(ask, 3);
    return json_pack("{sb}", "visible",
                     clv_tree_sees(ask->opened->tree, start, end) &&
                         !poses_trace(ask->movers, (clv_hit){.hit = false}, start, end).hit);
}

static json_t *answer_sweep(const asking *ask)
{
    if (!vec3_equal(vec3_abs(point_at(ask, 0)), point_at(ask, 0))) {
        return refuse(ask, "a half-size cannot be negative");
    }
    clv_hit found = clv_tree_sweep(ask->opened->tree, ask->opened->cells, point_at(ask, 0),
                                   point_at(ask, 3), point_at(ask, 6));
    found = poses_sweep(ask->movers, found,
                        &(moving_box){point_at(ask, 0), point_at(ask, 3), point_at(ask, 6)});
    json_t *answer = describe_hit(found);
    json_object_set_new(answer, "stuck", json_boolean(found.stuck));
    return answer;
}

static json_t *answer_order(const asking *ask)
{
    const clv_tree *tree = ask->opened->tree;
    clv_order *order = clv_order_create(tree);
    if (!order) {
        return refuse(ask, "out of memory");
    }
    json_t *fragments = json_array();
    clv_indices drawn = clv_order_back_to_front(order, &(clv_view){.eye = point_at(ask, 0)});
    for (size_t i = 0; i < drawn.count; i++) {
        clv_fragment part = clv_tree_fragment(tree, drawn.items[i]);
        clv_vec3 centre = polygon_centre((winding){part.corners, part.corner_count});
        json_array_append_new(
            fragments,
            json_pack("{sI so}", "polygon",
                      (json_int_t)scene_number_of_source(
                          tree->scene, scene_source_at(tree->scene, part.polygon, centre)),
                      "centre", json_point(centre)));
    }
    clv_order_destroy(order);
    return json_pack("{so}", "fragments", fragments);
}

static void append_cell(void *list, uint32_t index)
{
    json_array_append_new(list, json_integer(index));
}

static json_t *cells_if(bool done, json_t *list)
{
    json_t *answer = done ? json_pack("{sO}", "cells", list) : NULL;
    json_decref(list);
    return answer;
}

static json_t *answer_box(const asking *ask)
{
    clv_box box = {vec3_min(point_at(ask, 0), point_at(ask, 3)),
                   vec3_max(point_at(ask, 0), point_at(ask, 3))};
    json_t *list = json_array();
    return cells_if(clv_cells_visit_box(ask->opened->cells, box, append_cell, list, ask->error),
                    list);
}

static json_t *answer_frustum(const asking *ask)
{
    camera lens = {.eye = point_at(ask, 0),
                   .target = point_at(ask, 3),
                   .up = vec3_axis(ask->opened->scene->up_axis),
                   .fov = ask->numbers[6]};
    double aspect = ask->numbers[7];
    if (vec3_equal(lens.eye, lens.target) || lens.fov <= 0 || lens.fov >= 180 || aspect <= 0) {
        return refuse(ask, "a frustum needs an eye apart from its target, a field of view between "
                           "0 and 180, and a positive aspect");
    }
    clv_plane sides[4];
    camera_sides(&lens, aspect, 0, sides);
    json_t *list = json_array();
    return cells_if(clv_cells_visit_frustum(ask->opened->cells, sides, COUNT_OF(sides), append_cell,
                                            list, ask->error),
                    list);
}

static void append_face(void *list, const clv_vec3 *corners, size_t count)
{
    json_t *face = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(face, json_point(corners[i]));
    }
    json_array_append_new(list, face);
}

static json_t *answer_cell(const asking *ask)
{
    const clv_cells *cells = ask->opened->cells;
    double number = ask->numbers[0];
    if (number < 0 || number >= (double)clv_cells_count(cells) || number != floor(number)) {
        return refuse(ask, "there is no such cell");
    }
    size_t index = (size_t)number;
    json_t *planes = json_array(), *faces = json_array(), *portals = json_array();
    clv_cell found = clv_cells_cell(cells, index);
    for (size_t i = 0; i < found.plane_count; i++) {
        clv_plane plane = clv_cells_plane(cells, index, i);
        json_array_append_new(planes, json_pack("{so sf}", "normal", json_point(plane.normal),
                                                "offset", plane.offset + 0.0));
    }
    for (size_t i = 0; i < found.portal_count; i++) {
        clv_portal door = clv_cells_portal(cells, found.portals[i]);
        json_array_append_new(
            portals,
            json_pack("{sI sf}", "cell",
                      (json_int_t)(door.front_cell == index ? door.back_cell : door.front_cell),
                      "area", door.area));
    }
    json_t *answer = json_pack("{ss sf so so so so}", "contents", clv_contents_name(found.contents),
                               "volume", found.volume, "centre", json_point(found.centre), "planes",
                               planes, "faces", faces, "portals", portals);
    if (!answer || !clv_cells_visit_faces(cells, index, append_face, faces, ask->error)) {
        json_decref(answer);
        return NULL;
    }
    return answer;
}

typedef struct question {
    const char *name;
    json_t *(*answer)(const asking *ask);
    const char *numbers;
    unsigned number_count;
    bool needs_cells;
} question;

static const question questions[] = {
    {"locate", answer_locate, "X Y Z", 3, true},
    {"trace", answer_trace, "X Y Z X Y Z", 6, false},
    {"sight", answer_sight, "X Y Z X Y Z", 6, false},
    {"sweep", answer_sweep, "HX HY HZ X Y Z X Y Z", 9, true},
    {"order", answer_order, "X Y Z", 3, false},
    {"box", answer_box, "X Y Z X Y Z", 6, true},
    {"frustum", answer_frustum, "X Y Z X Y Z FOV ASPECT", 8, true},
    {"cell", answer_cell, "N", 1, true},
};

static const question *parse_question(scanner *scan, asking *ask)
{
    scanner start = *scan;
    word name = scanner_word(scan);
    for (const question *kind = questions; kind < questions + COUNT_OF(questions); kind++) {
        if (!word_is(name, kind->name)) {
            continue;
        }
        unsigned count = 0;
        for (; count < kind->number_count && scanner_has_more(scan); count++) {
            start = *scan;
            if (!scanner_number(scan, &ask->numbers[count]) ||
                !(fabs(ask->numbers[count]) <= LIMIT_COORDINATE ||
                  SCANNER_FAIL(&start, "the number is out of range"))) {
                return NULL;
            }
        }
        bool is_whole = (count == kind->number_count && !scanner_has_more(scan)) ||
                        SCANNER_FAIL(scan, "the form is: %s %s", kind->name, kind->numbers);
        return is_whole ? kind : NULL;
    }
    (void)SCANNER_FAIL(&start,
                       "'%.*s' is not locate, trace, sight, sweep, order, box, frustum or cell",
                       WORD_ARGUMENTS(name));
    return NULL;
}

// A question that cannot be answered gets an `error`, so that answers stay in step with questions.
static bool answer_line(level *opened, const pose_set *movers, const arguments *given,
                        scanner *scan, size_t *refused, clv_error *error)
{
    clv_error cause = {.code = CLV_ERROR_MEMORY, .message = "out of memory"};
    asking ask = {.opened = opened, .movers = movers, .error = &cause};
    scan->error = &cause;
    const question *kind = parse_question(scan, &ask);
    scan->error = error;
    if (kind && kind->needs_cells && !need_cells(opened, given, error)) {
        return false;
    }
    json_t *answer = kind ? kind->answer(&ask) : NULL;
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

bool command_query(level *opened, const arguments *given, clv_error *error)
{
    g_autofree char *line = NULL;
    size_t capacity = 0, refused = 0;
    uint32_t number = 1;
    pose_set movers = {0};
    bool done = level_compile(opened, &given->compiling, error) &&
                pose_set_create(&movers, opened->scene, error) &&
                (pose_set_update(&movers, given->frame.time, NULL) || FAIL_MEMORY(error));
    for (ssize_t length; done && (length = getline(&line, &capacity, stdin)) >= 0; number++) {
        size_t mark = g_str_has_prefix(line, "\xef\xbb\xbf") ? 3 : 0;
        g_autoptr(GBytes) text = g_bytes_new_static(line + mark, (size_t)length - mark);
        scanner scan = scanner_start(text, (scanner_syntax){.comment = "#"}, error);
        scan.line = number;
        do {
            done = !scanner_has_more(&scan) ||
                   answer_line(opened, &movers, given, &scan, &refused, error);
        } while (done && scanner_next_line(&scan));
    }
    pose_set_free(&movers);
    return done && (refused == 0 || FAIL(error, CLV_ERROR_FORMAT,
                                         "%zu of the questions could not be answered", refused));
}
