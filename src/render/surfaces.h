// The table in which the vertex shader looks up how a polygon is to be drawn.
//
// Each material has a row. So has each polygon that lies on top of others in its plane: its row
// adds the plane and the layer, by which the shader lifts its depth clear of theirs.
#ifndef RENDER_SURFACES_H
#define RENDER_SURFACES_H

#include "bsp/tree.h"
#include "render/atlas.h"
#include "render/local_frame.h"

// A line of the table's texture stays within the 1024 texels that OpenGL 3.3 promises.
#define SURFACE_ROWS_A_LINE 200

typedef struct surface_table {
    atlas images;
    GLuint texture;
    uint32_t *row_of_polygon;
    bool has_layers, has_cut_outs, has_skies;
} surface_table;

// `tree` may be NULL. The table is to be freed even if this fails.
bool surface_table_create(surface_table *table, const clv_scene *scene, const clv_tree *tree,
                          const local_frame *frame, clv_error *error);
void surface_table_free(surface_table *table);

#endif
