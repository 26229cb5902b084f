// The table in which the shaders look up how a polygon is to be drawn.
//
// Each material, atmosphere and stage has a row. So has each polygon that lies on top of others in
// its plane: its row adds the plane and the layer, by which the shader lifts its depth clear of
// theirs.
#ifndef RENDER_SURFACES_H
#define RENDER_SURFACES_H

#include "draw/local_frame.h"
#include "level/tree.h"
#include "render/atlas.h"

// A line of the table's texture stays within the 1024 texels that OpenGL 3.3 promises.
#define SURFACE_ROWS_PER_LINE 44

// What a row may need of the shaders. Each is a macro there, defined only if some row needs it.
// A row holds the first 24 in a float, and the shaders do not ask it for the others.
// clang-format off
#define SURFACE_FEATURES(X)                                                                        \
    X(TEXTURED) X(LAYERED) X(CUT_OUT) X(KEEPS_LESS) X(KEEPS_EQUAL)                                 \
    X(DISSOLVES) X(MULTIPLIES) X(NEAREST) X(SCROLLS) X(OVERHEAD)                                   \
    X(FRONT_ONLY) X(LIGHTMAPPED) X(SECTOR_LIT) X(OVERBRIGHT) X(GLOWS)                              \
    X(SPHERE_MAPPED) X(REFLECTS) X(DOME) X(PANORAMA) X(CUBE)                                       \
    X(BACK_LIT) X(SKY) X(STAGED) X(PHYSICAL) X(ATMOSPHERES)                                        \
    X(RIPPLES) X(SWAYS) X(AMPLIFIES) X(MAPPED) X(PLAINLY_GLOWS)
// clang-format on

#define FEATURE_ITEM(name) FEATURE_##name,
typedef enum surface_feature {
    SURFACE_FEATURES(FEATURE_ITEM) FEATURE_COUNT
} surface_feature;
#undef FEATURE_ITEM

typedef struct surface_table {
    const clv_scene *scene;
    local_frame frame;
    atlas images;
    GLuint texture;
    uint32_t *row_of_polygon;
    unsigned features; // a bit for each that some row has

    ARRAY(struct surface_row) rows;
    index_array first_use; // for each material and then each stage, where its images start among
                           // the atlas's uses
    ARRAY(struct animated_row) animated;
} surface_table;

static inline bool surface_table_has(const surface_table *table, surface_feature feature)
{
    return table->features >> feature & 1;
}

// `tree` may be NULL. The table is to be freed even if this fails.
bool surface_table_create(surface_table *table, const clv_scene *scene, const clv_tree *tree,
                          const local_frame *frame, clv_error *error);
void surface_table_free(surface_table *table);

// Brings the rows that change with time up to date.
void surface_table_animate(surface_table *table, double time);

// Where the material's lightmap is in the atlas.
atlas_place surface_table_lightmap(const surface_table *table, uint32_t material_index);

#endif
