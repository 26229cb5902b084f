// Merging the faces that CSG leaves into fewer, larger convex polygons. The method is greedy: each
// face absorbs neighbours across a whole shared edge until no union is convex.
#include "base/union_find.h"
#include "compile/brushes/csg.h"

// Texture coordinates that differ by less than this, in repeats, show the same texel.
#define SAME_TEXTURE_PLACE 1e-4

// Neighbours are first sought in a face's bounding box. After this many tries the box mostly holds
// faces that have been absorbed, and the search looks only near the face's corners.
#define TRIES_BY_BOX 256

// Coplanar faces look either the same way or opposite ways. This tells the two cases apart.
#define LEAST_FACING_COSINE 0.5

// How far a merged face may be from flat and convex. It is well below the tolerance, because the
// errors of repeated merges add up.
#define MERGED_ERROR_TOLERANCES 0.25

typedef struct face_merger {
    face_list *list;
    const brush_set *set;
    double tolerance;
    point_array joined;
} face_merger;

static bool textures_agree(const brush_side *a, const brush_side *b, winding over)
{
    for (int k = 0; k < 2; k++) {
        clv_vec3 drift = vec3_sub(a->uv[k].axis, b->uv[k].axis);
        double shift = a->uv[k].offset - b->uv[k].offset;
        double repeats = round(vec3_dot(drift, over.points[0]) + shift);
        for (size_t i = 0; i < over.count; i++) {
            if (fabs(vec3_dot(drift, over.points[i]) + shift - repeats) > SAME_TEXTURE_PLACE) {
                return false;
            }
        }
    }
    return true;
}

static bool can_merge(const face_merger *work, const csg_face *a, const csg_face *b)
{
    const brush_side *first = &work->set->sides.items[a->side],
                     *second = &work->set->sides.items[b->side];
    if (a->group != b->group ||
        vec3_dot(first->plane.normal, second->plane.normal) < LEAST_FACING_COSINE ||
        side_of_points(first->plane, b->shape.points, b->shape.count,
                       MERGED_ERROR_TOLERANCES * work->tolerance) != SIDE_ON) {
        return false;
    }
    return !work->list->is_drawn ||
           (first->material == second->material &&
            first->collision.passable == second->collision.passable &&
            textures_agree(first, second, b->shape) &&
            work->set->brushes.items[a->brush].model == work->set->brushes.items[b->brush].model);
}

// Finds an edge that the two polygons run in opposite directions. An edge is named by its first
// corner.
static bool find_shared_edge(winding a, winding b, double tolerance, size_t *a_edge, size_t *b_edge)
{
    for (*a_edge = 0; *a_edge < a.count; ++*a_edge) {
        for (*b_edge = 0; *b_edge < b.count; ++*b_edge) {
            clv_vec3 gap = vec3_sub(a.points[*a_edge], b.points[ring_next(*b_edge, b.count)]);
            if (vec3_dot(gap, gap) <= tolerance * tolerance &&
                vec3_distance(a.points[ring_next(*a_edge, a.count)], b.points[*b_edge]) <=
                    tolerance) {
                return true;
            }
        }
    }
    return false;
}

// Appends one polygon's share of the union: its corners from the end of the shared edge up to, but
// not including, that edge's start. The first corner is where the two polygons meet, and `before`
// precedes it in the union. It is left out if it is straight, and the result is false if it is
// reflex.
static bool add_half(face_merger *work, winding from, size_t edge, clv_vec3 before, clv_vec3 normal)
{
    size_t at = ring_next(edge, from.count);
    clv_vec3 after = from.points[ring_next(at, from.count)];
    double bulge = vec3_dot(vec3_normalize(vec3_cross(vec3_sub(after, before), normal)),
                            vec3_sub(from.points[at], before));
    for (size_t i = 0; i + 1 < from.count; i++, at = ring_next(at, from.count)) {
        if (i > 0 || bulge > MERGED_ERROR_TOLERANCES * work->tolerance) {
            work->joined.items[work->joined.count++] = from.points[at];
        }
    }
    return bulge >= -MERGED_ERROR_TOLERANCES * work->tolerance;
}

// Leaves the union in `joined`, or nothing. False when out of memory.
static bool join(face_merger *work, const csg_face *first, const csg_face *second)
{
    winding a = first->shape, b = second->shape;
    size_t a_edge, b_edge;
    work->joined.count = 0;
    if (!can_merge(work, first, second) ||
        !find_shared_edge(a, b, work->tolerance, &a_edge, &b_edge)) {
        return true;
    }
    if (!ARRAY_RESERVE(work->joined, a.count + b.count)) {
        return false;
    }
    clv_vec3 normal = work->set->sides.items[first->side].plane.normal;
    if (!add_half(work, a, a_edge, b.points[(b_edge + b.count - 1) % b.count], normal) ||
        !add_half(work, b, b_edge, a.points[(a_edge + a.count - 1) % a.count], normal) ||
        work->joined.count < 3) {
        work->joined.count = 0;
    }
    return true;
}

static void adopt_sides(face_list *list, csg_face *kept, const csg_face *gone)
{
    side_link *last = &list->links.items[gone->link];
    while (last->next != NO_INDEX) {
        last = &list->links.items[last->next];
    }
    last->next = kept->link;
    kept->link = gone->link;
}

static bool holds_a_corner(clv_box box, winding shape)
{
    for (size_t i = 0; i < shape.count; i++) {
        if (boxes_overlap(box, (clv_box){shape.points[i], shape.points[i]})) {
            return true;
        }
    }
    return false;
}

// As box_index_next, but only for boxes near a corner of the shape, since faces that share an edge
// share its ends.
static uint32_t next_at_a_corner(const box_index *index, winding shape, double tolerance,
                                 uint32_t *cursor)
{
    while (*cursor < index->nodes.count) {
        const box_node *at = &index->nodes.items[*cursor];
        bool is_near = holds_a_corner(box_grown(at->box, tolerance), shape);
        *cursor = is_near ? *cursor + 1 : at->end;
        if (is_near && at->item != NO_INDEX) {
            return at->item;
        }
    }
    return NO_INDEX;
}

// Lets a face absorb its neighbours until it can take no more. The earlier of two faces stays.
static bool grow(face_merger *work, const box_index *index, uint32_t *parents, uint32_t at)
{
    csg_face *faces = work->list->faces.items;
    clv_box near =
        box_grown(box_of_points(faces[at].shape.points, faces[at].shape.count), work->tolerance);
    for (uint32_t cursor = 0, tries = 0;; tries++) {
        uint32_t other = tries < TRIES_BY_BOX
                             ? box_index_next(index, near, &cursor)
                             : next_at_a_corner(index, faces[at].shape, work->tolerance, &cursor);
        if (other == NO_INDEX) {
            return true;
        }
        other = sets_find(parents, other);
        uint32_t kept = at < other ? at : other, gone = at < other ? other : at;
        if (other == at) {
            continue;
        }
        if (!join(work, &faces[kept], &faces[gone])) {
            return false;
        }
        if (work->joined.count > 0) {
            const clv_vec3 *points = arena_copy(&work->list->points, work->joined.items,
                                                work->joined.count * sizeof *points);
            if (!points) {
                return false;
            }
            faces[kept].shape = (winding){points, work->joined.count};
            adopt_sides(work->list, &faces[kept], &faces[gone]);
            sets_join(parents, kept, gone);
            at = kept;
            near = box_grown(box_of_points(points, work->joined.count), work->tolerance);
            cursor = 0;
        }
    }
}

bool faces_merge(face_list *list, const brush_set *set)
{
    const clv_allocator *heap = list->faces.heap;
    face_merger work = {
        .list = list, .set = set, .tolerance = list->tolerance, .joined.heap = heap};
    uint32_t count = (uint32_t)list->faces.count, *parents = sets_create(heap, count);
    box_index index = {.nodes.heap = heap};
    bool done = parents != NULL;
    for (uint32_t i = 0; done && i < count; i++) {
        winding shape = list->faces.items[i].shape;
        done = box_index_add(&index, box_of_points(shape.points, shape.count), i);
    }
    done = done && box_index_build(&index);
    for (uint32_t i = 0; done && i < count; i++) {
        done = parents[i] != i || grow(&work, &index, parents, i);
    }
    list->faces.count = 0;
    for (uint32_t i = 0; done && i < count; i++) {
        list->faces.items[list->faces.count] = list->faces.items[i];
        list->faces.count += parents[i] == i;
    }
    heap_free(heap, parents);
    box_index_free(&index);
    ARRAY_FREE(work.joined);
    return done;
}
