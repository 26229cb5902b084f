#include "query/occlusion.h"

#include <float.h>

// In a view with more fragments than this, such as one of a fine mesh, the rest cost more to test
// than to draw. They are only passed over in whole subtrees.
enum {
    MOST_TRIES = 8192
};

// In pixels. The rasteriser rounds corners, so this near a polygon's edge it may show what is
// behind.
#define RASTER_ERROR (1.0 / 32)

// A node to enter or, with `leaving`, one whose nearer child is done.
typedef struct sight_step {
    uint32_t node;
    bool leaving;
} sight_step;

bool occlusion_create(occlusion *made, const clv_tree *tree)
{
    const clv_allocator *heap = tree->heap;
    *made = (occlusion){.tree = tree,
                        .shows_fragment = HEAP_NEW(heap, bool, tree->fragments.count),
                        .shows_polygon = HEAP_NEW(heap, bool, tree->scene->polygons.count),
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

void occlusion_free(occlusion *walls)
{
    heap_free(walls->steps.heap, walls->shows_fragment);
    heap_free(walls->steps.heap, walls->shows_polygon);
    heap_free(walls->steps.heap, walls->kept);
    cover_free(&walls->open);
    ARRAY_FREE(walls->steps);
    ARRAY_FREE(walls->shape);
    ARRAY_FREE(walls->scratch[0]);
    ARRAY_FREE(walls->scratch[1]);
    *walls = (occlusion){0};
}

// Right, up and depth.
static clv_vec3 turned(const sight *view, clv_vec3 offset)
{
    return (clv_vec3){vec3_dot(offset, view->right), vec3_dot(offset, view->up),
                      vec3_dot(offset, view->forward)};
}

static clv_vec3 projected(const sight *view, clv_vec3 point)
{
    double scale = view->focal_length / point.z;
    return (clv_vec3){view->width / 2 + scale * point.x, view->height / 2 + scale * point.y,
                      point.z};
}

// The rectangle and the depths of the part of a box beyond the near plane. It may be empty.
static clv_box project_box(const sight *view, clv_box box)
{
    clv_vec3 size = vec3_sub(box.max, box.min);
    const clv_vec3 edges[3] = {turned(view, (clv_vec3){size.x, 0, 0}),
                               turned(view, (clv_vec3){0, size.y, 0}),
                               turned(view, (clv_vec3){0, 0, size.z})};
    clv_vec3 corners[8] = {turned(view, vec3_sub(box.min, view->eye))};
    clv_box seen = box_empty();
    for (unsigned i = 0; i < 8; i++) {
        if (i > 0) {
            corners[i] = vec3_add(corners[i & (i - 1)], edges[__builtin_ctz(i)]);
        }
        if (corners[i].z >= view->near) {
            seen = box_with_point(seen, projected(view, corners[i]));
        }
        for (unsigned bits = i; bits != 0; bits &= bits - 1) {
            clv_vec3 from = corners[i], to = corners[i ^ (1U << __builtin_ctz(bits))];
            if ((from.z < view->near) != (to.z < view->near)) {
                double along = (view->near - from.z) / (to.z - from.z);
                seen = box_with_point(
                    seen, projected(view, vec3_add_scaled(from, vec3_sub(to, from), along)));
            }
        }
    }
    return seen;
}

static bool is_off_picture(const sight *view, clv_box seen)
{
    return seen.max.x < 0 || seen.max.y < 0 || seen.min.x > view->width ||
           seen.min.y > view->height;
}

bool occlusion_hides_box(occlusion *walls, clv_box box)
{
    clv_box seen = project_box(&walls->view, box_grown(box, walls->tree->scene->tolerance));
    return is_off_picture(&walls->view, seen) || cover_hides_box(&walls->open, seen);
}

// All that has been covered lies before the subtree, whatever its depth.
static bool hides_subtree(occlusion *walls, uint32_t index)
{
    clv_box seen = project_box(&walls->view, walls->tree->boxes.items[index]);
    seen.min.z = DBL_MAX;
    return is_off_picture(&walls->view, seen) || cover_hides_box(&walls->open, seen);
}

static bool try_fragment(occlusion *walls, const fragment *part, bool hides, bool *shows)
{
    const sight *view = &walls->view;
    winding corners = tree_fragment_winding(walls->tree, part);
    point_array *shape = &walls->shape;
    if (!ARRAY_RESIZE(*shape, corners.count)) {
        return false;
    }
    for (size_t i = 0; i < corners.count; i++) {
        shape->items[i] = turned(view, vec3_sub(corners.points[i], view->eye));
    }
    if (!polygon_clip(shape, (clv_plane){{0, 0, -1}, -view->near}, 0, walls->scratch)) {
        return false;
    }
    for (size_t i = 0; i < shape->count; i++) {
        shape->items[i] = projected(view, shape->items[i]);
    }
    return shape->count < 3 || is_off_picture(view, box_of_points(shape->items, shape->count)) ||
           cover_try(&walls->open, winding_of(*shape), hides, shows);
}

static bool faces_eye(const occlusion *walls, uint32_t plane)
{
    return plane_distance(walls->tree->planes.items[plane], walls->view.eye) > 0;
}

// Of a convex leaf, only the fragments whose facing the eye is `facing`. Of those that coincide,
// the last is drawn on top, so it comes first here.
static bool try_fragments(occlusion *walls, const node *at, bool facing, const bool *absent,
                          size_t *tries)
{
    const clv_tree *tree = walls->tree;
    for (uint32_t i = at->first_fragment + at->fragment_count; i-- > at->first_fragment;) {
        const fragment *part = &tree->fragments.items[i];
        const material *look = scene_material_of(tree->scene, part->polygon);
        bool faces = faces_eye(walls, part->polygon);
        if ((at->kind != NODE_PLANE && faces != facing) || !(faces || material_shows_back(look)) ||
            (absent && absent[part->polygon])) {
            continue;
        }
        bool shows = ++*tries > MOST_TRIES;
        if (!shows && !try_fragment(walls, part, material_hides_all(look), &shows)) {
            return false;
        }
        walls->shows_fragment[i] = shows;
        walls->shows_polygon[part->polygon] |= shows;
    }
    return true;
}

static void show_subtree(occlusion *walls, uint32_t root)
{
    // In preorder, a subtree ends with its last descendant.
    const node *nodes = walls->tree->nodes.items, *last = &nodes[root];
    while (last->child[FRONT] != last->child[BACK]) {
        last = &nodes[last->child[last->child[BACK] != NO_INDEX]];
    }
    for (uint32_t i = nodes[root].first_fragment; i < last->first_fragment + last->fragment_count;
         i++) {
        walls->shows_fragment[i] = true;
        walls->shows_polygon[walls->tree->fragments.items[i].polygon] = true;
    }
}

static void add_step(occlusion *walls, uint32_t index, bool leaving)
{
    if (index != NO_INDEX) {
        walls->steps.items[walls->steps.count++] = (sight_step){index, leaving};
    }
}

bool occlusion_look(occlusion *walls, sight view, const bool *absent)
{
    const clv_tree *tree = walls->tree;
    walls->view = view;
    memset(walls->shows_fragment, 0, tree->fragments.count * sizeof(bool));
    memset(walls->shows_polygon, 0, tree->scene->polygons.count * sizeof(bool));
    walls->steps.count = 0;
    add_step(walls, tree->nodes.count > 0 ? 0 : NO_INDEX, false);
    size_t tries = 0;
    bool done = cover_open(&walls->open, view.width, view.height);
    while (done && walls->steps.count > 0) {
        sight_step step = ARRAY_POP(walls->steps);
        const node *at = &tree->nodes.items[step.node];
        // Of a convex body, the near faces look at the eye; of a hollow, the far ones do.
        bool near_faces_eye = at->kind == NODE_CONVEX;
        if (step.leaving) {
            done = try_fragments(walls, at, !near_faces_eye, absent, &tries);
        } else if (hides_subtree(walls, step.node)) {
            continue;
        } else if (tries > MOST_TRIES) {
            show_subtree(walls, step.node);
        } else if (at->kind == NODE_PLANE) {
            bool is_in_front = faces_eye(walls, at->plane);
            add_step(walls, at->child[is_in_front], false);
            add_step(walls, step.node, true);
            add_step(walls, at->child[!is_in_front], false);
        } else {
            done = try_fragments(walls, at, near_faces_eye, absent, &tries);
            add_step(walls, step.node, true);
            add_step(walls, at->child[BACK], false);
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

clv_indices occlusion_keep_fragments(occlusion *walls, clv_indices fragments)
{
    return walls ? keep(walls->kept, fragments, walls->shows_fragment) : fragments;
}

clv_indices occlusion_keep_polygons(occlusion *walls, clv_indices polygons)
{
    return walls ? keep(walls->kept, polygons, walls->shows_polygon) : polygons;
}
