// Runs the steps of a survey, and gathers its footholds into places.
#include "check/survey.h"

#include "base/hash.h"
#include "base/input_limits.h"
#include "base/sort.h"
#include "check/surveyor.h"

// The body's box is lower by this, so that it passes an opening of just its height.
#define HEAD_SLACK 0.5

// The true body is wider by this, since it passes no opening of just its width.
#define SIDE_SLACK 0.2

#define SIGHT_HALF_WIDTH 2.0

// What each costs beyond its length, in the body's heights. Harm counts for each place.
#define JUMP_COST 4.0
#define HARM_COST 30.0

enum {
    // The flights end when there are more links than this for each column of the limit.
    LINKS_OF_COLUMN = 2,
    MOST_RESERVED = 1000000,
};

static bool is_too_large(const surveyor *work)
{
    return MAX(work->space.column_count, work->sight.column_count) >= LIMIT_SURVEY_COLUMNS ||
           work->links.count + work->touches.count > LINKS_OF_COLUMN * (size_t)LIMIT_SURVEY_COLUMNS;
}

// Each arrival is found at once, since a teleporter may be used and not only touched.
static void add_arrivals(surveyor *work)
{
    const machine_set *set = &work->rules->machinery;
    foothold origin = {.part = NO_INDEX, .is_in_air = true, .is_found = true};
    must(ARRAY_PUSH(work->footholds, origin) && ARRAY_PUSH(work->lands, 0) &&
         ARRAY_PUSH(work->places, 0));
    for (size_t i = 0; i < work->rules->starts.count; i++) {
        uint32_t start = footholds_add_arrival(work, work->rules->starts.items[i]);
        if (start != NO_INDEX) {
            footholds_link(work, (foothold_link){0, start, FACT_ALWAYS, BY_TELEPORT, NO_INDEX});
        }
    }
    for (size_t i = 0; i < set->triggers.count; i++) {
        const trigger *at = &set->triggers.items[i];
        work->arrivals[i] =
            at->effect == CLV_EFFECT_TELEPORT ? footholds_add_arrival(work, at->vector) : NO_INDEX;
        if (work->arrivals[i] != NO_INDEX &&
            work->rules->all.items[at->channel].cause != CAUSE_TOUCH) {
            footholds_link(
                work, (foothold_link){0, work->arrivals[i], FACT_NEVER, BY_TELEPORT, NO_INDEX});
        }
    }
}

static int by_number(const void *a, const void *b)
{
    return *(const uint64_t *)a > *(const uint64_t *)b;
}

// Flies from the ledges that are known, place by place, which may find more.
static bool fly_from_all(surveyor *work, const clv_tree_options *options)
{
    size_t count = work->ledges.count;
    g_autofree uint64_t *by_place = g_new(uint64_t, count);
    g_autofree uint32_t *ledges = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        by_place[i] = (uint64_t)sets_find(work->places.items, work->ledges.items[i]) << 32 |
                      work->ledges.items[i];
    }
    SORT(uint64_t, by_place, count, by_number);
    work->ledges.count = 0;
    for (size_t first = 0, end = 0; first < count && !is_too_large(work); first = end) {
        for (; end < count && by_place[end] >> 32 == by_place[first] >> 32; end++) {
            ledges[end] = (uint32_t)by_place[end];
        }
        if (options && options->progress &&
            !options->progress(options->progress_context, (double)first / (double)count)) {
            return false;
        }
        fly_from_ledges(work, ledges + first, end - first);
        footholds_flood(work);
    }
    return true;
}

static survey_outcome explore(surveyor *work, const clv_tree_options *options)
{
    // Room that is never used costs nothing, and spares copying the arrays as they grow.
    size_t room =
        MIN((size_t)work->space.tile_counts.x * (size_t)work->space.tile_counts.y * TILE_COLUMNS,
            MOST_RESERVED);
    must(ARRAY_RESERVE(work->footholds, room) && ARRAY_RESERVE(work->lands, room) &&
         ARRAY_RESERVE(work->places, room) && ARRAY_RESERVE(work->links, room));
    zones_create(work);
    add_arrivals(work);
    footholds_flood(work);
    while (work->ledges.count > 0) {
        if (!fly_from_all(work, options)) {
            return SURVEY_CANCELLED;
        }
    }
    sight_find_touches(work);
    return is_too_large(work) ? SURVEY_TOO_LARGE : SURVEY_DONE;
}

// Returns each foothold's place, which gets the foothold nearest to the middle of its tile.
static uint32_t *number_places(surveyor *work, survey *made)
{
    uint32_t *numbers = g_new(uint32_t, work->footholds.count);
    for (uint32_t i = 0; i < work->footholds.count; i++) {
        const foothold *at = &work->footholds.items[i];
        uint32_t first = sets_find(work->places.items, i);
        clv_vec3 feet = foothold_position(at);
        numbers[i] = first < i      ? numbers[first]
                     : at->is_found ? (uint32_t)made->places.count
                                    : NO_INDEX;
        if (first == i) {
            must(!at->is_found ||
                 ARRAY_PUSH(made->places,
                            (survey_place){
                                feet, {feet, feet}, .is_ground = !at->is_in_air && !at->is_steep}));
            continue;
        }
        made->places.items[numbers[i]].area =
            box_with_point(made->places.items[numbers[i]].area, feet);
        clv_vec3 *best = &made->places.items[numbers[i]].feet;
        clv_vec3 middle = grid_position((grid_cell){(at->at.x & -TILE_SIDE) + TILE_SIDE / 2,
                                                    (at->at.y & -TILE_SIDE) + TILE_SIDE / 2},
                                        feet.z);
        *best = hypot(feet.x - middle.x, feet.y - middle.y) <
                        hypot(best->x - middle.x, best->y - middle.y)
                    ? feet
                    : *best;
    }
    return numbers;
}

// Three numbers that have been seen together.
typedef struct triple_set {
    index_table index;
    index_array numbers;
} triple_set;

static bool is_new(triple_set *set, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t triple[] = {a, b, c};
    index_search search = {.hash = hash_mix(hash_mix(0, (uint64_t)a << 32 | b), c)};
    for (uint32_t i; (i = index_table_next(&set->index, &search)) != NO_INDEX;) {
        if (memcmp(&set->numbers.items[i], triple, sizeof triple) == 0) {
            return false;
        }
    }
    must(index_table_add(&set->index, search.hash, (uint32_t)set->numbers.count) &&
         ARRAY_APPEND(set->numbers, triple, COUNT_OF(triple)));
    return true;
}

// Keeps one of the links and of the touches that are alike, and counts those of each place.
static void drop_repeats(surveyor *work, survey *made, const uint32_t *numbers)
{
    triple_set links = {0}, touches = {0};
    size_t count = 0;
    for (size_t i = 0; i < work->links.count; i++) {
        foothold_link link = work->links.items[i];
        if (numbers[link.from] != numbers[link.to] && link.fact != FACT_NEVER &&
            is_new(&links, numbers[link.from], numbers[link.to], link.fact)) {
            work->links.items[count++] = link;
            made->places.items[numbers[link.from]].link_count++;
            made->places.items[numbers[link.to]].entry_count++;
        }
    }
    work->links.count = count;
    count = 0;
    for (size_t i = 0; i < work->touches.count; i++) {
        foothold_touch touch = work->touches.items[i];
        if (is_new(&touches, numbers[touch.from], touch.rule, touch.fact)) {
            work->touches.items[count++] = touch;
            made->places.items[numbers[touch.from]].touch_count++;
        }
    }
    work->touches.count = count;
    index_table_free(&links.index);
    index_table_free(&touches.index);
    ARRAY_FREE(links.numbers);
    ARRAY_FREE(touches.numbers);
}

static void add_link(const surveyor *work, survey *made, const uint32_t *numbers,
                     const foothold_link *link)
{
    const foothold *from = &work->footholds.items[link->from],
                   *to = &work->footholds.items[link->to];
    survey_place *start = &made->places.items[numbers[link->from]],
                 *end = &made->places.items[numbers[link->to]];
    uint32_t index = start->first_link + start->link_count++;
    double cost = (link->kind == BY_TELEPORT ? 0 : vec3_distance(start->feet, end->feet)) +
                  work->body.height * ((link->kind == BY_JUMPING ? JUMP_COST : 0) +
                                       (to->is_harmful ? HARM_COST : 0));
    made->links.items[index] = (place_link){
        numbers[link->from],  numbers[link->to], link->fact,
        link->teleporter,     (float)cost,       foothold_position(link->from == 0 ? to : from),
        foothold_position(to)};
    made->entries.items[end->first_entry + end->entry_count++] = index;
}

static void gather(surveyor *work, survey *made)
{
    g_autofree uint32_t *numbers = number_places(work, made);
    drop_repeats(work, made, numbers);
    for (uint32_t i = 0, links = 0, entries = 0, touches = 0; i < made->places.count; i++) {
        survey_place *at = &made->places.items[i];
        at->first_link = links;
        at->first_entry = entries;
        at->first_touch = touches;
        links += at->link_count;
        entries += at->entry_count;
        touches += at->touch_count;
        at->link_count = at->entry_count = at->touch_count = 0;
    }
    size_t count = work->links.count;
    must(ARRAY_RESIZE(made->links, count) && ARRAY_RESIZE(made->entries, count) &&
         ARRAY_RESIZE(made->touches, work->touches.count));
    for (size_t i = 0; i < count; i++) {
        add_link(work, made, numbers, &work->links.items[i]);
    }
    for (size_t i = 0; i < work->touches.count; i++) {
        const foothold_touch *touch = &work->touches.items[i];
        survey_place *at = &made->places.items[numbers[touch->from]];
        made->touches.items[at->first_touch + at->touch_count++] =
            (rule_touch){numbers[touch->from], touch->rule, touch->fact,
                         foothold_position(&work->footholds.items[touch->from])};
    }
    made->places.items->feet =
        made->places.items->link_count > 0 ? made->links.items->exit : (clv_vec3){0, 0, 0};
}

survey_outcome survey_create(survey *made, const clv_scene *scene, const clv_tree_options *options)
{
    const game_rules *rules = &scene->source->rules;
    clv_body body = scene->source->machinery.body;
    double climb = greater(body.step, rules->jump);
    *made = (survey){.logic = logic_create(rules, climb)};
    surveyor work = {&made->logic, rules, body, climb,
                     .arrivals = g_new(uint32_t, rules->machinery.triggers.count)};
    survey_outcome outcome =
        field_create(&work.space, scene, work.logic, body.width / 2 - SLIMMING,
                     body.height - HEAD_SLACK, NULL) &&
                field_create(&work.sight, scene, work.logic, SIGHT_HALF_WIDTH, 0, &work.space) &&
                field_create(&work.whole, scene, work.logic, body.width / 2 + SIDE_SLACK,
                             body.height - HEAD_SLACK, &work.space)
            ? explore(&work, options)
            : SURVEY_TOO_LARGE;
    if (outcome == SURVEY_DONE) {
        gather(&work, made);
    }
    field_free(&work.space);
    field_free(&work.sight);
    field_free(&work.whole);
    ARRAY_FREE(work.footholds);
    ARRAY_FREE(work.lands);
    ARRAY_FREE(work.places);
    ARRAY_FREE(work.queue);
    ARRAY_FREE(work.ledges);
    ARRAY_FREE(work.links);
    ARRAY_FREE(work.touches);
    ARRAY_FREE(work.zones);
    g_free(work.arrivals);
    index_table_free(&work.flights);
    return outcome;
}

void survey_free(survey *made)
{
    logic_free(&made->logic);
    ARRAY_FREE(made->places);
    ARRAY_FREE(made->links);
    ARRAY_FREE(made->entries);
    ARRAY_FREE(made->touches);
}
