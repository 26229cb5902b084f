// Finding patches: welding the open edges, setting copies aside, and flooding across the edges that
// have just two faces.
#include "compile/cells/patches.h"

#include "geometry/junctions.h"
#include "geometry/point_table.h"

// A gap is a crack if it is narrower than this share of the edge beside it, and than this many
// tolerances.
#define CRACK_OF_EDGE 0.02
#define CRACK_TOLERANCES 500

static uint64_t hash_ends(uint32_t a, uint32_t b)
{
    return hash_mix(0, a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a);
}

static bool add_edge(patch_set *patches, uint32_t face, size_t corner)
{
    const boundary *at = patch_boundary(patches, face);
    uint32_t from = boundary_joint(patches->set, at, corner), index;
    uint32_t to = boundary_joint(patches->set, at, corner + 1);
    index_search search = {.hash = hash_ends(from, to)};
    while ((index = index_table_next(&patches->known_edges, &search)) != NO_INDEX) {
        const uint32_t *ends = patches->edges.items[index].ends;
        if ((ends[0] == from && ends[1] == to) || (ends[0] == to && ends[1] == from)) {
            break;
        }
    }
    if (index == NO_INDEX) {
        index = (uint32_t)patches->edges.count;
        if (!ARRAY_PUSH(patches->edges, (patch_edge){{from, to}, {face, NO_INDEX}, 0, 0}) ||
            !index_table_add(&patches->known_edges, search.hash, index)) {
            return false;
        }
    }
    patch_edge *edge = &patches->edges.items[index];
    edge->faces[1] = edge->face_count++ == 1 ? face : edge->faces[1];
    edge->surplus += edge->ends[0] == from ? 1 : -1;
    patches->edge_of_corner[at->first_corner + corner] = index;
    return true;
}

static bool list_edges(patch_set *patches)
{
    const clv_allocator *heap = patches->edges.heap;
    heap_free(heap, patches->edge_of_corner);
    index_table_free(&patches->known_edges);
    patches->edges.count = 0;
    patches->edge_of_corner = HEAP_NEW(heap, uint32_t, patches->set->corners.count);
    bool done = patches->edge_of_corner != NULL;
    for (uint32_t i = 0; done && i < patches->face_count; i++) {
        size_t count = patches->faces[i].is_copy ? 0 : patch_boundary(patches, i)->corner_count;
        for (size_t k = 0; done && k < count; k++) {
            done = add_edge(patches, i, k);
        }
    }
    return done;
}

// Gives the face these corners, as points that no other face has had before this welding.
static bool replace_corners(boundary_set *set, boundary *face, winding shape, index_table *known)
{
    face->first_corner = (uint32_t)set->corners.count;
    face->corner_count = shape.count < 3 ? 0 : (uint32_t)shape.count;
    bool done = true;
    for (size_t i = 0; done && i < face->corner_count; i++) {
        uint32_t added = (uint32_t)set->points.count, joint = added;
        done = ARRAY_PUSH(set->points, shape.points[i]) &&
               points_find_or_add(known, set->points.items, added, &joint) &&
               ARRAY_PUSH(set->corners, joint);
        set->points.count -= joint != added;
    }
    return done;
}

// The distance to the nearest open corner that is not welded to this one, if any is within reach.
// One straight in front of the face or behind it belongs to another layer.
static double gap_beside(const junction_set *open, clv_vec3 point, clv_vec3 normal, double reach)
{
    double nearest = HUGE_VAL;
    clv_box near = box_grown((clv_box){point, point}, reach);
    for (uint32_t cursor = 0, i; (i = box_index_next(&open->index, near, &cursor)) != NO_INDEX;) {
        double gap = vec3_distance(point, open->corners.items[i]);
        double aside = vec3_length(vec3_cross(vec3_sub(open->corners.items[i], point), normal));
        nearest = aside > 2 * open->tolerance ? lesser(nearest, gap) : nearest;
    }
    return nearest;
}

// Where most open edges only just miss others, the faces were meant to be joined.
static void note_cracks(const patch_set *patches, const junction_set *open)
{
    boundary_set *set = patches->set;
    finding cracks = {0};
    size_t open_count = 0;
    double widest = 0;
    uint32_t measured = NO_INDEX; // edges come face by face, so each normal is found once
    clv_vec3 normal = {0, 0, 0};
    for (size_t i = 0; i < patches->edges.count; i++) {
        const patch_edge *edge = &patches->edges.items[i];
        if (edge->face_count == 1) {
            clv_vec3 a = set->points.items[edge->ends[0]], b = set->points.items[edge->ends[1]];
            double reach =
                lesser(CRACK_OF_EDGE * vec3_distance(a, b), CRACK_TOLERANCES * open->tolerance);
            const boundary *face = patch_boundary(patches, edge->faces[0]);
            if (edge->faces[0] != measured) {
                measured = edge->faces[0];
                normal = vec3_normalize(boundary_area_vector(set, face));
            }
            double gap =
                greater(gap_beside(open, a, normal, reach), gap_beside(open, b, normal, reach));
            open_count++;
            if (gap < HUGE_VAL) {
                finding_note(&cracks, face->polygon);
                widest = greater(widest, gap);
            }
        }
    }
    if (2 * cracks.count > open_count) {
        set->cracks = cracks;
        set->widest_crack = widest;
    }
}

// Only the ends of edges with one face are welded, so that fine detail elsewhere stays as it is.
static bool weld_open_edges(patch_set *patches, enclosing rule)
{
    boundary_set *set = patches->set;
    const clv_allocator *heap = patches->edges.heap;
    junction_set open = junctions_empty(heap, set->cells->tolerance);
    point_array shape = {.heap = heap}, mended = {.heap = heap};
    index_table known = {.heap = heap};
    bool done = list_edges(patches);
    for (size_t i = 0; done && i < patches->edges.count; i++) {
        const patch_edge *edge = &patches->edges.items[i];
        const clv_vec3 ends[] = {set->points.items[edge->ends[0]],
                                 set->points.items[edge->ends[1]]};
        done = edge->face_count != 1 || junctions_add(&open, (winding){ends, 2});
    }
    done = done && junctions_prepare(&open);
    if (done && rule == ENCLOSES_ONCE_MENDED) {
        note_cracks(patches, &open);
    }
    for (size_t i = 0; done && open.corners.count > 0 && i < patches->face_count; i++) {
        boundary *face = patch_boundary(patches, i);
        done = boundary_points(set, face, &shape) &&
               junctions_mend(&open, winding_of(shape), &mended) &&
               replace_corners(set, face, winding_of(mended), &known);
    }
    junctions_free(&open);
    index_table_free(&known);
    ARRAY_FREE(shape);
    ARRAY_FREE(mended);
    return done;
}

// Whether `b` has the corners of `a`, in the same order for a step of 1 or in the reverse for -1.
static bool has_same_ring(const boundary_set *set, const boundary *a, const boundary *b, int step)
{
    size_t count = a->corner_count, start = 0;
    while (start < b->corner_count && boundary_joint(set, b, start) != boundary_joint(set, a, 0)) {
        start++;
    }
    bool is_same = b->corner_count == count;
    for (size_t i = 0; is_same && i < count; i++) {
        is_same = boundary_joint(set, a, i) ==
                  boundary_joint(set, b, step > 0 ? start + i : start + count - i);
    }
    return is_same;
}

static bool find_copies(patch_set *patches)
{
    const boundary_set *set = patches->set;
    index_table known = {.heap = patches->edges.heap};
    bool done = true;
    for (uint32_t i = 0; done && i < patches->face_count; i++) {
        boundary *face = patch_boundary(patches, i);
        index_search search = {0};
        for (size_t k = 0; k < face->corner_count; k++) {
            search.hash += hash_mix(0, boundary_joint(set, face, k));
        }
        bool is_copy = face->corner_count == 0;
        for (uint32_t old; !is_copy && (old = index_table_next(&known, &search)) != NO_INDEX;) {
            boundary *first = patch_boundary(patches, old);
            bool is_same = has_same_ring(set, first, face, 1);
            is_copy = is_same || has_same_ring(set, first, face, -1);
            patches->faces[old].is_doubled |= is_same;
            patches->faces[old].is_two_sided |= is_copy && !is_same;
            first->stops |= is_copy && face->stops;
        }
        patches->faces[i].is_copy = is_copy;
        face->stops &= !is_copy;
        done = is_copy || index_table_add(&known, search.hash, i);
    }
    index_table_free(&known);
    return done;
}

// Appends the patch of the face to the members. Two faces agree if they run their edge in opposite
// directions.
static void flood(patch_set *patches, uint32_t start, bool *is_met)
{
    index_array *members = &patches->members;
    is_met[start] = true;
    members->items[members->count++] = start;
    for (size_t next = members->count - 1; next < members->count; next++) {
        uint32_t index = members->items[next];
        const boundary *face = patch_boundary(patches, index);
        patches->faces[index].patch = (uint32_t)patches->firsts.count - 1;
        for (size_t k = 0; k < face->corner_count; k++) {
            const patch_edge *edge =
                &patches->edges.items[patches->edge_of_corner[face->first_corner + k]];
            uint32_t other = edge->faces[edge->faces[0] == index];
            if (edge->face_count == 2 && !is_met[other]) {
                is_met[other] = true;
                patches->faces[other].is_turned =
                    patches->faces[index].is_turned != (edge->surplus != 0);
                members->items[members->count++] = other;
            }
        }
    }
}

bool patches_find(patch_set *patches, boundary_set *set, size_t first_face, enclosing rule)
{
    const clv_allocator *heap = set->cells->heap;
    size_t count = set->faces.count - first_face;
    *patches = (patch_set){.set = set,
                           .first_face = first_face,
                           .face_count = count,
                           .faces = HEAP_NEW(heap, patch_face, count),
                           .edges.heap = heap,
                           .known_edges.heap = heap,
                           .members.heap = heap,
                           .firsts.heap = heap};
    bool *is_met = HEAP_NEW(heap, bool, count);
    bool done = patches->faces && is_met && weld_open_edges(patches, rule) &&
                find_copies(patches) && list_edges(patches) &&
                ARRAY_RESERVE(patches->members, count) && ARRAY_PUSH(patches->firsts, 0);
    for (uint32_t i = 0; done && i < count; i++) {
        if (!is_met[i] && !patches->faces[i].is_copy) {
            flood(patches, i, is_met);
            done = ARRAY_PUSH(patches->firsts, (uint32_t)patches->members.count);
        }
    }
    heap_free(heap, is_met);
    return done;
}

void patches_free(patch_set *patches)
{
    const clv_allocator *heap = patches->edges.heap;
    heap_free(heap, patches->faces);
    heap_free(heap, patches->edge_of_corner);
    ARRAY_FREE(patches->edges);
    index_table_free(&patches->known_edges);
    ARRAY_FREE(patches->members);
    ARRAY_FREE(patches->firsts);
}
