// The triangles of the terrains that one frame draws.
#ifndef RENDER_TERRAIN_MESH_H
#define RENDER_TERRAIN_MESH_H

#include "render/surface_shader.h"
#include "render/terrain_pages.h"
#include "view/slots.h"

// Triangles of one patch that share a slot.
typedef struct terrain_run {
    uint32_t slot;
    uint32_t first, count;      // of indices
    const terrain_pages *pages; // of its terrain
    GLuint page;
    uint32_t color; // in place of its tiles
} terrain_run;

typedef struct terrain_mesh {
    const clv_source *source;
    terrain_pages *pages; // for each terrain
    size_t terrain_count;
    local_frame frame;
    const surface_table *table; // for the owner to set, since it holds the lightmaps
    coloring colors;
    GLuint vertex_array, vertex_buffer, index_buffer;
    ARRAY(terrain_run) runs; // back to front
    index_array indices;

    patch_array patches;
    ARRAY(struct terrain_vertex) vertices;
    ARRAY(struct slotted_triangle) slotted;
} terrain_mesh;

// The mesh is to be freed even if this fails.
bool terrain_mesh_create(terrain_mesh *made, const clv_scene *scene, const local_frame *frame,
                         clv_error *error);
void terrain_mesh_free(terrain_mesh *made);
size_t terrain_mesh_bytes(const terrain_mesh *made);

// Chooses the frame's triangles. With a finder, which has looked at the same view, they are cut and
// sorted into its slots. Without, all are in slot 0, and front to back within a run.
bool terrain_mesh_fill(terrain_mesh *made, const frame_settings *settings, const clv_view *view,
                       slot_finder *finder, clv_error *error);

// A terrain program must be in use.
void terrain_mesh_draw(const terrain_mesh *made, const terrain_run *run, frame_stats *stats);

// Near runs first, to spare the shading of what they hide.
void terrain_mesh_draw_all(const terrain_mesh *made, const surface_shader *shader,
                           frame_stats *stats);

#endif
