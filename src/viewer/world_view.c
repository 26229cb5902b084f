#include "viewer/world_view.h"

#include "formats/clv/world.h"
#include "platform/memory.h"

// A live frame starts to load no more chunks after this.
#define LOADING_MICROSECONDS 40000

typedef struct candidate {
    double distance;
    uint32_t placement_index;
} candidate;

typedef struct world_view {
    world *whole;
    renderer *host;
    streaming_mode streaming;
    renderer **renderers; // for each chunk, or NULL
    size_t *known_bytes;  // what each took when it was last drawn, or 0
    // Each has room for every placement.
    candidate *candidates;
    uint32_t *kept;
} world_view;

static void drop_renderer(void *context, uint32_t index)
{
    world_view *view = context;
    g_clear_pointer(&view->renderers[index], renderer_destroy);
    world_held(view->whole, index)->client_bytes = 0;
}

// A terrain's renderer grows and shrinks as it draws.
static void account_for(world_view *view, uint32_t index)
{
    held_chunk *held = world_held(view->whole, index);
    size_t bytes = view->renderers[index] ? renderer_bytes(view->renderers[index]) : 0;
    if (bytes != held->client_bytes) {
        held->client_bytes = bytes;
        view->known_bytes[index] = held_bytes(held);
        world_trim(view->whole, index);
    }
}

static renderer *need_renderer(world_view *view, uint32_t index, clv_error *error)
{
    const chunk *part = world_load(view->whole, index, NEED_TREE, error);
    if (part && !view->renderers[index]) {
        view->renderers[index] =
            renderer_create_guest(view->host, part->level.scene, part->level.tree, error);
        account_for(view, index);
        // The holes that unloaded chunks leave in the heap would stay resident.
        memory_trim_heap();
    }
    return part ? view->renderers[index] : NULL;
}

// The same frame in the placement's own coordinates.
static frame_settings frame_within(const frame_settings *settings, const placed_chunk *at)
{
    const transform *back = &at->inverse;
    const clv_camera *camera = &settings->camera;
    frame_settings own = *settings;
    own.camera.eye = transform_point(back, camera->eye);
    own.camera.target = transform_point(back, camera->target);
    own.camera.up = placed_direction(back, camera_axes_of(camera).up);
    own.greatest_distance /= at->scale;
    own.light = frame_light_of(settings);
    own.light.sky = placed_direction(back, own.light.sky);
    own.light.sun = placed_direction(back, own.light.sun);

    // What needs one tree for the whole picture is left out.
    frame_inspection *asked = &own.inspection;
    asked->scrub = SCRUB_OFF;
    asked->colors = asked->colors == COLOR_BY_OVERDRAW ? asked->colors : COLOR_BY_MATERIAL;
    asked->leaves_depths = false;
    asked->section = placed_plane(back, asked->section);
    for (size_t i = 0; i < COUNT_OF(asked->frozen_sides); i++) {
        asked->frozen_sides[i] = placed_plane(back, asked->frozen_sides[i]);
    }
    return own;
}

static int by_distance(const void *a, const void *b)
{
    const candidate *first = a, *second = b;
    return first->distance != second->distance
               ? (first->distance > second->distance) - (first->distance < second->distance)
               : (first->placement_index > second->placement_index) -
                     (first->placement_index < second->placement_index);
}

// Loads from the nearest placement on, until one does not fit, and leaves in `order` only the
// placements whose chunks are loaded. A chunk that has never been drawn is taken to be as large as
// the largest nearer one.
static bool keep_nearest(world_view *view, const clv_camera *camera, clv_indices *order,
                         frame_stats *stats, clv_error *error)
{
    world *whole = view->whole;
    for (size_t i = 0; i < order->count; i++) {
        clv_box box = world_placement(whole, order->items[i])->box;
        view->candidates[i] =
            (candidate){box_distance(box, camera->orthographic ? camera->target : camera->eye),
                        order->items[i]};
    }
    qsort(view->candidates, order->count, sizeof(candidate), by_distance);

    int64_t deadline = g_get_monotonic_time() + LOADING_MICROSECONDS;
    size_t bytes = 0, largest = 0;
    for (size_t i = 0; i < order->count; i++) {
        uint32_t index = world_placement(whole, view->candidates[i].placement_index)->placed.chunk;
        if (world_held(whole, index)->last_round == whole->round) {
            continue;
        }
        size_t expected = view->known_bytes[index] > 0 ? view->known_bytes[index] : largest;
        if (bytes > 0 && bytes + expected > whole->budget) {
            break;
        }
        if (bytes > 0 && !view->renderers[index] && g_get_monotonic_time() > deadline) {
            stats->is_unfinished = true;
            break;
        }
        if (!need_renderer(view, index, error)) {
            return false;
        }
        bytes += view->known_bytes[index];
        largest = MAX(largest, view->known_bytes[index]);
    }

    size_t count = 0;
    for (size_t i = 0; i < order->count; i++) {
        uint32_t index = world_placement(whole, order->items[i])->placed.chunk;
        view->kept[count] = order->items[i];
        count += view->renderers[index] != NULL;
    }
    stats->placements_left_out = stats->is_unfinished ? 0 : order->count - count;
    *order = (clv_indices){view->kept, count};
    return true;
}

static bool draw_world(void *context, const frame_settings *settings, const clv_view *seen,
                       frame_stats *stats, clv_error *error)
{
    world_view *view = context;
    world *whole = view->whole;
    world_begin_round(whole);
    clv_indices order = world_order(whole, seen);
    if (view->streaming == STREAM_LIVE &&
        !keep_nearest(view, &settings->camera, &order, stats, error)) {
        return false;
    }
    for (size_t i = 0; i < order.count; i++) {
        world_want(whole, world_placement(whole, order.items[i])->placed.chunk);
    }
    for (size_t i = 0; i < order.count; i++) {
        const placed_chunk *at = world_placement(whole, order.items[i]);
        renderer *drawer = need_renderer(view, at->placed.chunk, error);
        frame_settings own = frame_within(settings, at);
        frame_stats drawn;
        if (!drawer || !renderer_draw(drawer, &own, &drawn, error)) {
            return false;
        }
        account_for(view, at->placed.chunk);
        stats->fragments_drawn += drawn.fragments_drawn;
        stats->draw_calls += drawn.draw_calls;
    }
    return true;
}

static void destroy_view(void *context)
{
    world_view *view = context;
    for (uint32_t i = 0; i < view->whole->chunks->len; i++) {
        drop_renderer(view, i);
    }
    view->whole->on_unload = NULL;
    g_free(view->renderers);
    g_free(view->known_bytes);
    g_free(view->candidates);
    g_free(view->kept);
    g_free(view);
}

renderer *renderer_with_world(renderer *host, world *whole, streaming_mode streaming)
{
    if (!host || !whole) {
        return host;
    }
    world_view *view = g_new(world_view, 1);
    *view = (world_view){whole,
                         host,
                         streaming,
                         g_new0(renderer *, whole->chunks->len),
                         g_new0(size_t, whole->chunks->len),
                         g_new(candidate, whole->placements->len),
                         g_new(uint32_t, whole->placements->len)};
    whole->on_unload = drop_renderer;
    whole->client = view;
    renderer_guests guests = {draw_world, destroy_view, view, false};
    for (uint32_t i = 0; i < whole->chunks->len; i++) {
        guests.are_animated |= world_chunk(whole, i)->summary.is_animated;
    }
    renderer_set_guests(host, guests);
    return host;
}
