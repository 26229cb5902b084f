// Drawing the lists of a frame, in the passes that its mode needs.
#include "render/renderer.h"
#include "render/renderer_state.h"

static const float NO_SHIFT[2] = {0, 0};

// Polygon offsets, as glPolygonOffset takes them: by the depth's slope over a pixel, and in the
// smallest steps of depth. Terrain gives way to polygons that lie on it, by just the rasteriser's
// rounding. Under a wireframe, surfaces give way by more than the width of a line.
#define TERRAIN_OFFSET_STEPS 8
#define LINE_OFFSET_SLOPE 1.5F
#define LINE_OFFSET_STEPS 16

static void draw(renderer *drawer, list_name name)
{
    gpu_lists_draw(&drawer->lists, name, &drawer->stats);
}

static void draw_opaque_terrain(renderer *drawer)
{
    glEnable(GL_POLYGON_OFFSET_FILL);
    terrain_mesh_draw_all(&drawer->terrains, &drawer->shader, &drawer->stats);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

// Draws a stretch of the back-to-front list, and each run of terrain at its break in that list.
static void draw_among_terrain(renderer *drawer, order_mark from, order_mark to)
{
    const index_array *breaks = &drawer->builder.merged.breaks;
    size_t drawn = from.indices;
    for (size_t first = from.runs, end = first; first < to.runs; first = end) {
        while (end < to.runs && breaks->items[end] == breaks->items[first]) {
            end++;
        }
        gpu_lists_draw_range(&drawer->lists, LIST_BACK_TO_FRONT, drawn, breaks->items[first],
                             &drawer->stats);
        terrain_mesh_draw(&drawer->terrains, &drawer->shader, first, end, &drawer->stats);
        drawn = breaks->items[first];
    }
    gpu_lists_draw_range(&drawer->lists, LIST_BACK_TO_FRONT, drawn, to.indices, &drawer->stats);
}

// Draws the first steps from one end of the order. Those from the near end are still drawn back
// to front, which gives the same picture as blending each under those before it.
static void draw_scrubbed(renderer *drawer)
{
    const frame_inspection *asked = &drawer->settings->inspection;
    const order_mark *marks = drawer->builder.merged.marks.items;
    size_t total = drawer->builder.merged.marks.count - 1;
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
        terrain_mesh_draw_all(&drawer->terrains, &drawer->shader, &drawer->stats);
    }
}

static void start_blending(void)
{
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
}

static void draw_by_tree(renderer *drawer)
{
    if (frame_draws_opaque_first(drawer->settings)) {
        draw(drawer, LIST_FRONT_TO_BACK);
        draw(drawer, LIST_MOVING_OPAQUE);
        draw_opaque_terrain(drawer);
    }
    start_blending();
    if (drawer->settings->inspection.scrub != SCRUB_OFF) {
        draw_scrubbed(drawer);
        return;
    }
    const gpu_list *list = &drawer->lists.all[LIST_BACK_TO_FRONT];
    draw_among_terrain(drawer, (order_mark){0},
                       (order_mark){(uint32_t)list->index_count,
                                    .runs = (uint32_t)drawer->builder.merged.breaks.count});
    drawer->stats.fragments_drawn += list->part_count;
}

static bool draw_without_tree(renderer *drawer, clv_error *error)
{
    draw_opaque_unordered(drawer);
    start_blending();
    size_t count = drawer->lists.all[translucent_list(drawer)].part_count +
                   drawer->lists.all[LIST_MOVING_TRANSLUCENT].part_count +
                   (drawer->settings->xray ? drawer->terrains.triangle_count : 0);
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

// Opaque surfaces hide the wireframe and the marks in every mode, through a depth pass of their
// own.
static bool draw_depths(renderer *drawer, clv_error *error)
{
    if (!surface_shader_use(&drawer->shader, PASS_PLAIN, NO_SHIFT, error)) {
        return false;
    }
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glClearDepth(1);
    glClear(GL_DEPTH_BUFFER_BIT);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(LINE_OFFSET_SLOPE, LINE_OFFSET_STEPS);
    draw_opaque_unordered(drawer);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    return true;
}

static bool draw_wireframe(renderer *drawer, clv_error *error)
{
    if (!surface_shader_use(&drawer->shader, PASS_WIREFRAME, NO_SHIFT, error)) {
        return false;
    }
    start_blending();
    draw(drawer, LIST_WIREFRAME);
    draw(drawer, LIST_MOVING_WIREFRAME);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    draw(drawer, LIST_MOVING_OPAQUE);
    draw(drawer, LIST_MOVING_TRANSLUCENT);
    terrain_mesh_draw_all(&drawer->terrains, &drawer->shader, &drawer->stats);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    return true;
}

static void clear_picture(const renderer *drawer, bool keeps_colors)
{
    const frame_settings *settings = drawer->settings;
    bool counts = settings->inspection.colors == COLOR_BY_OVERDRAW;
    const uint8_t black[3] = {0}, *background = counts ? black : settings->background;
    float color[] = {background[0] / 255.0F, background[1] / 255.0F, background[2] / 255.0F};
    frame_fog_cover(&drawer->shader.fog, settings, color);
    glClearColor(color[0], color[1], color[2], 1);
    glClearDepth(1);
    glDepthMask(GL_TRUE);
    glClear((keeps_colors ? 0 : GL_COLOR_BUFFER_BIT) | GL_DEPTH_BUFFER_BIT);
    (mode_uses_depth(settings->mode) ? glEnable : glDisable)(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glPolygonOffset((float)rounding_pixels(), TERRAIN_OFFSET_STEPS);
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
    // Blending into whole numbers would clamp a factor that brightens what is behind.
    bool has_floats = surface_table_has(&drawer->host->table, FEATURE_AMPLIFIES);
    if (!target_prepare(&drawer->host->picture, settings->width, settings->height,
                        settings->samples, has_floats ? GL_RGBA16F : GL_RGBA8, error) ||
        !renderer_prepare_frame(drawer, settings, error) ||
        !surface_shader_use(&drawer->shader, PASS_PLAIN, NO_SHIFT, error)) {
        return false;
    }
    clear_picture(drawer, drawer->host != drawer);
    if (drawer->host == drawer) {
        terrain_sky_draw(&drawer->terrains.sky, settings, &drawer->stats);
    }
    if (mode_uses_tree(settings->mode)) {
        draw_by_tree(drawer);
    } else if (!draw_without_tree(drawer, error)) {
        return false;
    }
    size_t drawn = drawer->stats.fragments_drawn; // the passes below draw the same fragments again
    bool done = (!frame_needs_depth_pass(settings) || draw_depths(drawer, error)) &&
                (!settings->wireframe || draw_wireframe(drawer, error)) &&
                gl_check("drawing", error);
    drawer->stats.fragments_drawn = drawn;
    glDisable(GL_CLIP_DISTANCE0);
    if (done && drawer->guests.draw) {
        done = drawer->guests.draw(drawer->guests.context, settings, &drawer->builder.view,
                                   &drawer->stats, error);
        // The last guest's depths mean nothing to what is drawn next.
        clear_picture(drawer, true);
    }
    *stats = drawer->stats;
    return done;
}
