#include "bsp/cells/cells.h"
#include "cli/commands.h"
#include "compiled/world.h"
#include "write/pointfile.h"

static json_t *json_line(uint32_t line)
{
    return line > 0 ? json_integer(line) : json_null();
}

static json_t *describe_hole(const leak *found)
{
    if (found->hole_area == 0) {
        return json_null();
    }
    json_t *lines = json_array();
    for (size_t i = 0; i < found->brush_lines.count; i++) {
        json_array_append_new(lines, json_integer(found->brush_lines.items[i]));
    }
    return json_pack("{so sf so so}", "centre", json_point(found->hole_centre), "area",
                     found->hole_area, "bounds", json_box(found->hole_bounds), "lines", lines);
}

static json_t *describe_leak(const leak *found)
{
    if (!found->entity) {
        return json_null();
    }
    json_t *path = json_array();
    for (size_t i = 0; i < found->path.count; i++) {
        json_array_append_new(path, json_point(found->path.items[i]));
    }
    return json_pack("{s{so so so} so so}", "entity", "name", json_text(found->entity->name),
                     "line", json_line(found->entity->line), "position",
                     json_point(found->entity->position), "hole", describe_hole(found), "path",
                     path);
}

static void add_fault(json_t *faults, const char *message, uint32_t line, const clv_vec3 *position)
{
    json_array_append_new(faults, json_pack("{so so so}", "message", json_text(message), "line",
                                            json_line(line), "position",
                                            position ? json_point(*position) : json_null()));
}

static void list_faults(json_t *faults, const clv_tree *tree, const clv_cells *cells)
{
    for (size_t i = 0; i < tree->scene->warnings.count; i++) {
        const warning *found = &tree->scene->warnings.items[i];
        if (found->is_fault) {
            add_fault(faults, found->message, found->line, &found->position);
        }
    }
    clv_error damage;
    if (!clv_tree_validate(tree, &damage)) {
        add_fault(faults, damage.message, 0, NULL);
    }
    if (!clv_cells_validate(cells, &damage)) {
        add_fault(faults, damage.message, 0, NULL);
    }
}

// Each fault names its level, in whose own coordinates it is. A leak is one more of them.
static void list_world_faults(json_t *faults, world *whole)
{
    for (uint32_t i = 0; i < whole->chunks->len; i++) {
        size_t first = json_array_size(faults);
        clv_error damage;
        world_begin_round(whole);
        const chunk *part = world_load(whole, i, NEED_STORED, &damage);
        if (!part) {
            add_fault(faults, damage.message, 0, NULL);
        } else {
            const occupant *exposed = part->cells->leak.entity;
            if (exposed) {
                add_fault(faults, "the level leaks", exposed->line, &exposed->position);
            }
            list_faults(faults, part->tree, part->cells);
        }
        const compiled_file *file = world_chunk(whole, i)->file;
        for (size_t k = first; k < json_array_size(faults); k++) {
            json_object_set_new(json_array_get(faults, k), "level",
                                file ? json_text(file->path) : json_null());
        }
    }
}

// A line for each thing that a person acts on.
static json_t *flattened(json_t *result)
{
    json_t *flat = json_pack("{sO}", "ok", json_object_get(result, "ok")),
           *found = json_object_get(result, "leak"), *fault;
    if (json_is_null(found)) {
        json_object_set(flat, "leak", found);
    } else {
        json_object_set(flat, "leak from", json_object_get(found, "entity"));
        json_object_set(flat, "hole", json_object_get(found, "hole"));
        json_object_set(flat, "path", json_object_get(found, "path"));
    }
    size_t index;
    json_t *faults = json_object_get(result, "faults");
    json_object_set_new(flat, "faults", json_integer((json_int_t)json_array_size(faults)));
    json_array_foreach (faults, index, fault) {
        char key[32];
        snprintf(key, sizeof key, "fault %zu", index + 1);
        json_object_set(flat, key, fault);
    }
    json_decref(result);
    return flat;
}

bool command_check(level *opened, const arguments *given, clv_error *error)
{
    if (!level_compile(opened, &given->compiling, error) || !need_cells(opened, given, error)) {
        return false;
    }
    const leak *found = &opened->cells->leak;
    if (found->entity && given->output &&
        !write_pointfile(given->output, winding_of(found->path), error)) {
        return false;
    }
    json_t *faults = json_array();
    if (opened->world) {
        list_world_faults(faults, opened->world);
    } else {
        list_faults(faults, opened->tree, opened->cells);
    }
    bool ok = !found->entity && json_array_size(faults) == 0;
    json_t *result =
        json_pack("{sb so so}", "ok", ok, "leak", describe_leak(found), "faults", faults);
    return print_result(given->json ? result : flattened(result), given->json, error) &&
           (ok || FAIL(error, CLV_ERROR_INVALID, "%s: %s", opened->path,
                       found->entity ? "leaks" : "has faults"));
}
