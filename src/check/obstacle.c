// What stops the player: the first thing that is shut on the way with the fewest such things, why
// it is shut, and in turn what stops the player from opening it.
#include "check/search.h"

#define SHUT_COST 1e5F

enum {
    MOST_CAUSES = 4,
    MOST_TRIES = 12,
};

// What lies behind a fact that is false.
typedef struct blame {
    uint32_t part;  // or NO_INDEX
    uint32_t cause; // a rule that the player could set off, or NO_INDEX
} blame;

// A chain of causes, in words.
typedef struct account {
    GString *text;
    uint32_t parts[MOST_CAUSES]; // that are in the way
    size_t part_count;
    uint32_t last_lack; // the fact at which it ends, or NO_INDEX if there is no way at all
    bool is_circular;
} account;

// Searches breadth first through the inputs that are false.
static blame blame_of(searcher *work, uint32_t index)
{
    const fact_network *net = &work->map->logic.net;
    g_autofree bool *is_seen = g_new0(bool, net->facts.count);
    blame found = {NO_INDEX, NO_INDEX};
    index_array *queue = &work->waiting;
    queue->count = 0;
    must(ARRAY_PUSH(*queue, index));
    for (size_t next = 0; found.cause == NO_INDEX && next < queue->count; next++) {
        const fact_node *at = &net->facts.items[queue->items[next]];
        found.part = found.part == NO_INDEX ? at->part : found.part;
        found.cause = at->rule != NO_INDEX && work->rules->all.items[at->rule].cause != CAUSE_NONE
                          ? at->rule
                          : NO_INDEX;
        FOR_EACH_INPUT (net, queue->items[next], edge) {
            uint32_t from = net->edges.items[edge].from;
            if (!is_seen[from] && !state_holds(&work->state, from)) {
                is_seen[from] = true;
                must(ARRAY_PUSH(*queue, from));
            }
        }
    }
    return found;
}

// One in a place that is reached, if there is any. NULL if the rule has none at all.
static const rule_touch *touch_of(const searcher *work, uint32_t rule_index)
{
    const rule_touch *found = NULL;
    for (size_t i = 0; i < work->map->touches.count; i++) {
        const rule_touch *at = &work->map->touches.items[i];
        found = at->rule == rule_index && (!found || work->reached.holds[at->place]) ? at : found;
    }
    return found;
}

// The first fact that is false on the way to the touch, or NO_INDEX if the tolls allow no way.
static uint32_t first_lack(searcher *work, const rule_touch *touch, const float *tolls)
{
    if (!survey_find_way(work->map, 0, touch->place, tolls, &work->waiting)) {
        return NO_INDEX;
    }
    for (size_t i = work->waiting.count; i-- > 0;) {
        uint32_t needed = work->map->links.items[work->waiting.items[i]].fact;
        if (!state_holds(&work->state, needed)) {
            return needed;
        }
    }
    return touch->fact;
}

static unsigned keys_held(const searcher *work)
{
    unsigned held = 0;
    for (int key = 0; key < MOST_KEYS; key++) {
        held |= (unsigned)state_holds(&work->state, work->map->logic.has_key[key]) << key;
    }
    return held;
}

// Appends why a part stays shut, and returns the rule that the player must get to next, or
// NO_INDEX.
static uint32_t explain(const searcher *work, uint32_t cause, GString *text)
{
    const game_rules *rules = work->rules;
    if (cause == NO_INDEX) {
        g_string_append(text, ", and nothing that the player can do moves it");
        return NO_INDEX;
    }
    const game_rule *at = &rules->all.items[cause];
    g_autofree char *name = describe_object(at->name, at->object);
    unsigned lacking = rule_lacks_keys(at, keys_held(work));
    if (!lacking) {
        g_string_append_printf(text, ", and waits for the %s", name);
        return cause;
    }
    for (uint32_t i = 0; i < rules->all.count; i++) {
        if (rules->all.items[i].keys & lacking) {
            g_autofree char *key =
                describe_object(rules->all.items[i].name, rules->all.items[i].object);
            g_string_append_printf(text, ", and needs the %s", key);
            return i;
        }
    }
    g_string_append_printf(text, ", and needs the %s, which is not in the level",
                           rules_key_of(rules, lacking)->name);
    return NO_INDEX;
}

static clv_vec3 nearest_reached(const searcher *work, clv_vec3 point)
{
    clv_vec3 nearest = work->map->places.items->feet;
    for (size_t i = 0; i < work->reached.order.count; i++) {
        clv_vec3 feet = work->map->places.items[work->reached.order.items[i]].feet;
        nearest = vec3_distance(feet, point) < vec3_distance(nearest, point) ? feet : nearest;
    }
    return nearest;
}

// An exit that can be come to if there is one, and a plain one before a secret one.
static uint32_t choose_exit(const searcher *work)
{
    uint32_t best = NO_INDEX;
    int most = -1;
    for (uint32_t i = 0; i < work->rules->all.count; i++) {
        const game_rule *at = &work->rules->all.items[i];
        int worth =
            !rule_is_exit(at) ? -1 : 2 * (touch_of(work, i) != NULL) + (at->role == ROLE_EXIT);
        best = worth > most ? i : best;
        most = MAX(most, worth);
    }
    return best;
}

// Appends one link of the chain of causes, and returns the next rule of it, or NO_INDEX.
static uint32_t follow(searcher *work, account *told, uint32_t goal, const float *tolls)
{
    const game_rule *aim = &work->rules->all.items[goal];
    const rule_touch *touch = touch_of(work, goal);
    if (!touch && aim->cause != CAUSE_NONE) {
        clv_vec3 near = nearest_reached(work, aim->position);
        g_string_append_printf(
            told->text, "; no way leads to it, and the nearest that the player gets is %g, %g, %g",
            near.x, near.y, round(near.z));
        return NO_INDEX;
    }
    told->last_lack =
        touch ? first_lack(work, touch, tolls) : work->map->logic.of_rules[goal].is_set_off;
    if (told->last_lack == NO_INDEX) {
        return NO_INDEX;
    }
    blame found = blame_of(work, told->last_lack);
    if (found.part == NO_INDEX) {
        g_string_append(told->text, "; the way there is shut");
        return explain(work, found.cause, told->text);
    }
    const moving_part *part = &work->rules->parts.items[found.part];
    g_autofree char *name = describe_object(part->name, part->object);
    for (size_t i = 0; i < told->part_count; i++) {
        if (told->parts[i] == found.part) {
            g_string_append_printf(told->text, ", which lies behind the %s", name);
            told->is_circular = true;
            return NO_INDEX;
        }
    }
    g_string_append_printf(told->text, "; the %s is in the way%s", name,
                           told->part_count > 0 ? " to that" : "");
    told->parts[told->part_count++] = found.part;
    return explain(work, found.cause, told->text);
}

static account give_account(searcher *work, uint32_t goal, const float *tolls)
{
    const game_rule *exit = &work->rules->all.items[goal];
    g_autofree char *name = describe_object(exit->name, exit->object);
    account told = {.text = g_string_new(NULL)};
    g_string_printf(told.text, "the %s cannot be reached", name);
    for (int i = 0; goal != NO_INDEX && i < MOST_CAUSES; i++) {
        goal = follow(work, &told, goal, tolls);
    }
    return told;
}

// A door that opens only from behind is often just a way back, so another way is tried without it.
problem search_name_obstacle(searcher *work)
{
    uint32_t goal = choose_exit(work);
    if (goal == NO_INDEX) {
        return (problem){PROBLEM_NO_EXIT, SEVERITY_ERROR,
                         .message = g_strdup("the level has no exit")};
    }
    size_t count = work->map->logic.net.facts.count;
    g_autofree float *tolls = g_new(float, count);
    for (uint32_t i = 0; i < count; i++) {
        tolls[i] = state_holds(&work->state, i) ? 0 : SHUT_COST;
    }
    account best = give_account(work, goal, tolls), last = best;
    for (int i = 0; last.is_circular && i < MOST_TRIES; i++) {
        tolls[last.last_lack] = INFINITY;
        last = give_account(work, goal, tolls);
        if (!last.is_circular && last.last_lack != NO_INDEX) {
            SWAP(GString *, best.text, last.text);
            best.parts[0] = last.parts[0];
            best.part_count = last.part_count;
        }
        g_string_free(last.text, TRUE);
    }
    const game_rule *exit = &work->rules->all.items[goal];
    const moving_part *part = best.part_count > 0 ? &work->rules->parts.items[best.parts[0]] : NULL;
    problem made =
        problem_at(PROBLEM_UNREACHABLE_EXIT, SEVERITY_ERROR, part ? part->object : exit->object,
                   part ? box_centre(part->bounds) : exit->position);
    made.message = g_string_free(best.text, FALSE);
    return made;
}
