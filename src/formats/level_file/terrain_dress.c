// A terrain's light, sky, drape and splat map.
#include "base/input_limits.h"
#include "formats/common/files.h"
#include "formats/common/textures.h"
#include "formats/heightmap/lighting.h"
#include "formats/level_file/terrain.h"

// Of a sun that the file does not place.
#define USUAL_AZIMUTH 225
#define USUAL_ELEVATION 25

static bool read_light_direction(const field *at, clv_vec3 *direction)
{
    if (json_is_array(at->json)) {
        double given[3] = {0};
        if (!field_numbers(at, json_array_size(at->json) == 3 ? 3 : 2, given)) {
            return false;
        }
        *direction = vec3_normalize((clv_vec3){given[0], given[1], 0});
        return !vec3_is_zero(*direction) || FIELD_FAIL(at, "expected an x or a y that is not 0");
    }
    double azimuth = json_is_string(at->json)   ? compass_azimuth(json_string_value(at->json))
                     : json_is_number(at->json) ? json_number_value(at->json)
                                                : NAN;
    *direction = at->json ? light_from(azimuth, 0) : *direction;
    return !at->json || fabs(azimuth) <= 360 ||
           FIELD_FAIL(at, "expected where the light comes from, as \"west\" or 270, or the "
                          "direction in which it travels, as [1, 0]");
}

static bool read_sun(const field *sun, terrain_dress *dress)
{
    if (!sun->json || json_is_false(sun->json)) {
        return true;
    }
    clv_vec3 *way = &dress->light_direction;
    double azimuth = vec3_is_zero(*way) ? USUAL_AZIMUTH : atan2(-way->x, -way->y) / radians(1);
    double elevation = USUAL_ELEVATION;
    dress->shadow = USUAL_SHADOW;
    if (!json_is_true(sun->json)) {
        field_check_keys(sun, "azimuth elevation direction shadow");
        if (!field_is_object(sun) || !member_number(sun, "azimuth", -360, 360, &azimuth) ||
            !member_number(sun, "elevation", LOWEST_SUN, HIGHEST_SUN, &elevation) ||
            !member_number(sun, "shadow", 0.01, 1, &dress->shadow)) {
            return false;
        }
    }
    *way = light_from(azimuth, elevation);
    field at = field_member(sun, "direction");
    if (!at.json) {
        return true;
    }
    member_leave_out(sun, "azimuth", "the sun has a \"direction\"");
    member_leave_out(sun, "elevation", "the sun has a \"direction\"");
    if (!member_point(sun, "direction", way)) {
        return false;
    }
    *way = vec3_normalize(*way);
    return -way->z >= sin(radians(LOWEST_SUN)) ||
           FIELD_FAIL(&at, "expected the direction in which the light travels, which is downward");
}

static bool read_sky(const field *sky, terrain_dress *dress)
{
    if (!sky->json || json_is_false(sky->json)) {
        return true;
    }
    dress_with_sky(dress);
    if (json_is_true(sky->json)) {
        return true;
    }
    field_check_keys(sky, "zenith horizon");
    return field_is_object(sky) && member_color(sky, "zenith", 1, &dress->zenith) &&
           member_color(sky, "horizon", 1, &dress->horizon);
}

// Like any texture, one that is not there gets only a warning.
static bool read_overlay(const field *object, const char *key, const terrain *ground,
                         const coordinate_system *system, terrain_overlay *overlay)
{
    reader *in = object->in;
    const char *name = NULL;
    if (!member_text(object, key, &name)) {
        return false;
    }
    g_autofree char *path = name ? file_find(in, in->path, name) : NULL;
    if (name && !path) {
        source_warn(in->source, WARNING_MISSING_TEXTURE,
                    "texture \"%s\" is missing: it was not found", name);
        return source_note_missing_texture(in->source, name, in->error);
    }
    field at = field_member(object, key);
    return !name || terrain_read_overlay(in, path, ground, system, overlay) ||
           field_blame_file(&at);
}

// A layer is a texture's name, or {"texture": NAME, "size": S}.
static bool read_layer(const field *item, double size, terrain *ground)
{
    image_source named = {json_string_value(item->json), item->in->path, NULL, 0, 0};
    if (!named.name) {
        field_check_keys(item, "texture size");
    }
    texture loaded;
    if ((!named.name && !(field_is_object(item) && member_is_given(item, "texture") &&
                          member_text(item, "texture", &named.name) &&
                          member_number(item, "size", LEAST_SIZE, LIMIT_COORDINATE, &size))) ||
        !texture_load(item->in, named, (image_source){0}, &loaded)) {
        return false;
    }
    const image *picture = &item->in->source->images.items[loaded.image];
    uint32_t index = ground->dress.layer_count++;
    double *repeats = ground->dress.layer_repeats[index];
    ground->dress.layer_images[index] = loaded.image;
    repeats[0] = ground->scale.x / size;
    repeats[1] = ground->scale.y / size * picture->width / picture->height;
    return greater(repeats[0], repeats[1]) <= LIMIT_IMAGE_SIDE ||
           FIELD_FAIL(item, "at a size of %g, it would repeat over %d times in a tile", size,
                      LIMIT_IMAGE_SIDE);
}

static bool read_splat(const field *splat, terrain *ground, const coordinate_system *system)
{
    if (!splat->json) {
        return true;
    }
    terrain_dress *dress = &ground->dress;
    field list = field_member(splat, "textures");
    size_t count = json_array_size(list.json);
    double size = ground->scale.x;
    field_check_keys(splat, "map textures size");
    bool done =
        field_is_object(splat) && member_is_given(splat, "map") &&
        member_is_given(splat, "textures") && field_is_list(&list, 1, "textures") &&
        (count <= SPLAT_LAYERS ||
         FIELD_FAIL(&list, "a map weighs at most 4 textures: by red, green, blue and alpha")) &&
        member_number(splat, "size", LEAST_SIZE, LIMIT_COORDINATE, &size) &&
        read_overlay(splat, "map", ground, system, &dress->splat);
    if (done && dress->splat.is_given && count == SPLAT_LAYERS &&
        image_alpha(&splat->in->source->images.items[dress->splat.image]) == ALPHA_NONE) {
        field last = field_item(&list, --count);
        field_warn(&last, WARNING_ASSUMED, "left out, as the map has no alpha to weigh it by");
    }
    for (size_t i = 0; done && dress->splat.is_given && i < count; i++) {
        field item = field_item(&list, i);
        done = read_layer(&item, size, ground);
    }
    return done;
}

bool level_read_dress(const field *object, terrain *ground, const coordinate_system *system)
{
    field light = field_member(object, "light_direction"), sun = field_member(object, "sun");
    field sky = field_member(object, "sky"), splat = field_member(object, "splat");
    if (sun.json && !json_is_false(sun.json)) {
        member_leave_out(object, "light_range", "the terrain has a sun");
    }
    return read_light_direction(&light, &ground->dress.light_direction) &&
           read_sun(&sun, &ground->dress) && read_sky(&sky, &ground->dress) &&
           read_splat(&splat, ground, system) &&
           read_overlay(object, "drape", ground, system, &ground->dress.drape);
}
