// Finds overlapping coplanar fragments by sweep and prune within each node, and stacks their
// polygons in layers.
#include "view/coplanar.h"

#include "base/sort.h"
#include "compile/tree/batch.h"

// A sweep stops looking after so many neighbours, which keeps a heap of coincident faces linear.
enum {
    MOST_NEIGHBOURS = 1024
};

#define PREFETCHED_FRAGMENTS 16

// Two fragments within a tolerance of a node's plane may be two apart. This doubles that, because
// one is measured against the other's plane, which may be tilted.
#define COPLANAR_TOLERANCES 4

typedef struct sweep_entry {
    double start, end; // along the axis of the sweep
    clv_box box;
    const fragment *part;
} sweep_entry;

typedef struct overlap {
    uint32_t above, below;
} overlap;

typedef struct layer_search {
    const clv_tree *tree;
    ARRAY(sweep_entry) sweep;
    ARRAY(overlap) overlaps;
} layer_search;

static int by_start(const void *a, const void *b)
{
    const sweep_entry *first = a, *second = b;
    if (first->start != second->start) {
        return first->start < second->start ? -1 : 1;
    }
    return (first->part > second->part) - (first->part < second->part);
}

static int by_upper_polygon(const void *a, const void *b)
{
    const overlap *first = a, *second = b;
    return (first->above > second->above) - (first->above < second->above);
}

// Whether the two would z-fight. Two transparent fragments cannot, since neither writes depth, and
// two one-sided ones that are back to back are never both drawn.
static bool must_be_layered(const clv_tree *tree, const fragment *a, const fragment *b)
{
    const clv_scene *scene = tree->scene;
    const clv_material *material = scene_material_of(scene, a->polygon),
                       *other = scene_material_of(scene, b->polygon);
    clv_plane plane = tree->planes.items[a->polygon];
    bool back_to_back = vec3_dot(plane.normal, tree->planes.items[b->polygon].normal) < 0;
    if ((material_is_translucent(material) && material_is_translucent(other)) ||
        (back_to_back && !material_shows_back(material) && !material_shows_back(other))) {
        return false;
    }
    winding second = tree_fragment_winding(tree, b);
    return side_of_points(plane, second.points, second.count,
                          COPLANAR_TOLERANCES * scene->tolerance) == SIDE_ON &&
           polygons_overlap(tree_fragment_winding(tree, a), second, plane.normal, scene->tolerance);
}

static bool sweep_node(layer_search *search, const node *at)
{
    const clv_tree *tree = search->tree;
    if (!ARRAY_RESIZE(search->sweep, at->fragment_count)) {
        return false;
    }
    sweep_entry *items = search->sweep.items;
    clv_box all = box_empty();
    for (uint32_t i = 0; i < at->fragment_count; i++) {
        const fragment *part = &tree->fragments.items[at->first_fragment + i];
        // The points are in file order, and so far apart.
        if (tree->fragments.items + tree->fragments.count - part > PREFETCHED_FRAGMENTS) {
            const fragment *later = part + PREFETCHED_FRAGMENTS;
            __builtin_prefetch(tree->points.items + later->first_point);
            __builtin_prefetch(tree->points.items + later->first_point + 2);
            __builtin_prefetch(tree->scene->mesh.polygons.items + later->polygon);
            __builtin_prefetch(tree->planes.items + later->polygon);
        }
        clv_box box = box_of_points(tree->points.items + part->first_point, part->point_count);
        items[i] = (sweep_entry){.box = box_grown(box, tree->scene->tolerance), .part = part};
        all = box_union(all, box);
    }
    int axis = vec3_main_axis(box_half_size(all));
    for (uint32_t i = 0; i < at->fragment_count; i++) {
        items[i].start = vec3_along(items[i].box.min, axis);
        // Both boxes were grown by a tolerance. Taking that off again keeps fragments that only
        // touch, such as a floor's tiles, out of the sweep.
        items[i].end = vec3_along(items[i].box.max, axis) - 2 * tree->scene->tolerance;
    }
    SORT(sweep_entry, items, at->fragment_count, by_start);

    for (uint32_t i = 0; i < at->fragment_count; i++) {
        for (uint32_t k = i + 1;
             k < at->fragment_count && k - i <= MOST_NEIGHBOURS && items[k].start < items[i].end;
             k++) {
            uint32_t a = items[i].part->polygon, b = items[k].part->polygon;
            if (boxes_overlap(items[i].box, items[k].box) &&
                must_be_layered(tree, items[i].part, items[k].part) &&
                !ARRAY_PUSH(search->overlaps, a > b ? (overlap){a, b} : (overlap){b, a})) {
                return false;
            }
        }
    }
    return true;
}

bool tree_find_layers(const clv_tree *tree, uint8_t *layers)
{
    // No plane separates fragments that overlap in one plane, so they end in the same node.
    layer_search search = {.tree = tree, .sweep.heap = tree->heap, .overlaps.heap = tree->heap};
    bool done = true;
    for (size_t i = 0; done && i < tree->nodes.count; i++) {
        const node *at = &tree->nodes.items[i];
        // A leaf larger than a batch is part of one convex body, whose faces do not overlap.
        bool is_body = at->kind != CLV_NODE_PLANE && at->fragment_count > BATCH_CAPACITY;
        done = at->fragment_count < 2 || is_body || !(at->holds & HOLDS_OPAQUE) ||
               sweep_node(&search, at);
    }
    if (done && search.overlaps.count > 0) {
        SORT(overlap, search.overlaps.items, search.overlaps.count, by_upper_polygon);
        for (size_t i = 0; i < search.overlaps.count; i++) {
            overlap pair = search.overlaps.items[i];
            if (layers[pair.above] <= layers[pair.below]) {
                layers[pair.above] =
                    (uint8_t)(layers[pair.below] + (layers[pair.below] < TOP_LAYER));
            }
        }
    }
    ARRAY_FREE(search.sweep);
    ARRAY_FREE(search.overlaps);
    return done;
}
