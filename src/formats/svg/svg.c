// Writes a view with the painter's algorithm. The parts are first shaded and occlusion culled from
// front to back, against what the opaque ones cover. Those that show are written back to front.
#include "formats/svg/svg.h"

#include "formats/common/output_file.h"
#include "formats/svg/ink.h"
#include "formats/svg/markup.h"
#include "geometry/cover.h"

// The cover may take this many steps for each part, and so many more in all. Past that, a part is
// written whether it shows or not, so that thin slivers cannot make the time more than linear.
enum {
    STEPS_FOR_A_PART = 100,
    STEPS_TO_START = 20000,
};

typedef struct shown_part {
    const char *name;
    paint fill;
    index_range corners, line_ends; // in the drawing's pixels
} shown_part;

typedef struct drawing {
    const frame_settings *frame;
    picture_plane plane;
    const section_cut *cut;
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

static bool project(drawing *picture)
{
    bool done = true;
    for (size_t i = 0; done && i < picture->clipped.count; i++) {
        done =
            ARRAY_PUSH(picture->pixels,
                       vec3_with(picture_point(&picture->plane, picture->clipped.items[i]), 2, 0));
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
        if (!view_draws_face(frame, material, from_front)) {
            return false;
        }
        made->name = material->name;
        made->fill = paint_face(&picture->shader, &picture->face, from_front);
    }
    return made->fill.color.alpha > 0 || made->fill.blend == CLV_BLEND_PREMULTIPLIED ||
           (frame->xray && frame->wireframe);
}

// Tries the clipped polygon, and keeps it if it shows.
static bool try_polygon(drawing *picture, shown_part made, bool has_outline)
{
    made.corners = (index_range){(uint32_t)picture->pixels.count, (uint32_t)picture->clipped.count};
    picture->open.steps_left += STEPS_FOR_A_PART;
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
    return (!has_outline || add_outline(picture, &made)) && ARRAY_PUSH(picture->shown, made);
}

static bool try_part(drawing *picture, const view_part *part)
{
    shown_part made = {0};
    return picture_clip(&picture->plane, view_part_winding(&picture->all, part), &picture->clipped,
                        picture->scratch) &&
           whole_face_of(&picture->face, &picture->all, part) &&
           (picture->clipped.count < 3 || !choose_paint(picture, part, &made) ||
            try_polygon(picture, made, picture->frame->wireframe));
}

static bool sees_caps(const drawing *picture)
{
    return picture->cut && view_faces(&picture->plane.view, picture->cut->plane);
}

// All that is left lies behind the section's plane, so the caps are in front of it all.
static bool try_caps(drawing *picture)
{
    const section_cut *cut = picture->cut;
    bool done = true;
    for (size_t i = 0; done && sees_caps(picture) && i < cut->caps.count; i++) {
        const section_cap *cap = &cut->caps.items[i];
        shown_part made = {"section",
                           .fill = paint_cap(&picture->shader, cap->material, cut->plane.normal)};
        done = picture_clip(&picture->plane, cap_winding(cut, cap), &picture->clipped,
                            picture->scratch) &&
               (picture->clipped.count < 3 || try_polygon(picture, made, false));
    }
    return done;
}

static bool write_hatching(const drawing *picture, markup *out, clv_error *error)
{
    line_drawing lines;
    flat_drawing sheet = {0};
    bool done = line_drawing_of_caps(&lines, &picture->plane, picture->cut, error);
    drawing_add_strokes(&sheet, &lines);
    markup_drawing(out, &sheet);
    drawing_free(&sheet);
    line_drawing_free(&lines);
    return done;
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
    bool done = !sees_caps(picture) || write_hatching(picture, &out, error);
    g_autoptr(GString) text = markup_finish(&out);
    return done && write_file(path, text->str, text->len, error);
}

bool write_svg(const char *path, const char *title, const clv_tree *tree,
               const frame_settings *frame, const section_cut *cut, frame_stats *stats,
               clv_error *error)
{
    size_t owners = tree->scene->source->movers.count + 1;
    drawing picture = {frame, picture_plane_of(frame, tree->scene->tolerance), cut,
                       .inner_edges = g_new0(bool *, owners)};
    bool done = (flat_shader_create(&picture.shader, tree->scene, frame) || FAIL_MEMORY(error)) &&
                view_parts_find(&picture.all, tree, frame, error) &&
                (cover_open(&picture.open, frame->width, frame->height) || FAIL_MEMORY(error));
    picture.open.steps_left = STEPS_TO_START;
    done = done && (try_caps(&picture) || FAIL_MEMORY(error));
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
