#include "render/surfaces.h"

#include "query/layers.h"
#include "scene/motion.h"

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

// Texels, which the shaders read by the numbers in surface.glsl.
typedef struct surface_row {
    float color[4];
    float cutoff, blend, unlit, layer;
    float plane[4];
    float scroll[2], features, lightmap_gain;
    float reflectivity, sky_repeats, spare[2];
    row_image images[SLOT_COUNT];
} surface_row;

typedef struct animated_row {
    uint32_t row, material;
} animated_row;

static bool is_cube(const material *look)
{
    return look->sky && look->sky_shape == SKY_BOX && look->frame_count == SLOT_COUNT;
}

static unsigned features_of(const material *look)
{
    bool tests = material_tests_alpha(look);
    const bool has[FEATURE_COUNT] = {
        [FEATURE_TEXTURED] = look->texture != NO_INDEX,
        [FEATURE_CUT_OUT] = tests,
        [FEATURE_KEEPS_LESS] = look->test == ALPHA_LESS,
        [FEATURE_KEEPS_EQUAL] = look->test == ALPHA_EQUAL,
        [FEATURE_DISSOLVES] = tests && look->dissolved != NO_INDEX,
        [FEATURE_MULTIPLIES] = look->blend == BLEND_MULTIPLY,
        [FEATURE_NEAREST] = look->nearest,
        [FEATURE_SCROLLS] = material_scrolls(look),
        [FEATURE_OVERHEAD] = look->overhead,
        [FEATURE_FRONT_ONLY] = material_is_translucent(look) && !material_shows_back(look),
        [FEATURE_LIGHTMAPPED] = !look->sky && look->lightmap != NO_INDEX,
        [FEATURE_SECTOR_LIT] = !look->sky && look->sector_light,
        [FEATURE_OVERBRIGHT] = look->overbright && !look->sky && look->lightmap == NO_INDEX,
        [FEATURE_GLOWS] = !look->sky && look->glow != NO_INDEX,
        [FEATURE_SPHERE_MAPPED] = look->sphere_mapped,
        [FEATURE_REFLECTS] = !look->sky && look->reflection != NO_INDEX,
        [FEATURE_DOME] = look->sky && look->sky_shape != SKY_PANORAMA && !is_cube(look),
        [FEATURE_PANORAMA] = look->sky && look->sky_shape == SKY_PANORAMA,
        [FEATURE_CUBE] = is_cube(look),
    };
    unsigned bits = 0;
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        bits |= (unsigned)has[i] << i;
    }
    return bits;
}

// Whether a texel's alpha says how much of its colour shows.
static bool weighs_by_alpha(const material *look)
{
    if (look->test != ALPHA_GREATER || look->dissolved != NO_INDEX) {
        return false;
    }
    return look->blend == BLEND_OPAQUE ? look->cutoff > 0 : look->blend != BLEND_PREMULTIPLIED;
}

static bool list_uses(const clv_scene *scene, const material *look, atlas_use_array *uses)
{
    atlas_use own = {look->texture, {look->wrap[0], look->wrap[1]}, weighs_by_alpha(look), true};
    if (is_cube(look) || (look->sky && look->sky_shape == SKY_PANORAMA)) {
        own.wrap[0] = is_cube(look) ? WRAP_CLAMP : WRAP_REPEAT;
        own.wrap[1] = is_cube(look) ? WRAP_CLAMP : WRAP_MIRROR;
    }
    atlas_use named[NAMED_SLOTS] = {
        [SLOT_TEXTURE] = own,
        [SLOT_LIGHTMAP] = {look->lightmap, {WRAP_CLAMP, WRAP_CLAMP}, false, false},
        [SLOT_GLOW] = {look->glow, {own.wrap[0], own.wrap[1]}, true, true},
        [SLOT_REFLECTION] = {look->reflection, {WRAP_CLAMP, WRAP_CLAMP}, false, true},
        [SLOT_DISSOLVED] = {look->dissolved, {own.wrap[0], own.wrap[1]}, false, true},
    };
    bool done = ARRAY_APPEND(*uses, named, COUNT_OF(named));
    for (uint32_t i = 0; done && i < look->frame_count; i++) {
        own.image = scene->frames.items[look->first_frame + i];
        done = ARRAY_PUSH(*uses, own);
    }
    return done;
}

static bool pack_images(surface_table *table, clv_error *error)
{
    const clv_scene *scene = table->scene;
    atlas_use_array uses = {0};
    bool done = true;
    for (size_t i = 0; done && i < scene->materials.count; i++) {
        done = ARRAY_PUSH(table->first_use, (uint32_t)uses.count) &&
               list_uses(scene, &scene->materials.items[i], &uses);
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

static surface_row row_for(const surface_table *table, uint32_t material_index)
{
    const material *look = &table->scene->materials.items[material_index];
    surface_row row = {
        .color = {look->color[0], look->color[1], look->color[2], look->opacity},
        .cutoff = look->cutoff,
        .blend = (float)look->blend,
        .unlit = look->sky || look->unlit || look->sector_light || look->lightmap != NO_INDEX,
        .features = (float)features_of(look),
        .lightmap_gain = look->lightmap_gain,
        .reflectivity = look->reflectivity,
        .sky_repeats = look->sky_repeats,
    };
    for (uint32_t slot = 0; slot < (is_cube(look) ? SLOT_COUNT : NAMED_SLOTS); slot++) {
        row.images[slot] =
            image_at(place_of(table, material_index, is_cube(look) ? NAMED_SLOTS + slot : slot));
    }
    return row;
}

static bool add_row(surface_table *table, surface_row row, uint32_t material_index)
{
    table->features |= (unsigned)row.features;
    animated_row entry = {(uint32_t)table->rows.count, material_index};
    return ARRAY_PUSH(table->rows, row) &&
           (!material_is_animated(&table->scene->materials.items[material_index]) ||
            ARRAY_PUSH(table->animated, entry));
}

static bool add_layered_rows(surface_table *table, const clv_tree *tree, const local_frame *frame)
{
    size_t count = tree->scene->polygons.count;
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

#define LINE_TEXELS (SURFACE_ROWS_A_LINE * sizeof(surface_row) / sizeof(float[4]))

static bool upload_rows(surface_table *table)
{
    size_t lines = (table->rows.count + SURFACE_ROWS_A_LINE - 1) / SURFACE_ROWS_A_LINE;
    while (table->rows.count < lines * SURFACE_ROWS_A_LINE) {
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
    *table = (surface_table){.scene = scene};
    if (!pack_images(table, error)) {
        return false;
    }
    table->row_of_polygon = ALLOCATE(uint32_t, scene->polygons.count);
    bool done = table->row_of_polygon != NULL;
    for (uint32_t i = 0; done && i < scene->materials.count; i++) {
        done = add_row(table, row_for(table, i), i);
    }
    for (size_t i = 0; done && i < scene->polygons.count; i++) {
        table->row_of_polygon[i] = scene->polygons.items[i].material;
    }
    if (!done || (tree && !add_layered_rows(table, tree, frame))) {
        return FAIL_MEMORY(error);
    }
    size_t most = SURFACE_ROWS_A_LINE * (size_t)gl_limit(GL_MAX_TEXTURE_SIZE);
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
    const material *look = &table->scene->materials.items[entry.material];
    surface_row *row = &table->rows.items[entry.row];
    for (size_t i = 0; i < 2; i++) {
        // Whole repeats, of a mirrored texture too, are dropped so that floats suffice.
        double shift = look->scroll[i] * time;
        row->scroll[i] = (float)(look->wrap[i] == WRAP_CLAMP ? shift : fmod(shift, 2));
    }
    row->cutoff = (float)(look->cutoff + (look->last_cutoff - look->cutoff) *
                                             there_and_back(time, look->cutoff_seconds));
    if (material_has_frames(look)) {
        double shown = fmod(floor(time / look->frame_seconds), look->frame_count);
        uint32_t slot = NAMED_SLOTS + (uint32_t)(shown < 0 ? shown + look->frame_count : shown);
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
    size_t first = table->animated.items[0].row / SURFACE_ROWS_A_LINE;
    size_t last = table->animated.items[count - 1].row / SURFACE_ROWS_A_LINE;
    glBindTexture(GL_TEXTURE_2D, table->texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)first, LINE_TEXELS, (GLsizei)(last - first + 1),
                    GL_RGBA, GL_FLOAT, table->rows.items + first * SURFACE_ROWS_A_LINE);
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
