#include "render/surfaces.h"

#include "query/layers.h"

// Larger pages would waste more where the last is nearly empty. This holds an image of 4096 whole.
enum {
    LARGEST_PAGE = 8192
};

// Five texels, which surface.vert reads by number.
typedef struct surface_row {
    float color[4];
    float cutoff, blend, shading, layer;
    float x, y, width, height;
    float page, wrap[2], last_level;
    float plane[4];
} surface_row;

typedef ARRAY(surface_row) row_array;

static surface_row row_for(const material *look, atlas_place place)
{
    return (surface_row){
        .color = {look->color[0], look->color[1], look->color[2], look->opacity},
        .cutoff = look->cutoff,
        .blend = (float)look->blend,
        .shading = look->sky ? 2 : look->unlit,
        .x = (float)place.x,
        .y = (float)place.y,
        .width = (float)place.width,
        .height = (float)place.height,
        .page = (float)place.page,
        .wrap = {(float)look->wrap[0], (float)look->wrap[1]},
        .last_level = (float)place.last_level,
    };
}

static bool add_layered_rows(surface_table *table, const clv_tree *tree, const local_frame *frame,
                             row_array *rows)
{
    size_t count = tree->scene->polygons.count;
    uint8_t *layers = ALLOCATE(uint8_t, count);
    bool done = layers && tree_find_layers(tree, layers);
    for (size_t i = 0; done && i < count; i++) {
        if (layers[i] == 0) {
            continue;
        }
        clv_plane plane = tree->planes.items[i];
        surface_row row = rows->items[table->row_of_polygon[i]];
        row.layer = layers[i];
        vec3_to_floats(plane.normal, row.plane);
        row.plane[3] = (float)(-plane_distance(plane, frame->origin) * frame->scale);
        table->row_of_polygon[i] = (uint32_t)rows->count;
        table->has_layers = true;
        done = ARRAY_PUSH(*rows, row);
    }
    free(layers);
    return done;
}

static bool upload_rows(surface_table *table, row_array *rows)
{
    size_t lines = (rows->count + SURFACE_ROWS_A_LINE - 1) / SURFACE_ROWS_A_LINE;
    while (rows->count < lines * SURFACE_ROWS_A_LINE) {
        if (!ARRAY_PUSH(*rows, (surface_row){.layer = 0})) {
            return false;
        }
    }
    table->texture = gl_texture(GL_TEXTURE_2D, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F,
                 SURFACE_ROWS_A_LINE * sizeof(surface_row) / sizeof(float[4]), (GLsizei)lines, 0,
                 GL_RGBA, GL_FLOAT, rows->items);
    return true;
}

bool surface_table_create(surface_table *table, const clv_scene *scene, const clv_tree *tree,
                          const local_frame *frame, clv_error *error)
{
    *table = (surface_table){0};
    if (!atlas_create(&table->images, scene,
                      (int)lesser(gl_limit(GL_MAX_TEXTURE_SIZE), LARGEST_PAGE), error)) {
        return false;
    }
    row_array rows = {0};
    table->row_of_polygon = ALLOCATE(uint32_t, scene->polygons.count);
    bool done = table->row_of_polygon && ARRAY_RESIZE(rows, scene->materials.count);
    for (size_t i = 0; done && i < scene->materials.count; i++) {
        rows.items[i] = row_for(&scene->materials.items[i], table->images.place_of_material[i]);
        table->has_cut_outs |= rows.items[i].cutoff > 0;
        table->has_skies |= scene->materials.items[i].sky;
    }
    for (size_t i = 0; done && i < scene->polygons.count; i++) {
        table->row_of_polygon[i] = scene->polygons.items[i].material;
    }
    done =
        done && (!tree || add_layered_rows(table, tree, frame, &rows)) && upload_rows(table, &rows);
    ARRAY_FREE(rows);
    return done || FAIL_MEMORY(error);
}

void surface_table_free(surface_table *table)
{
    atlas_free(&table->images);
    glDeleteTextures(1, &table->texture);
    free(table->row_of_polygon);
    *table = (surface_table){0};
}
