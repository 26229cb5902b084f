// `cleave parts`: lists the named parts, each with the groups that it lies in.
#include "cli/commands.h"
#include "formats/export/outline.h"

// Outermost first.
static json_t *groups_round(const clv_source *source, const scene_outline *outline, uint32_t group)
{
    json_t *names = json_array();
    for (; group != NO_INDEX; group = outline->outer[group]) {
        json_array_insert_new(names, 0, json_text(source->instances.items[group].name));
    }
    return names;
}

static json_t *describe_parts(const clv_scene *scene)
{
    const clv_source *source = scene->source;
    scene_outline outline = scene_outline_of(scene, false);
    g_autofree uint32_t *groups = g_new0(uint32_t, source->parts.count + 1); // plus one
    for (size_t i = 0; i < outline.objects.count; i++) {
        const outline_object *own = &outline.objects.items[i];
        groups[MIN(own->part, source->parts.count)] = own->group + 1;
    }
    json_t *parts = json_array();
    for (size_t i = 0; i < source->parts.count; i++) {
        const named_part *part = &source->parts.items[i];
        json_array_append_new(parts, json_pack("{sI so so sI sI so}", "number", (json_int_t)i,
                                               "name", json_text(part->name), "groups",
                                               groups_round(source, &outline, groups[i] - 1),
                                               "polygons", (json_int_t)part->range.polygon_count,
                                               "brushes", (json_int_t)part->range.brush_count,
                                               "line", json_line(part->line)));
    }
    scene_outline_free(&outline);
    return parts;
}

static bool print_rows(const json_t *parts, clv_error *error)
{
    g_autoptr(GStrvBuilder) rows = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i), *groups = json_object_get(part, "groups");
        g_autoptr(GString) row = g_string_new(NULL);
        g_string_printf(row, "#%-4zu %s", i, json_string_value(json_object_get(part, "name")));
        for (size_t k = 0; k < json_array_size(groups); k++) {
            g_string_append(row, k == 0 ? "  in " : " / ");
            g_string_append(row, json_string_value(json_array_get(groups, k)));
        }
        g_strv_builder_add(rows, row->str);
    }
    g_auto(GStrv) lines = g_strv_builder_end(rows);
    return print_names(lines, error);
}

bool command_parts(document *opened, const arguments *given, clv_error *error)
{
    if (!need_one_level(opened, given, error)) {
        return false;
    }
    json_t *parts = describe_parts(opened->level.scene);
    if (given->json) {
        return print_result(json_pack("{so}", "parts", parts), true, error);
    }
    if (json_array_size(parts) == 0) {
        print_message("the level has no named parts");
    }
    bool done = print_rows(parts, error);
    json_decref(parts);
    return done;
}
