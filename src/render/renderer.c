#include "render/renderer.h"

#include "query/clearance.h"
#include "query/order.h"
#include "query/terrain_query.h"
#include "render/mesh.h"
#include "render/peel.h"
#include "render/terrain_mesh.h"

const char *const draw_mode_names[] = {"hybrid", "bsp", "zbuffer", "none", "peel", NULL};
const char *const terrain_light_names[] = {"both", "primary", "secondary", "neither", NULL};

// Indices on the GPU.
typedef struct draw_list {
    GLuint buffer;
    size_t index_count, part_count;
} draw_list;

typedef enum list_name {
    // Filled every frame.
    LIST_FRONT_TO_BACK,
    LIST_BACK_TO_FRONT,
    // In file order, and filled once, when first drawn.
    LIST_ONE_SIDED,
    LIST_TWO_SIDED,
    LIST_TRANSLUCENT,
    LIST_EVERYTHING,
    LIST_OUTLINES,
    LIST_COUNT,
} list_name;

struct renderer {
    const clv_scene *scene;
    const clv_tree *tree;
    clv_order *order;
    surface_table table;
    surface_shader shader;
    mesh geometry;
    terrain_mesh land;
    slot_finder slots; // with terrain and a tree
    target picture;
    peeler layers;
    draw_list lists[LIST_COUNT];
    index_array indices; // has room for every triangle, so a frame allocates nothing

    // Of the frame being drawn.
    const frame_settings *settings;
    frame_stats stats;
};

static const float NO_SHIFT[2] = {0, 0};

renderer *renderer_create(const clv_scene *scene, const clv_tree *tree, clv_error *error)
{
    renderer *drawer = ALLOCATE(renderer, 1);
    if (!drawer) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    local_frame frame = local_frame_for(scene->bounds);
    *drawer = (renderer){.scene = scene,
                         .tree = tree,
                         .order = tree ? clv_order_create(tree) : NULL,
                         .shader = {.table = &drawer->table,
                                    .frame = frame,
                                    .tolerance = scene->tolerance,
                                    .ground = scene->ground}};
    if (!surface_table_create(&drawer->table, scene, tree, &frame, error) ||
        !mesh_create(&drawer->geometry, scene, tree, drawer->table.row_of_polygon, &frame, error) ||
        (scene->ground && !terrain_mesh_create(&drawer->land, scene, &frame, error)) ||
        !(((drawer->order || !tree) &&
           (!tree || !scene->ground || slot_finder_create(&drawer->slots, tree)) &&
           ARRAY_RESERVE(drawer->indices, drawer->geometry.triangles.count)) ||
          FAIL_MEMORY(error)) ||
        !gl_check("loading the level", error)) {
        renderer_destroy(drawer);
        return NULL;
    }
    return drawer;
}

void renderer_destroy(renderer *drawer)
{
    if (!drawer) {
        return;
    }
    for (int i = 0; i < LIST_COUNT; i++) {
        glDeleteBuffers(1, &drawer->lists[i].buffer);
    }
    ARRAY_FREE(drawer->indices);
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

static void append_part(renderer *drawer, mesh_part part)
{
    const uint32_t *from = drawer->geometry.triangles.items + part.first;
    uint32_t *to = drawer->indices.items + drawer->indices.count;
    for (uint32_t i = 0; i < part.count; i += 3) {
        memcpy(to + i, from + i, 3 * sizeof *to);
    }
    drawer->indices.count += part.count;
}

// Moves the gathered indices to the GPU.
static void upload(renderer *drawer, list_name name, size_t part_count)
{
    draw_list *list = &drawer->lists[name];
    if (!list->buffer) {
        glGenBuffers(1, &list->buffer);
    }
    glBindBuffer(GL_COPY_WRITE_BUFFER, list->buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)(drawer->indices.count * sizeof(uint32_t)),
                 drawer->indices.items, name < LIST_ONE_SIDED ? GL_STREAM_DRAW : GL_STATIC_DRAW);
    list->index_count = drawer->indices.count;
    list->part_count = part_count;
    drawer->indices.count = 0;
}

// One- and two-sided parts are mixed in the tree's order, so backs are left out here, not by GL.
static bool is_shown(const renderer *drawer, mesh_part part, const clv_view *view)
{
    return part.one_sided_polygon == NO_INDEX || drawer->settings->xray ||
           view_faces(view, drawer->tree->planes.items[part.one_sided_polygon]);
}

static void fill_ordered(renderer *drawer, list_name name, const mesh_part *parts,
                         clv_indices order, const clv_view *view)
{
    size_t count = 0;
    for (size_t i = 0; i < order.count; i++) {
        mesh_part part = parts[order.items[i]];
        if (is_shown(drawer, part, view)) {
            append_part(drawer, part);
            count++;
        }
    }
    upload(drawer, name, count);
}

static const draw_list *filled(renderer *drawer, list_name name)
{
    if (!drawer->lists[name].buffer) {
        size_t count = 0;
        for (size_t i = 0; i < drawer->scene->polygons.count; i++) {
            const material *look = scene_material_of(drawer->scene, i);
            list_name home = material_is_translucent(look) ? LIST_TRANSLUCENT
                             : look->two_sided             ? LIST_TWO_SIDED
                                                           : LIST_ONE_SIDED;
            if (name == home || name == LIST_EVERYTHING) {
                append_part(drawer, drawer->geometry.polygons.items[i]);
                count++;
            }
        }
        upload(drawer, name, count);
    }
    return &drawer->lists[name];
}

static void draw_indices(renderer *drawer, list_name name, size_t first, size_t end)
{
    if (first == end) {
        return;
    }
    glBindVertexArray(drawer->geometry.vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, drawer->lists[name].buffer);
    drawer->stats.draw_calls +=
        gl_draw_indices(name == LIST_OUTLINES ? GL_LINES : GL_TRIANGLES, first, end);
}

static void draw(renderer *drawer, list_name name)
{
    const draw_list *list = filled(drawer, name);
    draw_indices(drawer, name, 0, list->index_count);
    drawer->stats.fragments_drawn += list->part_count;
}

// A little deeper than it is, so that polygons which lie on it win.
static void draw_opaque_terrain(renderer *drawer)
{
    glEnable(GL_POLYGON_OFFSET_FILL);
    terrain_mesh_draw_all(&drawer->land, &drawer->shader, &drawer->stats);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

// Draws the back-to-front list, which was filled from `order`, with the terrain in its slots.
static void draw_among_terrain(renderer *drawer, clv_indices order, const clv_view *view)
{
    size_t next = 0, drawn = 0, end = 0;
    for (size_t i = 0; i < drawer->land.runs.count; i++) {
        const terrain_run *run = &drawer->land.runs.items[i];
        for (; next < order.count && drawer->slots.ranks[order.items[next]] < run->slot; next++) {
            mesh_part part = drawer->geometry.fragments.items[order.items[next]];
            end += is_shown(drawer, part, view) ? part.count : 0;
        }
        draw_indices(drawer, LIST_BACK_TO_FRONT, drawn, end);
        drawn = end;
        surface_shader_switch(&drawer->shader, true);
        terrain_mesh_draw(&drawer->land, run, &drawer->stats);
        surface_shader_switch(&drawer->shader, false);
    }
    const draw_list *list = &drawer->lists[LIST_BACK_TO_FRONT];
    draw_indices(drawer, LIST_BACK_TO_FRONT, drawn, list->index_count);
    drawer->stats.fragments_drawn += list->part_count;
}

static void draw_opaque_unordered(void *context)
{
    renderer *drawer = context;
    if (!drawer->settings->xray) {
        glEnable(GL_CULL_FACE);
        draw(drawer, LIST_ONE_SIDED);
        glDisable(GL_CULL_FACE);
        draw(drawer, LIST_TWO_SIDED);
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

// With no frustum.
static clv_view view_of(const camera *lens)
{
    return (clv_view){.eye = lens->parallel ? vec3_sub(lens->eye, lens->target) : lens->eye,
                      .parallel = lens->parallel};
}

static bool fill_terrain(renderer *drawer, clv_error *error)
{
    const frame_settings *settings = drawer->settings;
    clv_view view = view_of(&settings->camera);
    bool needs_slots = mode_uses_tree(settings->mode) && !draws_opaque_first(settings);
    if (needs_slots) {
        slot_finder_look(&drawer->slots, &view);
    }
    return terrain_mesh_fill(&drawer->land, settings, &view, needs_slots ? &drawer->slots : NULL,
                             error);
}

static void draw_by_tree(renderer *drawer)
{
    const frame_settings *settings = drawer->settings;
    const camera *lens = &settings->camera;
    clv_plane sides[4];
    camera_frustum(lens, settings->width, settings->height, sides);
    clv_view view = view_of(lens);
    view.frustum = sides;
    view.frustum_plane_count = settings->no_cull ? 0 : COUNT_OF(sides);

    bool has_opaque_pass = draws_opaque_first(settings);
    if (has_opaque_pass) {
        fill_ordered(drawer, LIST_FRONT_TO_BACK, drawer->geometry.polygons.items,
                     order_opaque_polygons(drawer->order, &view), &view);
        draw(drawer, LIST_FRONT_TO_BACK);
        draw_opaque_terrain(drawer);
    }
    clv_indices blended = has_opaque_pass ? order_translucent_fragments(drawer->order, &view)
                                          : clv_order_back_to_front(drawer->order, &view);
    fill_ordered(drawer, LIST_BACK_TO_FRONT, drawer->geometry.fragments.items, blended, &view);
    start_blending();
    if (has_opaque_pass) {
        draw(drawer, LIST_BACK_TO_FRONT);
    } else {
        draw_among_terrain(drawer, blended, &view);
    }
}

static bool draw_without_tree(renderer *drawer, clv_error *error)
{
    draw_opaque_unordered(drawer);
    start_blending();
    size_t count = filled(drawer, translucent_list(drawer))->part_count +
                   (drawer->settings->xray ? drawer->land.indices.count / 3 : 0);
    if (drawer->settings->mode != MODE_PEEL || count == 0) {
        draw_translucent_unordered(drawer);
        return true;
    }
    size_t drawn_once = drawer->stats.fragments_drawn + count;
    peel_subject subject = {draw_opaque_unordered, draw_translucent_unordered, drawer, count};
    bool done =
        peel_translucent(&drawer->layers, &drawer->picture, &drawer->shader, &subject, error);
    drawer->stats.fragments_drawn = drawn_once;
    return done;
}

static bool fill_outlines(renderer *drawer, clv_error *error)
{
    const mesh *geometry = &drawer->geometry;
    const mesh_part *parts = drawer->tree ? geometry->fragments.items : geometry->polygons.items;
    size_t count = drawer->tree ? geometry->fragments.count : geometry->polygons.count;
    for (size_t i = 0; i < count; i++) {
        if (!mesh_append_outline(geometry, parts[i], &drawer->indices)) {
            drawer->indices.count = 0;
            return FAIL_MEMORY(error);
        }
    }
    upload(drawer, LIST_OUTLINES, 0);
    return true;
}

// Opaque surfaces hide outlines in every mode, through a depth pass of their own.
static bool draw_outlines(renderer *drawer, clv_error *error)
{
    if ((!drawer->lists[LIST_OUTLINES].buffer && !fill_outlines(drawer, error)) ||
        !surface_shader_use(&drawer->shader, PASS_PLAIN, NO_SHIFT, error)) {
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

    if (!surface_shader_use(&drawer->shader, PASS_OUTLINE, NO_SHIFT, error)) {
        return false;
    }
    start_blending();
    draw(drawer, LIST_OUTLINES);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    terrain_mesh_draw_all(&drawer->land, &drawer->shader, &drawer->stats);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    drawer->stats.fragments_drawn = drawn;
    return true;
}

static void clear_picture(const frame_settings *settings)
{
    const uint8_t *background = settings->background;
    glClearColor(background[0] / 255.0F, background[1] / 255.0F, background[2] / 255.0F, 1);
    glClearDepth(1);
    glDepthMask(GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    (mode_uses_depth(settings->mode) ? glEnable : glDisable)(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glPolygonOffset(1.0F / 64, 8);
    glDisable(GL_DITHER);
    glDisable(GL_BLEND);
}

bool renderer_draw(renderer *drawer, const frame_settings *settings, frame_stats *stats,
                   clv_error *error)
{
    if (mode_uses_tree(settings->mode) && !drawer->tree) {
        return FAIL(error, CLV_ERROR_ARGUMENT, "the %s mode needs a tree",
                    draw_mode_names[settings->mode]);
    }
    clv_vec3 eye = settings->camera.eye;
    double clearance =
        drawer->tree ? tree_clearance(drawer->tree, eye) : scene_clearance(drawer->scene, eye);
    if (drawer->scene->ground) {
        // A coarse patch can be nearer than the tiles that it stands for.
        clearance = lesser(clearance, terrain_clearance(drawer->scene->ground, eye) / 2);
    }
    drawer->shader.depths =
        camera_depth_range(&settings->camera, (double)settings->width / settings->height,
                           drawer->scene->bounds, clearance);
    drawer->settings = drawer->shader.settings = settings;
    drawer->stats = (frame_stats){0};
    surface_table_animate(&drawer->table, settings->time);
    if (!target_prepare(&drawer->picture, settings->width, settings->height, settings->samples,
                        error) ||
        (drawer->scene->ground && !fill_terrain(drawer, error)) ||
        !surface_shader_use(&drawer->shader, PASS_PLAIN, NO_SHIFT, error)) {
        return false;
    }
    clear_picture(settings);
    if (mode_uses_tree(settings->mode)) {
        draw_by_tree(drawer);
    } else if (!draw_without_tree(drawer, error)) {
        return false;
    }
    bool done = (!settings->outlines || draw_outlines(drawer, error)) && gl_check("drawing", error);
    *stats = drawer->stats;
    return done;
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
