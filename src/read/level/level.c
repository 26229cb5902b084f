// The top of a level file.
#include "read/level/level.h"

#include "read/files.h"
#include "read/scanner.h"

static bool check_version(const field *top)
{
    field version = field_member(top, "cleave");
    if (!version.json) {
        return json_object_get(top->json, "objects") || json_object_get(top->json, "terrain") ||
               json_object_get(top->json, "plan") ||
               FIELD_FAIL(top, "not a level file, which starts with {\"cleave\": 1");
    }
    return json_number_value(version.json) == 1 ||
           FIELD_FAIL(&version, "expected the number 1, the only version that this Cleave reads");
}

static bool read_camera(const field *camera)
{
    if (!camera->json) {
        return true;
    }
    scene_start *start = &camera->in->scene->start;
    field_check_keys(camera, "eye target fov");
    start->given = field_is_object(camera) && member_is_given(camera, "eye") &&
                   member_is_given(camera, "target") && member_point(camera, "eye", &start->eye) &&
                   member_point(camera, "target", &start->target) &&
                   member_number(camera, "fov", 1, 179, &start->fov);
    return start->given && (!vec3_equal(start->eye, start->target) ||
                            FIELD_FAIL(camera, "the eye and the target are the same point"));
}

static bool read_objects(const field *objects, level_materials *materials)
{
    bool done =
        !objects->json || (field_is_list(objects, 0, "objects") && level_read_files(objects));
    g_autoptr(GHashTable) channels = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (size_t i = 0; done && i < json_array_size(objects->json); i++) {
        field item = field_item(objects, i);
        size_t movers_before = item.in->scene->movers.count;
        done = level_add_object(&item, materials) &&
               level_read_machine(&item, movers_before, channels);
    }
    level_link_triggers(objects, channels);
    return done;
}

static bool read_top(const field *top)
{
    field_check_keys(top, "cleave body camera materials objects plan terrain");
    field camera = field_member(top, "camera"), looks = field_member(top, "materials"),
          objects = field_member(top, "objects"), ground = field_member(top, "terrain"),
          plan = field_member(top, "plan");
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    level_materials materials = {.by_name = by_name};
    return check_version(top) && read_camera(&camera) && level_read_materials(&looks, &materials) &&
           level_read_terrain(&ground) && level_read_body(top) &&
           level_read_plan(&plan, &materials) && read_objects(&objects, &materials) &&
           (!plan.json || top->in->scene->brushwork.brushes.count == 0 ||
            FIELD_FAIL(&plan, "a floor plan cannot share a level with the brushes of a .map"));
}

// jansson stops after the digits that follow a decimal comma, where it wanted a key. Its own count
// of lines passes over a lone CR.
static bool explain_fault(reader *in, GBytes *text, const json_error_t *fault)
{
    scanner scan = scanner_start(text, (scanner_syntax){.comment = "\n"}, in->error);
    const char *stop = scan.at + MIN((size_t)fault->position, g_bytes_get_size(text));
    for (scanner next = scan; scanner_next_line(&next) && next.at < stop;) {
        scan = next;
    }
    scan.at = stop;
    while (scan.at > scan.line_start && strchr("-,0123456789", scan.at[-1])) {
        scan.at--;
    }
    if (!scanner_lacks_decimal_comma(&scan)) {
        return false;
    }
    scan.at = stop > scan.line_start ? g_utf8_find_prev_char(scan.line_start, stop) : NULL;
    scan.at = scan.at ? scan.at : scan.line_start;
    return SCANNER_FAIL(&scan, "%s", fault->text);
}

bool read_level(reader *in)
{
    in->scene->solids_may_overlap = true;
    g_autoptr(GBytes) text = file_read_text(in->path, in->error);
    if (!text) {
        return false;
    }
    json_error_t fault;
    json_t *json = json_loadb(g_bytes_get_data(text, NULL), g_bytes_get_size(text),
                              JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    if (!json) {
        return explain_fault(in, text, &fault);
    }
    bool done = read_top(&(field){.in = in, .json = json});
    json_decref(json);
    return done;
}
