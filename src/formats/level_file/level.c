// The top of a level file.
#include "formats/level_file/level.h"

#include "formats/common/files.h"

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
    start_view *start = &camera->in->source->start;
    field_check_keys(camera, "eye target fov survey on_ground");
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
        size_t movers_before = item.in->source->movers.count;
        done = level_add_object(&item, materials) &&
               level_read_machine(&item, movers_before, channels);
    }
    level_link_triggers(objects, channels);
    return done;
}

// The lights of an included file may reach the outer file's faces, and any may reach a world's.
static void warn_of_idle_lights(reader *in)
{
    if (in->job->depth == 0 && !in->has_placed && in->source->lights.count > 0 &&
        in->source->lit_patches.count == 0 && !in->source->lighting.is_wanted) {
        source_warn(
            in->source, WARNING_UNKNOWN_NAME,
            "the lights change nothing, as no face has a material with a computed lightmap, "
            "such as \"lightmap\": {\"texels\": 32}");
    }
}

static bool read_top(const field *top)
{
    field_check_keys(top, "cleave bake body camera fog materials objects plan sun terrain");
    field camera = field_member(top, "camera"), listed = field_member(top, "materials"),
          objects = field_member(top, "objects"), ground = field_member(top, "terrain"),
          plan = field_member(top, "plan");
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    level_materials materials = {.by_name = by_name};
    return check_version(top) && read_camera(&camera) && level_read_fog(top) &&
           level_read_materials(&listed, &materials) && level_read_terrain(&ground) &&
           level_read_body(top) && level_read_plan(&plan, &materials) &&
           read_objects(&objects, &materials) && level_start_on_terrain(&camera) &&
           level_read_baking(top, &materials);
}

bool read_level(reader *in)
{
    in->source->solids_may_overlap = true;
    g_autoptr(GBytes) text = file_read_text(in->path, in->error);
    if (!text) {
        return false;
    }
    json_t *json = field_parse(in, text, JSON_REJECT_DUPLICATES);
    if (!json) {
        return false;
    }
    bool done = read_top(&(field){.in = in, .json = json});
    warn_of_idle_lights(in);
    json_decref(json);
    return done;
}
