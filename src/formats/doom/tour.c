// The doors, lifts, moving floors and teleporters of a tour, which are made from the map's rules.
//
// Doors and lifts start when the walker approaches, whatever key or switch they need. Other floors
// and ceilings move once, when their linedef is crossed or their switch is approached.
#include "formats/doom/rules.h"

#define DOOR_APPROACH 80.0
#define LIFT_APPROACH 48.0
#define SWITCH_APPROACH 32.0
#define DOOR_SPEED 280.0
#define FLOOR_SPEED 140.0
#define WAIT_SECONDS 2.0

// If two effects would move the same floor or ceiling, the earlier kind wins.
typedef enum tour_kind {
    TOUR_DOOR,
    TOUR_LIFT,
    TOUR_DOWN,
    TOUR_UP,
    TOUR_KINDS,
} tour_kind;

typedef struct tour_builder {
    const map_lookup *lookup;
    clv_source *source;
    double *travels;
    uint32_t *channels; // for each part, or NO_INDEX
    clv_error *error;
} tour_builder;

static tour_kind kind_of(const machine *shape, const part_motion *motion, double travel)
{
    bool is_door =
        shape->kind == MACHINE_CEILING && motion->goal == GOAL_LOWEST && motion->amount < 0;
    return is_door                       ? TOUR_DOOR
           : motion->habit != HABIT_ONCE ? TOUR_LIFT
           : travel < 0                  ? TOUR_DOWN
                                         : TOUR_UP;
}

// The floors that one rule moves share a channel, and each door has its own.
static bool add_machine(tour_builder *work, uint32_t part, tour_kind kind, double travel,
                        uint32_t *channel)
{
    machine made = work->source->rules.machinery.machines.items[part];
    if (kind == TOUR_DOOR || *channel == NO_INDEX) {
        *channel = (uint32_t)work->source->machinery.machines.count;
    }
    made.channel = work->channels[part] = *channel;
    made.habit = kind == TOUR_DOOR ? HABIT_DOOR : kind == TOUR_LIFT ? HABIT_SHUTTLE : HABIT_ONCE;
    made.home.z = 0;
    made.far.z = travel;
    made.seconds = fabs(travel) / (kind == TOUR_DOOR ? DOOR_SPEED : FLOOR_SPEED);
    made.wait = WAIT_SECONDS;
    clv_box zone = work->source->rules.parts.items[part].bounds;
    zone.max.z = zone.min.z + greater(travel, 0);
    zone.min.z += lesser(travel, 0);
    zone = box_grown(zone, kind == TOUR_DOOR ? DOOR_APPROACH : LIFT_APPROACH);
    return source_add_machine(work->source, made, work->error) &&
           (kind > TOUR_LIFT ||
            source_add_trigger(work->source, trigger_in_box(zone, *channel), work->error));
}

// Adds the rule's effects of one kind, and sets `channel` to that of the last. A floor or a ceiling
// that slopes is left alone.
static bool add_machines(tour_builder *work, const game_rule *owner, tour_kind kind,
                         uint32_t *channel)
{
    const game_rules *rules = &work->source->rules;
    uint32_t own_channel = NO_INDEX;
    bool done = true;
    for (size_t i = 0; done && i < owner->effect_count; i++) {
        const rule_effect *move = rule_effect_at(rules, owner, i);
        const machine *shape = &rules->machinery.machines.items[move->target];
        double travel = rules_goal(rules, move->target, move->motion, 0, NULL);
        double *taken = &work->travels[2 * (size_t)shape->index + (shape->kind == MACHINE_CEILING)];
        if (travel == 0 || kind_of(shape, &move->motion, travel) != kind ||
            plan_is_sloped(work->lookup->plan->sectors.items[shape->index].flats)) {
            continue;
        }
        if (*taken == 0) {
            *taken = travel;
            done = add_machine(work, move->target, kind, travel, &own_channel);
        }
        *channel = *taken == travel ? work->channels[move->target] : *channel;
    }
    return done;
}

static bool add_trigger(tour_builder *work, const game_rule *owner, trigger made, uint32_t channel,
                        const char *name)
{
    const linedef *line = &work->lookup->plan->lines.items[owner->object.index];
    made.channel = channel;
    made.is_line = owner->cause == CAUSE_TOUCH ||
                   (owner->cause == CAUSE_NONE && line->sides[1].sector != NO_INDEX);
    if (!made.is_line) {
        clv_box zone = box_grown(box_of_points(made.ends, 2), SWITCH_APPROACH);
        made.ends[0] = zone.min;
        made.ends[1] = zone.max;
    }
    g_snprintf(made.name, sizeof made.name, "line %u (%s)", owner->object.index, name);
    return source_add_trigger(work->source, made, work->error);
}

// The last pass is for teleporters and exits.
static bool follow_line(tour_builder *work, const trigger *line, tour_kind pass)
{
    const game_rule *owner = &work->source->rules.all.items[line->channel];
    if (!line->is_line || strcmp(owner->object.kind, linedef_object(0).kind) != 0) {
        return true;
    }
    if (pass == TOUR_KINDS) {
        return (!rule_is_exit(owner) && line->effect == CLV_EFFECT_NONE) ||
               add_trigger(work, owner, *line, NO_INDEX,
                           rule_is_exit(owner) ? "exit" : "teleporter");
    }
    uint32_t channel = NO_INDEX;
    return add_machines(work, owner, pass, &channel) &&
           (pass <= TOUR_LIFT || channel == NO_INDEX ||
            add_trigger(work, owner, *line, channel, "moves a floor"));
}

bool map_add_tour(const map_lookup *lookup, clv_source *source, double *travels, clv_error *error)
{
    source->machinery.body = (clv_body){.height = 56,
                                        .width = 32,
                                        .eye = 41,
                                        .step = 24,
                                        .speed = 240,
                                        .jump = 32,
                                        .gravity = 1225};
    for (size_t i = 0; i < lookup->map->lines.count; i++) {
        const map_linedef *line = &lookup->map->lines.items[i];
        source->plans.items->lines.items[i].is_passable =
            !(line->blocks || line->blocks_players || line->blocks_all || line->sheet_is_solid);
    }
    g_autofree uint32_t *channels = g_new(uint32_t, source->rules.parts.count);
    tour_builder work = {lookup, source, NULL, channels, error};
    work.travels = travels;
    const machine_set *own = &source->rules.machinery;
    bool done = true;
    for (tour_kind pass = 0; pass <= TOUR_KINDS; pass++) {
        for (size_t i = 0; done && i < own->triggers.count; i++) {
            done = follow_line(&work, &own->triggers.items[i], pass);
        }
    }
    return done;
}
