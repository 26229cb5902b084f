// The steps of insertion: gather each pose into a run, push the runs down the tree, sort them by
// slot, order each slot, and write the indices.
#include "view/insertion.h"

#include "base/input_limits.h"

// A run that keeps straddling planes, as it does near a finely curved convex leaf, is halved
// instead of split again. Each plane then tests only the few fragments that are near it.
enum {
    CROSSINGS_BEFORE_HALVING = 4,
    FEWEST_TO_HALVE = 8,
};

typedef struct pending_run {
    fragment_run run;
    slot_region within;
    uint32_t crossings;
} pending_run;

static bool is_in_view(const pose *posed, const pose_filter *filter)
{
    const clv_view *view = filter->view;
    bool is_in = !box_is_empty(posed->box);
    for (size_t i = 0; is_in && i < view->frustum_plane_count; i++) {
        is_in = side_of_box(view->frustum[i], posed->box, 0) != SIDE_BACK;
    }
    return is_in && !(filter->occluders && occlusion_hides_box(filter->occluders, posed->box));
}

static inline bool is_drawn(const pose_set *set, const pose_filter *filter, uint32_t triangle,
                            const clv_vec3 points[3])
{
    const clv_material *material = posed_material(set, triangle);
    if (!(filter->wanted &
          (material_is_translucent(material) ? HOLDS_TRANSLUCENT : HOLDS_OPAQUE))) {
        return false;
    }
    if (filter->shows_backs || material_shows_back(material)) {
        return true;
    }
    clv_vec3 normal = polygon_area_vector((winding){points, 3});
    return view_faces(filter->view, (clv_plane){normal, vec3_dot(normal, points[0])});
}

// Whether the pose is in view and may have a material that the filter wants.
static bool may_be_drawn(const pose_set *set, size_t index, const pose_filter *filter)
{
    const pose *posed = &set->poses.items[index];
    if (posed->triangles.count == 0 || !is_in_view(posed, filter)) {
        return false;
    }
    unsigned holds = posed->body ? posed->body->tree->nodes.items[0].holds : HOLDS_ANY;
    return holds & filter->wanted;
}

bool poses_list(const pose_set *set, const pose_filter *filter, index_array *indices)
{
    for (size_t i = 0; i < set->poses.count; i++) {
        const pose *posed = &set->poses.items[i];
        size_t count = may_be_drawn(set, i, filter) ? posed->triangles.count : 0;
        if (!ARRAY_RESERVE(*indices, indices->count + 3 * count)) {
            return false;
        }
        for (uint32_t k = posed->triangles.first; k < posed->triangles.first + count; k++) {
            clv_vec3 points[3];
            pose_points(set, posed, k, points);
            pose_corners(set, posed, k, indices->items + indices->count);
            indices->count += is_drawn(set, filter, k, points) ? 3 : 0;
        }
    }
    return true;
}

// There must be room for them.
static inline void add_triangles(fragment_store *store, const pose_set *set, const pose *posed,
                                 const pose_filter *filter, index_range triangles, clv_box *all)
{
    for (uint32_t i = triangles.first; i < triangles.first + triangles.count; i++) {
        clv_vec3 points[3];
        pose_points(set, posed, i, points);
        if (is_drawn(set, filter, i, points)) {
            clv_box box = {vec3_min(vec3_min(points[0], points[1]), points[2]),
                           vec3_max(vec3_max(points[0], points[1]), points[2])};
            store->fragments.items[store->fragments.count++] =
                (moving_fragment){box, i, (uint32_t)store->corners.count, 3};
            pose_corners(set, posed, i, store->corners.items + store->corners.count);
            store->corners.count += 3;
            *all = box_union(*all, box);
        }
    }
}

// Stores the pose's drawn triangles as one run. A rigid body's are listed back to front by its own
// tree, and a billboard's are coplanar, so only metaballs give a run that is out of order.
static bool gather_run(fragment_store *store, const pose_set *set, uint32_t index,
                       const pose_filter *filter, fragment_run *run)
{
    const pose *posed = &set->poses.items[index];
    uint32_t first = (uint32_t)store->fragments.count;
    size_t most = posed->body ? posed->body->fragment_triangle_count : posed->triangles.count;
    if (!ARRAY_RESERVE(store->fragments, first + most) ||
        !ARRAY_RESERVE(store->corners, store->corners.count + 3 * most)) {
        return false;
    }
    clv_indices order = posed->body ? pose_order(posed, filter->view) : (clv_indices){NULL, 1};
    clv_box box = box_empty();
    for (size_t i = 0; i < order.count; i++) {
        add_triangles(store, set, posed, filter,
                      posed->body ? posed->body->fragments.items[order.items[i]] : posed->triangles,
                      &box);
    }
    *run = (fragment_run){box, first, (uint32_t)store->fragments.count - first, index,
                          .is_ordered = posed->body || posed->is_billboard};
    return true;
}

static bool push_halves(insertion *made, pending_run whole)
{
    uint32_t first = whole.run.first, half = whole.run.count / 2;
    pending_run earlier = whole, later = whole;
    earlier.run = run_part(&made->store, whole.run, first, half);
    later.run = run_part(&made->store, whole.run, first + half, whole.run.count - half);
    return ARRAY_PUSH(made->pending, later) && ARRAY_PUSH(made->pending, earlier);
}

// Pushes a run down the tree until one slot is left. At a split it follows the far side and stacks
// the near side, so the parts of an ordered run reach `slotted` back to front.
static bool push_down(insertion *made, const slot_finder *finder, pending_run at)
{
    for (;;) {
        slot_narrow(finder, &at.within, at.run.box);
        slot_region before = at.within;
        slot_division step;
        if (!slot_divide(finder, &at.within, &step)) {
            at.run.slot = at.within.first;
            return ARRAY_PUSH(made->slotted, at.run);
        }
        plane_side side = clear_side_of_box(step.plane, at.run.box, made->store.tolerance);
        if (side != SIDE_BOTH) {
            at.within = step.sides[side == SIDE_FRONT ? FRONT : BACK];
            continue;
        }
        if (at.crossings++ >= CROSSINGS_BEFORE_HALVING && at.run.count >= FEWEST_TO_HALVE) {
            return push_halves(made, (pending_run){at.run, before, at.crossings});
        }
        // A fragment in the plane goes to the near side, and so is drawn over the tree's polygons
        // there.
        unsigned near = view_faces(&finder->view, step.plane) ? FRONT : BACK;
        fragment_run parts[3];
        if (!run_split(&made->store, at.run, &(run_cut){step.plane, SIDE_FRONT + near, NO_INDEX},
                       parts)) {
            return false;
        }
        pending_run nearer = {parts[SIDE_FRONT + near], step.sides[near], at.crossings};
        at = (pending_run){parts[SIDE_BACK - near], step.sides[!near], at.crossings};
        if (at.run.count == 0) {
            at = nearer;
        } else if (nearer.run.count > 0 && !ARRAY_PUSH(made->pending, nearer)) {
            return false;
        }
    }
}

// Appends the run's parts to `slotted`, each with its slot. If they all get the same slot, the
// splits were needless, and the whole run replaces them.
static bool assign_slots(insertion *made, const slot_finder *finder, fragment_run run)
{
    size_t first = made->slotted.count, fragments = made->store.fragments.count,
           corners = made->store.corners.count, vertices = made->store.poses->vertices.count;
    made->pending.count = 0;
    bool done = ARRAY_PUSH(made->pending, (pending_run){run, slot_everywhere(finder), 0});
    while (done && made->pending.count > 0) {
        done = push_down(made, finder, ARRAY_POP(made->pending));
    }
    for (size_t i = first; done && i < made->slotted.count; i++) {
        if (made->slotted.items[i].slot != made->slotted.items[first].slot) {
            return true;
        }
    }
    if (done) {
        run.slot = made->slotted.items[first].slot;
        made->slotted.items[first] = run;
        made->slotted.count = first + 1;
        made->store.fragments.count = fragments;
        made->store.corners.count = corners;
        made->store.poses->vertices.count = vertices;
    }
    return done;
}

// This is an LSD radix sort. It is stable, which keeps each pose's runs together and in order, and
// unlike qsort it allocates nothing of its own.
static bool sort_by_slot(insertion *made, size_t last_slot)
{
    for (unsigned shift = 0; last_slot >> shift > 0; shift += 8) {
        if (!ARRAY_RESIZE(made->spare, made->slotted.count)) {
            return false;
        }
        size_t starts[257] = {0};
        for (size_t i = 0; i < made->slotted.count; i++) {
            starts[(made->slotted.items[i].slot >> shift & 255) + 1]++;
        }
        for (size_t digit = 1; digit < 256; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (size_t i = 0; i < made->slotted.count; i++) {
            made->spare.items[starts[made->slotted.items[i].slot >> shift & 255]++] =
                made->slotted.items[i];
        }
        SWAP(run_array, made->slotted, made->spare);
    }
    return true;
}

// Orders the runs of the slot that starts at `*next`, and moves `*next` past them. The runs of each
// pose are joined first, so that a rigid body that is alone in the slot needs no more splitting.
static bool order_slot(insertion *made, size_t *next)
{
    const fragment_run *runs = made->slotted.items;
    frame_bsp *bsp = &made->bsp;
    moving_group group = {.slot = runs[*next].slot,
                          .first = bsp->fragment_count,
                          .root = (uint32_t)made->nodes.nodes.count};
    made->spare.count = 0;
    bool done = true;
    while (done && *next < made->slotted.count && runs[*next].slot == group.slot) {
        size_t first = *next;
        while (*next < made->slotted.count && runs[*next].slot == group.slot &&
               runs[*next].pose == runs[first].pose) {
            ++*next;
        }
        fragment_run joined;
        done = runs_join(&made->store, runs + first, *next - first, &joined) &&
               ARRAY_PUSH(made->spare, joined);
    }
    done = done && frame_bsp_order(bsp, made->spare.items, made->spare.count);
    group.end = bsp->fragment_count;
    return done && (!bsp->kept || ARRAY_PUSH(made->nodes.groups, group));
}

// Writes each of a run's fragments as a fan. There must be room for them all.
static void add_run(insertion *made, const fragment_run *run)
{
    const moving_fragment *first = made->store.fragments.items + run->first;
    inserted_part *next = made->parts.items + made->parts.count;
    uint32_t *indices = made->indices.items, count = (uint32_t)made->indices.count;
    for (const moving_fragment *part = first; part < first + run->count; part++) {
        const uint32_t *corners = made->store.corners.items + part->first_corner;
        *next++ = (inserted_part){
            run->slot, run->pose, part->triangle, {count, 3 * (part->corner_count - 2)}};
        for (size_t k = 2, end = part->corner_count; k < end; k++) {
            indices[count++] = corners[0];
            indices[count++] = corners[k - 1];
            indices[count++] = corners[k];
        }
    }
    made->parts.count += run->count;
    made->indices.count = count;
}

bool insertion_fill(insertion *made, pose_set *set, slot_finder *finder, const pose_filter *filter,
                    bool for_terrain, clv_error *error)
{
    fragment_store *store = &made->store;
    frame_bsp *bsp = &made->bsp;
    store->tolerance = set->scene->tolerance;
    store->poses = set;
    bsp->store = store;
    bsp->view = filter->view;
    bsp->kept = for_terrain ? &made->nodes : NULL;
    bsp->ordered.count = bsp->fragment_count = 0;
    store->fragments.count = store->corners.count = made->slotted.count = 0;
    made->parts.count = made->indices.count = made->nodes.nodes.count = made->nodes.groups.count =
        0;

    bool done = true;
    for (uint32_t i = 0; done && i < set->poses.count; i++) {
        fragment_run run;
        done =
            !may_be_drawn(set, i, filter) || (gather_run(store, set, i, filter, &run) &&
                                              (run.count == 0 || assign_slots(made, finder, run)));
    }
    done = done && sort_by_slot(made, finder->tree->fragments.count);
    for (size_t next = 0; done && next < made->slotted.count;) {
        done = order_slot(made, &next);
    }
    // No two fragments that are drawn share a stretch of the corners.
    done =
        done && ARRAY_RESERVE(made->parts, bsp->fragment_count) &&
        ARRAY_RESERVE(made->indices, 3 * (store->corners.count - 2 * (size_t)bsp->fragment_count));
    for (size_t i = 0; done && i < bsp->ordered.count; i++) {
        add_run(made, &bsp->ordered.items[i]);
    }
    finder->moving = bsp->kept;
    return done ||
           FAIL(error, CLV_ERROR_MEMORY,
                "out of memory for the fragments of moving objects, of which a frame may have %u",
                LIMIT_MOVING_FRAGMENTS);
}

insertion insertion_empty(const clv_allocator *heap)
{
    return (insertion){.parts.heap = heap,
                       .indices.heap = heap,
                       .nodes = {.groups.heap = heap, .nodes.heap = heap},
                       .store = fragment_store_empty(heap),
                       .bsp = frame_bsp_empty(heap),
                       .slotted.heap = heap,
                       .spare.heap = heap,
                       .pending.heap = heap};
}

void insertion_free(insertion *made)
{
    ARRAY_FREE(made->parts);
    ARRAY_FREE(made->indices);
    ARRAY_FREE(made->nodes.nodes);
    ARRAY_FREE(made->nodes.groups);
    ARRAY_FREE(made->slotted);
    ARRAY_FREE(made->spare);
    ARRAY_FREE(made->pending);
    fragment_store_free(&made->store);
    frame_bsp_free(&made->bsp);
}
