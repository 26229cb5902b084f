// Sweeping a plane through a node's fragments along each of a few normals. The fragments' lowest
// and highest points are sorted, so each position is scored from running counts, as in a k-d tree
// builder's sweep.
#include "compile/tree/finalists.h"

#include "base/sort.h"
#include "compile/tree/batch.h"
#include "geometry/tolerance.h"

// Normals that agree this well differ only by rounding, and count as one direction.
#define PARALLEL_COSINE (1 - 1e-12)

// Sorted heights along a normal, with three running counts: of those up to the plane, up to a
// tolerance below it, and up to a tolerance above it.
typedef struct heights {
    ARRAY(double) all;
    uint32_t stopped_at, cleared, reached;
} heights;

enum {
    BOTTOMS,
    TOPS,
    LEVELS, // of the fragments that can lie in the plane, which are in neither of the others
    KINDS,
};

void finalists_nominate(finalists *list, clv_vec3 normal, float score)
{
    size_t place = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (fabs(vec3_dot(normal, list->normals[i])) > PARALLEL_COSINE) {
            list->scores[i] = fminf(list->scores[i], score);
            return;
        }
        place = list->scores[i] > list->scores[place] ? i : place;
    }
    if (list->count < MOST_FINALISTS) {
        place = list->count++;
    } else if (score >= list->scores[place]) {
        return;
    }
    list->normals[place] = normal;
    list->scores[place] = score;
}

static void add_height(heights *list, double height)
{
    list->all.items[list->all.count++] = height;
}

static void measure(heights lists[KINDS], fragment_set fragments, clv_vec3 normal, double tolerance)
{
    for (heights *list = lists; list < lists + KINDS; list++) {
        list->all.count = list->stopped_at = list->cleared = list->reached = 0;
    }
    for (const draft_fragment *part = fragments.items; part < fragments.items + fragments.count;
         part++) {
        double bottom = HUGE_VAL, top = -HUGE_VAL;
        for (uint32_t k = 0; k < part->point_count; k++) {
            double height = vec3_dot(normal, part->points[k]);
            bottom = lesser(bottom, height);
            top = greater(top, height);
        }
        if (top - bottom <= PLANE_THICKNESS_TOLERANCES * tolerance) {
            add_height(&lists[LEVELS], (bottom + top) / 2);
        } else {
            add_height(&lists[BOTTOMS], bottom);
            add_height(&lists[TOPS], top);
        }
    }
    for (heights *list = lists; list < lists + KINDS; list++) {
        SORT(double, list->all.items, list->all.count, by_leading_double);
    }
}

static void count_up_to(const heights *list, uint32_t *counted, double height)
{
    while (*counted < list->all.count && list->all.items[*counted] <= height) {
        ++*counted;
    }
}

// Moves to the next height. False past the last.
static bool advance(heights lists[KINDS], double tolerance, double *offset, side_counts *sides)
{
    *offset = HUGE_VAL;
    for (const heights *list = lists; list < lists + KINDS; list++) {
        if (list->stopped_at < list->all.count) {
            *offset = lesser(*offset, list->all.items[list->stopped_at]);
        }
    }
    for (heights *list = lists; list < lists + KINDS; list++) {
        count_up_to(list, &list->stopped_at, *offset);
        count_up_to(list, &list->cleared, *offset - tolerance);
        count_up_to(list, &list->reached, *offset + tolerance);
    }
    uint32_t count = (uint32_t)(lists[BOTTOMS].all.count + lists[LEVELS].all.count);
    *sides = (side_counts){.front = count - lists[BOTTOMS].cleared - lists[LEVELS].reached,
                           .back = lists[TOPS].reached + lists[LEVELS].cleared,
                           .split = lists[BOTTOMS].cleared - lists[TOPS].reached,
                           .on = lists[LEVELS].reached - lists[LEVELS].cleared};
    return *offset < HUGE_VAL;
}

// The score of splitter_tuned.c, but with the entropy to the power 1.5. Among so many planes there
// is always one that shaves off a few fragments with no split, and it must not win.
static double score_of(side_counts sides, double cost_of_visits)
{
    double front = sides.front + sides.split, back = sides.back + sides.split;
    double all = front + back + sides.on;
    double bits = LEAST_ENTROPY_BITS +
                  (n_log_n(all) - n_log_n(front) - n_log_n(back) - n_log_n(sides.on)) / all;
    return (sides.split + cost_of_visits) / (bits * sqrt(bits));
}

bool finalists_choose(const finalists *list, const clv_tree *tree, fragment_set fragments,
                      double visit_cost, clv_plane *best)
{
    heights lists[KINDS];
    bool has_room = true;
    for (size_t i = 0; i < KINDS; i++) {
        lists[i] = (heights){.all.heap = tree->heap};
        has_room = has_room && ARRAY_RESERVE(lists[i].all, fragments.count);
    }
    double tolerance = tree->scene->tolerance, least = HUGE_VAL;
    for (size_t i = 0; has_room && i < list->count; i++) {
        clv_plane plane = {list->normals[i], 0};
        side_counts sides;
        measure(lists, fragments, plane.normal, tolerance);
        while (advance(lists, tolerance, &plane.offset, &sides)) {
            // The divisor of a score is at most 2, which spares most of them their logarithms.
            bool may_win =
                sides.split < 2 * least && (sides.on > 0 || (sides.front > 0 && sides.back > 0));
            double score =
                may_win ? score_of(sides, visit_cost * (double)fragments.count) : HUGE_VAL;
            *best = score < least ? plane : *best;
            least = lesser(score, least);
        }
    }
    for (size_t i = 0; i < KINDS; i++) {
        ARRAY_FREE(lists[i].all);
    }
    return least < HUGE_VAL;
}
