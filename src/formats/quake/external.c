#include "formats/quake/external.h"

#include "formats/common/files.h"

#define EXTERNAL_CLASS "misc_external_map"

// A file is parsed again for each use.
#define LIMIT_EXTERNAL_MAP_BYTES 200000000U

// Scale, then roll, pitch and yaw, then the origin.
static transform placement_of(const map_entity *thing)
{
    clv_vec3 angles = entity_vector(thing, "_external_map_angles");
    angles.y = vec3_is_zero(angles) ? entity_number(thing, "_external_map_angle") : angles.y;
    clv_vec3 scale = entity_vector(thing, "_external_map_scale");
    if (!entity_has_vector(thing, "_external_map_scale")) {
        scale.x = scale.y = scale.z = scale.x != 0 ? scale.x : 1;
    }
    transform place = transform_scaling(scale);
    const double turns[] = {angles.z, angles.x, angles.y};
    for (int axis = 0; axis < 3; axis++) {
        place = transform_compose(transform_rotation(vec3_axis(axis), radians(turns[axis])), place);
    }
    place.origin = entity_vector(thing, "origin");
    return place;
}

// Appends the file's brushes to those of `parsed`, and gives its entities apart. Its messages name
// it, since their lines are its own.
static bool parse_file(reader *in, GBytes *text, const char *name, map_text *parsed,
                       map_entity_array *entities)
{
    reader inner = {.source = source_create(NULL), .error = in->error};
    if (!inner.source) {
        return FAIL_MEMORY(in->error);
    }
    SWAP(map_entity_array, parsed->entities, *entities);
    map_entity world = parsed->world;
    bool done = map_text_parse(&inner, text, parsed);
    map_text_drop_omitted_layers(parsed);
    parsed->world = world;
    SWAP(map_entity_array, parsed->entities, *entities);
    for (size_t i = 0; i < inner.source->warnings.all.count; i++) {
        const warning *given = &inner.source->warnings.all.items[i];
        source_warn(in->source, given->code, "%s: %s", name, given->message);
    }
    source_destroy(inner.source);
    return done;
}

// As qbsp does, it merges the brushes of all the file's entities, and ignores its point entities.
static void take_brushes(reader *in, map_text *parsed, map_entity *thing,
                         const map_entity_array *entities, const transform *place)
{
    size_t end = thing->first_brush;
    for (size_t i = 0; i < entities->count; i++) {
        const map_entity *owner = &entities->items[i];
        if (entity_is(owner, EXTERNAL_CLASS)) {
            source_warn(in->source, WARNING_MISSING_FILE,
                        "left out the " EXTERNAL_CLASS " entities in %.100s, as qbsp does",
                        entity_text(thing, "_external_map"));
        }
        for (size_t k = 0; k < owner->brush_count && entity_number(owner, "_omitbrushes") == 0;
             k++) {
            parsed->brushes.items[end] = parsed->brushes.items[owner->first_brush + k];
            map_text_move_brush(parsed, &parsed->brushes.items[end++], place, thing->line);
        }
    }
    parsed->brushes.count = end;
    thing->brush_count = end - thing->first_brush;
}

// Why the entity cannot be placed, or NULL.
static const char *fault_of(const map_entity *thing, const transform *place, const char *path)
{
    return !*entity_text(thing, "_external_map") ? "it has no \"_external_map\""
           : !*entity_text(thing, "_external_map_classname")
               ? "it has no \"_external_map_classname\""
           : !isnormal(transform_determinant(place)) ? "its scale is 0 or too large"
           : !path                                   ? "the file was not found"
                                                     : NULL;
}

static bool place_external(reader *in, map_text *parsed, size_t index, size_t *bytes_read)
{
    map_entity thing = parsed->entities.items[index];
    const char *name = entity_text(&thing, "_external_map");
    transform place = placement_of(&thing);
    g_autofree char *path = *name ? file_find_moved(in, in->path, name) : NULL;
    const char *fault = fault_of(&thing, &place, path);
    // Its origin is where the brushes go, and must not be taken for a point inside the level.
    parsed->entities.items[index].has_geometry = thing.has_geometry = true;
    if (fault) {
        source_warn(in->source, WARNING_MISSING_FILE,
                    "line %u: left out the " EXTERNAL_CLASS " \"%.100s\": %s", thing.line, name,
                    fault);
        return true;
    }
    g_autoptr(GBytes) text = file_read_text(path, in->error);
    *bytes_read += text ? g_bytes_get_size(text) : 0;
    if (*bytes_read > LIMIT_EXTERNAL_MAP_BYTES) {
        return FAIL(in->error, CLV_ERROR_LIMIT,
                    "line %u: the external maps come to more than %u MB, counting each use",
                    thing.line, LIMIT_EXTERNAL_MAP_BYTES / 1000000);
    }
    map_entity_array entities = {0};
    thing.first_brush = parsed->brushes.count;
    bool done = text && parse_file(in, text, name, parsed, &entities);
    if (done) {
        take_brushes(in, parsed, &thing, &entities, &place);
        done = (map_text_set_key(parsed, &thing, "classname",
                                 entity_text(&thing, "_external_map_classname")) &&
                map_text_set_key(parsed, &thing, "origin", "0 0 0")) ||
               FAIL_MEMORY(in->error);
        parsed->entities.items[index] = thing;
    } else {
        error_prefix(in->error, "line %u: %s: ", thing.line, name);
    }
    ARRAY_FREE(entities);
    return done;
}

bool map_text_place_externals(reader *in, map_text *parsed)
{
    size_t bytes_read = 0;
    bool done = true;
    for (size_t i = 0; done && i < parsed->entities.count; i++) {
        const map_entity *thing = &parsed->entities.items[i];
        done = !entity_is(thing, EXTERNAL_CLASS) || thing->has_geometry ||
               place_external(in, parsed, i, &bytes_read);
    }
    return done;
}
