// The driver of a line drawing. It also gathers the faces, and hatches the caps.
#include "solid/lines.h"

#include "base/arguments.h"
#include "base/input_limits.h"
#include "level/level.h"
#include "motion/poses.h"

#include <cleave/solid.h>

// Measured along a row of the picture. The lines run at 45 degrees.
#define HATCH_PIXELS 9

// A terrain is thinned to at most this many quads a side.
enum {
    MOST_TERRAIN_QUADS = 384
};

// Terrain and caps have no material, and hide from both sides.
static bool add_face(sketch *all, winding shape, const clv_material *material, sketch_face face)
{
    const frame_settings *frame = all->asked->frame;
    face.first_point = (uint32_t)all->points.count;
    face.point_count = (uint32_t)shape.count;
    face.plane = polygon_plane(shape);
    face.faces_eye = view_faces(&all->picture.view, face.plane);
    face.is_drawn = !material || view_draws_face(frame, material, face.faces_eye);
    face.hides = face.is_drawn && !frame->xray && (!material || material_hides_all(material));
    face.has_edges &= !material || !material->sky;
    return vec3_is_zero(face.plane.normal) ||
           (ARRAY_APPEND(all->points, shape.points, shape.count) && ARRAY_PUSH(all->faces, face));
}

static bool add_polygons(sketch *all)
{
    const clv_scene *scene = all->asked->scene;
    point_array shape = {.heap = scene->heap};
    bool done = true;
    bool *is_capped = HEAP_NEW(scene->heap, bool, scene->mesh.polygons.count);
    const boundary_set *closed = all->asked->bodies ? &all->asked->bodies->found.surface : NULL;
    for (size_t i = 0; is_capped && closed && i < closed->faces.count; i++) {
        if (closed->faces.items[i].polygon < scene_loose_count(scene)) {
            is_capped[closed->faces.items[i].polygon] = true;
        }
    }
    for (size_t i = 0; is_capped && done && i < scene->mesh.polygons.count; i++) {
        bool is_of_solid_brush =
            i >= scene_loose_count(scene) && !scene->mesh.polygons.items[i].collision.passable;
        done = mesh_polygon_points(&scene->mesh, i, &shape) &&
               add_face(all, winding_of(shape), scene_material_of(scene, i),
                        (sketch_face){.has_edges = true,
                                      .is_capped = is_capped[i] || is_of_solid_brush});
    }
    heap_free(scene->heap, is_capped);
    ARRAY_FREE(shape);
    return is_capped && done;
}

static bool add_movers(sketch *all, clv_error *error)
{
    pose_set poses;
    bool done = pose_set_create(&poses, all->asked->scene, error) &&
                (pose_set_update(&poses, all->asked->frame->time, NULL) || FAIL_MEMORY(error));
    for (size_t i = 0; done && i < all->asked->scene->source->movers.count; i++) {
        const pose *posed = &poses.poses.items[i];
        for (uint32_t k = 0; done && k < posed->triangles.count; k++) {
            clv_vec3 corners[3];
            pose_points(&poses, posed, posed->triangles.first + k, corners);
            done = add_face(all, (winding){corners, 3},
                            posed_material(&poses, posed->triangles.first + k),
                            (sketch_face){.has_edges = true}) ||
                   FAIL_MEMORY(error);
        }
    }
    pose_set_free(&poses);
    return done;
}

static bool add_terrain(sketch *all, const terrain *ground)
{
    uint32_t longer = ground->rows > ground->columns ? ground->rows : ground->columns;
    uint32_t step = (longer + MOST_TERRAIN_QUADS - 1) / MOST_TERRAIN_QUADS;
    bool done = true;
    for (uint32_t row = 0; done && row < ground->rows; row += step) {
        for (uint32_t column = 0; done && column < ground->columns; column += step) {
            clv_vec3 corners[4]; // counter-clockwise from the north-west
            bool is_whole = !terrain_is_hole(ground, row, column);
            for (size_t i = 0; i < 4; i++) {
                uint32_t r = i == 1 || i == 2 ? terrain_row_after(ground, row, step) : row;
                uint32_t c = i >= 2 ? terrain_column_after(ground, column, step) : column;
                corners[i] = terrain_point(ground, r, c, terrain_height(ground, r, c));
                is_whole &= !isnan(corners[i].z);
            }
            const sketch_face face = {.has_edges = true};
            done = !is_whole ||
                   (add_face(all, (winding){corners, 3}, NULL, face) &&
                    add_face(all, (winding){(clv_vec3[]){corners[0], corners[2], corners[3]}, 3},
                             NULL, face));
        }
    }
    return done;
}

static bool gather_faces(sketch *all, clv_error *error)
{
    const clv_source *source = all->asked->scene->source;
    const section_cut *cut = all->asked->cut;
    bool done = add_polygons(all);
    for (size_t i = 0; done && i < source->terrains.count; i++) {
        done = add_terrain(all, &source->terrains.items[i]);
    }
    for (size_t i = 0; done && cut && i < cut->caps.count; i++) {
        const section_cap *cap = &cut->caps.items[i];
        done = !material_hides_all(&source->materials.items[cap->material]) ||
               add_face(all, cap_winding(cut, cap), NULL, (sketch_face){0});
    }
    return (done || FAIL_MEMORY(error)) && add_movers(all, error);
}

static bool project_segments(const picture_plane *picture, winding segments, point_array *made)
{
    bool done = true;
    for (size_t i = 0; done && i < segments.count; i += 2) {
        clv_vec3 ends[] = {segments.points[i], segments.points[i + 1]};
        done = !picture_clip_segment(picture, ends) ||
               (ARRAY_PUSH(*made, picture_point(picture, ends[0])) &&
                ARRAY_PUSH(*made, picture_point(picture, ends[1])));
    }
    return done;
}

// Neighbouring bodies lean opposite ways, as in an engineering drawing.
static bool hatch_polygon(winding pixels, uint32_t body, point_array *segments)
{
    clv_vec3 across = {1, body % 2 ? 1 : -1, 0};
    double least = HUGE_VAL, most = -HUGE_VAL;
    for (size_t i = 0; i < pixels.count; i++) {
        least = lesser(least, vec3_dot(across, pixels.points[i]));
        most = greater(most, vec3_dot(across, pixels.points[i]));
    }
    bool done = true;
    for (int line = (int)ceil(least / HATCH_PIXELS); done && line * HATCH_PIXELS <= most; line++) {
        clv_plane plane = {across, line * HATCH_PIXELS};
        for (size_t i = 0; done && i < pixels.count; i++) {
            clv_vec3 a = pixels.points[i], b = pixels.points[ring_next(i, pixels.count)];
            double from = plane_distance(plane, a), to = plane_distance(plane, b);
            done = (from > 0) == (to > 0) ||
                   ARRAY_PUSH(*segments, edge_cut_point(plane, a, from, b, to));
        }
    }
    return done;
}

// The caps lie in the section's plane, which must not cut them.
static picture_plane without_section(picture_plane picture)
{
    picture.outside_count--;
    return picture;
}

static bool hatch_caps(const picture_plane *picture, const section_cut *cut, stroke_list *made)
{
    const clv_allocator *heap = cut->points.heap;
    point_array seen = {.heap = heap}, segments = seen, scratch[] = {seen, seen};
    bool done = true;
    for (size_t i = 0; done && view_faces(&picture->view, cut->plane) && i < cut->caps.count; i++) {
        done = picture_clip(picture, cap_winding(cut, &cut->caps.items[i]), &seen, scratch);
        for (size_t k = 0; done && k < seen.count; k++) {
            seen.items[k] = picture_point(picture, seen.items[k]);
        }
        done = done && (seen.count < 3 ||
                        hatch_polygon(winding_of(seen), cut->caps.items[i].body, &segments));
    }
    done = done && strokes_join(made, winding_of(segments));
    ARRAY_FREE(seen);
    ARRAY_FREE(segments);
    ARRAY_FREE(scratch[0]);
    ARRAY_FREE(scratch[1]);
    return done;
}

static line_drawing drawing_empty(const clv_allocator *heap)
{
    stroke_list none = {.points.heap = heap, .ends.heap = heap};
    return (line_drawing){{none, none, none}};
}

bool line_drawing_of_caps(line_drawing *made, const picture_plane *picture, const section_cut *cut,
                          clv_error *error)
{
    *made = drawing_empty(cut->points.heap);
    picture_plane whole = without_section(*picture);
    point_array outline = {.heap = cut->points.heap};
    bool done = project_segments(&whole, winding_of(cut->outline), &outline) &&
                strokes_join(&made->strokes[STROKE_SEEN], winding_of(outline)) &&
                hatch_caps(&whole, cut, &made->strokes[STROKE_HATCH]);
    ARRAY_FREE(outline);
    return done || FAIL_MEMORY(error);
}

// Cuts the lines at the section, and adds those in its plane.
static bool add_section_lines(const sketch *all, point_array lines[2])
{
    const section_cut *cut = all->asked->cut;
    for (point_array *list = lines; list < lines + 2; list++) {
        size_t kept = 0;
        for (size_t i = 0; i < list->count; i += 2) {
            memmove(list->items + kept, list->items + i, 2 * sizeof *list->items);
            kept += segment_clip(list->items + kept, cut->plane) ? 2 : 0;
        }
        list->count = kept;
    }
    bool done = ARRAY_APPEND(lines[0], cut->outline.items, cut->outline.count);
    for (size_t i = 0; done && i < all->faces.count; i++) {
        const sketch_face *face = &all->faces.items[i];
        clv_vec3 ends[2];
        done = !face->has_edges || face->is_capped ||
               !polygon_section(sketch_winding(all, face), cut->plane, 0, ends) ||
               ARRAY_APPEND(lines[0], ends, 2UL);
    }
    return done;
}

bool line_drawing_find(line_drawing *made, const line_request *asked, clv_error *error)
{
    const clv_allocator *heap = asked->scene->heap;
    *made = drawing_empty(heap);
    sketch all = {asked, picture_plane_of(asked->frame, asked->scene->tolerance),
                  .faces.heap = heap, .points.heap = heap};
    all.picture = asked->cut ? without_section(all.picture) : all.picture;
    point_array seen = {.heap = heap}, hidden = seen, lines[] = {seen, seen};
    bool done =
        gather_faces(&all, error) &&
        ((sketch_find_features(&all, lines) && (!asked->cut || add_section_lines(&all, lines)) &&
          sketch_remove_hidden(&all, winding_of(lines[0]), &seen,
                               asked->keeps_hidden ? &hidden : NULL) &&
          (!asked->keeps_hidden || project_segments(&all.picture, winding_of(lines[1]), &hidden)) &&
          strokes_join(&made->strokes[STROKE_SEEN], winding_of(seen)) &&
          strokes_join(&made->strokes[STROKE_HIDDEN], winding_of(hidden)) &&
          (!asked->cut || hatch_caps(&all.picture, asked->cut, &made->strokes[STROKE_HATCH]))) ||
         FAIL_MEMORY(error));
    ARRAY_FREE(all.faces);
    ARRAY_FREE(all.points);
    ARRAY_FREE(seen);
    ARRAY_FREE(hidden);
    ARRAY_FREE(lines[0]);
    ARRAY_FREE(lines[1]);
    return done;
}

void line_drawing_free(line_drawing *freed)
{
    for (size_t i = 0; i < STROKE_KINDS; i++) {
        ARRAY_FREE(freed->strokes[i].points);
        ARRAY_FREE(freed->strokes[i].ends);
    }
}

static bool take_options(frame_settings *frame, clv_line_options *own, clv_error *error)
{
    *frame = (frame_settings){
        own->camera, .width = own->width, own->height, .time = own->time,
        .inspection = {.has_section = !vec3_is_zero(own->section.normal), .section = own->section}};
    frame->camera.fov = own->camera.fov > 0 ? own->camera.fov : DEFAULT_FOV;
    own->crease_degrees = own->crease_degrees == 0 ? DEFAULT_CREASE_DEGREES : own->crease_degrees;
    return check_picture(&own->camera, own->width, own->height, error) &&
           check_number(own->time, "the time", error) &&
           REQUIRE(own->crease_degrees > 0 && own->crease_degrees <= 180, error,
                   "a crease has from 0 to 180 degrees") &&
           (!frame->inspection.has_section ||
            section_check_plane(&frame->inspection.section, error));
}

bool clv_level_lines(const clv_level *level, const clv_line_options *options,
                     clv_stroke_visitor visit, void *context, clv_error *error)
{
    clv_line_options own;
    frame_settings frame;
    if (!GIVEN(level, error) || !GIVEN(options, error) || !GIVEN(visit, error) ||
        !SIZED_READ(clv_line_options, &own, options, error) || !take_options(&frame, &own, error)) {
        return false;
    }
    solid_bodies bodies = {0};
    section_cut cut = {0};
    line_drawing drawing = {0};
    bool cuts = frame.inspection.has_section;
    line_request asked = {level->scene,          &frame,
                          own.crease_degrees,    own.keeps_hidden,
                          cuts ? &bodies : NULL, cuts ? &cut : NULL};
    bool done = (!cuts ||
                 (solid_bodies_find(&bodies, level->scene) &&
                  section_find(&cut, &bodies, frame.inspection.section)) ||
                 FAIL_MEMORY(error)) &&
                line_drawing_find(&drawing, &asked, error);
    for (size_t kind = 0; done && kind < STROKE_KINDS; kind++) {
        for (size_t i = 0; kind != STROKE_HATCH && i < drawing.strokes[kind].ends.count; i++) {
            winding stroke = stroke_at(&drawing.strokes[kind], i);
            visit(context, stroke.points, stroke.count, kind == STROKE_HIDDEN);
        }
    }
    line_drawing_free(&drawing);
    section_free(&cut);
    solid_bodies_free(&bodies);
    return done;
}
