// Dijkstra's search among a survey's places.
#include "base/min_heap.h"
#include "check/survey.h"

bool survey_find_way(const survey *map, uint32_t from, uint32_t to, const float *tolls,
                     index_array *links)
{
    g_autofree double *costs = g_new(double, map->places.count);
    g_autofree uint32_t *came_by = g_new(uint32_t, map->places.count);
    for (size_t i = 0; i < map->places.count; i++) {
        costs[i] = i == from ? 0 : HUGE_VAL;
    }
    min_heap open = {0};
    must(min_heap_push(&open, (ranked_index){0, from}));
    while (open.count > 0 && open.items->index != to) {
        ranked_index next = min_heap_pop(&open);
        const survey_place *at = &map->places.items[next.index];
        for (uint32_t i = at->first_link;
             next.rank == costs[next.index] && i < at->first_link + at->link_count; i++) {
            const place_link *link = &map->links.items[i];
            double cost = next.rank + link->cost + tolls[link->fact];
            if (cost < costs[link->to]) {
                costs[link->to] = cost;
                came_by[link->to] = i;
                must(min_heap_push(&open, (ranked_index){cost, link->to}));
            }
        }
    }
    ARRAY_FREE(open);
    links->count = 0;
    for (uint32_t at = to; at != from && costs[to] < HUGE_VAL;
         at = map->links.items[came_by[at]].from) {
        must(ARRAY_PUSH(*links, came_by[at]));
    }
    return costs[to] < HUGE_VAL;
}
