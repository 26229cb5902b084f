#include "viewer/annotations.h"

#include "base/sort.h"
#include "formats/svg/paint.h"
#include "inspect/paint.h"
#include "view/picture_plane.h"

#include <cleave/trace.h>

#define LABEL_LINE 14.0 // in pixels, before the screen's scale
#define WIDEST_LABEL_LINES 22

// In the level's units, which suits both games.
#define LABEL_RANGE 1024.0
#define ARROW_HEAD 12.0
#define WAY_LIFT 8.0

enum {
    MOST_LABELS = 24,
    MOST_LABEL_TRIES = 400,
    ARROW_COLOR = 0x5ce1ff,
    LABEL_COLOR = 0xffffff,
};

typedef struct label {
    double rank; // the lowest is placed first
    clv_vec3 point;
    char *text;
    bool is_always_shown; // though a wall hides it
    bool is_error;
} label;

typedef struct annotator {
    painter with;
    const annotated_level *shown;
    marker marks;
    ARRAY(label) labels;
} annotator;

static bool is_in_view(const annotator *work, clv_vec3 point)
{
    for (size_t i = 0; i < COUNT_OF(work->marks.outside); i++) {
        if (plane_distance(work->marks.outside[i], point) > 0) {
            return false;
        }
    }
    return true;
}

// Takes the text.
static void add_label(annotator *work, label added)
{
    if (is_in_view(work, added.point)) {
        must(ARRAY_PUSH(work->labels, added));
    } else {
        g_free(added.text);
    }
}

static void mark_arrow(marker *marks, target_arrow arrow)
{
    pen ink = {ARROW_COLOR, 0.9, 1.5, 0.1};
    clv_vec3 way = vec3_normalize(vec3_sub(arrow.to, arrow.from)),
             neck = vec3_add_scaled(arrow.to, way, -ARROW_HEAD);
    clv_vec3 aside = vec3_normalize(vec3_cross(way, vec3_sub(arrow.to, marks->camera.eye)));
    mark_line(marks, arrow.from, arrow.to, ink);
    mark_polygon(marks,
                 (winding){(clv_vec3[]){arrow.to, vec3_add_scaled(neck, aside, ARROW_HEAD / 3),
                                        vec3_add_scaled(neck, aside, -ARROW_HEAD / 3)},
                           3},
                 ink, 1);
}

// An entity with no model is a box with its name, and a light is a dot.
static void mark_entities(annotator *work)
{
    const game_rules *rules = &work->shown->level->scene->source->rules;
    clv_vec3 eye = work->marks.camera.eye;
    for (size_t i = 0; i < rules->figures.count; i++) {
        const map_figure *thing = &rules->figures.items[i];
        clv_vec3 centre = box_centre(thing->bounds);
        pen ink = {color_of_figure(rules, thing), 1, 1.5, 0};
        if (thing->is_drawn || box_distance(thing->bounds, eye) == 0) {
            continue;
        }
        if (thing->kind == FIGURE_LIGHT) {
            mark_line(&work->marks, centre, centre, (pen){ink.color, 0.3, 14, 0});
            mark_line(&work->marks, centre, centre, (pen){ink.color, 1, 7, 0});
            continue;
        }
        mark_box(&work->marks, thing->bounds, ink, 0.12);
        if (vec3_distance(centre, eye) < LABEL_RANGE) {
            add_label(work,
                      (label){vec3_distance(centre, eye), vec3_with(centre, 2, thing->bounds.max.z),
                              .text = g_strndup(thing->name, 40)});
        }
    }
    for (size_t i = 0; i < rules->arrows.count; i++) {
        mark_arrow(&work->marks, rules->arrows.items[i]);
    }
}

static void mark_problems(annotator *work)
{
    const level_report *report = work->shown->report;
    for (size_t i = 1; i < report->finish.way.count; i++) {
        const way_point *at = &report->finish.way.items[i];
        clv_vec3 lift = {0, 0, WAY_LIFT};
        if (!at->is_teleported) {
            mark_line(&work->marks, vec3_add(at[-1].feet, lift), vec3_add(at->feet, lift),
                      (pen){EXIT_WAY_COLOR, 1, 3, 0});
        }
    }
    for (size_t i = report->problems.all.count; i-- > 0;) {
        const problem *found = &report->problems.all.items[i];
        bool is_chosen = i == work->shown->chosen;
        if (!found->has_position) {
            continue;
        }
        mark_line(&work->marks, found->position, found->position,
                  (pen){LABEL_COLOR, 1, is_chosen ? 20 : 14, is_chosen ? 1 : 0.3});
        mark_line(&work->marks, found->position, found->position,
                  (pen){color_of_problem(found), 1, is_chosen ? 16 : 11, is_chosen ? 1 : 0.45});
        add_label(
            work,
            (label){is_chosen ? -HUGE_VAL
                              : -1 / (1 + vec3_distance(found->position, work->marks.camera.eye)),
                    found->position,
                    g_strdup_printf("%zu %s", i + 1, problem_code_names[found->code]),
                    is_chosen || found->level == SEVERITY_ERROR, found->level == SEVERITY_ERROR});
    }
}

static void mark_heat(annotator *work)
{
    const heat_map *heat = &work->shown->report->heat;
    for (size_t i = 0; i < heat->samples.count; i++) {
        clv_vec3 corners[4];
        heat_square(&heat->samples.items[i], corners);
        if (work->marks.camera.orthographic || corners->z < work->marks.camera.eye.z) {
            mark_fill(&work->marks, (winding){corners, 4},
                      (pen){heat_color(heat, heat->samples.items[i].values[0]), .opacity = 0.7});
        }
    }
}

// A label stands above its point, and is left out if it would cover another.
static bool draw_labels(annotator *work, clv_error *error)
{
    const canvas *sheet = work->with.sheet;
    const clv_tree *tree = work->shown->level->tree;
    int line = (int)lround(LABEL_LINE * sheet->scale);
    clv_box placed[MOST_LABELS];
    size_t count = 0;
    bool done = true;
    SORT(label, work->labels.items, work->labels.count, by_leading_double);
    for (size_t i = 0; done && count < MOST_LABELS && i < MIN(work->labels.count, MOST_LABEL_TRIES);
         i++) {
        const label *at = &work->labels.items[i];
        clv_vec3 eye = work->marks.camera.eye;
        if (!at->is_always_shown && tree && !work->marks.camera.orthographic &&
            !clv_tree_sees(tree, eye, vec3_lerp(eye, at->point, 0.97))) {
            continue;
        }
        image panel = text_panel(work->with.font, at->text, line, WIDEST_LABEL_LINES * line);
        clv_vec3 pixel = projection_to_pixel(&work->marks.seen, at->point),
                 corner = {round(pixel.x - panel.width / 2.0),
                           round(pixel.y - 0.8 * line - panel.height), 0};
        placed[count] = (clv_box){corner, {corner.x + panel.width, corner.y + panel.height, 0}};
        bool is_free = true;
        for (size_t k = 0; k < count; k++) {
            is_free &= !boxes_overlap(placed[k], placed[count]);
        }
        if (at->is_error) {
            text_panel_mark_as_error(&panel);
        }
        done =
            !is_free || ((panel.pixels || FAIL_MEMORY(error)) &&
                         overlay_draw_image(work->with.panels, &panel, (int)corner.x,
                                            sheet->height - (int)corner.y - panel.height, error));
        count += is_free;
        free(panel.pixels);
    }
    return done;
}

bool paint_annotations(painter with, const annotated_level *shown, const clv_camera *camera,
                       depth_range depths, clv_error *error)
{
    annotator work = {with, shown, .marks = marker_start(with.sheet, camera, depths)};
    if (shown->report && shown->asked.shows_heat) {
        mark_heat(&work);
    }
    if (shown->shows_entities) {
        mark_entities(&work);
    }
    if (shown->report && shown->asked.shows_problems) {
        mark_problems(&work);
    }
    bool done = marker_finish(&work.marks, error) && draw_labels(&work, error);
    for (size_t i = 0; i < work.labels.count; i++) {
        g_free(work.labels.items[i].text);
    }
    ARRAY_FREE(work.labels);
    return done;
}

void frame_set_section(frame_settings *frame, const clv_scene *scene, clv_plane asked)
{
    frame_inspection *shown = &frame->inspection;
    shown->section =
        (clv_plane){asked.normal, asked.offset + SECTION_OFFSET_TOLERANCES * scene->tolerance};
    shown->shows_backs = shown->has_section && !scene_has_rooms(scene);
}

// All that is left lies behind the caps, so nothing hides them.
bool mark_caps(marker *marks, const clv_scene *scene, const frame_settings *frame,
               const section_cut *cut)
{
    picture_plane picture = picture_plane_of(frame, scene->tolerance);
    if (cut->caps.count == 0 || !view_faces(&picture.view, cut->plane)) {
        return true;
    }
    flat_shader shader;
    bool done = flat_shader_create(&shader, scene, frame);
    for (size_t i = 0; done && i < cut->caps.count; i++) {
        rgba fill = paint_cap(&shader, cut->caps.items[i].material, cut->plane.normal).color;
        uint8_t bytes[4];
        rgba_to_bytes(fill, bytes);
        mark_fill(marks, cap_winding(cut, &cut->caps.items[i]),
                  (pen){(uint32_t)(bytes[0] << 16 | bytes[1] << 8 | bytes[2]), fill.alpha, 0, 1});
    }
    for (size_t i = 0; i < cut->outline.count; i += 2) {
        mark_line(marks, cut->outline.items[i], cut->outline.items[i + 1], (pen){0, 0.8, 1, 1});
    }
    flat_shader_free(&shader);
    return done;
}

// `passed` is how far along its stroke the segment starts. Returns how far it ends.
static double paint_dashes(canvas *sheet, clv_vec3 from, clv_vec3 to, double passed, pen ink)
{
    const double period = DASH_LENGTH + DASH_GAP;
    double length = vec3_distance(from, to);
    for (int i = (int)(passed / period); i * period < passed + length; i++) {
        double start = greater(i * period - passed, 0),
               end = lesser(i * period + DASH_LENGTH - passed, length);
        if (start < end) {
            canvas_line(sheet, vec3_lerp(from, to, start / length),
                        vec3_lerp(from, to, end / length), ink);
        }
    }
    return passed + length;
}

// A panel's letters start half a line in from its edge.
static bool paint_text(painter with, clv_vec3 start, const drawn_shape *style, clv_error *error)
{
    int line = (int)lround(style->size);
    image letters = text_panel(with.font, style->text, line, INT_MAX);
    text_panel_keep_letters(&letters, style->color);
    bool done = (letters.pixels || FAIL_MEMORY(error)) && canvas_draw(with.sheet, NULL, error) &&
                overlay_draw_image(with.panels, &letters, (int)lround(start.x) - line / 2,
                                   with.sheet->height -
                                       (int)lround(start.y + letters.height / 2.0 + line / 16.0),
                                   error);
    free(letters.pixels);
    return done;
}

bool paint_drawing(painter with, const flat_drawing *shapes, clv_error *error)
{
    canvas_rectangle(with.sheet, (clv_box){{0, 0, 0}, {shapes->width, shapes->height, 0}},
                     (pen){LABEL_COLOR, .opacity = 1});
    bool done = true;
    for (size_t i = 0; done && i < shapes->shapes.count; i++) {
        const drawn_shape *style = &shapes->shapes.items[i];
        winding points = shape_points(shapes, style);
        pen ink = {style->color, style->opacity, .width = style->size / with.sheet->scale};
        if (style->text) {
            done = paint_text(with, points.points[0], style, error);
        } else if (style->size == 0) {
            canvas_polygon(with.sheet, points, ink);
        }
        double passed = 0;
        for (size_t k = 1; !style->text && style->size > 0 && k < MAX(points.count, 2); k++) {
            clv_vec3 from = points.points[k - 1], to = points.points[k % points.count];
            if (style->is_dashed) {
                passed = paint_dashes(with.sheet, from, to, passed, ink);
            } else {
                canvas_line(with.sheet, from, to, ink);
            }
        }
    }
    return done && canvas_draw(with.sheet, NULL, error);
}
