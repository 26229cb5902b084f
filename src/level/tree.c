// Reading, hashing and freeing a built tree.
#include "level/tree.h"

#include "base/arguments.h"
#include "geometry/point_table.h"

void clv_tree_destroy(clv_tree *tree)
{
    if (!tree) {
        return;
    }
    ARRAY_FREE(tree->nodes);
    ARRAY_FREE(tree->boxes);
    ARRAY_FREE(tree->fragments);
    ARRAY_FREE(tree->fragment_boxes);
    box_index_free(&tree->crowded);
    ARRAY_FREE(tree->cut_polygons);
    ARRAY_FREE(tree->planes);
    ARRAY_FREE(tree->points);
    heap_free(tree->heap, tree);
}

size_t clv_tree_node_count(const clv_tree *tree)
{
    return tree->nodes.count;
}

size_t clv_tree_depth(const clv_tree *tree)
{
    return tree->depth;
}

size_t clv_tree_fragment_count(const clv_tree *tree)
{
    return tree->fragments.count;
}

clv_fragment clv_tree_fragment(const clv_tree *tree, size_t index)
{
    const fragment *part = &tree->fragments.items[index];
    return (clv_fragment){tree->points.items + part->first_point, part->point_count, part->polygon};
}

double tree_fragment_area(const clv_tree *tree)
{
    double area = 0;
    for (size_t i = 0; i < tree->fragments.count; i++) {
        area += polygon_area(tree_fragment_winding(tree, &tree->fragments.items[i]));
    }
    return area;
}

uint64_t clv_tree_hash(const clv_tree *tree)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const node *at = &tree->nodes.items[i];
        hash = hash_mix(hash, (uint64_t)at->child[FRONT] << 32 | at->child[BACK]);
        hash = hash_mix(hash, (uint64_t)at->kind << 32 | at->fragment_count);
        if (at->kind == CLV_NODE_PLANE) {
            clv_plane plane = tree->planes.items[at->plane];
            hash = hash_double(hash_point(hash, plane.normal), plane.offset);
        }
    }
    for (size_t i = 0; i < tree->fragments.count; i++) {
        clv_fragment part = clv_tree_fragment(tree, i);
        hash = hash_mix(hash, part.polygon);
        for (size_t k = 0; k < part.corner_count; k++) {
            hash = hash_point(hash, part.corners[k]);
        }
    }
    return hash;
}

bool clv_tree_node(const clv_tree *tree, size_t index, clv_node *found, clv_error *error)
{
    if (!GIVEN(tree, error) || !GIVEN(found, error) ||
        !check_index(index, tree->nodes.count, "nodes", error)) {
        return false;
    }
    const node *at = &tree->nodes.items[index];
    *found = (clv_node){at->kind,
                        at->kind == CLV_NODE_PLANE ? tree->planes.items[at->plane]
                                                   : (clv_plane){.offset = 0},
                        at->child[FRONT],
                        at->child[BACK],
                        at->first_fragment,
                        at->fragment_count,
                        tree->boxes.items[index]};
    return true;
}
