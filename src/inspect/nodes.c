// Searches by node index, and the convex region of space that belongs to a node.
#include "inspect/nodes.h"

#include "geometry/tolerance.h"

// The root's region is its box grown by this share of its radius, so that its sides are clear of
// the level's.
#define REGION_MARGIN_RADII 0.03

uint32_t node_subtree_fragments(const clv_tree *tree, uint32_t index)
{
    const node *at = &tree->nodes.items[index];
    return subtree_fragment_end(tree, at) - at->first_fragment;
}

uint32_t node_parent(const clv_tree *tree, uint32_t index)
{
    uint32_t parent = NO_INDEX;
    FOR_EACH_ANCESTOR (tree, index, at) {
        parent = at;
    }
    return parent;
}

uint32_t node_depth(const clv_tree *tree, uint32_t index)
{
    uint32_t depth = 1;
    FOR_EACH_ANCESTOR (tree, index, at) {
        depth++;
    }
    return depth;
}

uint32_t node_of_fragment(const clv_tree *tree, uint32_t fragment_index)
{
    const node *nodes = tree->nodes.items;
    uint32_t at = 0;
    while (fragment_index >= nodes[at].first_fragment + nodes[at].fragment_count) {
        uint32_t back = nodes[at].child[BACK];
        bool is_behind = back != NO_INDEX && fragment_index >= nodes[back].first_fragment;
        at = nodes[at].child[is_behind ? BACK : FRONT];
    }
    return at;
}

uint32_t node_face(const clv_tree *tree, uint32_t index)
{
    const node *at = &tree->nodes.items[index];
    return at->plane < tree->scene->mesh.polygons.count ? at->plane
           : at->fragment_count > 0 ? tree->fragments.items[at->first_fragment].polygon
                                    : NO_INDEX;
}

clv_box tree_region(const clv_tree *tree)
{
    return box_grown(tree->boxes.items[0], REGION_MARGIN_RADII * box_radius(tree->boxes.items[0]));
}

static bool add_box_sides(region_sides *sides, clv_box box)
{
    bool done = true;
    for (unsigned side = 0; done && side < 6; side++) {
        done = ARRAY_PUSH(*sides, box_side_plane(box, side));
    }
    return done;
}

bool node_region_sides(const clv_tree *tree, uint32_t index, region_sides *sides)
{
    sides->count = 0;
    bool done = add_box_sides(sides, tree_region(tree));
    FOR_EACH_ANCESTOR (tree, index, at) {
        const node *above = &tree->nodes.items[at];
        if (above->kind == CLV_NODE_PLANE) {
            clv_plane plane = tree->planes.items[above->plane];
            bool is_behind = node_side_towards(tree, at, index) == BACK;
            done = done && ARRAY_PUSH(*sides, is_behind ? plane : plane_flipped(plane));
        } else {
            done = done && add_box_sides(sides, tree->boxes.items[at]);
        }
    }
    return done;
}

bool node_region(const clv_tree *tree, uint32_t index, polyhedron *region)
{
    region_sides sides = {0};
    polyhedron spare = {0};
    double tolerance = CELL_CUT_TOLERANCES * tree->scene->tolerance;
    bool done =
        node_region_sides(tree, index, &sides) && polyhedron_from_box(region, tree_region(tree), 0);
    for (size_t i = 0; done && i < sides.count; i++) {
        done = polyhedron_trim(region, sides.items[i], 0, tolerance, &spare);
    }
    polyhedron_free(&spare);
    ARRAY_FREE(sides);
    return done;
}

bool node_facet(const clv_tree *tree, uint32_t index, point_array *facet)
{
    const node *at = &tree->nodes.items[index];
    facet->count = 0;
    if (at->kind != CLV_NODE_PLANE) {
        return true;
    }
    clv_vec3 square[4];
    plane_square(tree->planes.items[at->plane], tree_region(tree), square);
    region_sides sides = {0};
    point_array scratch[2] = {{0}};
    bool done =
        node_region_sides(tree, index, &sides) && ARRAY_APPEND(*facet, square, COUNT_OF(square));
    for (size_t i = 0; done && i < sides.count; i++) {
        done = polygon_clip(facet, sides.items[i], tree->scene->tolerance, scratch);
    }
    ARRAY_FREE(scratch[0]);
    ARRAY_FREE(scratch[1]);
    ARRAY_FREE(sides);
    return done;
}
