#include "bsp/brushes/csg.h"

#include "geometry/tolerance.h"

typedef ARRAY(winding) winding_array;

typedef struct carver {
    const brush_set *set;
    double tolerance;
    face_choice choice;
    index_array neighbours; // of the brush in hand, that may hide some of it
    winding_array parts, next_parts;
    arena memory;
    point_array inside, halves[2];
} carver;

static bool can_hide(const carver *work, const brush *cover, const brush *solid)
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

// Of two sides in one place that face the same way, the higher rank stays, and then the later.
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

// Adds what the cover leaves of the part to next_parts. A part that it misses stays in one piece.
static bool subtract(carver *work, winding part, clv_vec3 normal, const brush *cover,
                     bool cover_wins)
{
    size_t before = work->next_parts.count;
    work->inside.count = 0;
    bool done = ARRAY_APPEND(work->inside, part.points, part.count), is_missed = false;
    for (uint32_t i = 0; done && !is_missed && i < cover->side_count; i++) {
        clv_plane plane = work->set->sides.items[cover->first_side + i].plane;
        // Of two sides that nearly coincide, the winner goes only where it is buried so deep that
        // the other is sure to stay.
        plane.offset -=
            !cover_wins && vec3_dot(plane.normal, normal) > 0.9999 ? 3 * work->tolerance : 0;
        plane_side side =
            side_of_points(plane, work->inside.items, work->inside.count, work->tolerance);
        if (side == SIDE_BOTH) {
            done = polygon_split(winding_of(work->inside), plane, work->tolerance, &work->halves[0],
                                 &work->halves[1]) &&
                   keep_copy(&work->memory, &work->next_parts, &work->halves[0]);
            SWAP(point_array, work->inside, work->halves[1]);
        }
        is_missed = side == SIDE_FRONT ||
                    (side == SIDE_ON && !cover_wins && vec3_dot(plane.normal, normal) > 0);
    }
    if (done && is_missed) {
        work->next_parts.count = before;
        done = ARRAY_PUSH(work->next_parts, part);
    }
    return done;
}

static bool carve_side(carver *work, const brush *solid, const brush_side *side)
{
    winding whole = brush_side_winding(work->set, side);
    clv_box near = box_grown(box_of_points(whole.points, whole.count), work->tolerance);
    work->parts.count = 0;
    bool done = ARRAY_PUSH(work->parts, whole);
    for (size_t i = 0; done && i < work->neighbours.count && work->parts.count > 0; i++) {
        const brush *cover = &work->set->brushes.items[work->neighbours.items[i]];
        if (!boxes_overlap(near, cover->bounds)) {
            continue;
        }
        work->next_parts.count = 0;
        for (size_t k = 0; done && k < work->parts.count; k++) {
            done = subtract(work, work->parts.items[k], side->plane.normal, cover,
                            wins_ties(cover, solid));
        }
        SWAP(winding_array, work->parts, work->next_parts);
    }
    return done;
}

static bool is_wanted(const carver *work, const brush *solid, const brush_side *side)
{
    if (work->choice == FACES_DRAWN) {
        return solid->role <= BRUSH_ILLUSION && side->material != NO_INDEX;
    }
    return solid->model == WORLD_MODEL &&
           (solid->role == BRUSH_HINT ? side->is_hint : brush_rank(solid) > 0);
}

static bool carve_brush(carver *work, const box_index *index, uint32_t brush_index,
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
        done = carve_side(work, solid, &work->set->sides.items[i]);
        for (size_t k = 0; done && k < work->parts.count; k++) {
            winding part = work->parts.items[k];
            if (polygon_width(part) > work->tolerance / 2) {
                part.points =
                    arena_copy(&found->points, part.points, part.count * sizeof *part.points);
                done = part.points &&
                       ARRAY_PUSH(found->faces, (carved_face){part, brush_index, i,
                                                              (uint32_t)found->links.count}) &&
                       ARRAY_PUSH(found->links, (side_link){i, NO_INDEX});
            }
        }
    }
    arena_free(&work->memory);
    return done;
}

bool csg_find_faces(const clv_scene *scene, const box_index *index, face_choice choice,
                    face_list *found, progress *meter)
{
    const clv_allocator *heap = scene->heap;
    carver work = {.set = &scene->brushwork,
                   .tolerance = scene->tolerance,
                   .choice = choice,
                   .neighbours.heap = heap,
                   .parts.heap = heap,
                   .next_parts.heap = heap,
                   .memory.heap = heap,
                   .inside.heap = heap,
                   .halves = {{.heap = heap}, {.heap = heap}}};
    found->is_drawn = choice == FACES_DRAWN;
    work.tolerance *= found->is_drawn ? 1 : BOUNDARY_CUT_TOLERANCES;
    found->tolerance = work.tolerance;
    bool done = true;
    for (uint32_t i = 0; done && i < work.set->brushes.count; i++) {
        done =
            carve_brush(&work, index, i, found) && progress_tick(meter, i, work.set->brushes.count);
    }
    ARRAY_FREE(work.neighbours);
    ARRAY_FREE(work.parts);
    ARRAY_FREE(work.next_parts);
    ARRAY_FREE(work.inside);
    ARRAY_FREE(work.halves[0]);
    ARRAY_FREE(work.halves[1]);
    return done;
}

face_list face_list_empty(const clv_allocator *heap)
{
    return (face_list){.faces.heap = heap, .links.heap = heap, .points.heap = heap};
}

void face_list_free(face_list *list)
{
    ARRAY_FREE(list->faces);
    ARRAY_FREE(list->links);
    arena_free(&list->points);
}
