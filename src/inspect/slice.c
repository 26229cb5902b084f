#include "inspect/slice.h"

#include "inspect/nodes.h"

// Planes nearer to parallel than this sine do not meet.
#define LEAST_SINE 1e-6

bool polygon_section(winding shape, clv_plane plane, double tolerance, clv_vec3 ends[2])
{
    size_t found = 0;
    for (size_t i = 0; i < shape.count && found < 2; i++) {
        clv_vec3 a = shape.points[i], b = shape.points[ring_next(i, shape.count)];
        double from = plane_distance(plane, a), to = plane_distance(plane, b);
        if ((from > tolerance) != (to > tolerance)) {
            ends[found++] = vec3_lerp(a, b, clamp(from / (from - to), 0, 1));
        }
    }
    return found == 2 && vec3_distance(ends[0], ends[1]) > tolerance;
}

bool slice_fragments(const clv_tree *tree, clv_plane plane, slice_lines *lines)
{
    double tolerance = tree->scene->tolerance;
    bool done = true;
    for (uint32_t index = 0; done && index < tree->nodes.count;) {
        if (side_of_box(plane, box_grown(tree->boxes.items[index], 2 * tolerance), 0) !=
            SIDE_BOTH) {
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

static bool clip_line_to_box(clv_vec3 ends[2], clv_box box)
{
    bool is_left = true;
    for (unsigned side = 0; is_left && side < 6; side++) {
        is_left = segment_clip(ends, box_side_plane(box, side));
    }
    return is_left;
}

static bool splitting_line(const clv_tree *tree, clv_plane plane, slice_line *line)
{
    clv_plane splitter = tree->planes.items[tree->nodes.items[line->node].plane];
    clv_box region = tree_region(tree);
    clv_vec3 square[4];
    plane_square(splitter, region, square);
    bool is_left = vec3_length(vec3_cross(splitter.normal, plane.normal)) > LEAST_SINE &&
                   polygon_section((winding){square, 4}, plane, 0, line->ends) &&
                   clip_line_to_box(line->ends, region);
    FOR_EACH_ANCESTOR (tree, line->node, at) {
        const node *above = &tree->nodes.items[at];
        if (!is_left) {
            break;
        }
        if (above->kind == NODE_PLANE) {
            clv_plane side = tree->planes.items[above->plane];
            bool is_behind = node_side_towards(tree, at, line->node) == BACK;
            is_left = segment_clip(line->ends, is_behind ? side : plane_flipped(side));
        } else {
            is_left = clip_line_to_box(line->ends, tree->boxes.items[at]);
        }
        line->depth++;
    }
    return is_left;
}

bool slice_splitters(const clv_tree *tree, clv_plane plane, clv_box window, double least_radius,
                     slice_lines *lines)
{
    bool done = true;
    for (uint32_t index = 0; done && index < tree->nodes.count;) {
        clv_box box = tree->boxes.items[index];
        if (!boxes_overlap(box, window) || box_radius(box) < least_radius) {
            index = node_subtree_end(tree, index);
            continue;
        }
        slice_line line = {.node = index, .depth = 1};
        done = tree->nodes.items[index].kind != NODE_PLANE || !splitting_line(tree, plane, &line) ||
               ARRAY_PUSH(*lines, line);
        index++;
    }
    return done;
}
