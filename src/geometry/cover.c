// The coverage tree for occlusion culling: a 2D BSP tree in screen space, like a beam tree.
//
// Polygons arrive from front to back. Each is pushed down to the open leaves that it overlaps. An
// occluder splits those leaves by its edges, and closes the part inside it. A node whose children
// are both closed is closed too, and records the greatest depth of what covers it.
//
// Unlike the other builders of partition trees, it never sees its input as a whole and so chooses
// no splitters: the tree grows one polygon at a time, and is queried while it grows.
#include "geometry/cover.h"

#include "base/sort.h"

// In pixels. What is narrower than this is neither a gap nor something to see.
#define NARROWEST 1e-3

// An open region is halved until it is within this many times a polygon's size. Otherwise the
// lines of small polygons would run far across the picture, and the tree would be deep.
#define LARGEST_REGION 4

typedef struct cover_node {
    clv_plane line;
    uint32_t parent;
    uint32_t children;                 // FRONT, with BACK after it; 0 in a leaf
    uint32_t first_point, point_count; // an open leaf's region
    double farthest;                   // of what covers it; infinite while any of it is open
} cover_node;

static bool add_leaf(cover *picture, uint32_t parent, winding region)
{
    cover_node leaf = {.parent = parent,
                       .first_point = (uint32_t)picture->points.count,
                       .point_count = (uint32_t)region.count,
                       .farthest = INFINITY};
    return ARRAY_APPEND(picture->points, region.points, region.count) &&
           ARRAY_PUSH(picture->nodes, leaf);
}

cover cover_empty(const clv_allocator *heap)
{
    return (cover){.nodes.heap = heap,
                   .points.heap = heap,
                   .edges.heap = heap,
                   .pending.heap = heap,
                   .region.heap = heap,
                   .halves = {{.heap = heap}, {.heap = heap}}};
}

bool cover_open(cover *picture, double width, double height)
{
    picture->nodes.count = picture->points.count = 0;
    picture->steps_left = INT64_MAX / 2;
    const clv_vec3 corners[] = {{0, 0, 0}, {width, 0, 0}, {width, height, 0}, {0, height, 0}};
    return add_leaf(picture, NO_INDEX, (winding){corners, COUNT_OF(corners)});
}

void cover_free(cover *picture)
{
    ARRAY_FREE(picture->nodes);
    ARRAY_FREE(picture->points);
    ARRAY_FREE(picture->edges);
    ARRAY_FREE(picture->pending);
    ARRAY_FREE(picture->region);
    ARRAY_FREE(picture->halves[FRONT]);
    ARRAY_FREE(picture->halves[BACK]);
}

static winding region_of(const cover *picture, uint32_t leaf)
{
    const cover_node *at = &picture->nodes.items[leaf];
    return (winding){picture->points.items + at->first_point, at->point_count};
}

// The line must cross the leaf's region.
static bool divide(cover *picture, uint32_t leaf, clv_plane line)
{
    picture->nodes.items[leaf].line = line;
    picture->nodes.items[leaf].children = (uint32_t)picture->nodes.count;
    return polygon_split(region_of(picture, leaf), line, NARROWEST, &picture->halves[FRONT],
                         &picture->halves[BACK]) &&
           add_leaf(picture, leaf, winding_of(picture->halves[FRONT])) &&
           add_leaf(picture, leaf, winding_of(picture->halves[BACK]));
}

static int from_left(const void *a, const void *b)
{
    const clv_vec3 *first = a, *second = b;
    return first->x != second->x ? COMPARE(first->x, second->x) : COMPARE(first->y, second->y);
}

// Sets `edges` to the lines of the polygon's convex hull, by Andrew's monotone chain, or to none if
// it has no area. The polygon's own edges would not do: it is convex only to within the tolerance,
// so the line of a short edge could cut much of it off.
static bool find_edges(cover *picture, winding shape)
{
    point_array *sorted = &picture->halves[FRONT], *hull = &picture->halves[BACK];
    sorted->count = hull->count = picture->edges.count = 0;
    if (!ARRAY_APPEND(*sorted, shape.points, shape.count) ||
        !ARRAY_RESERVE(*hull, 2 * shape.count) || !ARRAY_RESERVE(picture->edges, 2 * shape.count)) {
        return false;
    }
    for (size_t i = 0; i < sorted->count; i++) {
        sorted->items[i].z = 0;
    }
    SORT(clv_vec3, sorted->items, sorted->count, from_left);
    for (size_t i = 0, last = shape.count - 1, fixed = 1; i <= 2 * last; i++) {
        clv_vec3 next = sorted->items[i <= last ? i : 2 * last - i];
        while (hull->count > fixed) {
            const clv_vec3 *end = hull->items + hull->count;
            if (vec3_cross(vec3_sub(end[-1], end[-2]), vec3_sub(next, end[-1])).z > 0) {
                break;
            }
            hull->count--;
        }
        hull->items[hull->count++] = next;
        fixed = i == last ? hull->count : fixed;
    }
    bool has_area = polygon_area(winding_of(*hull)) > NARROWEST * NARROWEST;
    for (size_t i = 1; has_area && i < hull->count; i++) {
        clv_vec3 along = vec3_sub(hull->items[i], hull->items[i - 1]);
        if (vec3_length(along) > NARROWEST * NARROWEST) {
            picture->edges.items[picture->edges.count++] =
                plane_through(hull->items[i], (clv_vec3){along.y, -along.x, 0});
        }
    }
    return true;
}

static clv_plane edge_line(const cover *picture, size_t index, double inset)
{
    clv_plane line = picture->edges.items[index];
    return (clv_plane){line.normal, line.offset - inset};
}

// Sets whether any of a leaf's region is left after clipping it to the polygon, shrunk by the
// inset.
static bool find_overlap(cover *picture, uint32_t leaf, double inset, bool *overlaps)
{
    winding region = region_of(picture, leaf);
    *overlaps = picture->edges.count >= 3;
    for (size_t i = 0; *overlaps && i < picture->edges.count; i++) {
        clv_plane line = edge_line(picture, i, inset);
        plane_side side = side_of_points(line, region.points, region.count, NARROWEST);
        *overlaps = side & SIDE_BACK;
        if (side == SIDE_BOTH) {
            if (!polygon_split(region, line, NARROWEST, &picture->halves[FRONT],
                               &picture->halves[BACK])) {
                return false;
            }
            SWAP(point_array, picture->region, picture->halves[BACK]);
            region = winding_of(picture->region);
        }
    }
    return true;
}

// Splits a leaf by the polygon's edges and closes the part inside them. Then it closes each
// ancestor whose children are both closed.
static bool cover_overlap(cover *picture, uint32_t leaf, double farthest)
{
    for (size_t i = 0; i < picture->edges.count; i++) {
        winding region = region_of(picture, leaf);
        clv_plane line = edge_line(picture, i, picture->inset);
        if (side_of_points(line, region.points, region.count, NARROWEST) == SIDE_BOTH) {
            if (!divide(picture, leaf, line)) {
                return false;
            }
            leaf = picture->nodes.items[leaf].children + BACK;
        }
    }
    cover_node *nodes = picture->nodes.items;
    while (farthest < INFINITY) {
        nodes[leaf].farthest = farthest;
        leaf = nodes[leaf].parent;
        if (leaf == NO_INDEX) {
            break;
        }
        const cover_node *pair = nodes + nodes[leaf].children;
        farthest = greater(pair[FRONT].farthest, pair[BACK].farthest);
    }
    return true;
}

static double longer_side(clv_box box)
{
    return greater(box.max.x - box.min.x, box.max.y - box.min.y);
}

// Covers the polygon's share of an open leaf, or else halves the leaf to be tried again.
static bool take_leaf(cover *picture, uint32_t leaf, clv_box of_polygon)
{
    winding region = region_of(picture, leaf);
    clv_box box = box_of_points(region.points, region.count);
    if (longer_side(box) <= LARGEST_REGION * greater(longer_side(of_polygon), NARROWEST)) {
        return cover_overlap(picture, leaf, of_polygon.max.z);
    }
    clv_vec3 across = vec3_axis(box.max.y - box.min.y > box.max.x - box.min.x);
    return divide(picture, leaf, plane_through(box_centre(box), across)) &&
           ARRAY_PUSH(picture->pending, leaf);
}

static bool visit_children(cover *picture, uint32_t children, plane_side side)
{
    return (!(side & SIDE_FRONT) || ARRAY_PUSH(picture->pending, children + FRONT)) &&
           (!(side & SIDE_BACK) || ARRAY_PUSH(picture->pending, children + BACK));
}

bool cover_try(cover *picture, winding shape, bool hides, bool *shows)
{
    clv_box box = box_of_points(shape.points, shape.count);
    bool has_edges = false; // most polygons meet no open leaf, and never need them
    *shows = false;
    picture->pending.count = 0;
    bool done = ARRAY_PUSH(picture->pending, 0);
    while (done && picture->pending.count > 0 && (hides || !*shows)) {
        if (picture->steps_left <= 0) {
            *shows = true;
            break;
        }
        picture->steps_left--;
        uint32_t index = ARRAY_POP(picture->pending);
        const cover_node *at = &picture->nodes.items[index];
        if (at->farthest < INFINITY) {
            continue;
        }
        if (at->children != 0) {
            // With half the usual margin, so as to miss no leaf that the polygon overlaps.
            done =
                visit_children(picture, at->children,
                               side_of_points(at->line, shape.points, shape.count, NARROWEST / 2));
            continue;
        }
        done = has_edges || find_edges(picture, shape);
        has_edges = true;
        bool takes = false;
        done = done && (*shows || find_overlap(picture, index, 0, shows)) &&
               (!*shows || !hides || find_overlap(picture, index, picture->inset, &takes)) &&
               (!takes || take_leaf(picture, index, box));
    }
    return done;
}

static bool meets_region(const cover *picture, uint32_t leaf, clv_box box)
{
    winding region = region_of(picture, leaf);
    clv_box own = box_of_points(region.points, region.count);
    return own.min.x <= box.max.x && box.min.x <= own.max.x && own.min.y <= box.max.y &&
           box.min.y <= own.max.y;
}

bool cover_hides_box(cover *picture, clv_box box)
{
    double nearest = box.min.z;
    box.min.z = box.max.z = 0;
    picture->pending.count = 0;
    bool is_hidden = ARRAY_PUSH(picture->pending, 0);
    while (is_hidden && picture->pending.count > 0) {
        uint32_t index = ARRAY_POP(picture->pending);
        const cover_node *at = &picture->nodes.items[index];
        if (at->farthest >= nearest) {
            is_hidden = at->children == 0
                            ? !meets_region(picture, index, box)
                            : visit_children(picture, at->children, side_of_box(at->line, box, 0));
        }
    }
    return is_hidden;
}
