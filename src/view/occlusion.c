// The front-to-back traversal of occlusion culling, and the projection of boxes and fragments into
// the picture.
#include "view/occlusion.h"

#include <float.h>

// At most this many fragments are tested in a frame. Beyond that, as in a view of a fine mesh,
// testing costs more than drawing. The remaining subtrees are then culled or kept whole.
enum {
    MOST_TESTS = 8192
};

// The rasterizer snaps vertices to a subpixel grid, so a polygon may fail to cover what is within
// this many pixels of its edge.
#define RASTER_ERROR (1.0 / 32)

// A node to enter or, with `leaving`, one whose nearer child is done.
typedef struct occlusion_step {
    uint32_t node;
    bool leaving;
} occlusion_step;

bool occlusion_create(occlusion *made, const clv_tree *tree, const clv_allocator *heap)
{
    *made = (occlusion){.tree = tree,
                        .shows_fragment = HEAP_NEW(heap, bool, tree->fragments.count),
                        .shows_polygon = HEAP_NEW(heap, bool, tree->scene->mesh.polygons.count),
                        .kept = HEAP_NEW(heap, uint32_t, tree->fragments.count + 1),
                        .open = cover_empty(heap),
                        .steps.heap = heap,
                        .shape.heap = heap,
                        .scratch = {{.heap = heap}, {.heap = heap}}};
    made->open.inset = RASTER_ERROR;
    bool done = made->shows_fragment && made->shows_polygon && made->kept &&
                ARRAY_RESERVE(made->steps, 2 * tree->depth + 1);
    if (!done) {
        occlusion_free(made);
    }
    return done;
}

void occlusion_free(occlusion *culler)
{
    heap_free(culler->steps.heap, culler->shows_fragment);
    heap_free(culler->steps.heap, culler->shows_polygon);
    heap_free(culler->steps.heap, culler->kept);
    cover_free(&culler->open);
    ARRAY_FREE(culler->steps);
    ARRAY_FREE(culler->shape);
    ARRAY_FREE(culler->scratch[0]);
    ARRAY_FREE(culler->scratch[1]);
    *culler = (occlusion){0};
}

// Rotates an offset into view space: right, up and depth.
static clv_vec3 to_view_space(const occlusion_view *view, clv_vec3 offset)
{
    return (clv_vec3){vec3_dot(offset, view->right), vec3_dot(offset, view->up),
                      vec3_dot(offset, view->forward)};
}

static clv_vec3 to_screen(const occlusion_view *view, clv_vec3 point)
{
    double scale = view->focal_length / point.z;
    return (clv_vec3){view->width / 2 + scale * point.x, view->height / 2 + scale * point.y,
                      point.z};
}

// Returns the screen rectangle and depth range of the part of a box beyond the near plane, which
// may be empty. It bounds the corners beyond that plane and the points where edges cross it. The
// bits of a corner's number say which of the three edges lead to it, so clearing one bit gives a
// neighbour that has been computed already.
static clv_box project_box(const occlusion_view *view, clv_box box)
{
    clv_vec3 size = vec3_sub(box.max, box.min);
    const clv_vec3 edges[3] = {to_view_space(view, (clv_vec3){size.x, 0, 0}),
                               to_view_space(view, (clv_vec3){0, size.y, 0}),
                               to_view_space(view, (clv_vec3){0, 0, size.z})};
    clv_vec3 corners[8] = {to_view_space(view, vec3_sub(box.min, view->eye))};
    clv_box seen = box_empty();
    for (unsigned i = 0; i < 8; i++) {
        if (i > 0) {
            corners[i] = vec3_add(corners[i & (i - 1)], edges[__builtin_ctz(i)]);
        }
        if (corners[i].z >= view->near) {
            seen = box_with_point(seen, to_screen(view, corners[i]));
        }
        for (unsigned bits = i; bits != 0; bits &= bits - 1) {
            clv_vec3 from = corners[i], to = corners[i ^ (1U << __builtin_ctz(bits))];
            if ((from.z < view->near) != (to.z < view->near)) {
                double along = (view->near - from.z) / (to.z - from.z);
                seen = box_with_point(
                    seen, to_screen(view, vec3_add_scaled(from, vec3_sub(to, from), along)));
            }
        }
    }
    return seen;
}

static bool is_off_picture(const occlusion_view *view, clv_box seen)
{
    return seen.max.x < 0 || seen.max.y < 0 || seen.min.x > view->width ||
           seen.min.y > view->height;
}

bool occlusion_hides_box(occlusion *culler, clv_box box)
{
    clv_box seen = project_box(&culler->view, box_grown(box, culler->tree->scene->tolerance));
    return is_off_picture(&culler->view, seen) || cover_hides_box(&culler->open, seen);
}

// The traversal is front to back, so every occluder so far is in front of the subtree, and depths
// need not be compared.
static bool hides_subtree(occlusion *culler, uint32_t index)
{
    clv_box seen = project_box(&culler->view, culler->tree->boxes.items[index]);
    seen.min.z = DBL_MAX;
    return is_off_picture(&culler->view, seen) || cover_hides_box(&culler->open, seen);
}

// Clips a fragment to the near plane, projects it, and sets `*shows` if any of it is uncovered.
// With `hides`, it also becomes an occluder. Returns false when out of memory.
static bool test_fragment(occlusion *culler, const fragment *part, bool hides, bool *shows)
{
    const occlusion_view *view = &culler->view;
    winding corners = tree_fragment_winding(culler->tree, part);
    point_array *shape = &culler->shape;
    if (!ARRAY_RESIZE(*shape, corners.count)) {
        return false;
    }
    for (size_t i = 0; i < corners.count; i++) {
        shape->items[i] = to_view_space(view, vec3_sub(corners.points[i], view->eye));
    }
    if (!polygon_clip(shape, (clv_plane){{0, 0, -1}, -view->near}, 0, culler->scratch)) {
        return false;
    }
    for (size_t i = 0; i < shape->count; i++) {
        shape->items[i] = to_screen(view, shape->items[i]);
    }
    return shape->count < 3 || is_off_picture(view, box_of_points(shape->items, shape->count)) ||
           cover_try(&culler->open, winding_of(*shape), hides, shows);
}

static bool faces_eye(const occlusion *culler, uint32_t plane)
{
    return plane_distance(culler->tree->planes.items[plane], culler->view.eye) > 0;
}

// Tests a node's fragments. In a convex leaf it takes only those for which faces_eye equals
// `facing`. Of coincident fragments the last is drawn on top, so they are tested in reverse.
static bool test_fragments(occlusion *culler, const node *at, bool facing, const bool *absent,
                           size_t *tests)
{
    const clv_tree *tree = culler->tree;
    for (uint32_t i = at->first_fragment + at->fragment_count; i-- > at->first_fragment;) {
        const fragment *part = &tree->fragments.items[i];
        const clv_material *material = scene_material_of(tree->scene, part->polygon);
        bool faces = faces_eye(culler, part->polygon);
        if ((at->kind != CLV_NODE_PLANE && faces != facing) ||
            !(faces || material_shows_back(material)) || (absent && absent[part->polygon])) {
            continue;
        }
        bool shows = ++*tests > MOST_TESTS;
        if (!shows && !test_fragment(culler, part, material_hides_all(material), &shows)) {
            return false;
        }
        culler->shows_fragment[i] = shows;
        culler->shows_polygon[part->polygon] |= shows;
    }
    return true;
}

static void show_subtree(occlusion *culler, uint32_t root)
{
    const node *at = &culler->tree->nodes.items[root];
    uint32_t end = subtree_fragment_end(culler->tree, at);
    for (uint32_t i = at->first_fragment; i < end; i++) {
        culler->shows_fragment[i] = true;
        culler->shows_polygon[culler->tree->fragments.items[i].polygon] = true;
    }
}

static void add_step(occlusion *culler, uint32_t index, bool leaving)
{
    if (index != NO_INDEX) {
        culler->steps.items[culler->steps.count++] = (occlusion_step){index, leaving};
    }
}

bool occlusion_begin(occlusion *culler, occlusion_view view, const bool *absent)
{
    const clv_tree *tree = culler->tree;
    culler->view = view;
    memset(culler->shows_fragment, 0, tree->fragments.count * sizeof(bool));
    memset(culler->shows_polygon, 0, tree->scene->mesh.polygons.count * sizeof(bool));
    culler->steps.count = 0;
    add_step(culler, tree->nodes.count > 0 ? 0 : NO_INDEX, false);
    size_t tests = 0;
    bool done = cover_open(&culler->open, view.width, view.height);
    while (done && culler->steps.count > 0) {
        occlusion_step step = ARRAY_POP(culler->steps);
        const node *at = &tree->nodes.items[step.node];
        // In a convex body the near faces are those that face the eye. In a hollow, the far ones
        // are.
        bool near_faces_eye = at->kind == CLV_NODE_CONVEX;
        if (step.leaving) {
            done = test_fragments(culler, at, !near_faces_eye, absent, &tests);
        } else if (hides_subtree(culler, step.node)) {
            continue;
        } else if (tests > MOST_TESTS) {
            show_subtree(culler, step.node);
        } else if (at->kind == CLV_NODE_PLANE) {
            bool is_in_front = faces_eye(culler, at->plane);
            add_step(culler, at->child[is_in_front], false);
            add_step(culler, step.node, true);
            add_step(culler, at->child[!is_in_front], false);
        } else {
            done = test_fragments(culler, at, near_faces_eye, absent, &tests);
            add_step(culler, step.node, true);
            add_step(culler, at->child[BACK], false);
        }
    }
    return done;
}

// `kept` has a spare place, which a rejected index is written to.
static clv_indices keep(uint32_t *kept, clv_indices all, const bool *shows)
{
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        kept[count] = all.items[i];
        count += shows[all.items[i]];
    }
    return (clv_indices){kept, count};
}

clv_indices occlusion_keep_fragments(occlusion *culler, clv_indices fragments)
{
    return culler ? keep(culler->kept, fragments, culler->shows_fragment) : fragments;
}

clv_indices occlusion_keep_polygons(occlusion *culler, clv_indices polygons)
{
    return culler ? keep(culler->kept, polygons, culler->shows_polygon) : polygons;
}
