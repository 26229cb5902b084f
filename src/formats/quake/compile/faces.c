// From the parts of faces that a tree leaves to the faces that an engine can draw: small enough for
// its lightmaps, with no T-junctions, and listed by the leaves that they bound.
#include "base/input_limits.h"
#include "base/sort.h"
#include "formats/quake/compile/model.h"
#include "formats/quake/surface.h"
#include "geometry/junctions.h"

// Corners this near become one, in units. It is above the rounding of a float in any level that is
// within 65,536 of the origin.
#define WELD_DISTANCE 0.01

enum {
    MOST_LIGHTMAP_STEPS = 16, // along a side, in the original engine
};

typedef struct face_maker {
    game_model *model;
    const map_project *project;
    ARRAY(game_face) pieces; // which are yet to be mended
    point_array points, strips[2], rest, spare;
    polygon_fall fall;
    index_array leaves; // that the face in hand bounds
    clv_error *error;
} face_maker;

static texture_rows mapping_of(const map_project *project, const brush_side *side)
{
    const stored_texture *stored = &project->textures.items[side->material];
    substance kind =
        surface_of_name(project->source->materials.items[side->material].name).substance;
    texture_rows mapping = {.texture = stored->number,
                            .is_unlit = kind == SUBSTANCE_SKY || substance_is_liquid(kind)};
    for (int k = 0; k < 2; k++) {
        // Adding 0 turns -0 into 0, so that equal rows have equal bytes.
        vec3_to_floats(vec3_add(vec3_scale(side->uv[k].axis, stored->size[k]), (clv_vec3){0, 0, 0}),
                       mapping.rows[k]);
        mapping.rows[k][3] = (float)(side->uv[k].offset * stored->size[k] + 0.0);
    }
    return mapping;
}

// The plane at which a face is next cut along one row, or false if it fits a lightmap. Welding and
// rounding may yet move its corners, so it is measured with a margin, and cut between two samples.
static bool find_cut(winding shape, const float row[4], clv_plane *cut)
{
    clv_vec3 axis = vec3_scale(vec3_from_floats(row), 1.0 / LIGHTMAP_TEXELS);
    double offset = (double)row[3] / LIGHTMAP_TEXELS, length = vec3_length(axis);
    double least = HUGE_VAL, most = -HUGE_VAL, margin = lesser(4 * WELD_DISTANCE * length, 0.25);
    for (size_t i = 0; i < shape.count; i++) {
        least = lesser(least, vec3_dot(axis, shape.points[i]) + offset);
        most = greater(most, vec3_dot(axis, shape.points[i]) + offset);
    }
    double end = floor(least - margin) + MOST_LIGHTMAP_STEPS;
    *cut = (clv_plane){vec3_scale(axis, 1 / length), (end - 0.5 - offset) / length};
    return most + margin > end;
}

static bool keep_piece(face_maker *work, game_face face, winding shape)
{
    face.placed.corners = (point_range){(uint32_t)work->points.count, (uint32_t)shape.count};
    return ARRAY_PUSH(work->pieces, face) && ARRAY_APPEND(work->points, shape.points, shape.count);
}

// Cuts the next piece along a row off `rest`, which is emptied when that is the last.
static bool take_strip(face_maker *work, point_array *rest, const float row[4], point_array *strip)
{
    clv_plane cut;
    if (!find_cut(winding_of(*rest), row, &cut) ||
        side_of_points(cut, rest->items, rest->count, 0) != SIDE_BOTH) {
        SWAP(point_array, *strip, *rest);
        rest->count = 0;
        return true;
    }
    bool done = polygon_split(winding_of(*rest), cut, 0, &work->spare, strip);
    SWAP(point_array, *rest, work->spare);
    return done;
}

static bool subdivide(face_maker *work, game_face face, winding shape)
{
    if (face.mapping.is_unlit) {
        return keep_piece(work, face, shape);
    }
    work->rest.count = 0;
    bool done = ARRAY_APPEND(work->rest, shape.points, shape.count);
    while (done && work->rest.count > 0) {
        done = take_strip(work, &work->rest, face.mapping.rows[0], &work->strips[0]);
        while (done && work->strips[0].count > 0) {
            done = take_strip(work, &work->strips[0], face.mapping.rows[1], &work->strips[1]) &&
                   keep_piece(work, face, winding_of(work->strips[1]));
        }
    }
    return done;
}

// About how many corners a face's pieces will have.
static double count_corners(const texture_rows *mapping, winding shape)
{
    clv_vec3 size = box_half_size(box_of_points(shape.points, shape.count));
    double pieces = 1;
    for (int k = 0; !mapping->is_unlit && k < 2; k++) {
        pieces *= 1 + floor(2 * vec3_dot(vec3_abs(vec3_from_floats(mapping->rows[k])), size) /
                            (LIGHTMAP_TEXELS * (MOST_LIGHTMAP_STEPS - 1)));
    }
    return 4 * pieces;
}

static bool subdivide_all(face_maker *work)
{
    const leaf_tree *tree = &work->model->tree;
    const brush_set *set = &work->model->brushes;
    ARRAY(texture_rows) mappings = {0};
    double corners = 0;
    bool done = ARRAY_RESIZE(mappings, tree->faces.count);
    for (size_t i = 0; done && i < tree->faces.count; i++) {
        const node_face *face = &tree->faces.items[i];
        mappings.items[i] = mapping_of(work->project, &set->sides.items[face->side]);
        corners += count_corners(&mappings.items[i], points_in_range(&tree->points, face->corners));
    }
    for (size_t i = 0; done && corners <= LIMIT_QUAKE_CORNERS && i < tree->faces.count; i++) {
        const node_face *face = &tree->faces.items[i];
        done = subdivide(work, (game_face){*face, mappings.items[i], CLV_CONTENTS_EMPTY},
                         points_in_range(&tree->points, face->corners));
    }
    ARRAY_FREE(mappings);
    return (done || FAIL_MEMORY(work->error)) &&
           (corners <= LIMIT_QUAKE_CORNERS ||
            FAIL(work->error, CLV_ERROR_LIMIT,
                 "divided for lightmaps, the faces would have about %.0f million corners, and the "
                 "limit is %u million; look for a huge face with a tiny texture scale",
                 corners / 1e6, LIMIT_QUAKE_CORNERS / 1000000));
}

static bool note_leaf(void *context, winding part, uint32_t at)
{
    (void)part;
    face_maker *work = context;
    at &= ~LEAF_BIT;
    return at == HULL_SOLID || work->model->tree.leaves.items[at].contents == CLV_CONTENTS_SKY ||
           ARRAY_PUSH(work->leaves, at);
}

static bool find_leaves(face_maker *work, const node_face *face)
{
    const partition_node *own = &work->model->tree.space.nodes.items[face->node];
    work->leaves.count = 0;
    bool done = fall_polygon(
        &work->fall, own->child[face->faces_back], points_in_range(&work->points, face->corners),
        vec3_scale(own->plane.normal, face->faces_back ? -1 : 1), note_leaf, work);
    indices_sort_unique(&work->leaves);
    return done;
}

static bool add_corner(game_model *model, clv_vec3 corner)
{
    float stored[3];
    vec3_to_floats(corner, stored);
    return ARRAY_PUSH(model->points, vec3_from_floats(stored));
}

// How many corners from `first` on make a convex wedge with the centre, and are few enough.
static size_t corners_in_wedge(winding shape, size_t first, clv_vec3 centre)
{
    clv_vec3 normal = polygon_area_vector(shape), start = vec3_sub(shape.points[first], centre);
    size_t count = 2;
    while (
        count + 1 < MOST_FACE_CORNERS && first + count <= shape.count &&
        vec3_dot(vec3_cross(start, vec3_sub(shape.points[(first + count) % shape.count], centre)),
                 normal) > 0) {
        count++;
    }
    return count;
}

// A face with too many corners becomes wedges round its centre. A diagonal might run along a side.
static bool add_mended(face_maker *work, game_face face, winding shape)
{
    game_model *model = work->model;
    bool done = true, is_whole = shape.count <= MOST_FACE_CORNERS;
    for (size_t first = 0, taken; done && shape.count >= 3 && first < shape.count;
         first += taken - !is_whole) {
        taken = is_whole ? shape.count : corners_in_wedge(shape, first, polygon_centre(shape));
        face.placed.corners =
            (point_range){(uint32_t)model->points.count, (uint32_t)taken + !is_whole};
        for (size_t i = 0; done && i < face.placed.corners.count; i++) {
            done = add_corner(model, i < taken ? shape.points[(first + i) % shape.count]
                                               : polygon_centre(shape));
        }
        for (size_t i = 0; done && model->given.cells && i < work->leaves.count; i++) {
            done = ARRAY_PUSH(model->marks,
                              (face_mark){work->leaves.items[i], (uint32_t)model->faces.count});
        }
        done = done && ARRAY_PUSH(model->faces, face);
    }
    return done;
}

static int compare_marks(const void *first, const void *second)
{
    const face_mark *a = first, *b = second;
    return a->leaf != b->leaf ? COMPARE(a->leaf, b->leaf) : COMPARE(a->face, b->face);
}

static bool mend_all(face_maker *work)
{
    game_model *model = work->model;
    junction_set junctions = junctions_empty(NULL, WELD_DISTANCE);
    bool done = true;
    for (size_t i = 0; done && i < work->pieces.count; i++) {
        done = junctions_add(&junctions,
                             points_in_range(&work->points, work->pieces.items[i].placed.corners));
    }
    done = done && junctions_prepare(&junctions);
    for (size_t i = 0; done && i < work->pieces.count; i++) {
        game_face face = work->pieces.items[i];
        done = !model->given.cells || find_leaves(work, &face.placed);
        // A face of the world that bounds no leaf would never be drawn.
        if (done && (!model->given.cells || work->leaves.count > 0)) {
            face.contents =
                model->given.cells ? model->tree.leaves.items[*work->leaves.items].contents : 0;
            done = junctions_mend(&junctions, points_in_range(&work->points, face.placed.corners),
                                  &work->rest) &&
                   add_mended(work, face, winding_of(work->rest));
        }
    }
    junctions_free(&junctions);
    SORT(face_mark, model->marks.items, model->marks.count, compare_marks);
    return done || FAIL_MEMORY(work->error);
}

bool model_make_faces(game_model *model, const map_project *project, clv_error *error)
{
    face_maker work = {model, project, .error = error,
                       .fall = fall_start(&model->tree.space.nodes, WELD_DISTANCE, false)};
    bool done = subdivide_all(&work) && mend_all(&work);
    ARRAY_FREE(work.pieces);
    ARRAY_FREE(work.points);
    ARRAY_FREE(work.rest);
    ARRAY_FREE(work.spare);
    ARRAY_FREE(work.leaves);
    for (size_t i = 0; i < 2; i++) {
        ARRAY_FREE(work.strips[i]);
    }
    fall_free(&work.fall);
    return done;
}
