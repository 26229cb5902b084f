#include "render/renderer.h"

#include "query/clearance.h"
#include "query/pose_query.h"
#include "query/terrain_query.h"
#include "render/lists.h"
#include "render/moving.h"
#include "render/peel.h"
#include "render/terrain_mesh.h"

const char *const draw_mode_names[] = {"hybrid", "bsp", "zbuffer", "none", "peel", NULL};
const char *const terrain_light_names[] = {"both", "primary", "secondary", "neither", NULL};

struct renderer {
    const clv_scene *scene;
    const clv_tree *tree;
    clv_order *order;
    surface_table table;
    surface_shader shader;
    mesh geometry;
    terrain_mesh land;
    slot_finder slots; // with a tree, and terrain or poses to go into it
    occlusion walls;   // made when first used
    moving_things moving;
    target picture;
    peeler layers;
    draw_lists lists;
    renderer *host; // whose picture and peeler are used: itself, unless it is a guest
    renderer_guests guests;

    // Of the frame being drawn.
    const frame_settings *settings;
    clv_plane frustum[4];
    clv_view view;
    occlusion *hiding; // `walls`, or NULL
    frame_stats stats;
};

static const float NO_SHIFT[2] = {0, 0};

static bool prepare_slots(renderer *drawer, const clv_scene *moving)
{
    return !drawer->tree || !(drawer->scene->ground || scene_has_poses(moving)) ||
           slot_finder_create(&drawer->slots, drawer->tree);
}

renderer *renderer_create(const clv_scene *scene, const clv_tree *tree, clv_error *error)
{
    renderer *drawer = ALLOCATE(renderer, 1);
    if (!drawer) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    local_frame frame = local_frame_for(scene->bounds);
    *drawer = (renderer){.host = drawer,
                         .scene = scene,
                         .tree = tree,
                         .order = tree ? clv_order_create(tree) : NULL,
                         .shader = {.table = &drawer->table,
                                    .frame = frame,
                                    .tolerance = scene->tolerance,
                                    .ground = scene->ground}};
    if (!surface_table_create(&drawer->table, scene, tree, &frame, error) ||
        !mesh_create(&drawer->geometry, scene, tree, NULL, drawer->table.row_of_polygon, &frame,
                     error) ||
        (scene->ground && !terrain_mesh_create(&drawer->land, scene, &frame, error)) ||
        !(((drawer->order || !tree) && prepare_slots(drawer, scene) &&
           draw_lists_create(&drawer->lists, &drawer->geometry, scene, tree)) ||
          FAIL_MEMORY(error)) ||
        !moving_create(&drawer->moving, scene, error) || !gl_check("loading the level", error)) {
        renderer_destroy(drawer);
        return NULL;
    }
    return drawer;
}

renderer *renderer_create_guest(renderer *host, const clv_scene *scene, const clv_tree *tree,
                                clv_error *error)
{
    renderer *drawer = renderer_create(scene, tree, error);
    if (drawer) {
        drawer->host = host;
        surface_shader_share(&drawer->shader, &host->shader);
    }
    return drawer;
}

void renderer_set_guests(renderer *host, renderer_guests guests)
{
    host->guests = guests;
}

size_t renderer_bytes(const renderer *drawer)
{
    // Triangles are in the mesh, in the list being gathered, and in that list on the GPU. With its
    // mipmaps and the gaps in the atlas, an image takes about twice its size.
    size_t bytes =
        mesh_bytes(&drawer->geometry) + 3 * sizeof(uint32_t) * drawer->geometry.triangles.count;
    // An order keeps a plane and a few indices for each fragment.
    bytes += drawer->tree ? 40 * drawer->tree->fragments.count : 0;
    bytes += terrain_pages_bytes(&drawer->land.pages);
    for (size_t i = 0; i < drawer->scene->images.count; i++) {
        const image *picture = &drawer->scene->images.items[i];
        bytes += 8 * (size_t)picture->width * (size_t)picture->height;
    }
    return bytes;
}

void renderer_destroy(renderer *drawer)
{
    if (!drawer) {
        return;
    }
    if (drawer->guests.destroy) {
        drawer->guests.destroy(drawer->guests.context);
    }
    draw_lists_free(&drawer->lists);
    moving_free(&drawer->moving);
    occlusion_free(&drawer->walls);
    peeler_free(&drawer->layers);
    target_free(&drawer->picture);
    mesh_free(&drawer->geometry);
    terrain_mesh_free(&drawer->land);
    slot_finder_free(&drawer->slots);
    surface_shader_free(&drawer->shader);
    surface_table_free(&drawer->table);
    clv_order_destroy(drawer->order);
    free(drawer);
}

bool renderer_set_paint(renderer *drawer, const paint_coat *coat, clv_error *error)
{
    const bool *hides_polygon = drawer->lists.hides_polygon;
    draw_lists_free(&drawer->lists);
    drawer->lists = (draw_lists){0};
    mesh_free(&drawer->geometry);
    bool done =
        mesh_create(&drawer->geometry, drawer->scene, drawer->tree, coat,
                    drawer->table.row_of_polygon, &drawer->shader.frame, error) &&
        (draw_lists_create(&drawer->lists, &drawer->geometry, drawer->scene, drawer->tree) ||
         FAIL_MEMORY(error));
    draw_lists_hide(&drawer->lists, hides_polygon);
    return done;
}

bool renderer_set_cast(renderer *drawer, const clv_scene *cast, const bool *hides_polygon,
                       clv_error *error)
{
    const clv_scene *moving = cast ? cast : drawer->scene;
    draw_lists_hide(&drawer->lists, hides_polygon);
    slot_finder_free(&drawer->slots);
    drawer->slots = (slot_finder){0};
    return (prepare_slots(drawer, moving) || FAIL_MEMORY(error)) &&
           moving_set_cast(&drawer->moving, moving, error);
}

const bool *renderer_hidden_polygons(const renderer *drawer)
{
    return drawer->lists.hides_polygon;
}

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

static bool draws_opaque_first(const frame_settings *settings)
{
    return settings->mode == MODE_HYBRID && !settings->xray;
}

static bool needs_depth_pass(const frame_settings *settings)
{
    return settings->outlines ||
           (settings->inspection.leaves_depths && !mode_uses_depth(settings->mode));
}

static void look(renderer *drawer, const frame_settings *settings)
{
    const camera *lens = &settings->camera;
    drawer->settings = drawer->shader.settings = settings;
    drawer->stats = (frame_stats){.scrubbed_fragment = NO_INDEX};
    frame_frustum(settings, drawer->frustum);
    drawer->view =
        (clv_view){.eye = lens->parallel ? vec3_sub(lens->eye, lens->target) : lens->eye,
                   .parallel = lens->parallel,
                   .frustum = drawer->frustum,
                   .frustum_plane_count = settings->no_cull ? 0 : COUNT_OF(drawer->frustum)};
}

static void choose_depths(renderer *drawer)
{
    const frame_settings *settings = drawer->settings;
    clv_vec3 eye = settings->camera.eye;
    double clearance =
        drawer->tree ? tree_clearance(drawer->tree, eye) : scene_clearance(drawer->scene, eye);
    if (drawer->scene->ground) {
        // A coarse patch can be nearer than the tiles that it stands for.
        clearance = lesser(clearance, terrain_clearance(drawer->scene->ground, eye) / 2);
    }
    drawer->stats.depths = drawer->shader.depths = camera_depth_range(
        &settings->camera, (double)settings->width / settings->height, drawer->moving.bounds,
        poses_clearance(&drawer->moving.poses, eye, clearance));
}

static bool find_hidden(renderer *drawer)
{
    const frame_settings *settings = drawer->settings;
    drawer->hiding = frame_uses_occlusion(settings, drawer->scene->bounds) ? &drawer->walls : NULL;
    if (!drawer->hiding) {
        return true;
    }
    camera_axes axes = camera_axes_of(&settings->camera);
    // Wider by a pixel, as the frustum is.
    sight view = {.eye = settings->camera.eye,
                  .right = axes.right,
                  .up = axes.up,
                  .forward = axes.forward,
                  .width = settings->width + 2,
                  .height = settings->height + 2,
                  .focal_length = settings->height / (2 * camera_half_height(&settings->camera)),
                  .near = drawer->shader.depths.near};
    return (drawer->walls.tree || occlusion_create(&drawer->walls, drawer->tree)) &&
           occlusion_look(&drawer->walls, view, drawer->lists.hides_polygon);
}

static pose_filter filter_for(const renderer *drawer, unsigned wanted)
{
    return (pose_filter){&drawer->view, wanted,
                         drawer->settings->xray || drawer->settings->inspection.shows_backs,
                         drawer->hiding};
}

static bool fill_terrain(renderer *drawer, slot_finder *finder, clv_error *error)
{
    return !drawer->scene->ground ||
           terrain_mesh_fill(&drawer->land, drawer->settings, &drawer->view, finder, error);
}

// Movers fall through the tree, and terrain through both unless the depth buffer sees to it.
static bool fill_back_to_front(renderer *drawer, clv_error *error)
{
    bool takes_all = !draws_opaque_first(drawer->settings);
    bool takes_terrain = takes_all && drawer->scene->ground;
    pose_filter filter = filter_for(drawer, takes_all ? HOLDS_ANY : HOLDS_TRANSLUCENT);
    merged_order order = {.moving = &drawer->moving.inserted,
                          .land = takes_terrain ? &drawer->land : NULL,
                          .marks_steps = drawer->settings->inspection.scrub != SCRUB_OFF};
    if (takes_terrain || scene_has_poses(drawer->moving.poses.scene)) {
        order.fragments = slot_finder_look(&drawer->slots, &drawer->view, filter.wanted);
        order.ranks = drawer->slots.ranks;
        if (!insertion_fill(&drawer->moving.inserted, &drawer->moving.poses, &drawer->slots,
                            &filter, takes_terrain, error)) {
            return false;
        }
    } else {
        order.fragments = (takes_all ? clv_order_back_to_front
                                     : order_translucent_fragments)(drawer->order, &drawer->view);
    }
    order.fragments = occlusion_keep_fragments(drawer->hiding, order.fragments);
    return fill_terrain(drawer, takes_terrain ? &drawer->slots : NULL, error) &&
           (draw_lists_fill_merged(&drawer->lists, &order, &filter) || FAIL_MEMORY(error));
}

static bool fill_lists(renderer *drawer, clv_error *error)
{
    const frame_settings *settings = drawer->settings;
    const pose_set *poses = &drawer->moving.poses;
    bool by_tree = mode_uses_tree(settings->mode);
    bool draws_opaque =
        !settings->xray && (settings->mode != MODE_BSP || needs_depth_pass(settings));
    pose_filter opaque = filter_for(drawer, draws_opaque ? HOLDS_OPAQUE : 0);
    pose_filter blended = filter_for(drawer, by_tree          ? 0
                                             : settings->xray ? HOLDS_ANY
                                                              : HOLDS_TRANSLUCENT);
    if (draws_opaque_first(settings)) {
        clv_indices in_view = order_opaque_polygons(drawer->order, &drawer->view);
        draw_lists_fill_polygons(&drawer->lists, occlusion_keep_polygons(drawer->hiding, in_view),
                                 &opaque);
    }
    return (by_tree ? fill_back_to_front(drawer, error) : fill_terrain(drawer, NULL, error)) &&
           ((draw_lists_fill_moving(&drawer->lists, LIST_MOVING_OPAQUE, poses, &opaque) &&
             draw_lists_fill_moving(&drawer->lists, LIST_MOVING_TRANSLUCENT, poses, &blended) &&
             mesh_set_moving(&drawer->geometry, poses, &drawer->shader.frame)) ||
            FAIL_MEMORY(error));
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
    look(drawer, settings);
    surface_table_animate(&drawer->table, settings->time);
    if (!moving_update(&drawer->moving, settings, &drawer->view, &drawer->table, error)) {
        return false;
    }
    choose_depths(drawer);
    if (!target_prepare(&drawer->host->picture, settings->width, settings->height,
                        settings->samples, error) ||
        !(find_hidden(drawer) || FAIL_MEMORY(error)) || !fill_lists(drawer, error) ||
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

bool renderer_is_animated(const renderer *drawer)
{
    return drawer->moving.is_animated || drawer->guests.are_animated;
}

const pose_set *renderer_poses(const renderer *drawer)
{
    return &drawer->moving.poses;
}

void renderer_resume(const renderer *drawer)
{
    glBindFramebuffer(GL_FRAMEBUFFER, drawer->picture.framebuffer);
}

void renderer_finish(void)
{
    glFinish();
}

uint8_t *renderer_read(const renderer *drawer, clv_error *error)
{
    uint8_t *pixels = malloc(3 * (size_t)drawer->picture.width * (size_t)drawer->picture.height);
    if (!pixels) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    target_read(&drawer->picture, pixels);
    if (!gl_check("reading the picture", error)) {
        free(pixels);
        return NULL;
    }
    return pixels;
}

void renderer_show(const renderer *drawer)
{
    target_show(&drawer->picture);
}
