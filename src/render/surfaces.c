#include "render/surfaces.h"

#include "source/stages.h"
#include "view/coplanar.h"

#define BIT(name) (1U << FEATURE_##name)
#define ROW_FEATURES (BIT(ATMOSPHERES) - 1)
_Static_assert(ROW_FEATURES < 1 << 24, "a float holds them exactly");

// Larger pages would waste more where the last is nearly empty. This holds an image of 4096 whole.
enum {
    LARGEST_PAGE = 8192
};

// A material's images. Its frames follow these in the atlas's uses. A sky box fills all six slots.
enum {
    SLOT_TEXTURE,
    SLOT_LIGHTMAP,
    SLOT_GLOW,
    SLOT_REFLECTION,
    SLOT_DISSOLVED,
    NAMED_SLOTS,
    SLOT_COUNT = 6,
};

typedef struct row_image {
    float x, y, width, height;
    float page, wrap[2], last_level;
} row_image;

// A row of the table. Each four floats are a texel, which the shaders read by its number in
// surface.glsl.
typedef struct surface_row {
    float color[4];
    float cutoff, blend, unlit, layer;
    float plane[4];
    float scroll[2], features, lightmap_gain;
    float reflectivity, sky_repeats, sky_rows, lightmap_back;
    row_image images[SLOT_COUNT];
    float first_stage, stage_count, stage_gain, unused;
    float metallic, roughness, transmission, glass_opacity;
    float specular[3], is_clear;
    float sway_shape, sway_base, sway_amplitude, sway_phase;
    float sway_direction[3], sway_spread;
    float ripple, ripple_phase, sway_per_u, spare;
} surface_row;

// The start of a stage's row, as stages.glsl reads it.
typedef struct stage_row {
    float color[4];
    float cutoff, test, source, destination;
    float coordinates, color_tint, opacity_tint, is_masked;
    float uv[2][4];
    row_image image;
    float waves[2][4];
    float cloud_height, role;
} stage_row;

typedef struct animated_row {
    uint32_t row, material; // which is NO_INDEX for a stage
} animated_row;

static bool is_cube(const clv_material *material)
{
    return material->sky && material->sky_shape == CLV_SKY_BOX &&
           material->frame_count == SLOT_COUNT;
}

// The material without the members that its stages take the place of.
static clv_material drawn_material(const clv_source *source, size_t index)
{
    clv_material own = source->materials.items[index];
    own.physical &= !own.unlit && !own.sky && !own.sector_light && own.lightmap == NO_INDEX;
    own.stage_count = source->materials.items[index].physical && !own.physical ? 0
                      : own.stage_count < CLV_MOST_STAGES                      ? own.stage_count
                                                                               : CLV_MOST_STAGES;
    if (!material_is_staged(&own) || is_cube(&own)) {
        return own;
    }
    own.color[0] = own.color[1] = own.color[2] = own.opacity = 1;
    own.texture = own.glow = own.reflection = own.dissolved = NO_INDEX;
    own.frame_count = 0;
    own.cutoff = own.cutoff_seconds = own.scroll[0] = own.scroll[1] = 0;
    own.test = CLV_ALPHA_GREATER;
    own.blend = material_is_translucent(&own) ? CLV_BLEND_ALPHA : CLV_BLEND_OPAQUE;
    own.sphere_mapped = own.overbright = false;
    return own;
}

static unsigned features_of(const clv_material *material)
{
    bool tests = material_tests_alpha(material);
    const bool has[FEATURE_COUNT] = {
        [FEATURE_TEXTURED] = material->texture != NO_INDEX,
        [FEATURE_CUT_OUT] = tests,
        [FEATURE_KEEPS_LESS] = material->test == CLV_ALPHA_LESS,
        [FEATURE_KEEPS_EQUAL] = material->test == CLV_ALPHA_EQUAL,
        [FEATURE_DISSOLVES] = tests && material->dissolved != NO_INDEX,
        [FEATURE_MULTIPLIES] = material->blend == CLV_BLEND_MULTIPLY,
        [FEATURE_NEAREST] = material->nearest,
        [FEATURE_SCROLLS] = material_scrolls(material) || material->uv_offset[0] != 0 ||
                            material->uv_offset[1] != 0,
        [FEATURE_OVERHEAD] = material->overhead,
        [FEATURE_FRONT_ONLY] = material_is_translucent(material) && !material_shows_back(material),
        [FEATURE_LIGHTMAPPED] = !material->sky && material->lightmap != NO_INDEX,
        [FEATURE_BACK_LIT] = material->lightmap_back != 0,
        [FEATURE_SECTOR_LIT] = !material->sky && material->sector_light,
        [FEATURE_OVERBRIGHT] =
            material->overbright && !material->sky && material->lightmap == NO_INDEX,
        [FEATURE_GLOWS] = !material->sky && material->glow != NO_INDEX,
        [FEATURE_SPHERE_MAPPED] = material->sphere_mapped,
        [FEATURE_REFLECTS] = !material->sky && material->reflection != NO_INDEX,
        [FEATURE_DOME] = material->sky && material->sky_shape != CLV_SKY_PANORAMA &&
                         !is_cube(material) && !material_is_staged(material),
        [FEATURE_PANORAMA] = material->sky && material->sky_shape == CLV_SKY_PANORAMA,
        [FEATURE_CUBE] = is_cube(material),
        [FEATURE_SKY] = material->sky,
        [FEATURE_STAGED] = material_is_staged(material),
        [FEATURE_PHYSICAL] = material->physical,
        [FEATURE_MAPPED] = material->physical && material->stage_count > 0,
        [FEATURE_PLAINLY_GLOWS] = !material->physical && material->glow != NO_INDEX,
        [FEATURE_RIPPLES] = material->ripple != 0,
        [FEATURE_SWAYS] = material_sways(material),
    };
    unsigned bits = 0;
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        bits |= (unsigned)has[i] << i;
    }
    return bits;
}

// What the material needs of the whole frame, and not of its own row.
static unsigned blending_features(const clv_source *source, const clv_material *material)
{
    if (!material_is_translucent(material)) {
        return 0;
    }
    if (!material_is_staged(material)) {
        return material->physical && material->transmission > 0 ? BIT(MULTIPLIES) : 0;
    }
    bool amplifies =
        stages_amplify(source->stages.items + material->first_stage, material->stage_count);
    return BIT(MULTIPLIES) | (amplifies ? BIT(AMPLIFIES) : 0);
}

// Whether a texel's alpha says how much of its colour shows.
static bool weighs_by_alpha(const clv_material *material)
{
    if (material->test != CLV_ALPHA_GREATER || material->dissolved != NO_INDEX) {
        return false;
    }
    return material->blend == CLV_BLEND_OPAQUE ? material->cutoff > 0
                                               : material->blend != CLV_BLEND_PREMULTIPLIED;
}

static bool list_uses(const clv_scene *scene, const clv_material *material, atlas_use_array *uses)
{
    atlas_use own = {
        material->texture, {material->wrap[0], material->wrap[1]}, weighs_by_alpha(material), true};
    if (is_cube(material) || (material->sky && material->sky_shape == CLV_SKY_PANORAMA)) {
        own.wrap[0] = is_cube(material) ? CLV_WRAP_CLAMP : CLV_WRAP_REPEAT;
        own.wrap[1] = is_cube(material) ? CLV_WRAP_CLAMP : CLV_WRAP_MIRROR;
    }
    atlas_use named[NAMED_SLOTS] = {
        [SLOT_TEXTURE] = own,
        [SLOT_LIGHTMAP] = {material->lightmap, {CLV_WRAP_CLAMP, CLV_WRAP_CLAMP}, false, false},
        [SLOT_GLOW] = {material->glow, {own.wrap[0], own.wrap[1]}, true, true},
        [SLOT_REFLECTION] = {material->reflection, {CLV_WRAP_CLAMP, CLV_WRAP_CLAMP}, false, true},
        [SLOT_DISSOLVED] = {material->dissolved, {own.wrap[0], own.wrap[1]}, false, true},
    };
    bool done = ARRAY_APPEND(*uses, named, COUNT_OF(named));
    for (uint32_t i = 0; done && i < material->frame_count; i++) {
        own.image = scene->source->frames.items[material->first_frame + i];
        done = ARRAY_PUSH(*uses, own);
    }
    return done;
}

static bool list_stage_uses(const clv_source *source, const clv_stage *stage, atlas_use_array *uses)
{
    atlas_use own = {stage->texture, {stage->wrap[0], stage->wrap[1]}, false, true};
    bool done = stage->frame_count > 0 || ARRAY_PUSH(*uses, own);
    for (uint32_t i = 0; done && i < stage->frame_count; i++) {
        own.image = source->frames.items[stage->first_frame + i];
        done = ARRAY_PUSH(*uses, own);
    }
    return done;
}

static bool pack_images(surface_table *table, clv_error *error)
{
    const clv_scene *scene = table->scene;
    atlas_use_array uses = {0};
    bool done = true;
    for (size_t i = 0; done && i < scene->source->materials.count; i++) {
        clv_material drawn = drawn_material(scene->source, i);
        done =
            ARRAY_PUSH(table->first_use, (uint32_t)uses.count) && list_uses(scene, &drawn, &uses);
    }
    for (size_t i = 0; done && i < scene->source->stages.count; i++) {
        done = ARRAY_PUSH(table->first_use, (uint32_t)uses.count) &&
               list_stage_uses(scene->source, &scene->source->stages.items[i], &uses);
    }
    done = (done || FAIL_MEMORY(error)) &&
           atlas_create(&table->images, scene, &uses,
                        (int)lesser(gl_limit(GL_MAX_TEXTURE_SIZE), LARGEST_PAGE), error);
    ARRAY_FREE(uses);
    return done;
}

static atlas_place place_of(const surface_table *table, uint32_t material_index, uint32_t slot)
{
    return table->images.place_of_use[table->first_use.items[material_index] + slot];
}

atlas_place surface_table_lightmap(const surface_table *table, uint32_t material_index)
{
    return place_of(table, material_index, SLOT_LIGHTMAP);
}

static row_image image_at(atlas_place place)
{
    return (row_image){.x = (float)place.x,
                       .y = (float)place.y,
                       .width = (float)place.width,
                       .height = (float)place.height,
                       .page = (float)place.page,
                       .wrap = {(float)place.wrap[0], (float)place.wrap[1]},
                       .last_level = (float)place.last_level};
}

static size_t first_stage_row(const clv_source *source)
{
    return source->materials.count + source->atmospheres.count;
}

static void set_sway(surface_row *row, const clv_material *material, const local_frame *frame)
{
    row->sway_shape = (float)material->sway.shape;
    row->sway_base = (float)(material->sway.base * frame->scale);
    row->sway_amplitude = (float)(material->sway.amplitude * frame->scale);
    memcpy(row->sway_direction, material->sway_direction, sizeof row->sway_direction);
    row->sway_spread = (float)(material->sway_spread / frame->scale);
    row->sway_per_u = material->sway_per_u;
}

static surface_row row_for(const surface_table *table, const clv_material *material,
                           uint32_t material_index)
{
    surface_row row = {
        .color = {material->color[0], material->color[1], material->color[2], material->opacity},
        .cutoff = material->cutoff,
        .blend = (float)material->blend,
        .unlit = material->sky || material->unlit || material->sector_light ||
                 material->lightmap != NO_INDEX,
        .features = (float)(features_of(material) & ROW_FEATURES),
        .lightmap_gain = material->lightmap_gain,
        .reflectivity = material->reflectivity,
        .sky_repeats = material->sky_repeats,
        .sky_rows = material->sky_rows,
        .lightmap_back = material->lightmap_back,
        .scroll = {material->uv_offset[0], material->uv_offset[1]},
        .first_stage = (float)(first_stage_row(table->scene->source) + material->first_stage),
        .stage_count = (float)material->stage_count,
        .stage_gain = 1 + fmaxf(material->headroom, 0),
        .metallic = material->metallic,
        .roughness = material->roughness,
        .transmission = material->transmission,
        .glass_opacity = material->glass_opacity > 0 ? material->glass_opacity : 1,
        .specular = {material->specular[0], material->specular[1], material->specular[2]},
        .is_clear = material->is_clear,
        .ripple = material->ripple,
    };
    if (material_sways(material)) {
        set_sway(&row, material, &table->frame);
    }
    for (uint32_t slot = 0; slot < (is_cube(material) ? SLOT_COUNT : NAMED_SLOTS); slot++) {
        row.images[slot] = image_at(
            place_of(table, material_index, is_cube(material) ? NAMED_SLOTS + slot : slot));
    }
    return row;
}

static bool add_row(surface_table *table, surface_row row, uint32_t material_index)
{
    animated_row entry = {(uint32_t)table->rows.count, material_index};
    return ARRAY_PUSH(table->rows, row) &&
           (!material_is_animated(&table->scene->source->materials.items[material_index]) ||
            ARRAY_PUSH(table->animated, entry));
}

// The atmospheres' rows follow the materials', and use only their first two texels.
static bool add_atmosphere_rows(surface_table *table)
{
    const clv_source *source = table->scene->source;
    bool done = true;
    for (size_t i = 0; done && i < source->atmospheres.count; i++) {
        surface_row row = {0};
        memcpy(&row, &source->atmospheres.items[i], sizeof(atmosphere));
        table->features |= 1U << FEATURE_ATMOSPHERES;
        done = ARRAY_PUSH(table->rows, row);
    }
    return done;
}

static bool add_material_row(surface_table *table, uint32_t index)
{
    clv_material drawn = drawn_material(table->scene->source, index);
    table->features |= features_of(&drawn) | blending_features(table->scene->source, &drawn);
    return add_row(table, row_for(table, &drawn, index), index);
}

static void set_stage_row(surface_table *table, size_t row, double time)
{
    const clv_source *source = table->scene->source;
    size_t index = row - first_stage_row(source);
    const clv_stage *stage = &source->stages.items[index];
    stage_row made = {.cutoff = stage->cutoff,
                      .test = (float)stage->test,
                      .source = (float)stage->source,
                      .destination = (float)stage->destination,
                      .coordinates = (float)stage->coordinates,
                      .color_tint = (float)stage->color_tint,
                      .opacity_tint = (float)stage->opacity_tint,
                      .is_masked = stage->is_masked,
                      .image = image_at(place_of(table, (uint32_t)(source->materials.count + index),
                                                 stage_frame_at(stage, time))),
                      .cloud_height = stage->cloud_height,
                      .role = (float)stage->role};
    stage_color_at(stage, time, made.color);
    uv_map map = stage_uv_at(stage, time);
    for (size_t i = 0; i < 8; i++) {
        made.uv[i / 4][i % 4] = (float)map.rows[i / 4][i % 4];
        made.waves[i / 4][i % 4] = (float)map.waves[i / 4][i % 4];
    }
    memcpy(&table->rows.items[row], &made, sizeof made);
}

static bool add_stage_rows(surface_table *table)
{
    const clv_source *source = table->scene->source;
    for (size_t i = 0; i < source->stages.count; i++) {
        animated_row entry = {(uint32_t)table->rows.count, NO_INDEX};
        if (!ARRAY_PUSH(table->rows, (surface_row){.layer = 0}) ||
            (source->stages.items[i].role == CLV_STAGE_BLENDED &&
             !ARRAY_PUSH(table->animated, entry))) {
            return false;
        }
        set_stage_row(table, entry.row, 0);
    }
    return true;
}

static bool add_layered_rows(surface_table *table, const clv_tree *tree, const local_frame *frame)
{
    size_t count = tree->scene->mesh.polygons.count;
    uint8_t *layers = ALLOCATE(uint8_t, count);
    bool done = layers && tree_find_layers(tree, layers);
    for (size_t i = 0; done && i < count; i++) {
        if (layers[i] == 0) {
            continue;
        }
        clv_plane plane = tree->planes.items[i];
        uint32_t material_index = table->row_of_polygon[i];
        surface_row row = table->rows.items[material_index];
        row.layer = layers[i];
        vec3_to_floats(plane.normal, row.plane);
        row.plane[3] = (float)(-plane_distance(plane, frame->origin) * frame->scale);
        table->row_of_polygon[i] = (uint32_t)table->rows.count;
        table->features |= 1U << FEATURE_LAYERED;
        done = add_row(table, row, material_index);
    }
    free(layers);
    return done;
}

#define LINE_TEXELS (SURFACE_ROWS_PER_LINE * sizeof(surface_row) / sizeof(float[4]))

static bool upload_rows(surface_table *table)
{
    size_t lines = (table->rows.count + SURFACE_ROWS_PER_LINE - 1) / SURFACE_ROWS_PER_LINE;
    while (table->rows.count < lines * SURFACE_ROWS_PER_LINE) {
        if (!ARRAY_PUSH(table->rows, (surface_row){.layer = 0})) {
            return false;
        }
    }
    table->texture = gl_texture(GL_TEXTURE_2D, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, LINE_TEXELS, (GLsizei)lines, 0, GL_RGBA, GL_FLOAT,
                 table->rows.items);
    if (table->animated.count == 0) {
        ARRAY_FREE(table->rows);
    }
    return true;
}

bool surface_table_create(surface_table *table, const clv_scene *scene, const clv_tree *tree,
                          const local_frame *frame, clv_error *error)
{
    *table = (surface_table){.scene = scene, .frame = *frame};
    if (!pack_images(table, error)) {
        return false;
    }
    table->row_of_polygon = ALLOCATE(uint32_t, scene->mesh.polygons.count);
    bool done = table->row_of_polygon != NULL;
    for (uint32_t i = 0; done && i < scene->source->materials.count; i++) {
        done = add_material_row(table, i);
    }
    for (size_t i = 0; done && i < scene->mesh.polygons.count; i++) {
        table->row_of_polygon[i] = scene->mesh.polygons.items[i].material;
    }
    if (!done || !add_atmosphere_rows(table) || !add_stage_rows(table) ||
        (tree && !add_layered_rows(table, tree, frame))) {
        return FAIL_MEMORY(error);
    }
    size_t most = SURFACE_ROWS_PER_LINE * (size_t)gl_limit(GL_MAX_TEXTURE_SIZE);
    if (table->rows.count > most) {
        return FAIL(error, CLV_ERROR_LIMIT,
                    "the level has %zu materials and faces that lie on others, and the driver "
                    "holds %zu; merge materials or remove doubled faces",
                    table->rows.count, most);
    }
    return upload_rows(table) || FAIL_MEMORY(error);
}

static void animate_row(surface_table *table, animated_row entry, double time)
{
    if (entry.material == NO_INDEX) {
        set_stage_row(table, entry.row, time);
        return;
    }
    clv_material drawn = drawn_material(table->scene->source, entry.material), *material = &drawn;
    surface_row *row = &table->rows.items[entry.row];
    clv_vec3 origin = table->frame.origin;
    row->sway_phase = (float)fmod(material->sway.phase + material->sway.frequency * time +
                                      material->sway_spread * (origin.x + origin.y + origin.z),
                                  1);
    row->ripple_phase = (float)fmod(time, radians(360));
    for (size_t i = 0; i < 2; i++) {
        row->scroll[i] = material->uv_offset[i] + material_scroll_at(material, i, time);
    }
    row->cutoff = material_cutoff_at(material, time);
    if (material_has_frames(material)) {
        uint32_t slot = NAMED_SLOTS + material_frame_at(material, time);
        row->images[SLOT_TEXTURE] = image_at(place_of(table, entry.material, slot));
    }
}

void surface_table_animate(surface_table *table, double time)
{
    size_t count = table->animated.count;
    if (count == 0) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        animate_row(table, table->animated.items[i], time);
    }
    size_t first = table->animated.items[0].row / SURFACE_ROWS_PER_LINE;
    size_t last = table->animated.items[count - 1].row / SURFACE_ROWS_PER_LINE;
    glBindTexture(GL_TEXTURE_2D, table->texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)first, LINE_TEXELS, (GLsizei)(last - first + 1),
                    GL_RGBA, GL_FLOAT, table->rows.items + first * SURFACE_ROWS_PER_LINE);
}

void surface_table_free(surface_table *table)
{
    atlas_free(&table->images);
    glDeleteTextures(1, &table->texture);
    free(table->row_of_polygon);
    ARRAY_FREE(table->rows);
    ARRAY_FREE(table->first_use);
    ARRAY_FREE(table->animated);
    *table = (surface_table){0};
}
