// Colours fragments by their number, their depth, their side of a node, or the cell that they
// bound.
#include "inspect/paint.h"

#include "base/hash.h"
#include "inspect/nodes.h"
#include "level/cells.h"

// The golden angle, in turns. Hues that step by it stay far from their recent neighbours.
#define GOLDEN_TURN 0.3819660112501051

static uint32_t color_of(double red, double green, double blue)
{
    return (uint32_t)(255 * red) << 16 | (uint32_t)(255 * green) << 8 | (uint32_t)(255 * blue);
}

uint32_t color_of_number(uint32_t number)
{
    uint64_t seed = number;
    double hue = 2 * PI * GOLDEN_TURN * number, grey = random_between(&seed, 0.52, 0.72);
    return color_of(grey + 0.27 * cos(hue), grey + 0.27 * cos(hue - 2 * PI / 3),
                    grey + 0.27 * cos(hue + 2 * PI / 3));
}

uint32_t color_of_share(double share)
{
    static const clv_vec3 stops[] = {{0.25, 0.12, 0.55}, {0.15, 0.45, 0.85}, {0.1, 0.75, 0.6},
                                     {0.6, 0.87, 0.25},  {1, 0.92, 0.3},     {1, 0.92, 0.3}};
    double place = 4 * clamp(share, 0, 1);
    clv_vec3 mixed = vec3_lerp(stops[(int)place], stops[(int)place + 1], place - floor(place));
    return color_of(mixed.x, mixed.y, mixed.z);
}

static bool add_part(paint_coat *coat, const clv_tree *tree, uint32_t index, winding shape,
                     uint32_t color)
{
    painted_part part = {tree->fragments.items[index].polygon, index, (uint32_t)coat->points.count,
                         (uint32_t)shape.count, color};
    return ARRAY_PUSH(coat->parts, part) && ARRAY_APPEND(coat->points, shape.points, shape.count);
}

static bool add_fragment(paint_coat *coat, const clv_tree *tree, uint32_t index, uint32_t color)
{
    return add_part(coat, tree, index, tree_fragment_winding(tree, &tree->fragments.items[index]),
                    color);
}

static bool add_node(paint_coat *coat, const clv_tree *tree, const node *at, uint32_t color)
{
    bool done = true;
    for (uint32_t i = 0; done && i < at->fragment_count; i++) {
        done = add_fragment(coat, tree, at->first_fragment + i, color);
    }
    return done;
}

// Parts were added fragment by fragment, so their points are in that order.
static int compare_parts(const void *a, const void *b)
{
    const painted_part *first = a, *second = b;
    return first->polygon != second->polygon
               ? (first->polygon > second->polygon) - (first->polygon < second->polygon)
               : (first->first_point > second->first_point) -
                     (first->first_point < second->first_point);
}

static bool sorted(paint_coat *coat, bool done)
{
    if (done && coat->parts.count > 0) {
        qsort(coat->parts.items, coat->parts.count, sizeof(painted_part), compare_parts);
    }
    return done;
}

bool paint_by_fragment(const clv_tree *tree, paint_coat *coat)
{
    bool done = true;
    for (uint32_t i = 0; done && i < tree->fragments.count; i++) {
        done = add_fragment(coat, tree, i, color_of_number(i));
    }
    return sorted(coat, done);
}

bool paint_by_depth(const clv_tree *tree, paint_coat *coat)
{
    uint32_t *below_root = ALLOCATE(uint32_t, tree->nodes.count);
    bool done = below_root != NULL;
    for (uint32_t i = 0; done && i < tree->nodes.count; i++) {
        const node *at = &tree->nodes.items[i];
        for (int side = FRONT; side <= BACK; side++) {
            if (at->child[side] != NO_INDEX) {
                below_root[at->child[side]] = below_root[i] + 1;
            }
        }
        done = add_node(coat, tree, at,
                        color_of_share(below_root[i] / greater((double)tree->depth - 1, 1)));
    }
    free(below_root);
    return sorted(coat, done);
}

bool paint_by_side(const clv_tree *tree, uint32_t node_index, paint_coat *coat)
{
    uint32_t end = node_subtree_end(tree, node_index);
    bool done = true;
    for (uint32_t i = 0; done && i < tree->nodes.count; i++) {
        uint32_t color = i < node_index || i >= end                        ? NEUTRAL_COLOR
                         : i == node_index                                 ? PLANE_COLOR
                         : node_side_towards(tree, node_index, i) == FRONT ? FRONT_COLOR
                                                                           : BACK_COLOR;
        done = add_node(coat, tree, &tree->nodes.items[i], color);
    }
    return sorted(coat, done);
}

typedef struct cell_painter {
    const clv_tree *tree;
    const uint32_t *colors; // for each cell, or NULL for those of their numbers
    paint_coat *coat;
    uint32_t fragment;
} cell_painter;

static bool paint_part(void *context, winding part, uint32_t at)
{
    const cell_painter *painter = context;
    at &= ~LEAF_BIT;
    return add_part(painter->coat, painter->tree, painter->fragment, part,
                    painter->colors ? painter->colors[at] : color_of_number(at));
}

// Cuts each fragment down the cells' tree. `way` is 1 for the cells in front, and -1 for those
// behind.
static bool paint_across_cells(cell_painter painter, const clv_cells *cells, double way)
{
    const clv_tree *tree = painter.tree;
    polygon_fall fall = fall_start(&cells->nodes, cells->tolerance, false);
    bool done = true;
    for (; done && painter.fragment < tree->fragments.count; painter.fragment++) {
        const fragment *whole = &tree->fragments.items[painter.fragment];
        done = fall_polygon(&fall, cells->root, tree_fragment_winding(tree, whole),
                            vec3_scale(tree->planes.items[whole->polygon].normal, way), paint_part,
                            &painter);
    }
    fall_free(&fall);
    return sorted(painter.coat, done);
}

bool paint_by_cell(const clv_tree *tree, const clv_cells *cells, paint_coat *coat)
{
    return paint_across_cells((cell_painter){tree, .coat = coat}, cells,
                              scene_has_rooms(tree->scene) ? 1 : -1);
}

bool paint_cells_in(const clv_tree *tree, const clv_cells *cells, const uint32_t *colors,
                    paint_coat *coat)
{
    return paint_across_cells((cell_painter){tree, colors, .coat = coat}, cells, 1);
}

void paint_free(paint_coat *coat)
{
    ARRAY_FREE(coat->parts);
    ARRAY_FREE(coat->points);
}
