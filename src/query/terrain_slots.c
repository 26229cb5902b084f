// The tree is refined into planes on the way down, which keeps its fragments in their order: a
// large subtree is fenced by the sides of its box, and a convex leaf is a chain of its fragments'
// planes.
#include "query/terrain_slots.h"

enum {
    BOX_SIDES = 6,
    FEWEST_FRAGMENTS_TO_FENCE = 8,
};

// A convex region, and the slots from `first` to `last` that are left to choose from in it.
typedef struct region {
    uint32_t node; // NO_INDEX once there is one slot
    uint32_t tests_done;
    uint32_t first, last;
} region;

typedef struct division {
    clv_plane plane;
    region sides[2]; // FRONT and BACK
    unsigned on;     // the side that takes what lies in the plane
} division;

typedef struct falling_part {
    region within;
    uint32_t first_point, point_count;
} falling_part;

static uint32_t size_of(const slot_finder *finder, uint32_t index)
{
    return index == NO_INDEX ? 0 : finder->sizes[index];
}

bool slot_finder_create(slot_finder *finder, const clv_tree *tree)
{
    *finder = (slot_finder){.tree = tree,
                            .sizes = ALLOCATE(uint32_t, tree->nodes.count),
                            .order = clv_order_create(tree),
                            .ranks = ALLOCATE(uint32_t, tree->fragments.count)};
    for (size_t i = tree->nodes.count; finder->sizes && i-- > 0;) {
        const node *at = &tree->nodes.items[i];
        finder->sizes[i] = at->fragment_count + size_of(finder, at->child[FRONT]) +
                           size_of(finder, at->child[BACK]);
    }
    return finder->sizes && finder->order && finder->ranks;
}

void slot_finder_free(slot_finder *finder)
{
    free(finder->sizes);
    free(finder->ranks);
    clv_order_destroy(finder->order);
    ARRAY_FREE(finder->parts);
    ARRAY_FREE(finder->points);
    ARRAY_FREE(finder->falling);
    ARRAY_FREE(finder->halves[FRONT]);
    ARRAY_FREE(finder->halves[BACK]);
}

void slot_finder_look(slot_finder *finder, const clv_view *view)
{
    finder->view = (clv_view){.eye = view->eye, .parallel = view->parallel};
    clv_indices all = clv_order_back_to_front(finder->order, &finder->view);
    for (uint32_t i = 0; i < all.count; i++) {
        finder->ranks[all.items[i]] = i;
    }
}

static region subtree(const slot_finder *finder, uint32_t index, uint32_t first)
{
    uint32_t size = size_of(finder, index);
    bool is_fenced = index == 0 || size >= FEWEST_FRAGMENTS_TO_FENCE;
    return (region){size > 0 ? index : NO_INDEX, is_fenced ? 0 : BOX_SIDES, first, first + size};
}

static region everywhere(const slot_finder *finder)
{
    return subtree(finder, finder->tree->nodes.count > 0 ? 0 : NO_INDEX, 0);
}

static region only(uint32_t slot)
{
    return (region){NO_INDEX, 0, slot, slot};
}

static division at_fence(const slot_finder *finder, region here)
{
    // The top and the bottom come first, since they part most terrain from a level.
    unsigned side = BOX_SIDES - 1 - here.tests_done++;
    clv_box box = finder->tree->boxes.items[here.node];
    clv_vec3 outward = vec3_scale(vec3_axis((int)side / 2), side % 2 ? 1 : -1);
    clv_plane plane = {outward, vec3_dot(outward, side % 2 ? box.max : box.min)};
    return (division){
        plane, {only(view_faces(&finder->view, plane) ? here.last : here.first), here}, BACK};
}

// Terrain in the plane goes to the far side, so that polygons lie on top of it.
static division at_plane(const slot_finder *finder, region here, const node *at)
{
    division made = {.plane = finder->tree->planes.items[at->plane]};
    unsigned far = view_faces(&finder->view, made.plane) ? BACK : FRONT, near = !far;
    made.sides[far] = subtree(finder, at->child[far], here.first);
    made.sides[near] =
        subtree(finder, at->child[near], here.last - size_of(finder, at->child[near]));
    made.on = far;
    return made;
}

// The leaf's far fragments are peeled off from the first, and then its near ones from the last.
// False when none is left.
static bool at_leaf(const slot_finder *finder, region here, const node *at, division *made)
{
    const clv_tree *tree = finder->tree;
    for (uint32_t count = at->fragment_count; here.tests_done - BOX_SIDES < 2 * count;) {
        uint32_t test = here.tests_done++ - BOX_SIDES;
        bool wants_near = test >= count;
        uint32_t index = at->first_fragment + (wants_near ? 2 * count - 1 - test : test);
        clv_plane plane = tree->planes.items[tree->fragments.items[index].polygon];
        bool is_near = view_faces(&finder->view, plane) == (at->kind == NODE_CONVEX);
        if (is_near == wants_near) {
            region outside = only(is_near ? here.last-- : here.first++);
            *made = (division){at->kind == NODE_CONVEX ? plane : plane_flipped(plane),
                               {outside, here},
                               is_near ? BACK : FRONT};
            return true;
        }
    }
    return false;
}

// Finds the next plane in the region. False if it has one slot, which is then its `first`.
static bool divide(const slot_finder *finder, region *here, division *made)
{
    while (here->node != NO_INDEX) {
        const node *at = &finder->tree->nodes.items[here->node];
        if (here->tests_done < BOX_SIDES || at->kind == NODE_PLANE) {
            *made = here->tests_done < BOX_SIDES ? at_fence(finder, *here)
                                                 : at_plane(finder, *here, at);
            return true;
        }
        if (at_leaf(finder, *here, at, made)) {
            return true;
        }
        *here = subtree(finder, at->child[BACK], here->first);
    }
    return false;
}

static region side_of(const division *made, plane_side side)
{
    return made->sides[side == SIDE_ON ? made->on : side == SIDE_FRONT ? FRONT : BACK];
}

uint32_t slot_of_box(const slot_finder *finder, clv_box box)
{
    double tolerance = finder->tree->scene->tolerance;
    region here = everywhere(finder);
    for (division made; divide(finder, &here, &made);) {
        // A box that only touches the plane may hold triangles that lie in it.
        plane_side side = side_of_box(made.plane, box, tolerance);
        bool touches = side_of_box(made.plane, box, -tolerance) == SIDE_BOTH;
        if (side == SIDE_BOTH || (touches && side == (made.on == BACK ? SIDE_FRONT : SIDE_BACK))) {
            return NO_INDEX;
        }
        here = side_of(&made, side);
    }
    return here.first;
}

static bool drop(slot_finder *finder, region within, winding shape)
{
    falling_part added = {within, (uint32_t)finder->points.count, (uint32_t)shape.count};
    return ARRAY_APPEND(finder->points, shape.points, shape.count) &&
           ARRAY_PUSH(finder->falling, added);
}

// Follows the part until it lands or is cut in two.
static bool fall(slot_finder *finder, falling_part part)
{
    double tolerance = finder->tree->scene->tolerance;
    winding shape = {finder->points.items + part.first_point, part.point_count};
    for (division made; divide(finder, &part.within, &made);) {
        plane_side side = side_of_points(made.plane, shape.points, shape.count, tolerance);
        if (side == SIDE_BOTH) {
            return polygon_split(shape, made.plane, tolerance, &finder->halves[FRONT],
                                 &finder->halves[BACK]) &&
                   drop(finder, made.sides[FRONT], winding_of(finder->halves[FRONT])) &&
                   drop(finder, made.sides[BACK], winding_of(finder->halves[BACK]));
        }
        part.within = side_of(&made, side);
    }
    return ARRAY_PUSH(finder->parts,
                      (slotted_part){part.within.first, part.first_point, part.point_count});
}

bool slot_finder_cut(slot_finder *finder, const clv_vec3 triangle[3])
{
    finder->parts.count = finder->points.count = finder->falling.count = 0;
    bool done = drop(finder, everywhere(finder), (winding){triangle, 3});
    while (done && finder->falling.count > 0) {
        done = fall(finder, ARRAY_POP(finder->falling));
    }
    if (!done) {
        return false;
    }
    slotted_part *parts = finder->parts.items;
    for (size_t i = 1; i < finder->parts.count; i++) {
        if (parts[i].slot != parts[0].slot) {
            return true;
        }
    }
    parts[0] = (slotted_part){parts[0].slot, 0, 3};
    finder->parts.count = 1;
    return true;
}
