// The rules that textbooks give. Each takes the plane of one of the fragments.
#include "compile/tree/splitter.h"

// What it costs to send one fragment down from a node, in units of work.
enum {
    PARTITION_WORK = 8
};

static size_t largest_fragment(fragment_set fragments)
{
    size_t best = 0;
    double best_area = 0;
    for (size_t i = 0; i < fragments.count; i++) {
        double area = polygon_area(draft_winding(&fragments.items[i]));
        best = area > best_area ? i : best;
        best_area = greater(area, best_area);
    }
    return best;
}

// Lower is better.
static uint64_t exhaustive_cost(clv_splitter rule, side_counts sides)
{
    uint64_t imbalance =
        sides.front > sides.back ? sides.front - sides.back : sides.back - sides.front;
    if (rule == CLV_SPLITTER_MOST_SPLITS) {
        return UINT32_MAX - (uint64_t)sides.split;
    }
    return rule == CLV_SPLITTER_BALANCED ? imbalance << 32 | sides.split : sides.split;
}

// Adds to `sides` how all the fragments lie to the plane of each candidate.
static void count_all(const clv_tree *tree, fragment_set fragments, fragment_set candidates,
                      side_counts *sides)
{
    batch loaded;
    for (size_t first = 0; first < fragments.count; first += BATCH_CAPACITY) {
        size_t left = fragments.count - first;
        fragment_set some = {fragments.items + first,
                             left < BATCH_CAPACITY ? left : BATCH_CAPACITY};
        batch_fill(&loaded, some, tree->scene->tolerance);
        for (size_t i = 0; i < candidates.count; i++) {
            side_counts more =
                batch_count_sides(&loaded, tree->planes.items[candidates.items[i].polygon]);
            sides[i].front += more.front;
            sides[i].back += more.back;
            sides[i].split += more.split;
        }
    }
}

// Scores the fragments' planes in order, in batches that double in size, and stops early at a cost
// of zero. Returns how many it tried.
static size_t search_all(const clv_tree *tree, clv_splitter rule, fragment_set fragments,
                         size_t *best)
{
    enum {
        MOST_AT_ONCE = 1024
    };
    uint64_t best_cost = UINT64_MAX;
    size_t tried = 0;
    while (tried < fragments.count && best_cost > 0) {
        size_t count = tried < MOST_AT_ONCE ? tried + 1 : MOST_AT_ONCE;
        count = count < fragments.count - tried ? count : fragments.count - tried;
        side_counts sides[MOST_AT_ONCE];
        memset(sides, 0, count * sizeof *sides);
        count_all(tree, fragments, (fragment_set){fragments.items + tried, count}, sides);
        for (size_t i = 0; i < count; i++, tried++) {
            uint64_t cost = exhaustive_cost(rule, sides[i]);
            if (cost < best_cost) {
                best_cost = cost;
                *best = tried;
            }
        }
    }
    return tried;
}

uint64_t splitter_textbook(const clv_tree *tree, clv_splitter rule, fragment_set fragments,
                           uint64_t most_work, choice *chosen)
{
    uint64_t count = fragments.count, work = PARTITION_WORK * count;
    size_t best = 0;
    if (rule == CLV_SPLITTER_LARGEST) {
        best = largest_fragment(fragments);
        work *= 2;
    } else if (rule != CLV_SPLITTER_FIRST) {
        if (count * count > most_work) {
            return count * count;
        }
        work = 2 * work + count * search_all(tree, rule, fragments, &best);
    }
    *chosen = choose_plane_of(tree, &fragments.items[best]);
    return work;
}
