// Each convex piece becomes a brush. A side takes the material and the texture of the polygon that
// is seen on it, or else of the nearest. On a grid, a brush is the hull of its rounded corners, so
// it is convex whatever the rounding does.
#include "solid/brushes.h"

#include "base/arguments.h"
#include "base/input_limits.h"
#include "geometry/convex_hull.h"
#include "solid/drawn_surface.h"

// A side that has no texture coordinates to follow gets one repeat in this many units.
#define UNITS_OF_A_REPEAT 64

// A side follows a polygon's texture if their normals are nearer than this cosine.
#define FOLLOWING_COSINE 0.7

typedef struct converter {
    brush_conversion *result;
    const clv_scene *scene;
    const transform *place;
    transform back;
    double grid;
    drawn_surface drawn;
    index_array covers;        // the triangle that is seen on each face of a piece, or NO_INDEX
    ARRAY(polyhedron) waiting; // the parts of a cell
    ARRAY(clv_plane) planes, own_planes; // of all of those, and of the faces of one
    uint32_t nearest;
    ARRAY(brush_side) sides;
    hull_builder builder;
    convex_hull hull;
    point_array points;
    size_t lost;
} converter;

static void project_texture_axes(brush_side *side)
{
    int axis = vec3_main_axis(side->plane.normal);
    side->uv[0] = (texture_axis){vec3_scale(vec3_axis(axis == 0), 1.0 / UNITS_OF_A_REPEAT), 0};
    side->uv[1] =
        (texture_axis){vec3_scale(vec3_axis(axis == 2 ? 1 : 2), -1.0 / UNITS_OF_A_REPEAT), 0};
}

// Sets the side's axes to those of the triangle, unless its texture is stretched to a line.
static void follow_texture(const converter *job, const indexed_triangle *near, brush_side *side)
{
    texture_axis axes[2];
    drawn_texture_axes(&job->drawn, near, job->place, axes);
    clv_vec3 spanned = vec3_cross(vec3_normalize(axes[0].axis), vec3_normalize(axes[1].axis));
    if (vec3_length(spanned) > 0.01 && vec3_dot(transform_normal(job->place, near->plane.normal),
                                                side->plane.normal) > FOLLOWING_COSINE) {
        memcpy(side->uv, axes, sizeof axes);
    }
}

// The triangle that is seen on the piece's face most like the side, or else the nearest.
static const indexed_triangle *model_for(converter *job, const convex_piece *from, clv_plane plane,
                                         clv_vec3 centre)
{
    uint32_t best = NO_INDEX;
    double most = job->grid > 0 ? FOLLOWING_COSINE : 1 - 1e-12;
    for (size_t i = 0; i < job->covers.count; i++) {
        double cosine =
            vec3_dot(transform_normal(job->place, from->planes[i].normal), plane.normal);
        if (job->covers.items[i] != NO_INDEX && cosine > most) {
            best = job->covers.items[i];
            most = cosine;
        }
    }
    if (best == NO_INDEX) {
        triangle_index_nearest(&job->drawn.triangles, transform_point(&job->back, centre),
                               &job->nearest);
    }
    return &job->drawn.triangles.all.items[best == NO_INDEX ? job->nearest : best];
}

// A side of one of the source's own brushes keeps that brush's texture.
static bool add_side(converter *job, const convex_piece *from, clv_plane plane, clv_vec3 centre)
{
    brush_side side = {plane, .material = DEFAULT_MATERIAL};
    project_texture_axes(&side);
    if (from->solid) {
        const brush_set *set = &job->scene->source->brushwork;
        double most = -HUGE_VAL;
        for (uint32_t i = 0; i < from->solid->side_count; i++) {
            brush_side own =
                brush_side_moved(set, set->sides.items[from->solid->first_side + i], job->place);
            if (vec3_dot(own.plane.normal, plane.normal) > most) {
                most = vec3_dot(own.plane.normal, plane.normal);
                side = own;
            }
        }
        side.plane = plane;
        if (vec3_is_zero(vec3_cross(side.uv[0].axis, side.uv[1].axis))) {
            project_texture_axes(&side);
        }
    }
    bool is_compiled = job->scene->source->brushwork.is_compiled;
    if ((!from->solid || (is_compiled && from->solid->role != BRUSH_CLIP)) &&
        job->drawn.triangles.all.count > 0) {
        const indexed_triangle *near = model_for(job, from, plane, centre);
        side.material = job->scene->mesh.polygons.items[near->label].material;
        follow_texture(job, near, &side);
    }
    return ARRAY_PUSH(job->sides, side);
}

static bool add_exact_sides(converter *job, const convex_piece *from)
{
    bool done = true;
    for (size_t i = 0; done && i < from->shape->faces.count; i++) {
        clv_plane own = from->planes[i];
        clv_vec3 centre = polygon_centre(polyhedron_winding(from->shape, i));
        centre = vec3_add_scaled(centre, own.normal, -plane_distance(own, centre));
        centre = transform_point(job->place, centre);
        done = add_side(job, from, plane_through(centre, transform_normal(job->place, own.normal)),
                        centre);
    }
    return done;
}

// The hull is found in steps of the grid, where triangles of one face have parallel normals
// exactly.
static bool add_rounded_sides(converter *job, const convex_piece *from)
{
    const point_array *corners = &from->shape->points;
    bool done = ARRAY_RESIZE(job->points, corners->count);
    for (size_t i = 0; done && i < corners->count; i++) {
        clv_vec3 at = vec3_scale(transform_point(job->place, corners->items[i]), 1 / job->grid);
        // The bias settles a corner that is halfway alike in every piece that has it.
        at = vec3_add(at, (clv_vec3){0.50001, 0.50001, 0.50001});
        job->points.items[i] = (clv_vec3){floor(at.x), floor(at.y), floor(at.z)};
    }
    done =
        done && convex_hull_find(&job->builder, winding_of(job->points), 0, SIZE_MAX, &job->hull);
    job->points.count = 0;
    for (size_t i = 0; done && i < job->hull.triangles.count / 3; i++) {
        clv_vec3 triangle[3];
        hull_triangle(&job->hull, i, triangle);
        clv_vec3 normal = polygon_area_vector((winding){triangle, 3});
        bool is_new = true;
        for (size_t k = 0; is_new && k < job->points.count; k++) {
            is_new = vec3_dot(normal, job->points.items[k]) < 0 ||
                     !vec3_is_zero(vec3_cross(normal, job->points.items[k]));
        }
        done = !is_new ||
               (ARRAY_PUSH(job->points, normal) &&
                add_side(job, from, plane_through(vec3_scale(triangle[0], job->grid), normal),
                         vec3_scale(polygon_centre((winding){triangle, 3}), job->grid)));
    }
    return done;
}

static double last_volume(const brush_set *set)
{
    const brush *last = &set->brushes.items[set->brushes.count - 1];
    double sum = 0;
    for (uint32_t i = 0; i < last->side_count; i++) {
        const brush_side *side = &set->sides.items[last->first_side + i];
        sum -= polygon_area(brush_side_winding(set, side)) *
               plane_distance(side->plane, last->position) / 3;
    }
    return sum;
}

static bool add_brush(converter *job, const convex_piece *from)
{
    brush_conversion *result = job->result;
    job->sides.count = 0;
    if (!(job->grid > 0 ? add_rounded_sides : add_exact_sides)(job, from)) {
        return false;
    }
    brush made = from->solid ? *from->solid : (brush){.contents = CLV_CONTENTS_SOLID};
    made.model = from->owner < job->scene->source->parts.count ? from->owner + 1 : WORLD_MODEL;
    made.position = transform_point(job->place, from->shape->points.items[0]);
    result->exact_volume +=
        fabs(polyhedron_measure(from->shape).volume * transform_determinant(job->place));
    const char *fault = job->sides.count < 4 || job->sides.count > LIMIT_BRUSH_SIDES ? "" : NULL;
    if (!fault &&
        !brush_set_add(&result->made, made, job->sides.items, job->sides.count, &fault, NULL)) {
        return false;
    }
    job->lost += fault != NULL;
    result->volume += fault ? 0 : last_volume(&result->made);
    return true;
}

// Finds the covers of the piece's faces. It stops at the first seam, if `seam` is not NULL.
static bool find_covers(converter *job, const convex_piece *from, clv_plane *seam)
{
    bool done = ARRAY_RESIZE(job->covers, from->shape->faces.count);
    for (size_t i = 0; done && i < job->covers.count && (!seam || vec3_is_zero(seam->normal));
         i++) {
        done = drawn_find_cover(&job->drawn, polyhedron_winding(from->shape, i), from->planes[i],
                                &job->covers.items[i], seam);
    }
    return done;
}

// Pushes the part of the shape that is behind the plane. Its labels are indices into `planes`.
static bool push_part(converter *job, const polyhedron *whole, clv_plane plane)
{
    return ARRAY_PUSH(job->waiting, polyhedron_empty(job->waiting.heap)) &&
           polyhedron_clip(whole, plane, (uint32_t)job->planes.count, job->scene->tolerance,
                           &job->waiting.items[job->waiting.count - 1]) &&
           ARRAY_PUSH(job->planes, plane);
}

static bool take_part(converter *job, convex_piece part)
{
    bool done = ARRAY_RESIZE(job->own_planes, part.shape->faces.count);
    for (size_t i = 0; done && i < job->own_planes.count; i++) {
        job->own_planes.items[i] = job->planes.items[part.shape->faces.items[i].label];
    }
    part.planes = job->own_planes.items;
    clv_plane seam = {{0, 0, 0}, 0};
    return done &&
           find_covers(job, &part,
                       job->result->made.brushes.count < LIMIT_CONVEX_PIECES ? &seam : NULL) &&
           (vec3_is_zero(seam.normal) ? add_brush(job, &part)
                                      : push_part(job, part.shape, seam) &&
                                            push_part(job, part.shape, plane_flipped(seam)));
}

// A side has one texture, so a cell is cut at each seam that crosses it.
static bool take_piece(void *context, const convex_piece *from)
{
    converter *job = context;
    if (from->cell == NO_INDEX) {
        return find_covers(job, from, NULL) && add_brush(job, from);
    }
    polyhedron next = polyhedron_empty(job->waiting.heap);
    job->planes.count = 0;
    bool done = ARRAY_APPEND(job->planes, from->planes, from->shape->faces.count) &&
                ARRAY_APPEND(next.faces, from->shape->faces.items, from->shape->faces.count) &&
                ARRAY_APPEND(next.points, from->shape->points.items, from->shape->points.count);
    for (uint32_t i = 0; done && i < next.faces.count; i++) {
        next.faces.items[i].label = i;
    }
    for (;; next = ARRAY_POP(job->waiting)) {
        done = done && take_part(job, (convex_piece){&next, .cell = from->cell, from->owner});
        polyhedron_free(&next);
        if (job->waiting.count == 0) {
            return done;
        }
    }
}

bool brushes_convert(brush_conversion *result, const clv_level *level, const transform *place,
                     clv_brush_options options, clv_error *error)
{
    const clv_allocator *heap = level->scene->heap;
    *result = (brush_conversion){{.brushes.heap = heap, .sides.heap = heap, .points.heap = heap},
                                 .warnings = warnings_empty(heap)};
    converter job = {result,
                     level->scene,
                     place,
                     transform_inverse(place),
                     options.grid,
                     .covers.heap = heap,
                     .waiting.heap = heap,
                     .planes.heap = heap,
                     .own_planes.heap = heap,
                     .sides.heap = heap,
                     hull_builder_empty(heap),
                     convex_hull_empty(heap),
                     .points.heap = heap};
    // A prism that is thinner than the grid would be rounded away.
    double thickness =
        options.thickness > 0 ? options.thickness : options.grid / transform_mean_scale(place);
    enclosure meshes;
    piece_search search = {level, &meshes, thickness, true, &result->warnings, take_piece, &job};
    bool is_indexed = drawn_surface_create(&job.drawn, level->scene);
    bool done =
        ((enclosure_find(&meshes, level->scene, false) && is_indexed) || FAIL_MEMORY(error)) &&
        convex_pieces_visit(&search, error);
    if (job.lost > 0) {
        warnings_add(&result->warnings, (warning){.code = WARNING_BAD_GEOMETRY},
                     "left out %zu of the pieces, which %s; the brushes have %.4g%% of the volume",
                     job.lost,
                     options.grid > 0 ? "are flat on the grid"
                                      : "are too thin, too far out or too round for a brush",
                     100 * result->volume / result->exact_volume);
    }
    enclosure_free(&meshes);
    drawn_surface_free(&job.drawn);
    ARRAY_FREE(job.covers);
    ARRAY_FREE(job.waiting);
    ARRAY_FREE(job.planes);
    ARRAY_FREE(job.own_planes);
    ARRAY_FREE(job.sides);
    hull_builder_free(&job.builder);
    convex_hull_free(&job.hull);
    ARRAY_FREE(job.points);
    return done;
}

void brush_conversion_free(brush_conversion *freed)
{
    brush_set_free(&freed->made);
    warnings_free(&freed->warnings);
}

bool clv_level_brushes(const clv_level *level, const clv_brush_options *options,
                       clv_brush_visitor visit, void *context, clv_error *error)
{
    clv_brush_options own;
    if (!GIVEN(level, error) || !level_check_cells(level, error) || !GIVEN(visit, error) ||
        !SIZED_READ(clv_brush_options, &own, options, error) ||
        !check_length(own.grid, "the grid", error) ||
        !check_length(own.thickness, "the thickness", error)) {
        return false;
    }
    brush_conversion result;
    transform place = transform_identity();
    ARRAY(clv_brush_side) sides = {.heap = level->scene->heap};
    bool done = brushes_convert(&result, level, &place, own, error) &&
                (ARRAY_RESERVE(sides, LIMIT_BRUSH_SIDES) || FAIL_MEMORY(error));
    for (size_t i = 0; done && i < result.made.brushes.count; i++) {
        const brush *solid = &result.made.brushes.items[i];
        for (uint32_t k = 0; k < solid->side_count; k++) {
            const brush_side *side = &result.made.sides.items[solid->first_side + k];
            sides.items[k] = (clv_brush_side){side->plane,
                                              side->material,
                                              {side->uv[0].axis, side->uv[1].axis},
                                              {side->uv[0].offset, side->uv[1].offset}};
        }
        if (solid->role < BRUSH_ILLUSION || solid->role == BRUSH_CLIP) {
            visit(context,
                  &(clv_brush){sizeof(clv_brush), sides.items, solid->side_count, solid->contents,
                               solid->role != BRUSH_STRUCTURAL, solid->role == BRUSH_CLIP});
        }
    }
    ARRAY_FREE(sides);
    brush_conversion_free(&result);
    return done;
}
