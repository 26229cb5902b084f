#include "formats/gltf/write_markers.h"

#include "view/camera.h"

#define LIGHTS "KHR_lights_punctual"

// A camera's near plane, as a share of the level's radius.
#define NEAR_OF_RADIUS 1e-3

json_t *gltf_matrix(const transform *place)
{
    const clv_vec3 columns[] = {place->x, place->y, place->z, place->origin};
    json_t *numbers = json_array();
    for (int i = 0; i < 16; i++) {
        json_array_append_new(numbers,
                              json_real(i % 4 < 3 ? vec3_along(columns[i / 4], i % 4) : i == 15));
    }
    return numbers;
}

void gltf_use_extension(json_t *root, const char *name)
{
    if (!json_object_get(root, "extensionsUsed")) {
        json_object_set_new(root, "extensionsUsed", json_array());
    }
    json_t *used = json_object_get(root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++) {
        if (strcmp(json_string_value(json_array_get(used, i)), name) == 0) {
            return;
        }
    }
    json_array_append_new(used, json_string(name));
}

static json_t *valid_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

// Cameras and lights look along their -Z. `ahead` may be zero.
static json_t *node_at(const model *exported, const char *name, clv_vec3 position, clv_vec3 ahead)
{
    transform place = transform_translation(
        vec3_scale(transform_point(&exported->turn, position), exported->scale));
    if (vec3_is_zero(ahead)) {
        return json_pack("{so s[fff]}", "name", valid_text(name), "translation", place.origin.x,
                         place.origin.y, place.origin.z);
    }
    camera_axes axes = camera_axes_of(
        &(clv_camera){.target = transform_direction(&exported->turn, ahead), .up = {0, 1, 0}});
    place = (transform){axes.right, axes.up, vec3_scale(axes.forward, -1), place.origin};
    return json_pack("{so so}", "name", valid_text(name), "matrix", gltf_matrix(&place));
}

static void add_start(const model *exported, json_t *root, json_t *nodes)
{
    const clv_scene *scene = exported->marked;
    json_t *node = node_at(exported, "start", scene->start.eye,
                           vec3_sub(scene->start.target, scene->start.eye));
    json_object_set_new(node, "camera", json_integer(0));
    json_array_append_new(nodes, node);
    double radius = box_is_empty(scene->bounds) ? 1 : box_radius(scene->bounds);
    json_object_set_new(root, "cameras",
                        json_pack("[{ss s{sf sf}}]", "type", "perspective", "perspective", "yfov",
                                  radians(scene_fov(scene)), "znear",
                                  NEAR_OF_RADIUS * radius * exported->scale));
}

// glTF's light falls with the square of the distance. A lamp that fades in another way is matched
// where it has half its strength. A white surface shows the light over pi.
static void add_lamp(const model *exported, const clv_lamp *from, json_t *lights, json_t *nodes)
{
    clv_vec3 color = vec3_max(from->color, (clv_vec3){0, 0, 0});
    double strength = vec3_along(color, vec3_main_axis(color)),
           range = from->range * exported->scale;
    bool is_sun = from->kind == CLV_LAMP_SUN, is_spot = !is_sun && from->cone > 0;
    if (strength == 0 || (!is_sun && from->kind != CLV_LAMP_POINT)) {
        return;
    }
    static const double squared_ranges[] = {[CLV_FALLOFF_LINEAR] = 0.125,
                                            [CLV_FALLOFF_INVERSE] = 2,
                                            [CLV_FALLOFF_SQUARE] = 1,
                                            [CLV_FALLOFF_SOFTENED] = 0.086,
                                            [CLV_FALLOFF_NONE] = 1};
    double reach = is_sun || range <= 0 ? 1 : squared_ranges[from->falloff] * range * range;
    double outer = radians(lesser(from->cone, 180)) / 2;
    json_t *light = json_pack(
        "{ss s[fff] sf so* so*}", "type",
        is_sun    ? "directional"
        : is_spot ? "spot"
                  : "point",
        "color", color.x / strength, color.y / strength, color.z / strength, "intensity",
        PI * strength * reach, "range",
        !is_sun && from->falloff == CLV_FALLOFF_LINEAR && range > 0 ? json_real(range) : NULL,
        "spot",
        is_spot
            ? json_pack("{sf sf}", "outerConeAngle", outer, "innerConeAngle",
                        from->inner_cone > 0 ? lesser(radians(from->inner_cone) / 2, 0.99 * outer)
                                             : 0.99 * outer)
            : NULL);
    g_autofree char *name = g_strdup_printf("light_%zu", json_array_size(lights));
    json_t *node = node_at(exported, name, from->position,
                           is_sun || is_spot ? from->direction : (clv_vec3){0, 0, 0});
    json_object_set_new(node, "extensions",
                        json_pack("{s{sI}}", LIGHTS, "light", (json_int_t)json_array_size(lights)));
    json_array_append_new(lights, light);
    json_array_append_new(nodes, node);
}

// A level file's lights are among its lamps too, if it is baked.
static void add_lights(const model *exported, json_t *root, json_t *nodes)
{
    const clv_source *source = exported->marked->source;
    json_t *lights = json_array();
    for (size_t i = 0; i < source->lighting.lamps.count; i++) {
        add_lamp(exported, &source->lighting.lamps.items[i].basic, lights, nodes);
    }
    for (size_t i = 0; source->lighting.lamps.count == 0 && i < source->lights.count; i++) {
        const point_light *own = &source->lights.items[i];
        add_lamp(exported, &(clv_lamp){.color = own->color, own->position, .range = own->range},
                 lights, nodes);
    }
    if (json_array_size(lights) > 0) {
        json_object_set_new(root, "extensions", json_pack("{s{sO}}", LIGHTS, "lights", lights));
        gltf_use_extension(root, LIGHTS);
    }
    json_decref(lights);
}

json_t *gltf_entity_extras(const clv_source *source, uint32_t index)
{
    const entity *own = &source->entities.items[index];
    json_t *extras = json_pack("{so}", "classname", valid_text(own->class_name));
    for (uint32_t k = 0; k < own->key_count; k++) {
        const clv_key *key = &source->keys.items[own->first_key + k];
        g_autofree char *name = g_utf8_make_valid(key->name, -1);
        json_object_set_new(extras, name, valid_text(key->value));
    }
    return extras;
}

// An entity that owns an object has its keys on that object's node.
json_t *gltf_marker_nodes(const model *exported, json_t *root)
{
    json_t *nodes = json_array();
    if (!exported->marked) {
        return nodes;
    }
    const clv_source *source = exported->marked->source;
    if (exported->marked->start.given) {
        add_start(exported, root, nodes);
    }
    add_lights(exported, root, nodes);
    g_autofree bool *has_node = g_new0(bool, source->entities.count + 1);
    for (size_t i = 0; i < exported->objects.count; i++) {
        has_node[MIN(exported->objects.items[i].entity, source->entities.count)] = true;
    }
    for (uint32_t i = 0; i < source->entities.count; i++) {
        const entity *own = &source->entities.items[i];
        if (!has_node[i]) {
            json_t *node = node_at(exported, own->class_name, own->position, (clv_vec3){0, 0, 0});
            json_object_set_new(node, "extras", gltf_entity_extras(source, i));
            json_array_append_new(nodes, node);
        }
    }
    return nodes;
}
