// Questions on stdin, and one JSON answer a line.
#include "base/input_limits.h"
#include "bsp/tree.h"
#include "cli/commands.h"
#include "compiled/world_query.h"
#include "query/pose_query.h"
#include "read/scanner.h"

#include <cleave/cleave.h>
#include <glib.h>

enum {
    MOST_NUMBERS = 9
};

typedef struct asking {
    level *opened;
    world *whole; // or NULL; it then answers, and not the level's own tree and cells
    double time;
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
    if (ask->whole && !world_locate(ask->whole, point_at(ask, 0), &found, ask->error)) {
        return NULL;
    }
    json_t *index = found.cell == NO_INDEX ? json_null() : json_integer(found.cell);
    json_t *answer =
        json_pack("{so ss}", "cell", index, "contents", clv_contents_name(found.contents));
    if (ask->opened->scene->plan || found.sector != NO_INDEX) {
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
    clv_hit found =
        poses_trace(ask->movers, clv_tree_trace(ask->opened->tree, start, end), start, end);
    return !ask->whole || world_trace(ask->whole, ask->time, start, end, &found, ask->error)
               ? describe_hit(found)
               : NULL;
}

static json_t *answer_sight(const asking *ask)
{
    clv_vec3 start = point_at(ask, 0), end = point_at(ask, 3);
    clv_hit found = {.hit = false};
    if (ask->whole && !world_trace(ask->whole, ask->time, start, end, &found, ask->error)) {
        return NULL;
    }
    return json_pack("{sb}", "visible",
                     !found.hit && clv_tree_sees(ask->opened->tree, start, end) &&
                         !poses_trace(ask->movers, (clv_hit){.hit = false}, start, end).hit);
}

static json_t *answer_sweep(const asking *ask)
{
    if (!vec3_equal(vec3_abs(point_at(ask, 0)), point_at(ask, 0))) {
        return refuse(ask, "a half-size cannot be negative");
    }
    clv_hit found = clv_tree_sweep(ask->opened->tree, ask->opened->cells, point_at(ask, 0),
                                   point_at(ask, 3), point_at(ask, 6));
    moving_box box = {point_at(ask, 0), point_at(ask, 3), point_at(ask, 6)};
    found = poses_sweep(ask->movers, found, &box);
    if (ask->whole && !world_sweep(ask->whole, ask->time, &box, &found, ask->error)) {
        return NULL;
    }
    json_t *answer = describe_hit(found);
    json_object_set_new(answer, "stuck", json_boolean(found.stuck));
    return answer;
}

// A level that is in no world.
static const placed_chunk AS_IT_IS = {.placed.place = {.x.x = 1, .y.y = 1, .z.z = 1},
                                      .inverse = {.x.x = 1, .y.y = 1, .z.z = 1},
                                      .scale = 1};

static bool append_order(const asking *ask, const clv_tree *tree, const placed_chunk *at,
                         json_t *fragments)
{
    clv_order *order = clv_order_create(tree);
    if (!order) {
        return FAIL_MEMORY(ask->error);
    }
    clv_view view = {.eye = transform_point(&at->inverse, point_at(ask, 0))};
    clv_indices drawn = clv_order_back_to_front(order, &view);
    for (size_t i = 0; i < drawn.count; i++) {
        clv_fragment part = clv_tree_fragment(tree, drawn.items[i]);
        clv_vec3 centre = polygon_centre((winding){part.corners, part.corner_count});
        uint32_t number =
            scene_number_of_source(tree->scene, scene_source_at(tree->scene, part.polygon, centre));
        json_array_append_new(
            fragments, json_pack("{sI so}", "polygon", (json_int_t)at->first_polygon + number,
                                 "centre", json_point(transform_point(&at->placed.place, centre))));
    }
    clv_order_destroy(order);
    return true;
}

static json_t *list_if(bool done, const char *key, json_t *list)
{
    json_t *answer = done ? json_pack("{sO}", key, list) : NULL;
    json_decref(list);
    return answer;
}

static json_t *answer_order(const asking *ask)
{
    json_t *fragments = json_array();
    bool done = append_order(ask, ask->opened->tree, &AS_IT_IS, fragments);
    clv_indices pieces = ask->whole ? world_order(ask->whole, &(clv_view){.eye = point_at(ask, 0)})
                                    : (clv_indices){0};
    for (size_t i = 0; done && i < pieces.count; i++) {
        const placed_chunk *at = world_piece(ask->whole, pieces.items[i]);
        const chunk *part = world_load(ask->whole, at->placed.chunk, NEED_TREE, ask->error);
        done = part && append_order(ask, part->tree, at, fragments);
    }
    return list_if(done, "fragments", fragments);
}

static void append_cell(void *list, uint32_t index)
{
    json_array_append_new(list, json_integer(index));
}

static json_t *cells_within(const asking *ask, const clv_plane *sides, size_t count)
{
    json_t *list = json_array();
    return list_if(ask->whole
                       ? world_visit_cells(ask->whole, sides, count, append_cell, list, ask->error)
                       : clv_cells_visit_frustum(ask->opened->cells, sides, count, append_cell,
                                                 list, ask->error),
                   "cells", list);
}

static json_t *answer_box(const asking *ask)
{
    clv_box box = {vec3_min(point_at(ask, 0), point_at(ask, 3)),
                   vec3_max(point_at(ask, 0), point_at(ask, 3))};
    clv_plane sides[6];
    for (unsigned side = 0; side < COUNT_OF(sides); side++) {
        sides[side] = plane_flipped(box_side_plane(box, side));
    }
    return cells_within(ask, sides, COUNT_OF(sides));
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
    return cells_within(ask, sides, COUNT_OF(sides));
}

typedef struct face_list {
    json_t *faces;
    const transform *place;
} face_list;

static void append_face(void *context, const clv_vec3 *corners, size_t count)
{
    const face_list *list = context;
    json_t *face = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(face, json_point(transform_point(list->place, corners[i])));
    }
    json_array_append_new(list->faces, face);
}

static json_t *describe_cell(const clv_cells *cells, size_t index, const placed_chunk *at,
                             clv_error *error)
{
    const transform *place = &at->placed.place;
    json_t *planes = json_array(), *faces = json_array(), *portals = json_array();
    clv_cell found = clv_cells_cell(cells, index);
    for (size_t i = 0; i < found.plane_count; i++) {
        clv_plane plane = placed_plane(place, clv_cells_plane(cells, index, i));
        json_array_append_new(planes, json_pack("{so sf}", "normal", json_point(plane.normal),
                                                "offset", plane.offset + 0.0));
    }
    for (size_t i = 0; i < found.portal_count; i++) {
        clv_portal door = clv_cells_portal(cells, found.portals[i]);
        uint32_t other = door.front_cell == index ? door.back_cell : door.front_cell;
        json_array_append_new(portals,
                              json_pack("{sI sf}", "cell", (json_int_t)at->first_cell + other,
                                        "area", door.area * pow(at->scale, 2)));
    }
    json_t *answer = json_pack("{ss sf so so so so}", "contents", clv_contents_name(found.contents),
                               "volume", found.volume * pow(at->scale, 3), "centre",
                               json_point(transform_point(place, found.centre)), "planes", planes,
                               "faces", faces, "portals", portals);
    if (!answer ||
        !clv_cells_visit_faces(cells, index, append_face, &(face_list){faces, place}, error)) {
        json_decref(answer);
        return NULL;
    }
    return answer;
}

static json_t *answer_cell(const asking *ask)
{
    double number = ask->numbers[0];
    size_t count = ask->whole ? ask->whole->cell_count : clv_cells_count(ask->opened->cells);
    if (number < 0 || number >= (double)count || number != floor(number)) {
        return refuse(ask, "there is no such cell");
    }
    if (!ask->whole) {
        return describe_cell(ask->opened->cells, (size_t)number, &AS_IT_IS, ask->error);
    }
    const placed_chunk *at = world_piece_of_cell(ask->whole, (uint32_t)number);
    const chunk *part = world_load(ask->whole, at->placed.chunk, NEED_CELLS, ask->error);
    return part ? describe_cell(part->cells, (size_t)number - at->first_cell, at, ask->error)
                : NULL;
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
    asking ask = {.opened = opened,
                  .whole = opened->world,
                  .time = given->frame.time,
                  .movers = movers,
                  .error = &cause};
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
