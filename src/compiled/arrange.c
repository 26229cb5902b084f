// The planes between a world's pieces, and the order that they give.
#include "compiled/world.h"

#include "base/input_limits.h"

#define PIECE_BIT 0x80000000U

// Rows and grids are halved each time. Only a spiral comes near this.
enum {
    MOST_DEPTH = 256
};

// A piece's box, less a tolerance on each side so that neighbours may touch.
typedef struct extent {
    clv_box box;
    double start; // along the axis in hand
    uint32_t piece;
} extent;

typedef struct bunch {
    size_t first, count;
    uint32_t parent, side, depth;
} bunch;

static int by_start(const void *a, const void *b)
{
    const extent *first = a, *second = b;
    if (first->start != second->start) {
        return first->start < second->start ? -1 : 1;
    }
    return (first->piece > second->piece) - (first->piece < second->piece);
}

static void sort_along(extent *items, size_t count, int axis)
{
    for (size_t i = 0; i < count; i++) {
        items[i].start = vec3_along(items[i].box.min, axis);
    }
    qsort(items, count, sizeof *items, by_start);
}

// Finds the gap that parts them most evenly, and puts those behind it first. Returns how many those
// are, or 0 if there is no gap.
static size_t find_gap(extent *items, size_t count, world_split *found)
{
    size_t best = 0;
    for (int axis = 0; axis < 3; axis++) {
        sort_along(items, count, axis);
        double end = -HUGE_VAL;
        for (size_t i = 1; i < count; i++) {
            end = greater(end, vec3_along(items[i - 1].box.max, axis));
            if (end < items[i].start && MIN(i, count - i) > MIN(best, count - best)) {
                best = i;
                *found = (world_split){.axis = axis, .position = (end + items[i].start) / 2};
            }
        }
    }
    sort_along(items, count, found->axis);
    return best;
}

static extent extent_of(const world *whole, uint32_t index)
{
    const placed_chunk *at = world_piece(whole, index);
    double tolerance = at->scale * world_chunk(whole, at->placed.chunk)->summary.tolerance;
    clv_box inner = box_grown(at->box, -tolerance);
    clv_vec3 centre = box_centre(at->box);
    return (extent){{vec3_min(inner.min, centre), vec3_max(inner.max, centre)}, .piece = index};
}

static bool part_pieces(world *whole, extent *items, size_t count, clv_error *error)
{
    bunch waiting[MOST_DEPTH + 2] = {{.count = count, .parent = NO_INDEX}};
    whole->root = NO_INDEX;
    for (size_t left = count > 0; left > 0;) {
        bunch next = waiting[--left];
        uint32_t made = items[next.first].piece | PIECE_BIT;
        if (next.count > 1) {
            world_split split = {0};
            size_t behind = find_gap(items + next.first, next.count, &split);
            if (behind == 0 || next.depth == MOST_DEPTH) {
                clv_vec3 at = box_centre(items[next.first + 1].box);
                return FAIL(error, CLV_ERROR_INVALID,
                            "no plane across an axis parts the level at %g %g %g from its "
                            "neighbours",
                            at.x + 0.0, at.y + 0.0, at.z + 0.0);
            }
            made = whole->splits->len;
            g_array_append_val(whole->splits, split);
            waiting[left++] = (bunch){next.first, behind, made, BACK, next.depth + 1};
            waiting[left++] =
                (bunch){next.first + behind, next.count - behind, made, FRONT, next.depth + 1};
        }
        *(next.parent == NO_INDEX
              ? &whole->root
              : &g_array_index(whole->splits, world_split, next.parent).child[next.side]) = made;
    }
    return true;
}

static bool number_pieces(world *whole, clv_error *error)
{
    uint64_t polygons = 0, cells = 0;
    whole->bounds = box_empty();
    for (uint32_t i = 0; i < whole->pieces->len; i++) {
        placed_chunk *at = world_piece(whole, i);
        const chunk_summary *summary = &world_chunk(whole, at->placed.chunk)->summary;
        at->first_polygon = (uint32_t)polygons;
        at->first_cell = (uint32_t)cells;
        polygons += summary->polygon_count;
        cells += summary->cell_count;
        whole->bounds = box_union(whole->bounds, placed_box(&at->placed.place, summary->bounds));
    }
    whole->cell_count = (uint32_t)cells;
    return ((polygons < NO_INDEX && cells < NO_INDEX) ||
            FAIL(error, CLV_ERROR_LIMIT, "the world has %u polygons or cells, or more",
                 NO_INDEX)) &&
           (box_is_empty(whole->bounds) ||
            greater(vec3_length(whole->bounds.min), vec3_length(whole->bounds.max)) <=
                LIMIT_COORDINATE ||
            FAIL(error, CLV_ERROR_LIMIT, "the world reaches beyond %g", LIMIT_COORDINATE));
}

bool world_arrange(world *whole, clv_error *error)
{
    g_autofree extent *items = g_new(extent, whole->pieces->len);
    size_t count = 0;
    for (uint32_t i = 0; i < whole->pieces->len; i++) {
        if (!box_is_empty(world_piece(whole, i)->box)) {
            items[count++] = extent_of(whole, i);
        }
    }
    whole->order = g_new(uint32_t, count + 1);
    return number_pieces(whole, error) && part_pieces(whole, items, count, error);
}

static bool is_in_view(const clv_view *view, clv_box box)
{
    bool is_in = true;
    for (size_t i = 0; is_in && i < view->frustum_plane_count; i++) {
        is_in = side_of_box(view->frustum[i], box, 0) != SIDE_BACK;
    }
    return is_in;
}

clv_indices world_order(world *whole, const clv_view *view)
{
    uint32_t waiting[MOST_DEPTH + 2] = {whole->root};
    size_t count = 0;
    for (size_t left = whole->root != NO_INDEX; left > 0;) {
        uint32_t at = waiting[--left];
        if (at & PIECE_BIT) {
            whole->order[count] = at & ~PIECE_BIT;
            count += is_in_view(view, world_piece(whole, at & ~PIECE_BIT)->box);
            continue;
        }
        const world_split *split = &g_array_index(whole->splits, world_split, at);
        bool is_in_front = view_faces(view, (clv_plane){vec3_axis(split->axis), split->position});
        waiting[left++] = split->child[is_in_front ? FRONT : BACK];
        waiting[left++] = split->child[is_in_front ? BACK : FRONT];
    }
    return (clv_indices){whole->order, count};
}
