// Finds the polygons that bound a cell: those in the tree that lie on one of its faces.
#include "collide/shapes.h"

// A polygon lies on a face if their normals agree this well, to about 2.6 degrees, and they overlap
// near the face's plane.
#define PARALLEL_COSINE 0.999

typedef struct polygon_search {
    const clv_tree *tree;
    winding face;
    clv_plane plane;
    point_array clipped, scratch[2];
    index_array waiting, found;
} polygon_search;

// Sets `lies` if some of the shape lies on the face. False when out of memory.
static bool test_shape(polygon_search *search, winding shape, bool *lies)
{
    double tolerance = search->tree->scene->tolerance;
    clv_plane above = search->plane, below = plane_flipped(search->plane);
    above.offset += PLANE_THICKNESS_TOLERANCES * tolerance;
    below.offset += PLANE_THICKNESS_TOLERANCES * tolerance;
    search->clipped.count = 0;
    bool done = ARRAY_APPEND(search->clipped, shape.points, shape.count) &&
                polygon_clip(&search->clipped, above, 0, search->scratch) &&
                polygon_clip(&search->clipped, below, 0, search->scratch);
    *lies = done && search->clipped.count > 0 &&
            polygons_overlap(winding_of(search->clipped), search->face, above.normal, tolerance);
    return done;
}

// A face of the brushes stands for each of the sides that it was merged from.
static bool test_fragment(polygon_search *search, uint32_t index)
{
    const clv_tree *tree = search->tree;
    const clv_scene *scene = tree->scene;
    const fragment *part = &tree->fragments.items[index];
    size_t loose_count = scene_loose_count(scene);
    bool lies = false;
    if (fabs(vec3_dot(tree->planes.items[part->polygon].normal, search->plane.normal)) >
            PARALLEL_COSINE &&
        !test_shape(search, tree_fragment_winding(tree, part), &lies)) {
        return false;
    }
    if (!lies || part->polygon < loose_count) {
        return !lies || ARRAY_PUSH(search->found, part->polygon);
    }
    const brush_set *set = &scene->source->brushwork;
    bool done = true;
    for (uint32_t link = scene->link_of_face.items[part->polygon - loose_count];
         done && link != NO_INDEX; link = scene->links.items[link].next) {
        uint32_t side = scene->links.items[link].side;
        done = test_shape(search, brush_side_winding(set, &set->sides.items[side]), &lies) &&
               (!lies || ARRAY_PUSH(search->found, (uint32_t)loose_count + side));
    }
    return done;
}

static bool search_face(polygon_search *search)
{
    const clv_tree *tree = search->tree;
    clv_box near = box_grown(box_of_points(search->face.points, search->face.count),
                             PLANE_THICKNESS_TOLERANCES * tree->scene->tolerance);
    bool done = tree->nodes.count == 0 || ARRAY_PUSH(search->waiting, 0);
    while (done && search->waiting.count > 0) {
        uint32_t index = ARRAY_POP(search->waiting);
        if (index == NO_INDEX || !boxes_overlap(near, tree->boxes.items[index])) {
            continue;
        }
        const node *at = &tree->nodes.items[index];
        for (uint32_t i = 0; done && i < tree_unindexed_count(tree, at); i++) {
            done = test_fragment(search, at->first_fragment + i);
        }
        done = done && ARRAY_APPEND(search->waiting, at->child, COUNT_OF(at->child));
    }
    for (uint32_t cursor = 0, i;
         done && (i = box_index_next(&tree->crowded, near, &cursor)) != NO_INDEX;) {
        done = test_fragment(search, i);
    }
    return done;
}

bool clv_cells_visit_polygons(const clv_cells *cells, const clv_tree *tree, size_t cell_index,
                              clv_polygon_visitor visit, void *context, clv_error *error)
{
    const clv_allocator *heap = cells->heap;
    polyhedron shape[2] = {polyhedron_empty(heap), polyhedron_empty(heap)};
    polygon_search search = {.tree = tree,
                             .clipped.heap = heap,
                             .scratch = {{.heap = heap}, {.heap = heap}},
                             .waiting.heap = heap,
                             .found.heap = heap};
    bool done = cells_shape(cells, cell_index, shape);
    for (size_t i = 0; done && i < shape[0].faces.count; i++) {
        search.face = polyhedron_winding(&shape[0], i);
        search.plane = cells_side_plane(cells, shape[0].faces.items[i].label);
        done = search_face(&search);
    }
    indices_sort_unique(&search.found);
    for (size_t i = 0; done && i < search.found.count; i++) {
        visit(context, search.found.items[i]);
    }
    for (size_t i = 0; i < 2; i++) {
        polyhedron_free(&shape[i]);
        ARRAY_FREE(search.scratch[i]);
    }
    ARRAY_FREE(search.clipped);
    ARRAY_FREE(search.waiting);
    ARRAY_FREE(search.found);
    return done || FAIL_MEMORY(error);
}
