#include "document/part_rules.h"

#include "solid/parts.h"

const char *const part_action_names[] = {"hide", "isolate", "ghost"};

bool part_rule_applies(const part_rule *rule, const char *path, const char *map)
{
    return !rule->path || (strcmp(rule->path, path) == 0 && g_strcmp0(rule->map, map) == 0);
}

static bool name_fits(const char *pattern, const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *wanted = g_utf8_make_valid(pattern, -1);
    return g_pattern_match_simple(wanted, valid);
}

static void add_matches(const clv_source *source, const part_rule *rule, GArray *ranges)
{
    range_showing made = {.showing = rule->action == PART_HIDE    ? CLV_HIDDEN
                                     : rule->action == PART_GHOST ? CLV_GHOSTED
                                                                  : CLV_SHOWN};
    guint64 number = 0;
    if (rule->pattern[0] == '#' && source->parts.count > 0 &&
        g_ascii_string_to_unsigned(rule->pattern + 1, 10, 0, source->parts.count - 1, &number,
                                   NULL)) {
        made.range = source->parts.items[number].range;
        g_array_append_val(ranges, made);
        return;
    }
    for (size_t i = 0; i < source->parts.count; i++) {
        made.range = source->parts.items[i].range;
        g_array_append_vals(ranges, &made, name_fits(rule->pattern, source->parts.items[i].name));
    }
    for (size_t i = 0; i < source->instances.count; i++) {
        const instance *placed = &source->instances.items[i];
        made.range = placed->range;
        g_array_append_vals(ranges, &made,
                            placed->kind != INSTANCE_OF_MESH &&
                                name_fits(rule->pattern, placed->name));
    }
}

static bool holds_geometry(const GArray *ranges, size_t first)
{
    bool holds = false;
    for (size_t i = first; i < ranges->len; i++) {
        geometry_range range = g_array_index(ranges, range_showing, i).range;
        holds |= range.polygon_count > 0 || range.brush_count > 0;
    }
    return holds;
}

bool source_follow_part_rules(clv_source *source, const char *path, const read_options *options,
                              clv_error *error)
{
    g_autoptr(GSList) oldest_first = NULL;
    for (const part_rule *rule = options->part_rules; rule; rule = rule->before) {
        if (part_rule_applies(rule, path, source->map_name)) {
            oldest_first = g_slist_prepend(oldest_first, (void *)rule);
        }
    }
    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(range_showing));
    clv_showing rest = CLV_SHOWN;
    for (const GSList *link = oldest_first; link; link = link->next) {
        const part_rule *rule = link->data;
        size_t before = ranges->len;
        add_matches(source, rule, ranges);
        if (ranges->len == before && !rule->path) {
            return FAIL(error, CLV_ERROR_ARGUMENT,
                        "%s: no part is named \"%.200s\"; `cleave parts` lists them", path,
                        rule->pattern);
        }
        if (ranges->len > before && !holds_geometry(ranges, before)) {
            source_warn(source, WARNING_ASSUMED,
                        "\"%.200s\" stays as it is: it has no faces that stand still",
                        rule->pattern);
        } else if (ranges->len > before && rule->action == PART_ISOLATE) {
            rest = CLV_HIDDEN;
        }
    }
    return ranges->len == 0 ||
           source_show_ranges(source, (const void *)ranges->data, ranges->len, rest, error);
}
