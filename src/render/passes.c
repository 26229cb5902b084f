// Drawing the lists of a frame, in the passes that its mode needs.
#include "render/renderer_state.h"

static const float NO_SHIFT[2] = {0, 0};

static void draw(renderer *drawer, list_name name)
{
    draw_lists_draw(&drawer->lists, name, &drawer->stats);
}

// A little deeper than it is, so that polygons which lie on it win.
static void draw_opaque_terrain(renderer *drawer)
{
    glEnable(GL_POLYGON_OFFSET_FILL);
    terrain_mesh_draw_all(&drawer->land, &drawer->shader, &drawer->stats);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

// Each of the terrain's runs comes at its break in the back-to-front list.
static void draw_among_terrain(renderer *drawer, order_mark from, order_mark to)
{
    const index_array *breaks = &drawer->lists.breaks;
    size_t drawn = from.indices;
    for (size_t i = from.runs; i < to.runs; drawn = breaks->items[i++]) {
        draw_lists_draw_range(&drawer->lists, LIST_BACK_TO_FRONT, drawn, breaks->items[i],
                              &drawer->stats);
        surface_shader_switch(&drawer->shader, true);
        terrain_mesh_draw(&drawer->land, &drawer->land.runs.items[i], &drawer->stats);
        surface_shader_switch(&drawer->shader, false);
    }
    draw_lists_draw_range(&drawer->lists, LIST_BACK_TO_FRONT, drawn, to.indices, &drawer->stats);
}

// The nearest steps are still drawn from the back, which gives the same picture as putting each
// behind those before it.
static void draw_scrubbed(renderer *drawer)
{
    const frame_inspection *asked = &drawer->settings->inspection;
    const order_mark *marks = drawer->lists.marks.items;
    size_t total = drawer->lists.marks.count - 1;
    size_t steps = asked->scrub_steps < total ? asked->scrub_steps : total;
    size_t first = asked->scrub == SCRUB_BACK_TO_FRONT ? 0 : total - steps;
    draw_among_terrain(drawer, marks[first], marks[first + steps]);
    drawer->stats.fragments_drawn = steps;
    drawer->stats.scrub_step_count = total;
    if (steps > 0) {
        drawer->stats.scrubbed_fragment =
            marks[asked->scrub == SCRUB_BACK_TO_FRONT ? steps : first + 1].fragment;
    }
}

static void draw_opaque_unordered(void *context)
{
    renderer *drawer = context;
    if (!drawer->settings->xray) {
        (drawer->settings->inspection.shows_backs ? glDisable : glEnable)(GL_CULL_FACE);
        draw(drawer, LIST_ONE_SIDED);
        glDisable(GL_CULL_FACE);
        draw(drawer, LIST_TWO_SIDED);
        draw(drawer, LIST_MOVING_OPAQUE);
        draw_opaque_terrain(drawer);
    }
}

static list_name translucent_list(const renderer *drawer)
{
    return drawer->settings->xray ? LIST_EVERYTHING : LIST_TRANSLUCENT;
}

static void draw_translucent_unordered(void *context)
{
    renderer *drawer = context;
    draw(drawer, translucent_list(drawer));
    draw(drawer, LIST_MOVING_TRANSLUCENT);
    if (drawer->settings->xray) {
        terrain_mesh_draw_all(&drawer->land, &drawer->shader, &drawer->stats);
    }
}

static void start_blending(void)
{
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
}

static void draw_by_tree(renderer *drawer)
{
    if (draws_opaque_first(drawer->settings)) {
        draw(drawer, LIST_FRONT_TO_BACK);
        draw(drawer, LIST_MOVING_OPAQUE);
        draw_opaque_terrain(drawer);
    }
    start_blending();
    if (drawer->settings->inspection.scrub != SCRUB_OFF) {
        draw_scrubbed(drawer);
        return;
    }
    const draw_list *list = &drawer->lists.all[LIST_BACK_TO_FRONT];
    draw_among_terrain(
        drawer, (order_mark){0},
        (order_mark){(uint32_t)list->index_count, .runs = (uint32_t)drawer->lists.breaks.count});
    drawer->stats.fragments_drawn += list->part_count;
}

static bool draw_without_tree(renderer *drawer, clv_error *error)
{
    draw_opaque_unordered(drawer);
    start_blending();
    size_t count = draw_lists_get(&drawer->lists, translucent_list(drawer))->part_count +
                   drawer->lists.all[LIST_MOVING_TRANSLUCENT].part_count +
                   (drawer->settings->xray ? drawer->land.indices.count / 3 : 0);
    if (drawer->settings->mode != MODE_PEEL || count == 0) {
        draw_translucent_unordered(drawer);
        return true;
    }
    size_t drawn_once = drawer->stats.fragments_drawn + count;
    peel_subject subject = {draw_opaque_unordered, draw_translucent_unordered, drawer, count};
    bool done = peel_translucent(&drawer->host->layers, &drawer->host->picture, &drawer->shader,
                                 &subject, error);
    drawer->stats.fragments_drawn = drawn_once;
    return done;
}

// Opaque surfaces hide outlines and marks in every mode, through a depth pass of their own.
static bool draw_depths(renderer *drawer, clv_error *error)
{
    if (!surface_shader_use(&drawer->shader, PASS_PLAIN, NO_SHIFT, error)) {
        return false;
    }
    size_t drawn = drawer->stats.fragments_drawn;
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glClearDepth(1);
    glClear(GL_DEPTH_BUFFER_BIT);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5F, 16);
    draw_opaque_unordered(drawer);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    drawer->stats.fragments_drawn = drawn;
    return true;
}

static bool draw_outlines(renderer *drawer, clv_error *error)
{
    const insertion *moving =
        mode_uses_tree(drawer->settings->mode) ? &drawer->moving.inserted : NULL;
    if (!(draw_lists_fill_outlines(&drawer->lists, moving) || FAIL_MEMORY(error)) ||
        !surface_shader_use(&drawer->shader, PASS_OUTLINE, NO_SHIFT, error)) {
        return false;
    }
    size_t drawn = drawer->stats.fragments_drawn;
    start_blending();
    draw(drawer, LIST_OUTLINES);
    draw(drawer, LIST_MOVING_OUTLINES);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    draw(drawer, LIST_MOVING_OPAQUE);
    draw(drawer, LIST_MOVING_TRANSLUCENT);
    terrain_mesh_draw_all(&drawer->land, &drawer->shader, &drawer->stats);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    drawer->stats.fragments_drawn = drawn;
    return true;
}

static void clear_picture(const frame_settings *settings, bool keeps_colors)
{
    bool counts = settings->inspection.colors == COLOR_BY_OVERDRAW;
    const uint8_t black[3] = {0}, *background = counts ? black : settings->background;
    glClearColor(background[0] / 255.0F, background[1] / 255.0F, background[2] / 255.0F, 1);
    glClearDepth(1);
    glDepthMask(GL_TRUE);
    glClear((keeps_colors ? 0 : GL_COLOR_BUFFER_BIT) | GL_DEPTH_BUFFER_BIT);
    (mode_uses_depth(settings->mode) ? glEnable : glDisable)(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glPolygonOffset(1.0F / 64, 8);
    glDisable(GL_DITHER);
    (counts ? glEnable : glDisable)(GL_BLEND);
}

bool renderer_draw(renderer *drawer, const frame_settings *settings, frame_stats *stats,
                   clv_error *error)
{
    if (mode_uses_tree(settings->mode) && !drawer->tree) {
        return FAIL(error, CLV_ERROR_ARGUMENT, "the %s mode needs a tree",
                    draw_mode_names[settings->mode]);
    }
    if (!target_prepare(&drawer->host->picture, settings->width, settings->height,
                        settings->samples, error) ||
        !renderer_choose(drawer, settings, error) ||
        !surface_shader_use(&drawer->shader, PASS_PLAIN, NO_SHIFT, error)) {
        return false;
    }
    clear_picture(settings, drawer->host != drawer);
    if (mode_uses_tree(settings->mode)) {
        draw_by_tree(drawer);
    } else if (!draw_without_tree(drawer, error)) {
        return false;
    }
    bool done = (!needs_depth_pass(settings) || draw_depths(drawer, error)) &&
                (!settings->outlines || draw_outlines(drawer, error)) && gl_check("drawing", error);
    glDisable(GL_CLIP_DISTANCE0);
    if (done && drawer->guests.draw) {
        done = drawer->guests.draw(drawer->guests.context, settings, &drawer->view, &drawer->stats,
                                   error);
        // The last guest's depths mean nothing to what is drawn next.
        clear_picture(settings, true);
    }
    *stats = drawer->stats;
    return done;
}
