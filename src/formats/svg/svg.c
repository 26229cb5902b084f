// Writes a view with the painter's algorithm. The parts are first shaded and occlusion culled from
// front to back, against what the opaque ones cover. Those that show are written back to front.
#include "formats/svg/svg.h"

#include "formats/common/output_file.h"
#include "formats/svg/markup.h"
#include "geometry/cover.h"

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
    flat_shader shader;
    cover open;
    bool **inner_edges; // by owner_number, once asked for
    ARRAY(shown_part) shown;
    point_array pixels;

    // Of the part at hand.
    whole_face face;
    point_array clipped, scratch[2];
} drawing;

static bool clip_to_view(drawing *picture, winding shape)
{
    const clv_camera *camera = &picture->frame->camera;
    picture->clipped.count = 0;
    bool done = ARRAY_APPEND(picture->clipped, shape.points, shape.count);
    for (size_t i = 0; done && i < COUNT_OF(picture->all.sides); i++) {
        done = polygon_clip(&picture->clipped, plane_flipped(picture->all.sides[i]), 0,
                            picture->scratch);
    }
    clv_plane near = plane_through(camera->eye, vec3_scale(picture->shader.axes.forward, -1));
    near.offset -= NEAR_TOLERANCES * picture->all.scene->tolerance;
    return done &&
           (camera->orthographic || polygon_clip(&picture->clipped, near, 0, picture->scratch)) &&
           (picture->frame->greatest_distance == 0 ||
            polygon_clip(&picture->clipped, plane_flipped(frame_far_plane(picture->frame)), 0,
                         picture->scratch));
}

static bool project(drawing *picture)
{
    const frame_settings *frame = picture->frame;
    const clv_camera *camera = &frame->camera;
    const camera_axes *axes = &picture->shader.axes;
    double scale = frame->height / (2 * camera_half_height(camera)),
           stretch = camera_stretch(camera);
    bool done = true;
    for (size_t i = 0; done && i < picture->clipped.count; i++) {
        clv_vec3 offset = vec3_sub(picture->clipped.items[i], camera->eye);
        double here = camera->orthographic ? scale : scale / vec3_dot(offset, axes->forward);
        done = ARRAY_PUSH(
            picture->pixels,
            (clv_vec3){frame->width / 2.0 + here / stretch * vec3_dot(offset, axes->right),
                       frame->height / 2.0 - here * vec3_dot(offset, axes->up), 0});
    }
    return done;
}

static bool add_outline(drawing *picture, shown_part *made)
{
    const whole_face *face = &picture->face;
    bool **inner = &picture->inner_edges[face->owner_number];
    if (face->owner && !*inner) {
        *inner = scene_inner_edges(face->owner);
    }
    bool done = !face->owner || *inner;
    made->line_ends.first = (uint32_t)picture->pixels.count;
    for (size_t k = 0; done && k < picture->clipped.count; k++) {
        size_t next = ring_next(k, picture->clipped.count);
        if (face_has_edge(face, face->owner ? *inner : NULL, picture->clipped.items[k],
                          picture->clipped.items[next], picture->all.scene->tolerance)) {
            const clv_vec3 *corners = picture->pixels.items + made->corners.first;
            clv_vec3 ends[] = {corners[k], corners[next]};
            done = ARRAY_APPEND(picture->pixels, ends, COUNT_OF(ends));
            made->line_ends.count += 2;
        }
    }
    return done;
}

// False if the face is not drawn from here.
static bool choose_paint(drawing *picture, const view_part *part, shown_part *made)
{
    const frame_settings *frame = picture->frame;
    if (part->kind == FROM_TERRAIN) {
        made->name = "terrain";
        made->fill =
            paint_terrain(&picture->shader, &picture->all.terrain_triangles.items[part->whole]);
    } else {
        const clv_material *material =
            &picture->all.scene->source->materials.items[picture->face.material];
        bool from_front = view_faces(&picture->all.view, picture->face.plane);
        if (!(from_front || frame->xray || material_shows_back(material)) ||
            (material->overhead && frame->camera.orthographic && frame->camera.lift == 0)) {
            return false;
        }
        made->name = material->name;
        made->fill = paint_face(&picture->shader, &picture->face, from_front);
    }
    return made->fill.color.alpha > 0 || made->fill.blend == CLV_BLEND_PREMULTIPLIED ||
           (frame->xray && frame->wireframe);
}

static bool try_part(drawing *picture, const view_part *part)
{
    if (!clip_to_view(picture, view_part_winding(&picture->all, part)) ||
        !whole_face_of(&picture->face, &picture->all, part)) {
        return false;
    }
    shown_part made = {
        .corners = {(uint32_t)picture->pixels.count, (uint32_t)picture->clipped.count}};
    if (picture->clipped.count < 3 || !choose_paint(picture, part, &made)) {
        return true;
    }
    bool shows;
    if (!project(picture) ||
        !cover_try(&picture->open,
                   (winding){picture->pixels.items + made.corners.first, made.corners.count},
                   made.fill.blend == CLV_BLEND_OPAQUE, &shows)) {
        return false;
    }
    if (!shows) {
        picture->pixels.count = made.corners.first;
        return true;
    }
    return (!picture->frame->wireframe || add_outline(picture, &made)) &&
           ARRAY_PUSH(picture->shown, made);
}

static bool write_shown(const drawing *picture, const char *path, const char *title,
                        clv_error *error)
{
    markup out;
    markup_start(&out, title, picture->frame);
    for (size_t i = picture->shown.count; i-- > 0;) {
        const shown_part *part = &picture->shown.items[i];
        const clv_vec3 *pixels = picture->pixels.items;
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
    size_t owners = tree->scene->source->movers.count + 1;
    drawing picture = {.frame = frame, .inner_edges = g_new0(bool *, owners)};
    bool done = (flat_shader_create(&picture.shader, tree->scene, frame) || FAIL_MEMORY(error)) &&
                view_parts_find(&picture.all, tree, frame, error) &&
                (cover_open(&picture.open, frame->width, frame->height) || FAIL_MEMORY(error));
    for (size_t i = picture.all.parts.count; done && i-- > 0;) {
        done = try_part(&picture, &picture.all.parts.items[i]) || FAIL_MEMORY(error);
    }
    cover_free(&picture.open);
    view_parts_free(&picture.all);
    done = done && write_shown(&picture, path, title, error);
    *stats = (frame_stats){.fragments_drawn = picture.shown.count};

    for (size_t i = 0; i < owners; i++) {
        g_free(picture.inner_edges[i]);
    }
    g_free(picture.inner_edges);
    flat_shader_free(&picture.shader);
    whole_face_free(&picture.face);
    ARRAY_FREE(picture.shown);
    ARRAY_FREE(picture.pixels);
    ARRAY_FREE(picture.clipped);
    ARRAY_FREE(picture.scratch[0]);
    ARRAY_FREE(picture.scratch[1]);
    return done;
}
