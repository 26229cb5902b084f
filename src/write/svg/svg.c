// The parts are painted and tried against the cover from front to back, and those that show are
// written from back to front.
#include "write/svg/svg.h"

#include "geometry/cover.h"
#include "write/file.h"
#include "write/svg/markup.h"

// The near plane's distance, in tolerances. It only keeps the eye's own point out.
#define NEAR_TOLERANCES 0.01

typedef struct shown_part {
    const char *name;
    paint fill;
    index_range corners, line_ends; // in the drawing's pixels
} shown_part;

typedef struct drawing {
    const frame_settings *frame;
    view_parts all;
    painter artist;
    cover open;
    bool **inner_edges; // by owner_number, once asked for
    ARRAY(shown_part) shown;
    point_array pixels;

    // Of the part at hand.
    whole_face face;
    point_array clipped, scratch[2];
} drawing;

static bool clip_to_view(drawing *work, winding shape)
{
    const camera *lens = &work->frame->camera;
    work->clipped.count = 0;
    bool done = ARRAY_APPEND(work->clipped, shape.points, shape.count);
    for (size_t i = 0; done && i < COUNT_OF(work->all.sides); i++) {
        done = polygon_clip(&work->clipped, plane_flipped(work->all.sides[i]), 0, work->scratch);
    }
    clv_plane near = plane_through(lens->eye, vec3_scale(work->artist.axes.forward, -1));
    near.offset -= NEAR_TOLERANCES * work->all.scene->tolerance;
    return done && (lens->parallel || polygon_clip(&work->clipped, near, 0, work->scratch));
}

static bool project(drawing *work)
{
    const frame_settings *frame = work->frame;
    const camera *lens = &frame->camera;
    const camera_axes *axes = &work->artist.axes;
    double scale = frame->height / (2 * camera_half_height(lens)), stretch = camera_stretch(lens);
    bool done = true;
    for (size_t i = 0; done && i < work->clipped.count; i++) {
        clv_vec3 offset = vec3_sub(work->clipped.items[i], lens->eye);
        double here = lens->parallel ? scale : scale / vec3_dot(offset, axes->forward);
        done = ARRAY_PUSH(
            work->pixels,
            (clv_vec3){frame->width / 2.0 + here / stretch * vec3_dot(offset, axes->right),
                       frame->height / 2.0 - here * vec3_dot(offset, axes->up), 0});
    }
    return done;
}

static bool add_outline(drawing *work, shown_part *made)
{
    const whole_face *face = &work->face;
    bool **inner = &work->inner_edges[face->owner_number];
    if (face->owner && !*inner) {
        *inner = scene_inner_edges(face->owner);
    }
    bool done = !face->owner || *inner;
    made->line_ends.first = (uint32_t)work->pixels.count;
    for (size_t k = 0; done && k < work->clipped.count; k++) {
        size_t next = ring_next(k, work->clipped.count);
        if (face_has_edge(face, face->owner ? *inner : NULL, work->clipped.items[k],
                          work->clipped.items[next], work->all.scene->tolerance)) {
            const clv_vec3 *corners = work->pixels.items + made->corners.first;
            clv_vec3 ends[] = {corners[k], corners[next]};
            done = ARRAY_APPEND(work->pixels, ends, COUNT_OF(ends));
            made->line_ends.count += 2;
        }
    }
    return done;
}

// False if the face is not drawn from here.
static bool choose_paint(drawing *work, const view_part *part, shown_part *made)
{
    const frame_settings *frame = work->frame;
    if (part->source == FROM_TERRAIN) {
        made->name = "terrain";
        made->fill = paint_terrain(&work->artist, &work->all.land.items[part->whole]);
    } else {
        const material *look = &work->all.scene->materials.items[work->face.material];
        bool from_front = view_faces(&work->all.view, work->face.plane);
        if (!(from_front || frame->xray || material_shows_back(look)) ||
            (look->overhead && frame->camera.parallel && frame->camera.lift == 0)) {
            return false;
        }
        made->name = look->name;
        made->fill = paint_face(&work->artist, &work->face, from_front);
    }
    return made->fill.color.alpha > 0 || made->fill.blend == BLEND_PREMULTIPLIED ||
           (frame->xray && frame->outlines);
}

static bool try_part(drawing *work, const view_part *part)
{
    if (!clip_to_view(work, view_part_winding(&work->all, part)) ||
        !whole_face_of(&work->face, &work->all, part)) {
        return false;
    }
    shown_part made = {.corners = {(uint32_t)work->pixels.count, (uint32_t)work->clipped.count}};
    if (work->clipped.count < 3 || !choose_paint(work, part, &made)) {
        return true;
    }
    bool shows;
    if (!project(work) ||
        !cover_try(&work->open,
                   (winding){work->pixels.items + made.corners.first, made.corners.count},
                   made.fill.blend == BLEND_OPAQUE, &shows)) {
        return false;
    }
    if (!shows) {
        work->pixels.count = made.corners.first;
        return true;
    }
    return (!work->frame->outlines || add_outline(work, &made)) && ARRAY_PUSH(work->shown, made);
}

static bool write_shown(const drawing *work, const char *path, const char *title, clv_error *error)
{
    markup out;
    markup_start(&out, title, work->frame);
    for (size_t i = work->shown.count; i-- > 0;) {
        const shown_part *part = &work->shown.items[i];
        const clv_vec3 *pixels = work->pixels.items;
        markup_polygon(&out, part->name,
                       (winding){pixels + part->corners.first, part->corners.count}, part->fill);
        markup_lines(&out, (winding){pixels + part->line_ends.first, part->line_ends.count});
    }
    g_autoptr(GString) text = markup_finish(&out);
    return write_file(path, text->str, text->len, error);
}

bool write_svg(const char *path, const char *title, const clv_tree *tree,
               const frame_settings *frame, frame_stats *stats, clv_error *error)
{
    size_t owners = tree->scene->movers.count + 1;
    drawing work = {.frame = frame, .inner_edges = g_new0(bool *, owners)};
    painter_create(&work.artist, tree->scene, frame);
    bool done = view_parts_find(&work.all, tree, frame, error) &&
                (cover_open(&work.open, frame->width, frame->height) || FAIL_MEMORY(error));
    for (size_t i = work.all.parts.count; done && i-- > 0;) {
        done = try_part(&work, &work.all.parts.items[i]) || FAIL_MEMORY(error);
    }
    cover_free(&work.open);
    view_parts_free(&work.all);
    done = done && write_shown(&work, path, title, error);
    *stats = (frame_stats){.fragments_drawn = work.shown.count};

    for (size_t i = 0; i < owners; i++) {
        g_free(work.inner_edges[i]);
    }
    g_free(work.inner_edges);
    painter_free(&work.artist);
    whole_face_free(&work.face);
    ARRAY_FREE(work.shown);
    ARRAY_FREE(work.pixels);
    ARRAY_FREE(work.clipped);
    ARRAY_FREE(work.scratch[0]);
    ARRAY_FREE(work.scratch[1]);
    return done;
}
