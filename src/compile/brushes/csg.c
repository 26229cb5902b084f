// CSG on brushes: finding the fragments of their sides that no other brush hides.
//
// Each side starts as one fragment. Every brush that overlaps it, and whose contents may hide it,
// is subtracted in turn: the fragment is split by that brush's planes, what is in front of any
// plane is kept, and what is behind them all is dropped. Fragments stay convex and never overlap.
//
// Where two sides coincide and face opposite ways, each counts as inside the other's brush. Where
// they face the same way, wins_ties decides, so that only one of the two is kept.
#include "compile/brushes/csg.h"

#include "geometry/tolerance.h"

// Two sides whose normals agree this well, to about 0.8 degrees, may coincide over part of their
// area.
#define SAME_FACING_COSINE 0.9999

// Of two such sides, the one that wins ties is removed only where it is this deep in the other's
// brush. That is more than a plane's thickness, so the other side is sure to be kept there.
#define BURIED_TOLERANCES 3

// A narrower fragment is a sliver left by rounding, and is dropped.
#define NARROWEST_FACE_TOLERANCES 0.5

typedef ARRAY(winding) winding_array;

typedef struct csg_job {
    const brush_set *set;
    double tolerance;
    face_choice choice;
    index_array neighbours; // of the brush in hand, that may hide some of it
    index_array crossing;   // those that may hide some of the side in hand
    winding_array fragments, next_fragments;
    arena memory;
    point_array inside, halves[2];
} csg_job;

// Whether the sides of `solid` are removed where they lie inside `cover`.
static bool can_hide(const csg_job *work, const brush *cover, const brush *solid)
{
    if (cover == solid || cover->model != solid->model || cover->role > BRUSH_ILLUSION) {
        return false;
    }
    bool outranks = brush_rank(cover) > brush_rank(solid),
         is_alike = brush_rank(cover) == brush_rank(solid);
    if (work->choice == FACES_BETWEEN_CONTENTS) {
        return solid->role == BRUSH_HINT ? brush_seals(cover) : outranks || is_alike;
    }
    // One liquid gives way to another, but nothing else is hidden by what can be seen through.
    bool both_liquid = cover->contents < CLV_CONTENTS_SKY && solid->role != BRUSH_ILLUSION;
    return brush_is_opaque(cover) || is_alike || (outranks && both_liquid);
}

// Whether the cover's side is the one to keep, of two that coincide and face the same way. The
// higher rank wins, and at equal ranks the later brush.
static bool wins_ties(const brush *cover, const brush *solid)
{
    return brush_rank(cover) != brush_rank(solid) ? brush_rank(cover) > brush_rank(solid)
                                                  : cover > solid;
}

static bool keep_copy(arena *memory, winding_array *list, const point_array *points)
{
    const clv_vec3 *copy = arena_copy(memory, points->items, points->count * sizeof *copy);
    return copy && ARRAY_PUSH(*list, (winding){copy, points->count});
}

// Which side of one of the cover's planes a shape is on. Where it lies in the plane, the tie
// decides. `normal` is that of the shape's side.
static inline plane_side side_of_cover(const csg_job *work, clv_plane *plane, winding shape,
                                       clv_vec3 normal, bool cover_wins)
{
    double cosine = cover_wins ? 0 : vec3_dot(plane->normal, normal);
    // Two sides that nearly coincide must not remove each other.
    plane->offset -= cosine > SAME_FACING_COSINE ? BURIED_TOLERANCES * work->tolerance : 0;
    plane_side side = side_of_points(*plane, shape.points, shape.count, work->tolerance);
    return side != SIDE_ON ? side : cosine > 0 ? SIDE_FRONT : SIDE_BACK;
}

// Appends to next_fragments what is left of a fragment outside the cover. If the cover turns out to
// miss the fragment, the splits are undone.
static bool subtract(csg_job *work, winding part, clv_vec3 normal, const brush *cover,
                     bool cover_wins)
{
    size_t before = work->next_fragments.count;
    work->inside.count = 0;
    bool done = ARRAY_APPEND(work->inside, part.points, part.count), is_missed = false;
    for (uint32_t i = 0; done && !is_missed && i < cover->side_count; i++) {
        clv_plane plane = work->set->sides.items[cover->first_side + i].plane;
        plane_side side = side_of_cover(work, &plane, winding_of(work->inside), normal, cover_wins);
        if (side == SIDE_BOTH) {
            done = polygon_split(winding_of(work->inside), plane, work->tolerance, &work->halves[0],
                                 &work->halves[1]) &&
                   keep_copy(&work->memory, &work->next_fragments, &work->halves[0]);
            SWAP(point_array, work->inside, work->halves[1]);
        }
        is_missed = side == SIDE_FRONT;
    }
    if (done && is_missed) {
        work->next_fragments.count = before;
        done = ARRAY_PUSH(work->next_fragments, part);
    }
    return done;
}

// SIDE_FRONT if the cover plainly misses the whole of a side, and SIDE_BACK if it hides it.
static plane_side side_of_brush(const csg_job *work, const brush *cover, const brush *solid,
                                const brush_side *side)
{
    plane_side all = SIDE_BACK;
    bool cover_wins = wins_ties(cover, solid);
    for (uint32_t i = 0; all != SIDE_FRONT && i < cover->side_count; i++) {
        clv_plane plane = work->set->sides.items[cover->first_side + i].plane;
        plane_side own = side_of_cover(work, &plane, brush_side_winding(work->set, side),
                                       side->plane.normal, cover_wins);
        all = own == SIDE_BACK ? all : own;
    }
    return all;
}

// Leaves in `fragments` the parts of the side that lie in none of the brush's neighbours. Many
// sides lie wholly in one, so nothing is cut until all have been tried.
static bool clip_side(csg_job *work, const brush *solid, const brush_side *side)
{
    winding whole = brush_side_winding(work->set, side);
    clv_box near = box_grown(box_of_points(whole.points, whole.count), work->tolerance);
    work->fragments.count = work->crossing.count = 0;
    bool done = ARRAY_RESERVE(work->crossing, work->neighbours.count);
    for (size_t i = 0; done && i < work->neighbours.count; i++) {
        const brush *cover = &work->set->brushes.items[work->neighbours.items[i]];
        plane_side where = boxes_overlap(near, cover->bounds)
                               ? side_of_brush(work, cover, solid, side)
                               : SIDE_FRONT;
        if (where == SIDE_BACK) {
            return true;
        }
        work->crossing.items[work->crossing.count] = work->neighbours.items[i];
        work->crossing.count += where == SIDE_BOTH;
    }
    done = done && ARRAY_PUSH(work->fragments, whole);
    for (size_t i = 0; done && i < work->crossing.count && work->fragments.count > 0; i++) {
        const brush *cover = &work->set->brushes.items[work->crossing.items[i]];
        work->next_fragments.count = 0;
        for (size_t k = 0; done && k < work->fragments.count; k++) {
            done = subtract(work, work->fragments.items[k], side->plane.normal, cover,
                            wins_ties(cover, solid));
        }
        SWAP(winding_array, work->fragments, work->next_fragments);
    }
    return done;
}

static bool is_wanted(const csg_job *work, const brush *solid, const brush_side *side)
{
    if (work->choice == FACES_DRAWN) {
        return solid->role <= BRUSH_ILLUSION && side->material != NO_INDEX;
    }
    return solid->role == BRUSH_HINT ? side->is_hint : brush_rank(solid) > 0;
}

static bool clip_brush(csg_job *work, const box_index *index, uint32_t brush_index,
                       face_list *found)
{
    const brush *solid = &work->set->brushes.items[brush_index];
    clv_box near = box_grown(solid->bounds, work->tolerance);
    work->neighbours.count = 0;
    bool done = true;
    for (uint32_t cursor = 0, i; done && (i = box_index_next(index, near, &cursor)) != NO_INDEX;) {
        done =
            !can_hide(work, &work->set->brushes.items[i], solid) || ARRAY_PUSH(work->neighbours, i);
    }
    for (uint32_t i = solid->first_side; done && i < solid->first_side + solid->side_count; i++) {
        if (!is_wanted(work, solid, &work->set->sides.items[i])) {
            continue;
        }
        done = clip_side(work, solid, &work->set->sides.items[i]);
        for (size_t k = 0; done && k < work->fragments.count; k++) {
            winding part = work->fragments.items[k];
            done = polygon_width(part) <= NARROWEST_FACE_TOLERANCES * work->tolerance ||
                   face_list_add(found, (csg_face){part, brush_index, .side = i});
        }
    }
    arena_free(&work->memory);
    return done;
}

bool csg_find_faces(const csg_input *given, face_choice choice, face_list *found, progress *meter)
{
    const clv_allocator *heap = found->faces.heap;
    csg_job work = {.set = given->set,
                    .tolerance = given->tolerance,
                    .choice = choice,
                    .neighbours.heap = heap,
                    .crossing.heap = heap,
                    .fragments.heap = heap,
                    .next_fragments.heap = heap,
                    .memory.heap = heap,
                    .inside.heap = heap,
                    .halves = {{.heap = heap}, {.heap = heap}}};
    found->is_drawn = choice == FACES_DRAWN;
    work.tolerance *= found->is_drawn ? 1 : BOUNDARY_CUT_TOLERANCES;
    found->tolerance = work.tolerance;
    bool done = true;
    for (uint32_t i = 0; done && i < work.set->brushes.count; i++) {
        done = (given->model != EVERY_MODEL && work.set->brushes.items[i].model != given->model) ||
               (clip_brush(&work, given->index, i, found) &&
                progress_tick(meter, i, work.set->brushes.count));
    }
    ARRAY_FREE(work.neighbours);
    ARRAY_FREE(work.crossing);
    ARRAY_FREE(work.fragments);
    ARRAY_FREE(work.next_fragments);
    ARRAY_FREE(work.inside);
    ARRAY_FREE(work.halves[0]);
    ARRAY_FREE(work.halves[1]);
    return done;
}

bool csg_index_brushes(const brush_set *set, box_index *index)
{
    for (uint32_t i = 0; i < set->brushes.count; i++) {
        if (!box_index_add(index, set->brushes.items[i].bounds, i)) {
            return false;
        }
    }
    return box_index_build(index);
}

const brush *csg_densest_at(const csg_input *given, clv_vec3 point, double margin)
{
    clv_box near = box_grown((clv_box){point, point}, margin);
    const brush *densest = NULL;
    for (uint32_t cursor = 0, i; (i = box_index_next(given->index, near, &cursor)) != NO_INDEX;) {
        const brush *solid = &given->set->brushes.items[i];
        if (solid->model == given->model &&
            brush_rank(solid) > (densest ? brush_rank(densest) : 0) &&
            brush_contains(given->set, solid, point, margin)) {
            densest = solid;
        }
    }
    return densest;
}

face_list face_list_empty(const clv_allocator *heap)
{
    return (face_list){.faces.heap = heap, .links.heap = heap, .points.heap = heap};
}

bool face_list_add(face_list *list, csg_face face)
{
    face.shape.points =
        arena_copy(&list->points, face.shape.points, face.shape.count * sizeof *face.shape.points);
    face.link = (uint32_t)list->links.count;
    return face.shape.points && ARRAY_PUSH(list->faces, face) &&
           ARRAY_PUSH(list->links, (side_link){face.side, NO_INDEX});
}

void face_list_free(face_list *list)
{
    ARRAY_FREE(list->faces);
    ARRAY_FREE(list->links);
    arena_free(&list->points);
}
