#include "formats/quake/write_map.h"

#include "formats/common/output_file.h"
#include "formats/common/png.h"
#include "formats/export/model.h"

#include <errno.h>

// A corner this near to a multiple of the step is taken to be on it.
#define ROUND_NUMBER_SLACK 1e-6
#define FINEST_ROUND_STEP 0.125

// Where a side's own corners are not round, its points stand this far apart on its plane.
#define POINT_SPACING 128

// A player's eye is this far above its origin.
#define EYE_HEIGHT 22

enum {
    PLAIN_TEXTURE_SIDE = 64,
    LONGEST_TEXTURE_NAME = 15,
};

typedef struct map_texture {
    const char *name; // NULL until a side has it
    int size[2];
} map_texture;

typedef struct map_writer {
    const clv_scene *scene;
    const brush_set *brushes;
    const transform *place;
    double grid;
    bool is_from_quake;
    char *stem, *folder; // of the textures
    frozen_materials frozen;
    map_texture *textures;
    size_t image_count;
    output_set files;
    GString *text;
    clv_error *error;
} map_writer;

static bool write_image(map_writer *out, const clv_material *material, const char *name,
                        const int size[2])
{
    size_t width = (size_t)size[0], count = width * (size_t)size[1];
    g_autofree uint8_t *pixels = g_malloc_n(count, 4);
    for (size_t i = 0; i < count; i++) {
        size_t row = i / width;
        rgba color =
            material_color_at(&out->frozen, material, ((double)(i % width) + 0.5) / size[0],
                              ((double)row + 0.5) / size[1]);
        rgba_to_bytes(as_alpha_blended(material->blend, color), pixels + 4 * i);
    }
    g_autoptr(GBytes) file = encode_png(size[0], size[1], true, 4 * size[0], pixels, out->error);
    g_autofree char *path = g_strdup_printf("%s/%s.png", out->folder, name);
    out->image_count++;
    return file &&
           (g_mkdir_with_parents(out->folder, 0777) == 0 ||
            FAIL(out->error, CLV_ERROR_FILE, "%s: cannot be made: %s", out->folder,
                 g_strerror(errno))) &&
           output_set_add(&out->files, path, g_bytes_get_data(file, NULL), g_bytes_get_size(file),
                          out->error);
}

// A name of ours starts with a number, so that no game takes it for a sky, a liquid or a tool.
static const map_texture *texture_of(map_writer *out, uint32_t index)
{
    map_texture *made = &out->textures[index];
    if (made->name) {
        return made;
    }
    const clv_material *material = &out->frozen.materials[index];
    const image *picture =
        material->texture == NO_INDEX ? NULL : &out->frozen.images[material->texture];
    made->size[0] = picture ? picture->width : PLAIN_TEXTURE_SIDE;
    made->size[1] = picture ? picture->height : PLAIN_TEXTURE_SIDE;
    if (out->is_from_quake && *material->name) {
        made->name = g_strdelimit(g_strdup(material->name), " \t\r\n\"", '_');
        return made;
    }
    g_autofree char *own =
        g_strdup_printf("%u_%s", index, *material->name ? material->name : "plain");
    g_autofree char *name = g_ascii_strdown(own, (gssize)MIN(strlen(own), LONGEST_TEXTURE_NAME));
    g_strcanon(name, G_CSET_a_2_z G_CSET_DIGITS, '_');
    made->name = g_strconcat(out->stem, "/", name, NULL);
    return write_image(out, material, name, made->size) ? made : NULL;
}

static void append_numbers(GString *text, const char *before, clv_vec3 numbers, const char *after)
{
    append_point(g_string_append(text, before), numbers);
    g_string_append(g_string_truncate(text, text->len - 1), after);
}

// Three of the side's corners if they are round numbers, as editors like. They run clockwise.
static void choose_points(const map_writer *out, const brush_side *side, clv_vec3 points[3])
{
    winding shape = brush_side_winding(out->brushes, side);
    double step = out->grid > 0 ? out->grid : FINEST_ROUND_STEP, largest = 0;
    double slack = out->grid > 0 ? out->grid / 64 : ROUND_NUMBER_SLACK;
    size_t found = 0;
    for (size_t i = 0; i < shape.count; i++) {
        clv_vec3 at = shape.points[shape.count - 1 - i];
        clv_vec3 whole = vec3_scale(
            (clv_vec3){round(at.x / step), round(at.y / step), round(at.z / step)}, step);
        double area =
            found < 2 ? 0 : polygon_area((winding){(clv_vec3[]){points[0], points[1], whole}, 3});
        if (vec3_distance(at, whole) <= slack &&
            (found < 2 ? found == 0 || !vec3_equal(whole, points[0]) : area > largest)) {
            points[MIN(found, 2)] = whole;
            found++;
            largest = area;
        }
    }
    if (found < 3) {
        clv_vec3 normal = side->plane.normal, across = vec3_perpendicular(normal);
        points[0] = polygon_centre(shape);
        points[0] = vec3_add_scaled(points[0], normal, -plane_distance(side->plane, points[0]));
        points[1] = vec3_add_scaled(points[0], vec3_cross(normal, across), POINT_SPACING);
        points[2] = vec3_add_scaled(points[0], across, POINT_SPACING);
    }
}

static bool append_side(map_writer *out, const brush *solid, const brush_side *side)
{
    map_texture tool = {solid->role == BRUSH_CLIP      ? "clip"
                        : solid->role == BRUSH_TRIGGER ? "trigger"
                        : side->is_hint                ? "hint"
                                                       : "skip",
                        {PLAIN_TEXTURE_SIDE, PLAIN_TEXTURE_SIDE}};
    const map_texture *texture =
        side->material == NO_INDEX ? &tool : texture_of(out, side->material);
    if (!texture) {
        return false;
    }
    clv_vec3 points[3];
    choose_points(out, side, points);
    for (size_t i = 0; i < 3; i++) {
        append_numbers(out->text, "( ", points[i], " ) ");
    }
    g_string_append(out->text, texture->name);
    clv_vec3 scales = {0, 0, 0}; // the angle, which has no effect, and the two scales
    for (int i = 0; i < 2; i++) {
        char shift[G_ASCII_DTOSTR_BUF_SIZE];
        double repeats = side->uv[i].offset - floor(side->uv[i].offset);
        append_numbers(out->text, " [ ", vec3_normalize(side->uv[i].axis), " ");
        g_string_append(out->text,
                        g_ascii_formatd(shift, sizeof shift, "%.9g", repeats * texture->size[i]));
        g_string_append(out->text, " ]");
        scales = vec3_with(scales, i + 1, 1 / (vec3_length(side->uv[i].axis) * texture->size[i]));
    }
    append_numbers(out->text, " ", scales, "\n");
    return true;
}

static bool append_brushes(map_writer *out, uint32_t model_number)
{
    bool done = true;
    for (size_t i = 0; done && i < out->brushes->brushes.count; i++) {
        const brush *solid = &out->brushes->brushes.items[i];
        if (solid->model != model_number) {
            continue;
        }
        g_string_append(out->text, "{\n");
        for (uint32_t k = 0; done && k < solid->side_count; k++) {
            done = append_side(out, solid, &out->brushes->sides.items[solid->first_side + k]);
        }
        g_string_append(out->text, "}\n");
    }
    return done;
}

// The format has no way to write a quote or a line's end inside a value.
static void append_key(GString *text, const char *name, const char *value)
{
    g_autofree char *safe_name = g_strdelimit(g_strdup(name), "\"\r\n", ' ');
    g_autofree char *safe_value = g_strdelimit(g_strdup(value), "\"\r\n", ' ');
    g_string_append_printf(text, "\"%s\" \"%s\"\n", safe_name, safe_value);
}

static void open_entity(const map_writer *out, const entity *own)
{
    static const char *const rewritten[] = {"classname", "origin", "mapversion", "model", NULL};
    append_key(g_string_append(out->text, "{\n"), "classname", own->class_name);
    for (uint32_t k = 0; k < own->key_count; k++) {
        const clv_key *key = &out->scene->source->keys.items[own->first_key + k];
        if (!g_strv_contains(rewritten, key->name) ||
            (strcmp(key->name, "model") == 0 && key->value[0] != '*')) {
            append_key(out->text, key->name, key->value);
        }
    }
    if (own->has_position) {
        append_numbers(out->text, "\"origin\" \"", transform_point(out->place, own->position),
                       "\"\n");
    }
}

// Brushes are written where they stand, so their entity has no origin.
static bool append_entities(map_writer *out)
{
    const clv_source *source = out->scene->source;
    bool has_world = out->is_from_quake && source->entities.count > 0;
    entity world = has_world ? source->entities.items[0] : (entity){0};
    open_entity(out, &(entity){"worldspawn", .first_key = world.first_key, world.key_count});
    append_key(out->text, "mapversion", "220");
    bool done = append_brushes(out, WORLD_MODEL);
    g_string_append(out->text, "}\n");
    g_autofree uint32_t *models = g_new0(uint32_t, source->entities.count + 1);
    for (size_t i = 0; i < out->brushes->brushes.count; i++) {
        uint32_t number = out->brushes->brushes.items[i].model;
        if (number != WORLD_MODEL) {
            models[MIN(source->parts.items[number - 1].entity, source->entities.count)] = number;
        }
    }
    for (size_t i = has_world; done && i < source->entities.count; i++) {
        entity own = source->entities.items[i];
        own.has_position &= models[i] == WORLD_MODEL;
        if (own.has_position || models[i] != WORLD_MODEL) {
            open_entity(out, &own);
            done = models[i] == WORLD_MODEL || append_brushes(out, models[i]);
            g_string_append(out->text, "}\n");
        }
    }
    return done;
}

// A level that is not Quake's gets Quake's entities for its start and its lights.
static void append_start_and_lights(const map_writer *out)
{
    const start_view *start = &out->scene->start;
    if (start->given) {
        clv_vec3 eye = transform_point(out->place, start->eye);
        clv_vec3 ahead = transform_direction(out->place, vec3_sub(start->target, start->eye));
        append_numbers(out->text, "{\n\"classname\" \"info_player_start\"\n\"origin\" \"",
                       vec3_with(eye, 2, eye.z - EYE_HEIGHT), "\"\n");
        g_string_append_printf(out->text, "\"angle\" \"%ld\"\n}\n",
                               lround(atan2(ahead.y, ahead.x) / radians(1)));
    }
    for (size_t i = 0; i < out->scene->source->lights.count; i++) {
        const point_light *own = &out->scene->source->lights.items[i];
        append_numbers(out->text, "{\n\"classname\" \"light\"\n\"origin\" \"",
                       transform_point(out->place, own->position), "\"\n");
        append_numbers(out->text, "\"_color\" \"", vec3_min(own->color, (clv_vec3){1, 1, 1}),
                       "\"\n");
        g_string_append_printf(out->text, "\"light\" \"%.0f\"\n}\n",
                               own->range * transform_mean_scale(out->place));
    }
}

bool write_quake_map(const char *path, const clv_scene *scene, const brush_set *brushes,
                     const transform *place, double grid, size_t *image_count, clv_error *error)
{
    const clv_source *source = scene->source;
    g_autoptr(GString) text = g_string_new("// Game: Quake\n// Format: Valve\n");
    g_autofree char *beside = g_path_get_dirname(path);
    g_autofree char *stem = companion_stem(path);
    g_autofree char *folder = g_build_filename(beside, "textures", stem, NULL);
    g_autofree map_texture *textures = g_new0(map_texture, source->materials.count);
    map_writer out = {scene,
                      brushes,
                      place,
                      grid,
                      source->brushwork.brushes.count > 0 && source->entities.count > 0 &&
                          strcmp(source->entities.items[0].class_name, "worldspawn") == 0,
                      stem,
                      folder,
                      .textures = textures,
                      .text = text,
                      .error = error};
    frozen_materials_create(&out.frozen, scene, 0);
    bool done = append_entities(&out);
    if (!out.is_from_quake) {
        append_start_and_lights(&out);
    }
    done = done && output_set_add(&out.files, path, text->str, text->len, error);
    frozen_materials_free(&out.frozen);
    for (size_t i = 0; i < source->materials.count; i++) {
        g_free((char *)textures[i].name);
    }
    *image_count = out.image_count;
    return output_set_close(&out.files, done, error);
}
