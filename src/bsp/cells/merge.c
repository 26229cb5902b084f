// Merging neighbours of equal contents wherever their union is convex.
#include "base/hash.h"
#include "base/index_table.h"
#include "base/sort.h"
#include "base/union_find.h"
#include "bsp/brushes/csg.h"
#include "bsp/cells/cells.h"

// Two unit normals whose dot product is within this of 1 are the same but for rounding.
#define SAME_NORMAL 1e-9

// Within this, two planes that meet part by less than the tolerance across the whole scene. The
// two sides of a thin wedge must not be taken for the one that two cells share.
#define SAME_PLANE_NORMAL 1e-12

// A cell and those that it has absorbed.
typedef struct group {
    uint32_t next, last; // the list of its members
    uint32_t size;
    uint32_t refused, refused_size; // the last group that would not merge, and their joint size
    uint32_t changed_in;            // the pass
    uint32_t *own_sides;            // in place of the cell's sides, once it has absorbed another
} group;

typedef struct merger {
    clv_cells *cells;
    const corner_lists *corners;
    uint32_t *parents;
    group *groups;
    index_array hinted; // portals that lie on a hint's side
    point_array points[2], shared[2];
    index_array sides;
} merger;

static const uint32_t *sides_of(const merger *work, uint32_t index)
{
    const uint32_t *own = work->groups[index].own_sides;
    return own ? own : work->cells->sides.items + work->cells->cells.items[index].first_side;
}

// Lists the group's corners, and apart those that lie in the plane. A member keeps its centre.
static bool list_corners(merger *work, uint32_t index, clv_plane plane, int side)
{
    const corner_lists *corners = work->corners;
    point_array *all = &work->points[side], *shared = &work->shared[side];
    all->count = shared->count = 0;
    for (uint32_t member = index; member != NO_INDEX; member = work->groups[member].next) {
        uint32_t first = corners->firsts.items[member], end = corners->firsts.items[member + 1];
        if (!ARRAY_RESERVE(*all, all->count + end - first) ||
            !ARRAY_RESERVE(*shared, shared->count + end - first)) {
            return false;
        }
        for (size_t i = first; i < end; i++) {
            clv_vec3 point = vec3_add(work->cells->cells.items[member].centre,
                                      vec3_from_floats(corners->offsets.items + 3 * i));
            all->items[all->count++] = shared->items[shared->count] = point;
            shared->count += fabs(plane_distance(plane, point)) <= work->cells->tolerance;
        }
    }
    return true;
}

static bool reaches(clv_plane plane, const point_array *points, double distance)
{
    for (size_t i = 0; i < points->count; i++) {
        if (plane_distance(plane, points->items[i]) > distance) {
            return true;
        }
    }
    return false;
}

// Adds the sides that the union keeps from one of the two. False if the other pokes through one.
// Slivers aside, that can only be a side that touches the shared plane, which keeps large cells
// cheap.
static bool keep_sides(merger *work, uint32_t index, int side, clv_vec3 toward_other)
{
    enum {
        FEW_SIDES = 256
    };
    const clv_cells *cells = work->cells;
    const uint32_t *sides = sides_of(work, index);
    uint32_t count = cells->cells.items[index].side_count;
    for (uint32_t i = 0; i < count; i++) {
        clv_plane plane = cells_side_plane(cells, sides[i]);
        if (vec3_dot(plane.normal, toward_other) > 1 - SAME_PLANE_NORMAL) {
            continue;
        }
        if ((count <= FEW_SIDES || reaches(plane, &work->shared[side], -2 * cells->tolerance)) &&
            reaches(plane, &work->points[!side], MERGE_TOLERANCES * cells->tolerance)) {
            return false;
        }
        work->sides.items[work->sides.count++] = sides[i];
    }
    return true;
}

static int by_value(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static bool absorb(merger *work, uint32_t keeper, uint32_t other, uint32_t pass)
{
    const clv_allocator *heap = work->cells->heap;
    uint32_t *sides = HEAP_NEW(heap, uint32_t, work->sides.count), count = 0;
    if (!sides) {
        return false;
    }
    SORT(uint32_t, work->sides.items, work->sides.count, by_value);
    for (size_t i = 0; i < work->sides.count; i++) {
        if (count == 0 || sides[count - 1] != work->sides.items[i]) {
            sides[count++] = work->sides.items[i];
        }
    }
    group *kept = &work->groups[keeper], *gone = &work->groups[other];
    heap_free(heap, kept->own_sides);
    heap_free(heap, gone->own_sides);
    gone->own_sides = NULL;
    work->groups[kept->last].next = other;
    *kept = (group){.next = kept->next,
                    .last = gone->last,
                    .refused = NO_INDEX,
                    .size = kept->size + gone->size,
                    .changed_in = pass,
                    .own_sides = sides};
    work->cells->cells.items[keeper].side_count = count;
    sets_join(work->parents, keeper, other);
    return true;
}

// Of bodies that overlap, the first has the cells.
static bool merge_body(void *context, const body_cells *found)
{
    merger *work = context;
    uint32_t keeper = NO_INDEX;
    for (size_t i = 0; i < found->members.count; i++) {
        uint32_t member = found->members.items[i];
        if (work->parents[member] != member || work->groups[member].size > 1) {
            return true;
        }
        keeper = member < keeper ? member : keeper;
    }
    bool done = true;
    for (size_t i = 0, left = found->members.count; done && left > 1; i++) {
        if (found->members.items[i] != keeper) {
            // Only the last one's sides stay.
            work->sides.count = 0;
            done =
                (--left > 1 || ARRAY_APPEND(work->sides, found->sides.items, found->sides.count)) &&
                absorb(work, keeper, found->members.items[i], 0);
        }
    }
    return done;
}

static bool is_hinted_apart(merger *work, uint32_t a, uint32_t b)
{
    for (size_t i = 0; i < work->hinted.count; i++) {
        const uint32_t *ends = work->cells->portals.items[work->hinted.items[i]].cell;
        uint32_t front = sets_find(work->parents, ends[FRONT]),
                 back = sets_find(work->parents, ends[BACK]);
        if ((front == a && back == b) || (front == b && back == a)) {
            return true;
        }
    }
    return false;
}

// False when out of memory.
static bool try_portal(merger *work, const portal *door, uint32_t pass, bool *merged)
{
    const cell *all = work->cells->cells.items;
    uint32_t front = door->cell[FRONT], back = door->cell[BACK];
    clv_plane plane = work->cells->nodes.items[door->node].plane;
    // Two large groups share many portals, and one refusal does for all until either grows.
    group *asker = &work->groups[front];
    uint32_t size = asker->size + work->groups[back].size;
    if (asker->refused == back && asker->refused_size == size) {
        return true;
    }
    asker->refused = back;
    asker->refused_size = size;
    work->sides.count = 0;
    if (!list_corners(work, front, plane, FRONT) || !list_corners(work, back, plane, BACK) ||
        !ARRAY_RESERVE(work->sides, (size_t)all[front].side_count + all[back].side_count)) {
        return false;
    }
    if (!keep_sides(work, front, FRONT, vec3_scale(plane.normal, -1)) ||
        !keep_sides(work, back, BACK, plane.normal) || is_hinted_apart(work, front, back)) {
        return true;
    }
    *merged = true;
    return absorb(work, front < back ? front : back, front < back ? back : front, pass);
}

static void name_groups(merger *work, portal *door)
{
    door->cell[FRONT] = sets_find(work->parents, door->cell[FRONT]);
    door->cell[BACK] = sets_find(work->parents, door->cell[BACK]);
}

// Portals deep in the tree come first, so that what one plane parted is offered as it was.
static bool merge_all(merger *work, progress *meter)
{
    clv_cells *cells = work->cells;
    bool merged = true;
    for (uint32_t pass = 1; merged; pass++) {
        merged = false;
        for (size_t i = 0; i < cells->portals.count; i++) {
            // The first pass takes most of the time.
            if (!progress_tick(meter, i, cells->portals.count)) {
                return false;
            }
            portal *door = &cells->portals.items[i];
            name_groups(work, door);
            uint32_t front = door->cell[FRONT], back = door->cell[BACK];
            bool is_fresh = work->groups[front].changed_in + 1 >= pass ||
                            work->groups[back].changed_in + 1 >= pass;
            if (front != back && is_fresh &&
                cells->cells.items[front].contents == cells->cells.items[back].contents &&
                !try_portal(work, door, pass, &merged)) {
                return false;
            }
        }
    }
    return true;
}

static bool lies_on_hint(const clv_cells *cells, clv_vec3 point, clv_vec3 normal)
{
    const brush_set *set = &cells->scene->brushwork;
    clv_box near = box_grown((clv_box){point, point}, cells->tolerance);
    for (uint32_t cursor = 0, i;
         (i = box_index_next(&cells->brushes, near, &cursor)) != NO_INDEX;) {
        const brush *solid = &set->brushes.items[i];
        for (uint32_t k = 0; solid->role == BRUSH_HINT && k < solid->side_count; k++) {
            const brush_side *side = &set->sides.items[solid->first_side + k];
            if (side->is_hint && fabs(vec3_dot(side->plane.normal, normal)) > 1 - SAME_NORMAL &&
                fabs(plane_distance(side->plane, point)) <= cells->tolerance &&
                brush_contains(set, solid, point, cells->tolerance)) {
                return true;
            }
        }
    }
    return false;
}

static bool find_hinted(merger *work)
{
    const clv_cells *cells = work->cells;
    const brush_set *set = &cells->scene->brushwork;
    bool has_hints = false, done = true;
    for (size_t i = 0; i < set->brushes.count; i++) {
        has_hints |= set->brushes.items[i].role == BRUSH_HINT;
    }
    point_array shape[3] = {{.heap = cells->heap}, {.heap = cells->heap}, {.heap = cells->heap}};
    for (uint32_t i = 0; has_hints && done && i < cells->portals.count; i++) {
        const portal *door = &cells->portals.items[i];
        if (contents_are_open(cells->cells.items[door->cell[FRONT]].contents)) {
            done = cells_portal_shape(cells, door, shape) &&
                   (shape[0].count == 0 ||
                    !lies_on_hint(cells, polygon_centre(winding_of(shape[0])),
                                  cells->nodes.items[door->node].plane.normal) ||
                    ARRAY_PUSH(work->hinted, i));
        }
    }
    for (size_t i = 0; i < COUNT_OF(shape); i++) {
        ARRAY_FREE(shape[i]);
    }
    return done;
}

// Moves each group into one cell, and leaves in `parents` where every old cell went.
static bool compact_cells(merger *work)
{
    clv_cells *cells = work->cells;
    index_array sides = {.heap = cells->heap};
    uint32_t count = 0;
    for (uint32_t i = 0; i < cells->cells.count; i++) {
        cell old = cells->cells.items[i];
        if (work->parents[i] != i) {
            // A parent is never above its child, so it has moved already.
            cell *whole = &cells->cells.items[work->parents[i] = work->parents[work->parents[i]]];
            whole->volume += old.volume;
            whole->centre = vec3_lerp(whole->centre, old.centre,
                                      old.volume > 0 ? old.volume / whole->volume : 0);
            whole->is_thin &= old.is_thin;
            continue;
        }
        old.first_side = (uint32_t)sides.count;
        if (!ARRAY_APPEND(sides, sides_of(work, i), (size_t)old.side_count)) {
            ARRAY_FREE(sides);
            return false;
        }
        cells->cells.items[count] = old;
        work->parents[i] = count++;
    }
    cells->cells.count = count;
    ARRAY_FREE(cells->sides);
    cells->sides = sides;
    return true;
}

// A node with one cell on both sides is passed over from now on. It stays for its plane.
static void relink_nodes(clv_cells *cells, const uint32_t *moved_to)
{
    for (size_t i = 2 * cells->nodes.count; i-- > 2 * BOUNDS_NODES;) {
        uint32_t *child = &cells->nodes.items[i / 2].child[i % 2];
        if (*child & CELL_BIT) {
            *child = moved_to[*child & ~CELL_BIT] | CELL_BIT;
        } else if (cells->nodes.items[*child].child[FRONT] ==
                   cells->nodes.items[*child].child[BACK]) {
            *child = cells->nodes.items[*child].child[FRONT];
        }
    }
}

// Two convex cells meet in one face, so all the portals between them become one.
static bool compact_portals(clv_cells *cells, const uint32_t *moved_to)
{
    index_table known = {.heap = cells->heap};
    size_t count = 0;
    bool done = true;
    for (size_t i = 0; done && i < cells->portals.count; i++) {
        portal door = cells->portals.items[i];
        uint32_t front = door.cell[FRONT] = moved_to[door.cell[FRONT]],
                 back = door.cell[BACK] = moved_to[door.cell[BACK]];
        index_search search = {.hash = hash_mix(0, front) + hash_mix(0, back)};
        portal *same = NULL;
        for (uint32_t at; !same && (at = index_table_next(&known, &search)) != NO_INDEX;) {
            portal *old = &cells->portals.items[at];
            same = (old->cell[FRONT] == front || old->cell[BACK] == front) &&
                           portal_other_cell(old, front) == back
                       ? old
                       : NULL;
        }
        if (same) {
            // A sliver folded into a merged cell meets it on both faces, and those cancel.
            bool is_aligned = vec3_dot(cells->nodes.items[same->node].plane.normal,
                                       cells->nodes.items[door.node].plane.normal) > 0;
            float area = is_aligned == (same->cell[FRONT] == front) ? same->area + door.area
                                                                    : fabsf(same->area - door.area);
            *same = door.area > same->area ? door : *same;
            same->area = area;
        } else if (front != back) {
            done = index_table_add(&known, search.hash, (uint32_t)count);
            cells->portals.items[count++] = door;
        }
    }
    cells->portals.count = count;
    index_table_free(&known);
    return done;
}

bool cells_merge(clv_cells *cells, const corner_lists *corners, progress *meter)
{
    size_t count = cells->cells.count;
    const clv_allocator *heap = cells->heap;
    merger work = {.cells = cells,
                   .corners = corners,
                   .parents = sets_create(heap, count),
                   .groups = HEAP_NEW(heap, group, count),
                   .hinted.heap = heap,
                   .points = {{.heap = heap}, {.heap = heap}},
                   .shared = {{.heap = heap}, {.heap = heap}},
                   .sides.heap = heap};
    for (uint32_t i = 0; work.groups && i < count; i++) {
        work.groups[i] = (group){.next = NO_INDEX, .last = i, .refused = NO_INDEX, .size = 1};
    }
    bool done = work.parents && work.groups && find_hinted(&work) &&
                cells_visit_bodies(cells, merge_body, &work) && merge_all(&work, meter) &&
                compact_cells(&work);
    for (size_t i = 0; work.groups && i < count; i++) {
        heap_free(heap, work.groups[i].own_sides);
    }
    heap_free(heap, work.groups);
    if (done) {
        relink_nodes(cells, work.parents);
        done = compact_portals(cells, work.parents) && cells_link_portals(cells);
    }
    heap_free(heap, work.parents);
    ARRAY_FREE(work.hinted);
    ARRAY_FREE(work.sides);
    for (int side = FRONT; side <= BACK; side++) {
        ARRAY_FREE(work.points[side]);
        ARRAY_FREE(work.shared[side]);
    }
    return done;
}
