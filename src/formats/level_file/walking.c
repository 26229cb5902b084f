// The keys of a level file that only a walker meets: its body, triggers, and what they start.
#include "base/input_limits.h"
#include "formats/level_file/level.h"

// A terrain whose tiles are at least this wide is taken to be measured in pixels, not metres. The
// walker is then one tile high.
#define LEAST_PIXEL_TILE 16.0

#define DEFAULT_WAIT_SECONDS 2.0

bool level_read_body(const field *top)
{
    field given = field_member(top, "body");
    clv_source *source = top->in->source;
    clv_body *body = &source->machinery.body;
    json_t *ground = json_object_get(top->json, "terrain");
    bool has_pixel_tiles = json_object_get(ground, "tiles") && source->terrains.count > 0 &&
                           source->terrains.items[0].scale.x >= LEAST_PIXEL_TILE;
    body->height = has_pixel_tiles ? source->terrains.items[0].scale.x : PERSON_HEIGHT;
    field_check_keys(&given, "height width eye step slope speed jump gravity");
    bool done = !given.json || field_is_object(&given);
    for (const body_key *key = body_keys; done && key->name; key++) {
        field at = field_member(&given, key->name);
        double *value = body_value(body, key);
        done = !at.json || (member_number(&given, key->name, 0, key->most, value) &&
                            (*value > 0 || FIELD_FAIL(&at, "must be above 0")));
    }
    return done;
}

static bool read_line(const field *form, trigger *made)
{
    field line = field_member(form, "line"), first = field_item(&line, 0),
          second = field_item(&line, 1);
    double from[2], to[2], bottom = -LIMIT_COORDINATE, top = LIMIT_COORDINATE;
    if (!(json_array_size(line.json) == 2 || FIELD_FAIL(&line, "expected a list of 2 points")) ||
        !field_numbers(&first, 2, from) || !field_numbers(&second, 2, to) ||
        !member_number(form, "bottom", -LIMIT_COORDINATE, LIMIT_COORDINATE, &bottom) ||
        !member_number(form, "top", -LIMIT_COORDINATE, LIMIT_COORDINATE, &top)) {
        return false;
    }
    made->ends[0] = (clv_vec3){from[0], from[1], bottom};
    made->ends[1] = (clv_vec3){to[0], to[1], top};
    return (bottom < top || FIELD_FAIL(form, "top must be above bottom")) &&
           (from[0] != to[0] || from[1] != to[1] || FIELD_FAIL(&line, "has no length"));
}

static bool read_volume(const field *form, trigger *made)
{
    return member_is_given(form, "min") && member_is_given(form, "max") &&
           member_point(form, "min", &made->ends[0]) && member_point(form, "max", &made->ends[1]) &&
           (vec3_equal(vec3_min(made->ends[0], made->ends[1]), made->ends[0]) ||
            FIELD_FAIL(form, "min must not be above max"));
}

static bool read_effect(const field *form, trigger *made)
{
    bool swims = false, teleports = json_object_get(form->json, "teleport"),
         pushes = json_object_get(form->json, "push");
    if (!member_flag(form, "swim", &swims) || !member_point(form, "teleport", &made->vector) ||
        !member_point(form, "push", &made->vector)) {
        return false;
    }
    made->effect = teleports ? CLV_EFFECT_TELEPORT
                   : pushes  ? CLV_EFFECT_PUSH
                   : swims   ? CLV_EFFECT_SWIM
                             : CLV_EFFECT_NONE;
    return swims + teleports + pushes <= 1 ||
           FIELD_FAIL(form, "a trigger has only one of teleport, push and swim");
}

// Whether each axis stays along an axis.
static bool keeps_boxes(const transform *place)
{
    const clv_vec3 axes[] = {place->x, place->y, place->z};
    int filled = 0;
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        filled += (axes[i].x != 0) + (axes[i].y != 0) + (axes[i].z != 0);
    }
    return filled == 3;
}

bool level_add_trigger(const level_object *object)
{
    const field *form = &object->form;
    trigger made = {.is_line = json_object_get(form->json, "line"), .channel = NO_INDEX};
    field_check_keys(form, made.is_line ? "name line bottom top teleport push"
                                        : "name min max teleport push swim");
    const char *name = "";
    if (!field_is_object(form) || !member_text(form, "name", &name) ||
        !(made.is_line ? read_line : read_volume)(form, &made) || !read_effect(form, &made)) {
        return false;
    }
    if (level_object_moves(object->whole)) {
        return FIELD_FAIL(object->whole, "a trigger cannot move");
    }
    if (g_strlcpy(made.name, name, sizeof made.name) >= sizeof made.name) {
        return FIELD_FAIL(form, "a name has at most %zu bytes", sizeof made.name - 1);
    }
    if (!made.is_line && !keeps_boxes(&object->place)) {
        field_warn(form, WARNING_ASSUMED,
                   "a trigger's volume lies along the axes, so it is the box round the turned one");
    }
    // Where it sends the walker is given in the level's own coordinates.
    trigger placed = trigger_moved(made, &object->place);
    placed.vector = made.vector;
    return source_add_trigger(object->in->source, placed, object->in->error);
}

bool level_read_machine(const field *item, size_t movers_before, GHashTable *channels)
{
    clv_source *source = item->in->source;
    field move = field_member(item, "move");
    const char *name = NULL;
    if (!member_text(&move, "on", &name)) {
        return false;
    }
    if (!name || source->movers.count == movers_before) {
        return true;
    }
    mover *thing = &source->movers.items[movers_before];
    if (!thing->body) {
        return FIELD_FAIL(&move, "metaballs cannot wait for a trigger");
    }
    uint32_t own = (uint32_t)source->machinery.machines.count;
    if (!g_hash_table_contains(channels, name)) {
        g_hash_table_insert(channels, (char *)name, g_memdup2(&own, sizeof own));
    }
    machine made = {.kind = MACHINE_MOVER,
                    .index = (uint32_t)movers_before,
                    .channel = *(const uint32_t *)g_hash_table_lookup(channels, name),
                    .far = thing->path.move.by,
                    .seconds = thing->path.move.seconds,
                    .wait = DEFAULT_WAIT_SECONDS};
    // The machine now drives the mover. Its offset is kept, so that the level's bounds hold the
    // whole move.
    thing->path.move.seconds = 0;
    static const char *const habits[] = {
        [HABIT_DOOR] = "door", [HABIT_SHUTTLE] = "shuttle", [HABIT_ONCE] = "once", NULL};
    int habit = HABIT_DOOR;
    bool done = member_number(&move, "wait", 0, MOST_SECONDS, &made.wait) &&
                member_choice(&move, "habit", habits, "door, shuttle or once", &habit);
    made.habit = (machine_habit)habit;
    return done && source_add_machine(source, made, item->in->error);
}

void level_link_triggers(const field *objects, GHashTable *channels)
{
    machine_set *machinery = &objects->in->source->machinery;
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < machinery->triggers.count; i++) {
        trigger *at = &machinery->triggers.items[i];
        const uint32_t *channel = g_hash_table_lookup(channels, at->name);
        if (channel && at->channel == NO_INDEX) {
            at->channel = *channel;
            g_hash_table_add(named, at->name);
        }
    }
    for (size_t i = 0; i < json_array_size(objects->json); i++) {
        field item = field_item(objects, i), move = field_member(&item, "move"),
              on = field_member(&move, "on");
        if (json_is_string(on.json) && !g_hash_table_contains(named, json_string_value(on.json))) {
            field_warn(&on, WARNING_UNKNOWN_NAME, "no trigger of that name starts it");
        }
    }
}
