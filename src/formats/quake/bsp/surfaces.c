// Quake III's surfaces: triangles and curved patches, lit by lightmaps or at their vertices.
#include "base/input_limits.h"
#include "formats/quake/bsp/level.h"
#include "formats/quake/patch.h"
#include "formats/quake/shader_material.h"
#include "formats/quake/shader_stages.h"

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
    CONTENTS_AT = 68,

    // A fog, after its shader's name.
    FOG_BRUSH_AT = 64,
    FOG_SIDE_AT = 68,
    BOX_SIDES = 6,

    LIGHTMAP_SIDE = 128,
    LIGHTMAP_BYTES = 3 * LIGHTMAP_SIDE * LIGHTMAP_SIDE,
    MOST_LIGHTMAPS = 4096,
    MOST_FOG_VOLUMES = 256, // the game's compiler's limit
};

typedef struct surface_reader {
    bsp_level *level;
    shader_materials materials;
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
    uint8_t *out = lightmaps_add(&level->lightmaps, loose.width, loose.height, 1, level->in->error);
    for (size_t i = 0; out && i < (size_t)loose.width * (size_t)loose.height; i++) {
        brighten(colors ? colors + 3 * i : loose.pixels + 4 * i, STORED_GAIN, out + 3 * i);
    }
    free(loose.pixels);
    return out != NULL;
}

static bool material_for(surface_reader *work, const placed_model *owner, uint32_t number,
                         const shader_material *shown, surface_light light, uint32_t *index)
{
    if ((*index = level_material(work->level, owner, number, light)) != NO_INDEX) {
        return true;
    }
    const uint8_t *record = bsp_record(&work->level->file, LUMP_TEXTURES, number);
    clv_material material = shown->material;
    if (shown->picture.is_missing && u32_at(record + QUAKE_3_FLAGS_AT) & FLAG_SKY) {
        material = shader_material_of_missing_sky(material.name);
    }
    material.unlit = light != SURFACE_SHADED;
    material.lightmap = light == SURFACE_LIGHTMAPPED && !material.sky ? LIGHTMAP_TO_COME : NO_INDEX;

    material.opacity *= owner->material.opacity;
    material.blend = material.blend == CLV_BLEND_OPAQUE && material.opacity < 1 ? CLV_BLEND_ALPHA
                                                                                : material.blend;
    // Stages cannot fade as a whole, so an entity that does has the one texture.
    return (owner->material.opacity < 1 ||
            shader_stages_add(shown, light, work->level->in, &material)) &&
           level_add_material(work->level, owner, number, light, material, index);
}

static bool gather_vertices(surface_reader *work, const uint8_t *record,
                            const shader_material *shown, surface_light light, clv_vec3 origin)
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
        if (shown->stage_count > 0 && shown->has_vertex_color && work->has_vertex_light) {
            brighten(stored + COLOR_AT, STORED_GAIN, made->color);
        } else if (light == SURFACE_LIT_AT_VERTICES) {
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
    clv_source *source = work->level->in->source;
    uint32_t first = u32_at(record + INDICES_AT), count = u32_at(record + INDICES_AT + 4);
    uint32_t base = (uint32_t)source->mesh.vertices.count;
    bool done =
        bsp_holds(file, LUMP_FACE_CORNERS, first, count) &&
        mesh_add_vertices(&source->mesh, work->vertices.items, work->vertices.count, file->error);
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
        done = mesh_add_indexed_face(&source->mesh,
                                     (polygon){.corner_count = 3, .material = material_index},
                                     corners, file->error);
    }
    return done;
}

// Every four vertices of an autosprite are a square. It becomes a billboard with the same centre
// and size.
static bool add_billboards(surface_reader *work, uint32_t material_index,
                           const shader_material *shown)
{
    reader *in = work->level->in;
    bool done = true;
    for (size_t i = 0; done && i + 4 <= work->vertices.count; i += 4) {
        const vertex *corners = work->vertices.items + i;
        clv_vec3 points[] = {corners[0].position, corners[1].position, corners[2].position,
                             corners[3].position};
        clv_vec3 middle = polygon_centre((winding){points, 4});
        double half = vec3_distance(points[0], middle) / sqrt(2) * (1 - shown->billboard_margin);
        if (!(half > 0 && half < LIMIT_BRUSH_COORDINATE)) {
            continue;
        }
        billboard added = {.position = vec3_add(middle, shown->shift),
                           .first_view = (uint32_t)in->source->billboard_views.count,
                           .view_count = 1,
                           .tilts = true};
        memcpy(added.color, corners->color, sizeof added.color);
        float side = (float)(2 * half);
        billboard_view view = {material_index, -side / 2, -side / 2, side, side, false};
        done = source_add_billboard_views(in->source, &view, 1, in->error) &&
               source_add_billboard(in->source, added, in->error);
    }
    return done;
}

// The game gives a script that asks for a lightmap a white one, if the surface has none.
static surface_light light_without_map(const surface_reader *work, const shader_material *shown)
{
    if (work->has_vertex_light) {
        return shown->has_vertex_color ? SURFACE_LIT_AT_VERTICES : SURFACE_UNLIT;
    }
    return shown->takes_lightmap || shown->has_vertex_color ? SURFACE_SHADED : SURFACE_UNLIT;
}

static bool add_surface(void *context, const placed_model *owner, uint32_t index)
{
    surface_reader *work = context;
    bsp_level *level = work->level;
    const uint8_t *record = bsp_record(&level->file, LUMP_FACES, index);
    clv_source *source = level->in->source;
    uint32_t number = u32_at(record), type = u32_at(record + TYPE_AT), mapped = NO_INDEX;
    const uint8_t *named = bsp_record(&level->file, LUMP_TEXTURES, number);
    if (type < TYPE_POLYGON || type > TYPE_TRIANGLES ||
        u32_at(named + QUAKE_3_FLAGS_AT) & FLAG_NO_DRAW) {
        return true; // a flare, or a patch that is only there to be walked on
    }
    g_autofree char *name = g_strndup((const char *)named, NAME_BYTES);
    const shader_material *shown = shader_materials_find(&work->materials, name);
    if (!shown || shown->is_hidden) {
        return shown != NULL;
    }
    bool is_billboard = shown->is_billboard && type != TYPE_PATCH;
    if (shown->takes_lightmap && !is_billboard &&
        !find_lightmap(work, u32_at(record + LIGHTMAP_AT), &mapped)) {
        return false;
    }
    surface_light light = mapped != NO_INDEX ? SURFACE_LIGHTMAPPED : light_without_map(work, shown);
    uint32_t material_index = 0;
    size_t first = source->mesh.vertices.count;
    if (!material_for(work, owner, number, shown, light, &material_index) ||
        !gather_vertices(work, record, shown, light, owner->origin)) {
        return false;
    }
    if (is_billboard) {
        return add_billboards(work, material_index, shown);
    }
    patch curved = {work->vertices.items, u32_at(record + PATCH_SIZE_AT),
                    u32_at(record + PATCH_SIZE_AT + 4), .material = material_index,
                    .is_inside_out = shown->is_inside_out};
    if (type == TYPE_PATCH && (uint64_t)curved.columns * curved.rows > work->vertices.count) {
        return FAIL(level->in->error, CLV_ERROR_FORMAT,
                    "the file is damaged: a patch has too few control points");
    }
    size_t first_polygon = source->mesh.polygons.count;
    bool done = type == TYPE_PATCH
                    ? source_add_patch(source, &curved, level->in->error)
                    : add_triangles(work, record, material_index, shown->is_inside_out);
    // The level's brushes give the solid behind these polygons.
    mesh_set_collision(
        &source->mesh, first_polygon,
        (collision){.thin = true, .passable = !(u32_at(named + CONTENTS_AT) & CONTENTS_SOLID)});
    return done && (mapped == NO_INDEX ||
                    lightmaps_use(&level->lightmaps, mapped, source, first, level->in->error));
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

static clv_plane side_plane(bsp_file *file, uint64_t side)
{
    return bsp_plane(file, u32_at(bsp_record(file, LUMP_BRUSH_SIDES, side)));
}

// A fog fills the box of a brush, whose first sides are those of that box.
static bool add_fog(surface_reader *work, const uint8_t *record)
{
    bsp_file *file = &work->level->file;
    g_autofree char *name = g_strndup((const char *)record, NAME_BYTES);
    const shader_material *shown = shader_materials_find(&work->materials, name);
    uint32_t brush_index = u32_at(record + FOG_BRUSH_AT), visible = u32_at(record + FOG_SIDE_AT);
    if (!shown || shown->fog.density == 0) {
        return shown != NULL;
    }
    fog_volume fog = shown->fog;
    if (brush_index == NO_INDEX) {
        fog.bounds = bsp_model_at(file, 0).bounds; // q3map2's fog for the whole level
    } else {
        uint64_t first = u32_at(bsp_record(file, LUMP_BRUSHES, brush_index));
        for (int axis = 0; axis < BOX_SIDES / 2; axis++) {
            uint64_t side = first + 2 * (uint64_t)axis;
            fog.bounds.min = vec3_with(fog.bounds.min, axis, -side_plane(file, side).offset);
            fog.bounds.max = vec3_with(fog.bounds.max, axis, side_plane(file, side + 1).offset);
        }
        fog.surface = visible == NO_INDEX ? fog.surface : side_plane(file, first + visible);
    }
    double size = vec3_length(fog.bounds.min) + vec3_length(fog.bounds.max) +
                  vec3_length(fog.surface.normal) + fabs(fog.surface.offset);
    bool is_usable = size < 8 * LIMIT_BRUSH_COORDINATE && !box_is_empty(fog.bounds);
    return !file->is_damaged && (!is_usable || ARRAY_PUSH(work->level->in->source->fogs, fog) ||
                                 FAIL_MEMORY(file->error));
}

bool level_add_surfaces(bsp_level *level)
{
    surface_reader work = {.level = level, .has_vertex_light = has_vertex_light(&level->file)};
    shader_materials_open(&work.materials, &level->store);
    work.materials.has_fine_meshes = true;
    bool done = level_add_models(level, add_surface, &work);
    for (size_t i = 0; done && i < MIN(bsp_count(&level->file, LUMP_FOGS), MOST_FOG_VOLUMES); i++) {
        done = add_fog(&work, bsp_record(&level->file, LUMP_FOGS, i));
    }
    shader_materials_close(&work.materials);
    ARRAY_FREE(work.vertices);
    return done;
}
