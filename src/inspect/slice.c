// Sections of a tree's fragments and splitting planes by one plane.
#include "inspect/slice.h"

#include "inspect/nodes.h"

// Planes nearer to parallel than this sine do not meet.
#define LEAST_SINE 1e-6

// A fragment within one tolerance of the plane has a section. Boxes are grown by more than that, so
// that no subtree with such a fragment is skipped.
#define BOX_MARGIN_TOLERANCES 2

bool slice_fragments(const clv_tree *tree, clv_plane plane, slice_lines *lines)
{
    double tolerance = tree->scene->tolerance;
    bool done = true;
    for (uint32_t index = 0; done && index < tree->nodes.count;) {
        if (side_of_box(plane,
                        box_grown(tree->boxes.items[index], BOX_MARGIN_TOLERANCES * tolerance),
                        0) != SIDE_BOTH) {
            index = node_subtree_end(tree, index);
            continue;
        }
        const node *at = &tree->nodes.items[index];
        for (uint32_t i = 0; done && i < at->fragment_count; i++) {
            winding shape =
                tree_fragment_winding(tree, &tree->fragments.items[at->first_fragment + i]);
            slice_line line = {.node = index};
            done = !polygon_section(shape, plane, tolerance, line.ends) || ARRAY_PUSH(*lines, line);
        }
        index++;
    }
    return done;
}

// Finds where a node's plane meets the slicing plane within the node's region. False if nowhere.
static bool splitting_line(const clv_tree *tree, clv_plane plane, const region_sides *sides,
                           slice_line *line)
{
    clv_plane splitter = tree->planes.items[tree->nodes.items[line->node].plane];
    clv_vec3 square[4];
    plane_square(splitter, tree_region(tree), square);
    bool remains = vec3_length(vec3_cross(splitter.normal, plane.normal)) > LEAST_SINE &&
                   polygon_section((winding){square, 4}, plane, 0, line->ends);
    for (size_t i = 0; remains && i < sides->count; i++) {
        remains = segment_clip(line->ends, sides->items[i]);
    }
    return remains;
}

bool slice_splitters(const clv_tree *tree, clv_plane plane, clv_box window, double least_radius,
                     slice_lines *lines)
{
    region_sides sides = {0};
    bool done = true;
    for (uint32_t index = 0; done && index < tree->nodes.count;) {
        clv_box box = tree->boxes.items[index];
        if (!boxes_overlap(box, window) || box_radius(box) < least_radius) {
            index = node_subtree_end(tree, index);
            continue;
        }
        if (tree->nodes.items[index].kind == CLV_NODE_PLANE) {
            slice_line line = {.node = index, .depth = node_depth(tree, index)};
            done = node_region_sides(tree, index, &sides) &&
                   (!splitting_line(tree, plane, &sides, &line) || ARRAY_PUSH(*lines, line));
        }
        index++;
    }
    ARRAY_FREE(sides);
    return done;
}
