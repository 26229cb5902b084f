// The level's report: a list of problems that flies to each, the heat map and the overview. It is
// made on a thread of its own whenever a level has been compiled.
#include "viewer/inspector/tools.h"
#include "viewer/loading.h"

// A problem is seen from this many of the body's heights away, or this share of the level's radius.
#define VISIT_HEIGHTS 5.0
#define VISIT_SHARE 0.3

enum {
    LISTED_ROWS = 10,
    LIST_WIDTH_LINES = 25,
};

static const game_rules *rules_of(const viewer *view)
{
    return &view->shown->level.scene->source->rules;
}

static const level_report *report_of(const viewer *view)
{
    return view->tools->report.is_ready ? &view->tools->report.found : NULL;
}

void entities_toggle(viewer *view, G_GNUC_UNUSED int unused)
{
    view->options->reading.shows_entities = !view->options->reading.shows_entities;
    loading_reload(view);
}

void annotation_toggle(viewer *view, int offset)
{
    bool *flag = (bool *)((char *)view->options + offset);
    *flag = !*flag;
}

void play_cycle(viewer *view, int changes_mode)
{
    const game_rules *rules = rules_of(view);
    play_request *play = &view->options->reading.play;
    if (!rules->game) {
        viewer_notify(view, "only a Doom or Quake level has skills and modes");
        return;
    }
    if (changes_mode) {
        play->has_mode = true;
        play->mode = (play->mode + 1) % (GAME_MODE_DEATHMATCH + 1);
    } else {
        play->skill = play->has_skill ? play->skill : rules->play.skill;
        play->skill = play->skill < rules->skills[1] ? play->skill + 1 : rules->skills[0];
        play->has_skill = true;
    }
    loading_reload(view);
}

static void visit(viewer *view, size_t index)
{
    const problem *found = &report_of(view)->problems.all.items[index];
    const clv_body *body = &view->shown->level.scene->source->machinery.body;
    view->tools->report.chosen = index;
    view->options->annotations.shows_problems = true;
    view->options->shows_overview &= !found->has_position;
    view->options->report(found->message);
    double distance =
        body->height > 0 ? VISIT_HEIGHTS * body->height : VISIT_SHARE * viewer_scene_radius(view);
    if (found->is_outlook) {
        clv_vec3 eye = vec3_add_scaled(found->position, vec3_axis(2), body->eye);
        flight_start(view, eye, vec3_add_scaled(eye, found->facing, -distance));
    } else if (found->has_position) {
        flight_visit(view, found->position, found->facing, distance);
    }
}

void problem_step(viewer *view, int way)
{
    size_t count = report_of(view) ? report_of(view)->problems.all.count : 0,
           chosen = view->tools->report.chosen;
    if (count == 0) {
        viewer_notify(view, report_of(view) ? "the level has no problems"
                                            : "the level has not been checked yet");
    } else {
        visit(view, chosen >= count ? (way > 0 ? 0 : count - 1)
                                    : (chosen + (way > 0 ? 1 : count - 1)) % count);
    }
}

static void find(void *context)
{
    inspector *tools = context;
    report_make(&tools->report.found, &tools->report.level, tools->report.findings,
                &tools->report.options, &tools->report.error);
}

static void forget(inspector *tools)
{
    task_stop(&tools->report.finder);
    report_free(&tools->report.found);
    tools->report.has_started = tools->report.is_ready = false;
}

static void update(viewer *view)
{
    inspector *tools = view->tools;
    const document *shown = view->shown;
    if (view->options->annotations.shows_heat && !tools->report.options.with_heat) {
        forget(tools);
    }
    if (!tools->report.has_started && shown->level.tree && shown->reading.findings) {
        tools->report.has_started = true;
        tools->report.level = shown->level;
        tools->report.findings = shown->reading.findings;
        tools->report.error.code = CLV_OK;
        tools->report.options = (report_options){view->options->annotations.shows_heat,
                                                 view->options->visibility,
                                                 {.threads = view->options->compiling.threads,
                                                  .progress = task_progress,
                                                  .progress_context = &tools->report.finder}};
        task_start(&tools->report.finder, find, tools);
    }
    if (tools->report.finder.thread && task_wait(&tools->report.finder, 0)) {
        tools->report.is_ready = view->needs_show = true;
        view->needs_frame |= view->options->annotations.shows_problems ||
                             view->options->annotations.shows_heat || view->options->shows_overview;
    }
}

static annotated_level annotated(const viewer *view)
{
    return (annotated_level){&view->shown->level, report_of(view), view->options->annotations,
                             view->shown->reading.shows_entities, view->tools->report.chosen};
}

static bool prepare(viewer *view, G_GNUC_UNUSED clv_error *error)
{
    annotated_level shown = annotated(view);
    view->frame.inspection.leaves_depths |= has_annotations(&shown);
    return true;
}

bool report_annotate(viewer *view, clv_error *error)
{
    annotated_level shown = annotated(view);
    painter with = {&view->tools->sheet, &view->panels, &view->font};
    if (!view->options->shows_overview || !shown.report) {
        return !has_annotations(&shown) ||
               paint_annotations(with, &shown, &view->frame.camera, view->stats.depths, error);
    }
    g_autofree char *title = g_path_get_basename(view->shown->path);
    flat_drawing made = {view->frame.width, .height = view->frame.height};
    overview_draw(&made, title, shown.level, shown.report, shown.asked);
    bool done = paint_drawing(with, &made, error);
    drawing_free(&made);
    return done;
}

static void point_at_row(viewer *view, pointer_act act, G_GNUC_UNUSED clv_vec3 place,
                         uint32_t index)
{
    if (act == POINTER_PRESSED && report_of(view)) {
        visit(view, index);
    }
}

static void turn_list(viewer *view, double steps)
{
    problem_step(view, steps < 0 ? 1 : -1);
}

// The rows are those round the chosen one, whose message follows them.
static void show_list(viewer *view, page *layout, const problem_list *problems)
{
    size_t count = problems->all.count, chosen = view->tools->report.chosen,
           rows = MIN(count, LISTED_ROWS);
    size_t first = chosen >= count ? 0 : MIN(MAX(chosen, rows / 2) - rows / 2, count - rows);
    double line = layout->line;
    clv_box area = page_add_panel(layout, AT_RIGHT,
                                  lesser(LIST_WIDTH_LINES * line, layout->sheet->width - line),
                                  ((double)rows + 1) * line);
    for (size_t i = first; i < first + rows; i++) {
        const problem *found = &problems->all.items[i];
        double top = area.min.y + ((double)(i - first) + 0.5) * line;
        clv_box row = {{area.min.x, top, 0}, {area.max.x, top + line, 0}};
        clv_vec3 dot = {row.min.x + 0.8 * line, top + line / 2, 0};
        canvas_rectangle(layout->sheet, row, (pen){WHITE, .opacity = i == chosen ? 0.2 : 0});
        canvas_line(layout->sheet, dot, dot, (pen){color_of_problem(found), 1, .width = 8});
        g_autofree char *name = describe_object(problem_code_names[found->code], found->object),
                        *text = g_strdup_printf("%zu %s", i + 1, name);
        image letters = text_panel(&view->font, text, layout->line, INT_MAX);
        text_panel_keep_letters(&letters, WHITE);
        page_image(layout, &letters, (clv_vec3){row.min.x + line, top - line / 2, 0});
        free(letters.pixels);
        page_add_control(layout, (control){row, point_at_row, turn_list, (uint32_t)i});
    }
    if (chosen < count) {
        page_add_text(layout, AT_RIGHT, "%s", problems->all.items[chosen].message);
    }
}

static void show_summary(viewer *view, page *layout, const level_report *report)
{
    const game_rules *rules = rules_of(view);
    size_t errors = 0, count = report->problems.all.count;
    while (errors < count && report->problems.all.items[errors].level == SEVERITY_ERROR) {
        errors++;
    }
    g_autofree char *play = rules->game
                                ? g_strdup_printf("skill %d, %s%s\n", rules->play.skill,
                                                  game_mode_names[rules->play.mode],
                                                  completion_endings[report->finish.outcome])
                                : g_strdup("");
    page_add_text(layout, AT_RIGHT, "%s%zu error%s, %zu warning%s%s", play, errors,
                  errors == 1 ? "" : "s", count - errors, count - errors == 1 ? "" : "s",
                  count == 0                                  ? ""
                  : view->options->annotations.shows_problems ? "; click one to see it"
                                                              : "; F4 lists them");
}

static void show(viewer *view, page *layout)
{
    const level_report *report = report_of(view);
    annotation_request asked = view->options->annotations;
    if (!report) {
        if (asked.shows_problems || asked.shows_heat || view->options->shows_overview) {
            page_add_text(layout, AT_RIGHT, "checking the level");
        }
        return;
    }
    if (view->options->shows_overview) {
        return;
    }
    if (asked.shows_problems || (rules_of(view)->game && !view->tools->surface.text)) {
        show_summary(view, layout, report);
    }
    if (asked.shows_problems && report->problems.all.count > 0) {
        show_list(view, layout, &report->problems);
    }
    const heat_map *heat = &report->heat;
    if (asked.shows_heat && heat->samples.count == 0) {
        page_add_text(layout, AT_BOTTOM, "no heat map: %s",
                      view->tools->report.error.code
                          ? view->tools->report.error.message
                          : "it needs a map of Doom's format or a Quake level, with a start");
    } else if (asked.shows_heat) {
        page_add_text(layout, AT_BOTTOM, "%s: at most %d; violet is few, and yellow %d%s",
                      heat->measures->name, heat->most,
                      heat->measures->limit ? heat->measures->limit : heat->most,
                      heat->measures->limit ? "; red is over that limit" : "");
    }
}

const tool report_tool = {update, prepare, .show = show, .forget = forget};
