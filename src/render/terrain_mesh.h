// The triangles of the terrains that one frame draws.
//
// A whole patch is resident: it is drawn from its page and a shared index list, and costs no
// upload. Only a patch that the tree cuts is built again for each frame.
#ifndef RENDER_TERRAIN_MESH_H
#define RENDER_TERRAIN_MESH_H

#include "render/surface_shader.h"
#include "render/terrain_patterns.h"
#include "render/terrain_sky.h"
#include "view/slots.h"

// Triangles of one patch that share a slot.
typedef struct terrain_run {
    uint32_t slot, sequence;
    index_range indices;        // among the patterns or, if it is cut, the frame's own
    const terrain_pages *pages; // of its terrain
    uint32_t page_number;
    uint32_t color; // in place of its tiles
    bool is_cut;
} terrain_run;

typedef struct terrain_mesh {
    const clv_source *source;
    terrain_pages *pages; // for each terrain
    size_t terrain_count;
    terrain_patterns patterns;
    terrain_sky sky;
    local_frame frame;
    coloring colors;
    GLuint resident_array, cut_array, vertex_buffer, index_buffer;
    ARRAY(terrain_run) runs; // back to front
    size_t triangle_count;

    patch_array patches;
    index_array indices; // of the cut patches
    ARRAY(struct terrain_vertex) vertices;
    ARRAY(struct slotted_triangle) slotted;
} terrain_mesh;

// The mesh is to be freed even if this fails.
bool terrain_mesh_create(terrain_mesh *made, const clv_scene *scene, const local_frame *frame,
                         clv_error *error);
void terrain_mesh_free(terrain_mesh *made);
size_t terrain_mesh_bytes(const terrain_mesh *made);

// Chooses the frame's triangles. With a finder, which has looked at the same view, they are cut and
// sorted into its slots. Without, all are in slot 0, and roughly front to back within a run.
bool terrain_mesh_fill(terrain_mesh *made, const frame_settings *settings, const clv_view *view,
                       slot_finder *finder, clv_error *error);

// Draws the runs from `first` up to `end`, back to front.
void terrain_mesh_draw(const terrain_mesh *made, const surface_shader *shader, size_t first,
                       size_t end, frame_stats *stats);

// Near runs first, to spare the shading of what they hide.
void terrain_mesh_draw_all(const terrain_mesh *made, const surface_shader *shader,
                           frame_stats *stats);

#endif
