// Lays an overview out, and draws its things, its way, its scale and its legend.
#include "check/overview.h"

#include "check/overview_sheet.h"

// The picture's height holds so many lines of text, and the legend's width so many.
#define LINES_IN_HEIGHT 45.0
#define SMALLEST_LINE 11.0
#define LEGEND_LINES 22.0

enum {
    EXIT_COLOR = 0x8a2be2,
    // Past so many, problems get no number.
    MOST_NUMBERED = 99,
};

uint32_t color_of_figure(const game_rules *rules, const map_figure *thing)
{
    static const uint32_t colors[] = {[FIGURE_START] = EXIT_WAY_COLOR,
                                      [FIGURE_MONSTER] = 0xd85a5a,
                                      [FIGURE_ITEM] = 0x5a8fd8,
                                      [FIGURE_LIGHT] = 0xffe066,
                                      [FIGURE_OTHER] = 0xaab2c0};
    return thing->kind == FIGURE_KEY ? rules->keys[thing->key].color : colors[thing->kind];
}

uint32_t color_of_problem(const problem *found)
{
    return found->level == SEVERITY_ERROR ? 0xf01830 : 0xf08a00;
}

static void add_dot(const overview_sheet *sheet, clv_vec3 pixel, uint32_t color, double lines)
{
    drawing_add(sheet->made, (winding){&pixel, 1},
                (drawn_shape){.color = color, .opacity = 1, .size = lines * sheet->line});
}

static void add_text(const overview_sheet *sheet, clv_vec3 pixel, uint32_t color, double lines,
                     const char *text)
{
    drawing_add(
        sheet->made, (winding){&pixel, 1},
        (drawn_shape){
            .color = color, .opacity = 1, .size = lines * sheet->line, .text = (char *)text});
}

// A disc with a letter or a number in it.
static void add_badge(const overview_sheet *sheet, clv_vec3 pixel, uint32_t color, const char *text)
{
    add_dot(sheet, pixel, PAPER, 1.15);
    add_dot(sheet, pixel, color, 1);
    pixel.x -= (double)strlen(text) * 0.8 * LETTER_WIDTH * sheet->line / 2;
    add_text(sheet, pixel, PAPER, 0.8, text);
}

static void add_number(const overview_sheet *sheet, clv_vec3 pixel, uint32_t color, size_t number)
{
    g_autofree char *text = number <= MOST_NUMBERED ? g_strdup_printf("%zu", number) : g_strdup("");
    add_badge(sheet, pixel, color, text);
}

static void add_way(const overview_sheet *sheet, const verdict *finish)
{
    point_array leg = {0};
    for (size_t i = 0; i < finish->way.count; i++) {
        must(ARRAY_PUSH(leg, sheet_pixel(sheet, finish->way.items[i].feet)));
        if (i + 1 == finish->way.count || finish->way.items[i + 1].is_teleported) {
            drawing_add(sheet->made, winding_of(leg),
                        (drawn_shape){
                            .color = EXIT_WAY_COLOR, .opacity = 0.85, .size = 0.13 * sheet->line});
            leg.count = 0;
        }
    }
    ARRAY_FREE(leg);
}

static void add_figures(const overview_sheet *sheet, const game_rules *rules, figure_kind kind)
{
    for (size_t i = 0; i < rules->figures.count; i++) {
        const map_figure *thing = &rules->figures.items[i];
        clv_vec3 pixel = sheet_pixel(sheet, box_centre(thing->bounds));
        if (thing->kind != kind || thing->bounds.min.z >= sheet->cut) {
            continue;
        }
        if (kind == FIGURE_START || kind == FIGURE_KEY) {
            add_badge(sheet, pixel, color_of_figure(rules, thing),
                      kind == FIGURE_START ? "S" : "K");
        } else {
            add_dot(sheet, pixel, color_of_figure(rules, thing),
                    clamp(32 * sheet->scale / sheet->line, 0.16, 0.5) *
                        (kind == FIGURE_ITEM ? 0.7 : 1));
        }
    }
}

// Starts, keys and exits have badges of their own.
static void add_marks(const overview_sheet *sheet, const level_report *report, bool shows_problems)
{
    const game_rules *rules = &sheet->level->scene->source->rules;
    for (size_t i = 0; i < report->finish.steps.count; i++) {
        const game_rule *step = &rules->all.items[report->finish.steps.items[i].rule];
        if (!step->keys && !rule_is_exit(step)) {
            add_number(sheet, sheet_pixel(sheet, report->finish.steps.items[i].feet),
                       EXIT_WAY_COLOR, i + 1);
        }
    }
    add_figures(sheet, rules, FIGURE_KEY);
    add_figures(sheet, rules, FIGURE_START);
    for (size_t i = 0; i < rules->all.count; i++) {
        if (rule_is_exit(&rules->all.items[i])) {
            add_badge(sheet, sheet_pixel(sheet, rules->all.items[i].position), EXIT_COLOR, "X");
        }
    }
    for (size_t i = report->problems.all.count; shows_problems && i-- > 0;) {
        const problem *found = &report->problems.all.items[i];
        if (found->has_position) {
            add_number(sheet, sheet_pixel(sheet, found->position), color_of_problem(found), i + 1);
        }
    }
}

// The bar is the longest power of two that takes no more than a quarter of the map's width.
static void add_scale(const overview_sheet *sheet)
{
    double length = exp2(floor(log2(sheet->middle.x / 2 / sheet->scale))), tick = sheet->line / 4;
    clv_vec3 start = {sheet->line, sheet->made->height - sheet->line, 0},
             end = {start.x + length * sheet->scale, start.y, 0};
    clv_vec3 bar[] = {{start.x, start.y - tick, 0}, start, end, {end.x, end.y - tick, 0}};
    drawing_add(sheet->made, (winding){bar, COUNT_OF(bar)},
                (drawn_shape){.color = INK, .opacity = 1, .size = sheet->line / 10});
    g_autofree char *text = g_strdup_printf("%g units", length);
    add_text(sheet, (clv_vec3){end.x + 2 * tick, end.y - tick / 2, 0}, INK, 1, text);
}

// One row of the legend, which is cut to fit. It has a dot, a badge or a number.
static void add_row(const overview_sheet *sheet, clv_vec3 *pen, uint32_t color, const char *badge,
                    const char *text)
{
    if (pen->y > sheet->made->height - sheet->line) {
        return;
    }
    if (badge) {
        add_badge(sheet, *pen, color, badge);
    } else {
        add_dot(sheet, *pen, color, 0.5);
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *fitting = g_utf8_substring(
        valid, 0,
        MIN(g_utf8_strlen(valid, -1), (glong)((LEGEND_LINES - 2) / (0.9 * LETTER_WIDTH))));
    add_text(sheet, (clv_vec3){pen->x + sheet->line, pen->y, 0}, INK, 0.9, fitting);
    pen->y += 1.15 * sheet->line;
}

static void add_heat_legend(const overview_sheet *sheet, clv_vec3 *pen, const heat_map *heat)
{
    int top = heat->measures->limit > 0 ? heat->measures->limit : heat->most;
    for (int i = 1; i <= 4 + (heat->most > top); i++) {
        int value = i <= 4 ? top * i / 4 : heat->most;
        g_autofree char *text = g_strdup_printf("%d %s%s", value, heat->measures->name,
                                                i > 4 ? ", over the limit" : "");
        add_row(sheet, pen, heat_color(heat, value), "", text);
    }
}

static void add_legend(const overview_sheet *sheet, const level_report *report,
                       annotation_request asked)
{
    const game_rules *rules = &sheet->level->scene->source->rules;
    clv_vec3 pen = {sheet->made->width - (LEGEND_LINES - 0.5) * sheet->line, 3 * sheet->line, 0};
    add_row(sheet, &pen, EXIT_WAY_COLOR, "S", "start, and the way");
    add_row(sheet, &pen, EXIT_COLOR, "X", "exit");
    add_row(sheet, &pen, DOOR_COLOR, NULL, "door; a locked one is as its key");
    add_row(sheet, &pen, LIFT_COLOR, NULL, "lift, or other moving part");
    if (asked.shows_heat && report->heat.samples.count > 0) {
        add_heat_legend(sheet, &pen, &report->heat);
    } else {
        add_row(sheet, &pen, color_of_figure(rules, &(map_figure){.kind = FIGURE_MONSTER}), NULL,
                "monster");
        add_row(sheet, &pen, color_of_figure(rules, &(map_figure){.kind = FIGURE_ITEM}), NULL,
                "item");
    }
    pen.y += sheet->line / 2;
    for (size_t i = 0; i < MIN(report->finish.steps.count, MOST_NUMBERED); i++) {
        const game_rule *step = &rules->all.items[report->finish.steps.items[i].rule];
        g_autofree char *number = g_strdup_printf("%zu", i + 1), *text = describe_step(step);
        add_row(sheet, &pen,
                step->keys           ? rules_key_of(rules, step->keys)->color
                : rule_is_exit(step) ? EXIT_COLOR
                                     : EXIT_WAY_COLOR,
                number, text);
    }
    pen.y += sheet->line / 2;
    for (size_t i = 0; asked.shows_problems && i < MIN(report->problems.all.count, MOST_NUMBERED);
         i++) {
        const problem *found = &report->problems.all.items[i];
        g_autofree char *number = g_strdup_printf("%zu", i + 1),
                        *text = describe_object(problem_code_names[found->code], found->object);
        add_row(sheet, &pen, color_of_problem(found), number, text);
    }
}

static void add_title(const overview_sheet *sheet, const char *title, const level_report *report)
{
    const clv_source *source = sheet->level->scene->source;
    g_autoptr(GString) text = g_string_new(title);
    if (source->map_name) {
        g_string_append_printf(text, " %s", source->map_name);
    }
    if (source->rules.game) {
        g_string_append_printf(text, ", skill %d, %s%s", source->rules.play.skill,
                               game_mode_names[source->rules.play.mode],
                               completion_endings[report->finish.outcome]);
    }
    if (isfinite(sheet->cut)) {
        g_string_append_printf(text, "; cut at %g", sheet->cut);
    }
    add_text(sheet, (clv_vec3){sheet->line, 1.2 * sheet->line, 0}, INK, 1.2, text->str);
}

// A sealed level may have brushes far out in the void, which are not drawn.
static clv_box drawn_bounds(const clv_level *level)
{
    clv_box bounds = level->scene->source->rules.game ? box_empty() : level->scene->bounds;
    for (size_t i = 0; i < level->tree->fragments.count; i++) {
        winding outline = tree_fragment_winding(level->tree, &level->tree->fragments.items[i]);
        bounds = box_union(bounds, box_of_points(outline.points, outline.count));
    }
    return box_is_empty(bounds) ? (clv_box){{-1, -1, -1}, {1, 1, 1}} : bounds;
}

void overview_draw(flat_drawing *made, const char *title, const clv_level *level,
                   const level_report *report, annotation_request asked)
{
    const game_rules *rules = &level->scene->source->rules;
    clv_camera above = camera_resolve(level->scene, &(camera_request){.view = VIEW_TOP}, 1);
    clv_box bounds = drawn_bounds(level);
    overview_sheet sheet = {made,
                            level,
                            camera_axes_of(&above),
                            box_centre(bounds),
                            .line = greater(made->height / LINES_IN_HEIGHT, SMALLEST_LINE),
                            .cut = asked.has_cut ? asked.cut : HUGE_VAL};
    bool has_legend = rules->game && made->width >= 2.5 * LEGEND_LINES * sheet.line;
    sheet.middle = (clv_vec3){(made->width - (has_legend ? LEGEND_LINES * sheet.line : 0)) / 2,
                              made->height / 2.0, 0};
    clv_vec3 half = box_half_size(box_grown(bounds, level->scene->tolerance));
    sheet.scale = lesser(
        greater(sheet.middle.x - sheet.line, 1) / vec3_dot(vec3_abs(sheet.axes.right), half),
        greater(sheet.middle.y - 2.5 * sheet.line, 1) / vec3_dot(vec3_abs(sheet.axes.up), half));
    sheet_add_level(&sheet, asked.shows_heat ? &report->heat : NULL);
    sheet_add_parts(&sheet);
    if (!asked.shows_heat) {
        add_figures(&sheet, rules, FIGURE_ITEM);
        add_figures(&sheet, rules, FIGURE_MONSTER);
    }
    add_way(&sheet, &report->finish);
    add_marks(&sheet, report, asked.shows_problems);
    add_title(&sheet, title, report);
    add_scale(&sheet);
    if (has_legend) {
        add_legend(&sheet, report, asked);
    }
}
