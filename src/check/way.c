// The way to the exit, as steps.
//
// The search sets off all that it can. Going back from the exit, only the events are kept on which
// the links of the way depend, and the way is sought again through each one that is.
#include "check/search.h"

// A link costs this much more while what it needs is not yet on the way.
#define DETOUR_COST 512.0F

// A link that is shorter than this is one point of the way.
#define SHORTEST_LEG 24.0
#define SMOOTHED_SPAN 192.0

typedef struct way_finder {
    searcher *search;
    survey *map;
    uint32_t *event_of_rule; // or NO_INDEX
    bool *is_needed;         // for each fact
    bool *is_kept;           // for each event
    float *tolls;            // for each fact
    index_array stack, leg;
} way_finder;

static const rule_touch *touch_of(const way_finder *work, size_t event)
{
    return &work->map->touches.items[work->search->events.items[event]];
}

static void push(way_finder *work, uint32_t index)
{
    if (!work->is_needed[index]) {
        work->is_needed[index] = true;
        must(ARRAY_PUSH(work->stack, index));
    }
}

// Takes enough of the inputs that came before the fact: those that are needed anyway, and then the
// earliest.
static void need_inputs(way_finder *work, uint32_t index)
{
    const fact_network *net = &work->map->logic.net;
    const uint32_t *times = work->search->state.times;
    for (;;) {
        uint32_t weight = 0, earliest = index;
        FOR_EACH_INPUT (net, index, at) {
            const fact_edge *edge = &net->edges.items[at];
            if (times[edge->from] < times[index] && work->is_needed[edge->from]) {
                weight += edge->weight;
            } else if (times[edge->from] < times[earliest]) {
                earliest = edge->from;
            }
        }
        if (weight >= net->facts.items[index].threshold || earliest == index) {
            return;
        }
        push(work, earliest);
    }
}

static void need(way_finder *work, uint32_t index)
{
    push(work, index);
    while (work->stack.count > 0) {
        uint32_t next = ARRAY_POP(work->stack),
                 rule_index = work->map->logic.net.facts.items[next].rule;
        uint32_t event = rule_index == NO_INDEX ? NO_INDEX : work->event_of_rule[rule_index];
        if (event == NO_INDEX) {
            need_inputs(work, next);
        } else {
            work->is_kept[event] = work->search->rules->all.items[rule_index].role != ROLE_AT_HAND;
            push(work, touch_of(work, event)->fact);
        }
    }
}

// Whether a fact came true by the tricks themselves, and not through a rule that they let be set
// off.
static bool is_trick(const way_finder *work, uint32_t index)
{
    const fact_network *net = &work->map->logic.net;
    const uint32_t *times = work->search->state.times;
    for (uint32_t latest = index; net->facts.items[index].rule == NO_INDEX && index > FACT_TRICKS;
         index = latest) {
        latest = FACT_ALWAYS;
        FOR_EACH_INPUT (net, index, at) {
            uint32_t from = net->edges.items[at].from;
            latest = times[from] < times[index] &&
                             (from == FACT_TRICKS ||
                              (latest != FACT_TRICKS && times[from] > times[latest]))
                         ? from
                         : latest;
        }
    }
    return index == FACT_TRICKS;
}

// The last event before this one that is kept, or NO_INDEX.
static uint32_t kept_before(const way_finder *work, uint32_t event)
{
    while (event-- > 0 && !work->is_kept[event]) {
    }
    return event;
}

// Finds the links from one event to another, among those that were open before the second.
static void find_leg(way_finder *work, uint32_t from, uint32_t to)
{
    const survey *map = work->map;
    const uint32_t *times = work->search->state.times;
    const rule_touch *end = touch_of(work, to);
    uint32_t time = times[map->logic.of_rules[end->rule].is_set_off];
    for (size_t i = 0; i < map->logic.net.facts.count; i++) {
        work->tolls[i] = times[i] >= time ? INFINITY : work->is_needed[i] ? 0 : DETOUR_COST;
    }
    survey_find_way(map, from == NO_INDEX ? 0 : touch_of(work, from)->place, end->place,
                    work->tolls, &work->leg);
}

// The verdict's lists are built from their ends.
static void add_leg(const way_finder *work, uint32_t event, verdict *made)
{
    const rule_touch *touch = touch_of(work, event);
    must(ARRAY_PUSH(made->steps, (way_step){touch->rule, touch->feet}) &&
         ARRAY_PUSH(made->way, (way_point){touch->feet, false}));
    for (size_t i = 0; i < work->leg.count; i++) {
        const place_link *passed = &work->map->links.items[work->leg.items[i]];
        uint32_t teleporter = passed->teleporter;
        must(ARRAY_PUSH(made->way, (way_point){passed->exit, teleporter != NO_INDEX}));
        must(vec3_distance(passed->entry, passed->exit) < SHORTEST_LEG ||
             ARRAY_PUSH(made->way, (way_point){passed->entry, false}));
        must(teleporter == NO_INDEX ||
             ARRAY_PUSH(made->steps, (way_step){teleporter, passed->entry}));
    }
}

// A link lies anywhere on the border of its places, so on level ground each point moves halfway to
// the line between its neighbours.
static void smooth(verdict *made)
{
    way_point *points = made->way.items;
    for (size_t i = 1; i + 1 < made->way.count; i++) {
        clv_vec3 before = points[i - 1].feet, after = points[i + 1].feet;
        if (before.z == after.z && vec3_distance(before, after) < SMOOTHED_SPAN) {
            points[i].feet = vec3_lerp(points[i].feet, vec3_lerp(before, after, 0.5), 0.5);
        }
    }
}

void search_list_way(searcher *work, verdict *made)
{
    survey *map = work->map;
    uint32_t count = (uint32_t)work->events.count;
    g_autofree uint32_t *event_of_rule = g_new(uint32_t, work->rules->all.count);
    g_autofree bool *is_needed = g_new0(bool, map->logic.net.facts.count),
                    *is_kept = g_new0(bool, count);
    g_autofree float *tolls = g_new(float, map->logic.net.facts.count);
    way_finder finder = {work, map, event_of_rule, is_needed, is_kept, .tolls = tolls};
    memset(event_of_rule, 0xFF, work->rules->all.count * sizeof *event_of_rule);
    for (uint32_t i = 0; i < count; i++) {
        event_of_rule[touch_of(&finder, i)->rule] = i;
    }
    need(&finder, FACT_ALWAYS);
    for (uint32_t i = 0, exits = 0; exits == 0 && i < work->rules->all.count; i++) {
        if (work->rules->all.items[i].role == work->goal &&
            state_holds(&work->state, map->logic.of_rules[i].is_set_off)) {
            need(&finder, map->logic.of_rules[i].is_set_off);
            exits++;
        }
    }
    for (uint32_t to = kept_before(&finder, count); to != NO_INDEX;) {
        uint32_t from = kept_before(&finder, to);
        find_leg(&finder, from, to);
        for (size_t i = 0; i < finder.leg.count; i++) {
            const place_link *link = &map->links.items[finder.leg.items[i]];
            need(&finder, link->fact);
            if (is_needed[FACT_TRICKS] && is_trick(&finder, link->fact)) {
                made->obstacle.has_position = true;
                made->obstacle.position = link->entry;
            }
        }
        if (kept_before(&finder, to) == from) {
            add_leg(&finder, to, made);
            to = from;
        }
    }
    for (size_t i = 0; i < made->steps.count / 2; i++) {
        SWAP(way_step, made->steps.items[i], made->steps.items[made->steps.count - 1 - i]);
    }
    smooth(made);
    for (size_t i = 0; i < made->way.count / 2; i++) {
        SWAP(way_point, made->way.items[i], made->way.items[made->way.count - 1 - i]);
    }
    ARRAY_FREE(finder.stack);
    ARRAY_FREE(finder.leg);
}

char *describe_object(const char *name, map_object object)
{
    return object.line > 0 ? g_strdup_printf("%.60s (line %u)", name, object.line)
           : object.kind   ? g_strdup_printf("%.60s (%s %u)", name, object.kind, object.index)
                           : g_strdup(name);
}

char *describe_step(const game_rule *step)
{
    g_autofree char *name = describe_object(step->name, step->object);
    const char *verb = step->role == ROLE_MONSTER  ? "kill"
                       : step->cause == CAUSE_SHOT ? "shoot"
                       : step->cause == CAUSE_TAKE ? "take"
                       : step->lock[0] != 0        ? "unlock"
                       : step->cause == CAUSE_USE  ? "use"
                                                   : "go to";
    return g_strdup_printf("%s the %s", verb, name);
}
