// Cutting plane-based shapes. Each half of a solid keeps the corners that are not beyond the plane,
// and gains one on each edge that leads to a lost corner. A corner on the plane is kept by both, as
// if the plane had moved away by an infinitely small step, so no case is special.
#include "geometry/polytope.h"

static unsigned slot_after(unsigned slot)
{
    return slot == 2 ? 0 : slot + 1;
}

static unsigned slot_of(const polytope_corner *corner, uint32_t side)
{
    return (corner->sides[1] == side) + 2U * (corner->sides[2] == side);
}

bool polytope_from_box(polytope *shape, const exact_plane *planes)
{
    if (!ARRAY_RESIZE(*shape, 8)) {
        return false;
    }
    for (uint32_t i = 0; i < 8; i++) {
        // Each mirroring reverses the order of the axes round the corner.
        bool is_mirrored = (i ^ i >> 1 ^ i >> 2) & 1;
        const uint32_t axes[] = {0, is_mirrored ? 2 : 1, is_mirrored ? 1 : 2};
        polytope_corner *corner = &shape->items[i];
        for (unsigned slot = 0; slot < 3; slot++) {
            corner->sides[slot] = 2 * (2 * axes[slot] + (i >> axes[slot] & 1)) + FRONT;
            corner->next[slot] = i ^ 1U << axes[slot_after(slot_after(slot))];
        }
        corner->position =
            exact_corner(&planes[corner->sides[0] / 2], &planes[corner->sides[1] / 2],
                         &planes[corner->sides[2] / 2]);
    }
    return true;
}

static unsigned side_bit(int height)
{
    return (height > 0 ? SIDE_FRONT : 0U) | (height < 0 ? SIDE_BACK : 0U);
}

plane_side polytope_classify(polytope *shape, const exact_plane *planes, const exact_plane *plane,
                             double depths[2])
{
    clv_plane filter = exact_plane_filter(plane);
    unsigned reached = SIDE_ON;
    depths[FRONT] = depths[BACK] = 0;
    for (polytope_corner *at = shape->items; at < shape->items + shape->count; at++) {
        double height = plane_distance(filter, at->position);
        at->height = fabs(height) > EXACT_FILTER
                         ? (height > 0) - (height < 0)
                         : exact_corner_side(&planes[at->sides[0] / 2], &planes[at->sides[1] / 2],
                                             &planes[at->sides[2] / 2], plane);
        reached |= side_bit(at->height);
        depths[FRONT] = greater(depths[FRONT], height);
        depths[BACK] = greater(depths[BACK], -height);
    }
    return (plane_side)reached;
}

// The new corner at which this face comes back into the half. Each face that is cut has one.
static uint32_t find_return(const polytope *half, size_t first_new, uint32_t side)
{
    size_t at = first_new;
    while (half->items[at].sides[2] != side) {
        at++;
    }
    return (uint32_t)at;
}

// Links each new corner to its two neighbours on the new face. A new corner's sides are the face
// that leaves the half there, the new face, and the face that comes back.
static void link_cut(polytope *half, size_t first_new)
{
    for (size_t i = first_new; i < half->count; i++) {
        uint32_t next = find_return(half, first_new, half->items[i].sides[0]);
        half->items[i].next[0] = next;
        half->items[next].next[1] = (uint32_t)i;
    }
}

// Makes the half on `side` of the cut.
static bool keep_half(polytope *shape, const exact_plane *planes, uint32_t side, polytope *half)
{
    int lost = side % 2 == FRONT ? -1 : 1;
    // A solid has one and a half edges for each corner.
    if (!ARRAY_RESERVE(*half, shape->count * 5 / 2)) {
        return false;
    }
    half->count = 0;
    for (polytope_corner *at = shape->items; at < shape->items + shape->count; at++) {
        at->moved = (uint32_t)half->count;
        half->items[half->count] = *at;
        half->count += at->height != lost;
    }
    size_t first_new = half->count;
    for (uint32_t i = 0; i < 3 * first_new; i++) {
        polytope_corner *at = &half->items[i / 3];
        const polytope_corner *end = &shape->items[at->next[i % 3]];
        if (end->height != lost) {
            at->next[i % 3] = end->moved;
            continue;
        }
        uint32_t leaving = at->sides[i % 3], returning = at->sides[slot_after(i % 3)];
        at->next[i % 3] = (uint32_t)half->count;
        half->items[half->count++] = (polytope_corner){
            at->height == 0
                ? at->position
                : exact_corner(&planes[leaving / 2], &planes[returning / 2], &planes[side / 2]),
            {leaving, side, returning},
            .next[2] = i / 3};
    }
    link_cut(half, first_new);
    return true;
}

bool polytope_split(polytope *shape, const exact_plane *planes, uint32_t index, polytope *halves[2],
                    facet *between)
{
    if (!keep_half(shape, planes, 2 * index + FRONT, halves[FRONT]) ||
        !keep_half(shape, planes, 2 * index + BACK, halves[BACK]) ||
        !ARRAY_RESERVE(*between, halves[BACK]->count)) {
        return false;
    }
    // The last corner is a new one.
    const polytope_corner *all = halves[BACK]->items, *first = all + halves[BACK]->count - 1;
    const polytope_corner *at = first;
    between->count = 0;
    do {
        between->items[between->count++] = (facet_corner){
            at->position, {at->sides[0] / 2, at->sides[2] / 2}, .edge = at->sides[2] / 2};
        at = &all[at->next[1]];
    } while (at != first);
    return true;
}

bool polytope_faces(polytope *shape, polyhedron *faces)
{
    faces->faces.count = faces->points.count = 0;
    if (!ARRAY_RESERVE(faces->points, 3 * shape->count) ||
        !ARRAY_RESERVE(faces->faces, shape->count)) {
        return false;
    }
    // `moved` has a bit for each of a corner's faces that has been listed.
    for (size_t i = 0; i < shape->count; i++) {
        shape->items[i].moved = 0;
    }
    for (size_t i = 0; i < 3 * shape->count; i++) {
        polytope_corner *at = &shape->items[i / 3];
        unsigned slot = (unsigned)(i % 3);
        polyhedron_face face = {at->sides[slot], (uint32_t)faces->points.count, 0};
        for (; !(at->moved >> slot & 1); slot = slot_of(at, face.label)) {
            at->moved |= 1U << slot;
            faces->points.items[face.first_point + face.point_count++] = at->position;
            at = &shape->items[at->next[slot]];
        }
        if (face.point_count > 0) {
            faces->points.count += face.point_count;
            faces->faces.items[faces->faces.count++] = face;
        }
    }
    return true;
}

plane_side facet_classify(facet *shape, const exact_plane *planes, uint32_t own, uint32_t index)
{
    clv_plane filter = exact_plane_filter(&planes[index]);
    unsigned reached = SIDE_ON;
    for (facet_corner *at = shape->items; at < shape->items + shape->count; at++) {
        double height = plane_distance(filter, at->position);
        at->height = fabs(height) > EXACT_FILTER
                         ? (height > 0) - (height < 0)
                         : exact_corner_side(&planes[own], &planes[at->planes[0]],
                                             &planes[at->planes[1]], &planes[index]);
        reached |= side_bit(at->height);
    }
    return (plane_side)reached;
}

bool facet_split(const facet *shape, const exact_plane *planes, uint32_t own, uint32_t index,
                 facet *halves[2])
{
    if (!ARRAY_RESERVE(*halves[FRONT], shape->count + 2) ||
        !ARRAY_RESERVE(*halves[BACK], shape->count + 2)) {
        return false;
    }
    halves[FRONT]->count = halves[BACK]->count = 0;
    for (size_t i = 0; i < shape->count; i++) {
        facet_corner from = shape->items[i], cut = {.planes = {from.edge, index}};
        int to_height = shape->items[ring_next(i, shape->count)].height;
        bool crosses = from.height * to_height < 0;
        if (crosses) {
            cut.position = exact_corner(&planes[own], &planes[from.edge], &planes[index]);
        }
        for (int side = FRONT; side <= BACK; side++) {
            facet *half = halves[side];
            int lost = side == FRONT ? -1 : 1;
            if (from.height != lost) {
                half->items[half->count++] = from;
            }
            if (crosses) {
                cut.edge = from.edge;
                half->items[half->count++] = cut;
            }
            if (from.height != lost && to_height == lost) {
                half->items[half->count - 1].edge = index;
            }
        }
    }
    return true;
}
