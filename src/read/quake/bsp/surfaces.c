// Quake III's surfaces: triangles and curved patches, lit by lightmaps or at their vertices.
#include "base/input_limits.h"
#include "read/quake/bsp/level.h"
#include "read/quake/patch.h"
#include "read/quake/shader_look.h"

// A decal lies in its wall, and is lifted this far off it.
#define DECAL_LIFT 0.125

// The game doubles lightmaps and vertex colours on loading, and again on the screen.
#define STORED_GAIN 2

enum {
    // A surface.
    TYPE_AT = 8,
    VERTICES_AT = 12, // the first and the count
    INDICES_AT = 20,  // likewise
    LIGHTMAP_AT = 28,
    PATCH_SIZE_AT = 96,
    TYPE_POLYGON = 1,
    TYPE_PATCH = 2,
    TYPE_TRIANGLES = 3,

    // A vertex.
    UV_AT = 12,
    LIGHTMAP_UV_AT = 20,
    NORMAL_AT = 28,
    COLOR_AT = 40,

    // A shader.
    NAME_BYTES = 64,
    FLAGS_AT = 64,
    CONTENTS_AT = 68,
    FLAG_SKY = 1 << 2,
    FLAG_NO_DRAW = 1 << 7,
    CONTENTS_SOLID = 1 << 0,

    LIGHTMAP_SIDE = 128,
    LIGHTMAP_BYTES = 3 * LIGHTMAP_SIDE * LIGHTMAP_SIDE,
    MOST_LIGHTMAPS = 4096,
};

typedef enum lighting {
    LIGHT_NONE,
    LIGHT_OURS, // the level has none of its own
    LIGHT_MAPPED,
    LIGHT_AT_VERTICES,
} lighting;

typedef struct surface_reader {
    bsp_level *level;
    shader_looks looks;
    uint32_t lightmaps[MOST_LIGHTMAPS]; // each one's place in the set, plus one; 0 until sought
    bool has_vertex_light;
    ARRAY(vertex) vertices;
} surface_reader;

// A colour that would pass white keeps its hue.
static void brighten(const uint8_t *color, int gain, uint8_t *out)
{
    int peak = MAX(255, gain * MAX(color[0], MAX(color[1], color[2])));
    for (size_t i = 0; i < 3; i++) {
        out[i] = (uint8_t)(gain * color[i] * 255 / peak);
    }
}

// Sets `found` to its place in the set, or to NO_INDEX. Large ones are files beside the level.
static bool find_lightmap(surface_reader *work, uint32_t number, uint32_t *found)
{
    bsp_level *level = work->level;
    *found = NO_INDEX;
    if (number >= MOST_LIGHTMAPS || work->lightmaps[number] == NO_INDEX) {
        return true;
    }
    if (work->lightmaps[number] > 0) {
        *found = work->lightmaps[number] - 1;
        return true;
    }
    const uint8_t *colors =
        span_part(level->file.lumps[LUMP_LIGHT], (uint64_t)number * LIGHTMAP_BYTES, LIGHTMAP_BYTES)
            .start;
    g_autofree char *stem = level_name(level);
    g_autofree char *name = g_strdup_printf("maps/%s/lm_%04u", stem, number);
    image loose = {.width = LIGHTMAP_SIDE, .height = LIGHTMAP_SIDE};
    work->lightmaps[number] = NO_INDEX;
    if (!colors && !loose_image_read(&level->store.loose, name, &loose)) {
        return true;
    }
    *found = (uint32_t)level->lightmaps.maps.count;
    work->lightmaps[number] = *found + 1;
    uint8_t *out = lightmaps_add(&level->lightmaps, loose.width, loose.height, level->in->error);
    for (size_t i = 0; out && i < (size_t)loose.width * (size_t)loose.height; i++) {
        brighten(colors ? colors + 3 * i : loose.pixels + 4 * i, STORED_GAIN, out + 3 * i);
    }
    free(loose.pixels);
    return out != NULL;
}

static bool material_for(surface_reader *work, const placed_model *owner, uint32_t number,
                         const shader_look *shown, lighting light, uint32_t *index)
{
    if ((*index = level_material(work->level, owner, number, light)) != NO_INDEX) {
        return true;
    }
    const uint8_t *record = bsp_record(&work->level->file, LUMP_TEXTURES, number);
    material look = shown->look;
    if (shown->picture.is_missing && u32_at(record + FLAGS_AT) & FLAG_SKY) {
        look = shader_look_of_missing_sky(look.name);
    }
    look.unlit = light != LIGHT_OURS;
    look.lightmap = light == LIGHT_MAPPED && !look.sky ? LIGHTMAP_TO_COME : NO_INDEX;
    look.passable = !(u32_at(record + CONTENTS_AT) & CONTENTS_SOLID);
    look.opacity *= owner->look.opacity;
    look.blend = look.blend == BLEND_OPAQUE && look.opacity < 1 ? BLEND_ALPHA : look.blend;
    return level_add_material(work->level, owner, number, light, look, index);
}

static bool gather_vertices(surface_reader *work, const uint8_t *record, const shader_look *shown,
                            lighting light, clv_vec3 origin)
{
    bsp_file *file = &work->level->file;
    uint32_t first = u32_at(record + VERTICES_AT), count = u32_at(record + VERTICES_AT + 4);
    bool done = bsp_holds(file, LUMP_VERTICES, first, count) &&
                (ARRAY_RESIZE(work->vertices, (size_t)count) || FAIL_MEMORY(file->error));
    for (uint32_t i = 0; done && i < count; i++) {
        const uint8_t *stored = bsp_record(file, LUMP_VERTICES, first + i);
        clv_vec3 normal = point_at(stored + NORMAL_AT);
        normal = isfinite(vec3_length(normal)) ? vec3_normalize(normal) : (clv_vec3){0, 0, 0};
        vertex *made = &work->vertices.items[i];
        *made = vertex_at(vec3_add_scaled(vec3_add(point_at(stored), origin), normal,
                                          shown->is_decal ? DECAL_LIFT : 0));
        vec3_to_floats(normal, made->normal);
        for (size_t k = 0; k < 2; k++) {
            made->uv[k] = (float)f32_at(stored + UV_AT + 4 * k) * shown->uv_scale[k];
            made->lightmap_uv[k] = (float)f32_at(stored + LIGHTMAP_UV_AT + 4 * k);
        }
        if (light == LIGHT_AT_VERTICES) {
            brighten(stored + COLOR_AT, STORED_GAIN * (int)LIGHTMAP_GAIN, made->color);
        }
        made->color[3] = shown->has_vertex_alpha ? stored[COLOR_AT + 3] : 255;
    }
    return done;
}

static bool add_triangles(surface_reader *work, const uint8_t *record, uint32_t material_index,
                          bool is_inside_out)
{
    bsp_file *file = &work->level->file;
    clv_scene *scene = work->level->in->scene;
    uint32_t first = u32_at(record + INDICES_AT), count = u32_at(record + INDICES_AT + 4);
    uint32_t base = (uint32_t)scene->vertices.count;
    bool done = bsp_holds(file, LUMP_FACE_CORNERS, first, count) &&
                scene_add_vertices(scene, work->vertices.items, work->vertices.count, file->error);
    for (uint32_t i = 0; done && count - i >= 3; i += 3) {
        uint32_t corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t offset = u32_at(bsp_record(file, LUMP_FACE_CORNERS, first + i + k));
            if (offset >= work->vertices.count) {
                return FAIL(file->error, CLV_ERROR_FORMAT,
                            "the file is damaged: a surface refers to a vertex that it lacks");
            }
            corners[is_inside_out ? k : 2 - k] = base + offset; // the file's run clockwise
        }
        done = scene_add_indexed_face(
            scene, (polygon){.corner_count = 3, .material = material_index}, corners, file->error);
    }
    return done;
}

// Every four vertices are a square, of which only the middle and the size count.
static bool add_sprites(surface_reader *work, uint32_t material_index, const shader_look *shown)
{
    reader *in = work->level->in;
    bool done = true;
    for (size_t i = 0; done && i + 4 <= work->vertices.count; i += 4) {
        const vertex *corners = work->vertices.items + i;
        clv_vec3 points[] = {corners[0].position, corners[1].position, corners[2].position,
                             corners[3].position};
        clv_vec3 middle = polygon_centre((winding){points, 4});
        double half = vec3_distance(points[0], middle) / sqrt(2) * (1 - shown->sprite_margin);
        if (!(half > 0 && half < LIMIT_BRUSH_COORDINATE)) {
            continue;
        }
        sprite added = {.position = vec3_add(middle, shown->shift),
                        .first_view = (uint32_t)in->scene->sprite_views.count,
                        .view_count = 1,
                        .tilts = true};
        memcpy(added.color, corners->color, sizeof added.color);
        float side = (float)(2 * half);
        sprite_view view = {material_index, -side / 2, -side / 2, side, side, false};
        done = scene_add_sprite_views(in->scene, &view, 1, in->error) &&
               scene_add_sprite(in->scene, added, in->error);
    }
    return done;
}

// The game gives a script that asks for a lightmap a white one, if the surface has none.
static lighting light_without_map(const surface_reader *work, const shader_look *shown)
{
    if (work->has_vertex_light) {
        return shown->has_vertex_color ? LIGHT_AT_VERTICES : LIGHT_NONE;
    }
    return shown->takes_lightmap || shown->has_vertex_color ? LIGHT_OURS : LIGHT_NONE;
}

static bool add_surface(surface_reader *work, const placed_model *owner, const uint8_t *record)
{
    bsp_level *level = work->level;
    clv_scene *scene = level->in->scene;
    uint32_t number = u32_at(record), type = u32_at(record + TYPE_AT), mapped = NO_INDEX;
    const uint8_t *named = bsp_record(&level->file, LUMP_TEXTURES, number);
    if (type < TYPE_POLYGON || type > TYPE_TRIANGLES || u32_at(named + FLAGS_AT) & FLAG_NO_DRAW) {
        return true; // a flare, or a patch that is only there to be walked on
    }
    g_autofree char *name = g_strndup((const char *)named, NAME_BYTES);
    const shader_look *shown = shader_looks_find(&work->looks, name);
    if (!shown || shown->is_hidden) {
        return shown != NULL;
    }
    bool is_sprite = shown->is_sprite && type != TYPE_PATCH;
    if (shown->takes_lightmap && !is_sprite &&
        !find_lightmap(work, u32_at(record + LIGHTMAP_AT), &mapped)) {
        return false;
    }
    lighting light = mapped != NO_INDEX ? LIGHT_MAPPED : light_without_map(work, shown);
    uint32_t material_index = 0;
    size_t first = scene->vertices.count;
    if (!material_for(work, owner, number, shown, light, &material_index) ||
        !gather_vertices(work, record, shown, light, owner->origin)) {
        return false;
    }
    if (is_sprite) {
        return add_sprites(work, material_index, shown);
    }
    patch curved = {work->vertices.items, u32_at(record + PATCH_SIZE_AT),
                    u32_at(record + PATCH_SIZE_AT + 4), .material = material_index,
                    .is_inside_out = shown->is_inside_out};
    if (type == TYPE_PATCH && (uint64_t)curved.columns * curved.rows > work->vertices.count) {
        return FAIL(level->in->error, CLV_ERROR_FORMAT,
                    "the file is damaged: a patch has too few control points");
    }
    return (type == TYPE_PATCH
                ? scene_add_patch(scene, &curved, level->in->error)
                : add_triangles(work, record, material_index, shown->is_inside_out)) &&
           (mapped == NO_INDEX ||
            lightmaps_use(&level->lightmaps, mapped, scene, first, level->in->error));
}

// A level that was never lit has one colour throughout, or just black and white.
static bool has_vertex_light(bsp_file *file)
{
    for (size_t i = 0; i < bsp_count(file, LUMP_VERTICES); i++) {
        const uint8_t *color = bsp_record(file, LUMP_VERTICES, i) + COLOR_AT;
        if (color[1] != 0 && color[1] != 255) {
            return true;
        }
    }
    return false;
}

bool level_add_surfaces(bsp_level *level)
{
    surface_reader work = {.level = level, .has_vertex_light = has_vertex_light(&level->file)};
    shader_looks_open(&work.looks, &level->store);
    bool done = true;
    for (size_t m = 0; done && m < level->models.count; m++) {
        const placed_model *owner = &level->models.items[m];
        done = scene_add_owner(level->in->scene, owner->class_name, 0, level->in->error);
        for (uint32_t i = 0; done && i < owner->model.face_count; i++) {
            const uint8_t *record =
                bsp_record(&level->file, LUMP_FACES, owner->model.first_face + i);
            done = add_surface(&work, owner, record) && level_may_go_on(level);
        }
    }
    shader_looks_close(&work.looks);
    ARRAY_FREE(work.vertices);
    return done;
}
