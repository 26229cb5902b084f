// The "objects" of a level file.
#include "base/input_limits.h"
#include "formats/common/scanner.h"
#include "formats/level_file/level.h"
#include "geometry/box.h"
#include "source/shapes.h"

// Seen from the front, the image is never mirrored, and stands upright on a wall.
void project_texture(vertex *corners, size_t count, double scale)
{
    clv_vec3 origin = corners[0].position, normal = face_normal(corners, count);
    int axis = vec3_main_axis(normal);
    clv_vec3 facing = vec3_scale(vec3_axis(axis), vec3_along(normal, axis) < 0 ? -1 : 1);
    clv_vec3 up = vec3_axis(axis == 2 ? 1 : 2);
    clv_vec3 across[] = {vec3_cross(up, facing), vec3_scale(up, -1)};
    for (size_t k = 0; k < 2; k++) {
        // Whole repeats are dropped, so that floats suffice far from the origin.
        double repeats = floor(scale * vec3_dot(origin, across[k]));
        for (size_t i = 0; i < count; i++) {
            corners[i].uv[k] = (float)(scale * vec3_dot(corners[i].position, across[k]) - repeats);
        }
    }
}

// Moves the corners into place.
static bool add_face(const level_object *object, polygon face, vertex *corners, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        corners[i].position = transform_point(&object->place, corners[i].position);
    }
    for (size_t i = 1; transform_mirrors(&object->place) && i < count - i; i++) {
        SWAP(vertex, corners[i], corners[count - i]);
    }
    face.corner_count = (uint32_t)count;
    return level_lay_lightmap(object, corners, count, &face.material) &&
           (mesh_add_face(&object->in->source->mesh, face, corners, object->in->error) ||
            FIELD_BLAME(&object->form));
}

static polygon face_of(const level_material *material, bool is_sheet)
{
    return (polygon){
        .material = material->index,
        .collision = {material->collision.thin || is_sheet, material->collision.passable}};
}

static bool add_quad(const level_object *object, polygon face, const clv_vec3 points[4])
{
    vertex corners[4];
    for (size_t i = 0; i < 4; i++) {
        corners[i] = vertex_at(points[i]);
    }
    project_texture(corners, 4, object->material->scale);
    return add_face(object, face, corners, 4);
}

static bool add_box(const level_object *object)
{
    const field *form = &object->form;
    clv_box box = {0};
    field_check_keys(form, "min max");
    if (!field_is_object(form) || !member_is_given(form, "min") || !member_is_given(form, "max") ||
        !member_point(form, "min", &box.min) || !member_point(form, "max", &box.max)) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        if (vec3_along(box.min, axis) >= vec3_along(box.max, axis)) {
            return FIELD_FAIL(form, "min must be below max, but along %c they are %g and %g",
                              "xyz"[axis], vec3_along(box.min, axis), vec3_along(box.max, axis));
        }
    }
    bool done = true;
    for (unsigned side = 0; done && side < 6; side++) {
        clv_vec3 points[4];
        box_side(box, side, points);
        done = add_quad(object, face_of(object->material, false), points);
    }
    return done;
}

// Walls show both sides, whatever their material says.
static bool make_two_sided_twin(reader *in, level_material *material)
{
    if (material->two_sided_twin != 0) {
        return true;
    }
    clv_material twin = in->source->materials.items[material->index];
    twin.two_sided = true;
    material->two_sided_twin = (uint32_t)in->source->materials.count;
    return level_add_twin(in, material->index, twin);
}

static bool add_walls(const level_object *object)
{
    const field *whole = object->whole;
    double bottom = 0, top = 0;
    bool done = field_is_list(&object->form, 2, "points") && member_is_given(whole, "top") &&
                member_number(whole, "bottom", -LIMIT_COORDINATE, LIMIT_COORDINATE, &bottom) &&
                member_number(whole, "top", -LIMIT_COORDINATE, LIMIT_COORDINATE, &top) &&
                (bottom < top || FIELD_FAIL(whole, "top must be above bottom")) &&
                make_two_sided_twin(object->in, object->material);
    polygon face = face_of(object->material, true);
    face.material = object->material->two_sided_twin;
    double from[2] = {0}, to[2] = {0};
    for (size_t i = 0; done && i < json_array_size(object->form.json); i++) {
        field point = field_item(&object->form, i);
        memcpy(from, to, sizeof from);
        done = field_numbers(&point, 2, to);
        clv_vec3 points[] = {{from[0], from[1], bottom},
                             {to[0], to[1], bottom},
                             {to[0], to[1], top},
                             {from[0], from[1], top}};
        done = done && (i == 0 || add_quad(object, face, points));
    }
    return done;
}

static bool read_corners(const level_object *object, vertex *corners, size_t count)
{
    field uvs = field_member(object->whole, "uv");
    if (uvs.json && json_array_size(uvs.json) != count) {
        return FIELD_FAIL(&uvs, "expected a list of %zu pairs, one for each corner", count);
    }
    for (size_t i = 0; i < count; i++) {
        field point = field_item(&object->form, i), pair = field_item(&uvs, i);
        double position[3], uv[2] = {0};
        if (!field_numbers(&point, 3, position) || (uvs.json && !field_numbers(&pair, 2, uv))) {
            return false;
        }
        corners[i] = vertex_at((clv_vec3){position[0], position[1], position[2]});
        corners[i].uv[0] = (float)uv[0];
        corners[i].uv[1] = (float)(1 - uv[1]);
    }
    if (!uvs.json) {
        project_texture(corners, count, object->material->scale);
    }
    return true;
}

static bool add_polygon(const level_object *object)
{
    size_t count = json_array_size(object->form.json);
    vertex *corners = ALLOCATE(vertex, count);
    bool done = (corners || FAIL_MEMORY(object->in->error)) &&
                field_is_list(&object->form, 3, "points") && read_corners(object, corners, count) &&

                add_face(object, face_of(object->material, true), corners, count);
    free(corners);
    return done;
}

// The defaults of a sphere, a torus, a knot and a cone. They are for a radius of 1.
#define SHAPE_KEYS "sphere torus knot cone"
static const shape default_shapes[] = {{SHAPE_SPHERE, 1, 0, 48, 24},
                                       {SHAPE_TORUS, 1, 0.25, 64, 24},
                                       {SHAPE_KNOT, 1, 0.25, 192, 16},
                                       {SHAPE_CONE, 1, 0, 48, 3}};

static bool add_shape(const level_object *object)
{
    const field *form = &object->form;
    shape made = default_shapes[word_index((word){form->key, strlen(form->key)}, SHAPE_KEYS)];
    field_check_keys(form, made.kind == SHAPE_SPHERE ? "radius segments sides"
                           : made.kind == SHAPE_CONE ? "radius height segments"
                                                     : "radius tube_radius segments sides");
    if (!field_is_object(form) ||
        !member_number(form, "radius", 0, LIMIT_COORDINATE, &made.radius)) {
        return false;
    }
    made.tube_radius *= made.radius;
    double height = 2 * made.radius;
    clv_source *source = object->in->source;
    size_t first = source->mesh.vertices.count, first_polygon = source->mesh.polygons.count;
    bool done =
        member_number(form, "tube_radius", 0, LIMIT_COORDINATE, &made.tube_radius) &&
        member_number(form, "height", 0, LIMIT_COORDINATE, &height) &&
        member_count(form, "segments", 3, 1000000, &made.segments) &&
        member_count(form, "sides", 3, 1000000, &made.sides) &&
        level_allow_expansion(form, 6.0 * made.segments * made.sides) &&
        (made.kind == SHAPE_CONE ? source_add_cone(source, &made, height, &object->place,
                                                   object->material->index, form->in->error)
                                 : source_add_shape(source, &made, &object->place,
                                                    object->material->index, form->in->error));
    mesh_set_collision(&source->mesh, first_polygon, object->material->collision);
    for (size_t i = first; i < source->mesh.vertices.count; i++) {
        memcpy(source->mesh.vertices.items[i].lightmap_uv, source->mesh.vertices.items[i].uv,
               sizeof(float[2]));
        source->mesh.vertices.items[i].uv[0] *= (float)object->material->scale;
        source->mesh.vertices.items[i].uv[1] *= (float)object->material->scale;
    }
    return done;
}

// Quarter turns are exact, so that turned boxes still meet their neighbours.
static transform turn_about(int axis, double degrees)
{
    transform turn = transform_rotation(vec3_axis(axis), radians(fmod(degrees, 360)));
    clv_vec3 *columns[] = {&turn.x, &turn.y, &turn.z};
    for (size_t i = 0; i < 3 && fmod(degrees, 90) == 0; i++) {
        *columns[i] = (clv_vec3){round(columns[i]->x), round(columns[i]->y), round(columns[i]->z)};
    }
    return turn;
}

// Scales, turns about X, Y and Z in that order, then moves.
static bool read_place(const field *item, transform *place)
{
    json_t *given_scale = json_object_get(item->json, "scale");
    json_t *given_turn = json_object_get(item->json, "rotate");
    double factor = json_is_number(given_scale) ? json_number_value(given_scale) : 1;
    clv_vec3 scale = {factor, factor, factor}, offset = {0, 0, 0};
    clv_vec3 degrees = {0, 0, json_number_value(given_turn)};
    if (!(json_is_number(given_scale) || member_point(item, "scale", &scale)) ||
        !(json_is_number(given_turn) || member_point(item, "rotate", &degrees)) ||
        !member_point(item, "translate", &offset)) {
        return false;
    }
    *place = transform_scaling(scale);
    for (int axis = 0; axis < 3; axis++) {
        *place = transform_compose(turn_about(axis, vec3_along(degrees, axis)), *place);
    }
    place->origin = offset;
    return scale.x * scale.y * scale.z != 0 || FIELD_FAIL(item, "scale must not be 0");
}

static bool find_material(level_object *object)
{
    const char *name = NULL;
    if (!member_text(object->whole, "material", &name)) {
        return false;
    }
    object->names_material |= name != NULL;
    object->material =
        name ? g_hash_table_lookup(object->materials->by_name, name) : object->material;
    field at = field_member(object->whole, "material");
    return object->material || FIELD_FAIL(&at, "\"%s\" is not among the materials", name);
}

typedef struct object_kind {
    const char *key, *own_keys;
    bool (*add)(const level_object *object);
    bool moves_itself; // else what it adds is made a mover
    unsigned shows;
} object_kind;

enum {
    AS_A_SHAPE = SHOWS_SCALE | SHOWS_LIGHTMAP_IMAGE,
    AS_A_FACE = AS_A_SHAPE | SHOWS_LIGHTS,
};

static const object_kind kinds[] = {
    {"box", NULL, add_box, false, AS_A_FACE},
    {"walls", "bottom top", add_walls, false, AS_A_FACE},
    {"polygon", "uv", add_polygon, false, AS_A_FACE},
    {"file", "map", level_add_file, false, SHOWS_SCALE},
    {"sphere", NULL, add_shape, false, AS_A_SHAPE},
    {"torus", NULL, add_shape, false, AS_A_SHAPE},
    {"knot", NULL, add_shape, false, AS_A_SHAPE},
    {"cone", NULL, add_shape, false, AS_A_SHAPE},
    {"union", NULL, level_add_boolean, false, AS_A_FACE},
    {"difference", NULL, level_add_boolean, false, AS_A_FACE},
    {"intersection", NULL, level_add_boolean, false, AS_A_FACE},
    {"implicit", NULL, level_add_implicit, false, 0},
    {"volume", NULL, level_add_volume, false, 0},
    {"metaballs", NULL, level_add_metaballs, true, 0},
    {"sprite", NULL, level_add_billboard, true, 0},
    {"light", NULL, level_add_light, true, 0},
    {"trigger", NULL, level_add_trigger, true, 0},
};

static void warn_of_unshown(const level_object *object, const object_kind *kind)
{
    if (kind->add == level_add_light || kind->add == level_add_trigger) {
        member_leave_out(object->whole, "material", "the object is not drawn");
        return;
    }
    level_warn_of_unshown(object->in, object->material, kind->shows, kind->key);
    const char *motion = level_motion_key(object->whole);
    if (motion && kind->shows & SHOWS_LIGHTS) {
        level_warn_of_unshown(object->in, object->material, AS_A_SHAPE, motion);
    }
}

bool level_add_object(const field *item, level_materials *materials)
{
    return level_add_object_within(item, materials, NULL);
}

bool level_add_object_within(const field *item, level_materials *materials,
                             const level_object *boolean)
{
    if (!field_is_object(item)) {
        return false;
    }
    const object_kind *found = NULL;
    for (const object_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (json_object_get(item->json, kind->key)) {
            if (found) {
                return FIELD_FAIL(item, "one object cannot be both \"%s\" and \"%s\"", found->key,
                                  kind->key);
            }
            found = kind;
        }
    }
    g_autofree char *known =
        g_strjoin(" ", "name material translate rotate scale move survey on_ground",
                  found && found->add != level_add_billboard && found->add != level_add_light
                      ? "turn grow pivot"
                      : "",
                  found ? found->key : NULL, found ? found->own_keys : NULL, NULL);
    field_check_keys(item, known);
    if (!found) {
        field_warn(item, WARNING_UNKNOWN_NAME,
                   "left out, as it has no box, walls, polygon, file, sphere, torus, knot, cone, "
                   "union, difference, intersection, implicit, metaballs, volume, sprite, light or "
                   "trigger");
        return true;
    }
    level_object object = {.in = item->in,
                           .whole = item,
                           .form = field_member(item, found->key),
                           .material = boolean ? boolean->material : &materials->plain,
                           .names_material = boolean && boolean->names_material,
                           materials,
                           boolean ? boolean->depth + 1 : 0};
    clv_source *source = item->in->source;
    geometry_range mark = source_mark(source);
    const char *name = NULL;
    bool done = member_text(item, "name", &name) && read_place(item, &object.place) &&
                level_place_on_terrain(item, &object.place);
    object.place = boolean ? transform_compose(boolean->place, object.place) : object.place;
    done = done && find_material(&object) &&
           (level_object_moves(item) && !found->moves_itself ? level_add_moving(&object, found->add)
                                                             : found->add(&object));
    if (done) {
        warn_of_unshown(&object, found);
    }
    // An included file has parts of its own, so the name is its instance's.
    return done && (!name || found->add == level_add_file ||
                    source_add_part(
                        source, (named_part){name, 0, NO_INDEX, source_range_since(source, mark)},
                        item->in->error));
}
