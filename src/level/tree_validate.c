// Checking a finished tree against the invariants in tree.h.
#include "level/tree.h"

// Corners that were within the tolerance of a plane stay so, up to the rounding of a later cut or
// of a batch's floats.
#define SLACK 1.25

#define FAULT(error, ...) FAIL(error, CLV_ERROR_INVALID, __VA_ARGS__)

// Sets ends[i] to the node after i's subtree.
static bool check_links(const clv_tree *tree, uint32_t *ends, clv_error *error)
{
    size_t fragment_end = tree->fragments.count;
    for (size_t i = tree->nodes.count; i-- > 0;) {
        const node *at = &tree->nodes.items[i];
        ends[i] = (uint32_t)i + 1;
        for (int side = FRONT; side <= BACK; side++) {
            uint32_t child = at->child[side];
            if (child != NO_INDEX && (child != ends[i] || child >= tree->nodes.count)) {
                return FAULT(error, "node %zu has a child out of preorder", i);
            }
            ends[i] = child == NO_INDEX ? ends[i] : ends[child];
        }
        if (at->first_fragment + (size_t)at->fragment_count != fragment_end) {
            return FAULT(error, "the fragments of node %zu are out of place", i);
        }
        fragment_end = at->first_fragment;
    }
    return (fragment_end == 0 && (tree->nodes.count == 0 || ends[0] == tree->nodes.count)) ||
           FAULT(error, "some nodes or fragments are not under the root");
}

static plane_side side_of_fragments(const clv_tree *tree, clv_plane plane, const node *at)
{
    unsigned side = SIDE_ON;
    for (uint32_t i = 0; i < at->fragment_count; i++) {
        winding part = tree_fragment_winding(tree, &tree->fragments.items[at->first_fragment + i]);
        side |= side_of_points(plane, part.points, part.count, SLACK * tree->scene->tolerance);
    }
    return (plane_side)side;
}

static bool subtree_avoids(const clv_tree *tree, const uint32_t *ends, uint32_t root,
                           clv_plane plane, plane_side side)
{
    for (uint32_t i = root; root != NO_INDEX && i < ends[root];) {
        if (!(side_of_box(plane, tree->boxes.items[i], tree->scene->tolerance) & side)) {
            i = ends[i];
        } else if (side_of_fragments(tree, plane, &tree->nodes.items[i++]) & side) {
            return false;
        }
    }
    return true;
}

static bool sides_are_right(const clv_tree *tree, const uint32_t *ends, const node *at)
{
    if (at->kind == CLV_NODE_PLANE) {
        clv_plane plane = tree->planes.items[at->plane];
        return side_of_fragments(tree, plane, at) == SIDE_ON &&
               subtree_avoids(tree, ends, at->child[FRONT], plane, SIDE_BACK) &&
               subtree_avoids(tree, ends, at->child[BACK], plane, SIDE_FRONT);
    }
    // A large leaf is tested against an even sample of its planes, to keep this linear.
    plane_side outside = at->kind == CLV_NODE_CONVEX ? SIDE_FRONT : SIDE_BACK;
    for (uint32_t i = 0; i < at->fragment_count; i += 1 + at->fragment_count / 512) {
        clv_plane plane = tree->planes.items[tree->fragments.items[at->first_fragment + i].polygon];
        if ((side_of_fragments(tree, plane, at) & outside) ||
            !subtree_avoids(tree, ends, at->child[BACK], plane, outside)) {
            return false;
        }
    }
    return at->child[FRONT] == NO_INDEX;
}

static bool summary_is_right(const clv_tree *tree, size_t index)
{
    const node *at = &tree->nodes.items[index];
    clv_box box = tree->boxes.items[index], grown = box;
    unsigned holds = 0;
    for (uint32_t i = 0; i < at->fragment_count; i++) {
        clv_fragment part = clv_tree_fragment(tree, at->first_fragment + i);
        grown = box_union(grown, box_of_points(part.corners, part.corner_count));
        holds |= tree_polygon_holds(tree, part.polygon);
        if (i > 0 && part.polygon <= tree->fragments.items[at->first_fragment + i - 1].polygon) {
            return false;
        }
    }
    for (int side = FRONT; side <= BACK; side++) {
        if (at->child[side] != NO_INDEX) {
            grown = box_union(grown, tree->boxes.items[at->child[side]]);
            holds |= tree->nodes.items[at->child[side]].holds;
        }
    }
    return holds == at->holds && vec3_equal(box.min, grown.min) && vec3_equal(box.max, grown.max);
}

static bool check_nodes(const clv_tree *tree, const uint32_t *ends, clv_error *error)
{
    for (size_t i = 0; i < tree->nodes.count; i++) {
        if (!summary_is_right(tree, i)) {
            return FAULT(error, "node %zu has a wrong box, flag or fragment order", i);
        }
        if (!sides_are_right(tree, ends, &tree->nodes.items[i])) {
            return FAULT(error, "node %zu has a fragment on the wrong side of a plane", i);
        }
    }
    return true;
}

static bool check_areas(const clv_tree *tree, double *areas, clv_error *error)
{
    for (size_t i = 0; i < tree->fragments.count; i++) {
        const fragment *part = &tree->fragments.items[i];
        areas[part->polygon] += polygon_area(tree_fragment_winding(tree, part));
    }
    for (size_t i = 0; i < tree->scene->mesh.polygons.count; i++) {
        // A polygon is flat and convex only to within the tolerance.
        winding whole = tree_polygon_winding(tree, i);
        double strip =
            tree->scene->tolerance * box_radius(box_of_points(whole.points, whole.count));
        if (areas[i] == 0 || !(fabs(areas[i] - polygon_area(whole)) <= strip)) {
            return FAULT(error, "the fragments of polygon %zu do not add up to it", i);
        }
    }
    return true;
}

bool clv_tree_validate(const clv_tree *tree, clv_error *error)
{
    uint32_t *ends = HEAP_NEW(tree->heap, uint32_t, tree->nodes.count);
    double *areas = HEAP_NEW(tree->heap, double, tree->scene->mesh.polygons.count);
    bool valid = ((ends && areas) || FAIL_MEMORY(error)) && check_links(tree, ends, error) &&
                 check_nodes(tree, ends, error) && check_areas(tree, areas, error);
    heap_free(tree->heap, ends);
    heap_free(tree->heap, areas);
    return valid;
}
