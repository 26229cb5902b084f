// Drawing a frame's runs of terrain, in as few calls as their order allows.
#include "render/terrain_mesh.h"
#include "terrain_page.h"

enum {
    MOST_RUNS_A_CALL = 256
};

typedef struct run_batch {
    const terrain_run *like; // its first run
    GLsizei count;
    GLsizei index_counts[MOST_RUNS_A_CALL];
    const void *offsets[MOST_RUNS_A_CALL];
    GLint base_vertices[MOST_RUNS_A_CALL];
} run_batch;

static void set_lightmap(const surface_shader *shader, const terrain *ground,
                         const terrain_lightmap *light)
{
    atlas_place place = surface_table_lightmap(shader->table, light->material);
    float rows[4];
    for (int k = 0; k < 2; k++) {
        rows[k] = (float)(light->scale[k] / shader->frame.scale);
        rows[2 + k] = (float)(light->scale[k] * vec3_along(shader->frame.origin, k) +
                              light->offset[k] + (k == 0 ? place.x : place.y));
    }
    glVertexAttrib4fv(4, rows);
    glVertexAttrib1f(5, (float)place.page);
    clv_vec3 first = local_point(&shader->frame, ground->origin);
    clv_vec3 last =
        local_point(&shader->frame, terrain_point(ground, ground->rows, ground->columns, 0));
    glVertexAttrib4f(6, (float)first.x, (float)first.y, (float)last.x, (float)last.y);
}

static void draw_batch(const terrain_mesh *made, const surface_shader *shader, run_batch *batch,
                       frame_stats *stats)
{
    const terrain_run *run = batch->like;
    const terrain *ground = run->pages->ground;
    terrain_pages_bind(run->pages, shader->terrain_programs[shader->pass]);
    glBindVertexArray(run->is_cut ? made->cut_array : made->resident_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER,
                 run->is_cut ? made->index_buffer : made->patterns.buffer.name);
    glVertexAttrib4Nub(2, (GLubyte)(run->color >> 16), (GLubyte)(run->color >> 8),
                       (GLubyte)run->color, 0);
    glVertexAttrib4f(3, (float)ilogb(ground->tile_pixels), !ground->tiles,
                     (float)run->pages->page_words, run->is_cut);
    if (made->source->terrain_lightmaps.count > 0) {
        set_lightmap(shader, ground,
                     &made->source->terrain_lightmaps.items[run->pages - made->pages]);
    }
    glMultiDrawElementsBaseVertex(GL_TRIANGLES, batch->index_counts,
                                  run->is_cut ? GL_UNSIGNED_INT : GL_UNSIGNED_SHORT, batch->offsets,
                                  batch->count, batch->base_vertices);
    stats->draw_calls++;
    batch->count = 0;
}

// `stride` is 1 or -1.
static void draw_runs(const terrain_mesh *made, const surface_shader *shader, size_t first,
                      size_t count, ptrdiff_t stride, frame_stats *stats)
{
    if (count == 0) {
        return;
    }
    surface_shader_switch(shader, true);
    run_batch batch;
    batch.count = 0;
    for (size_t i = 0; i < count; i++) {
        const terrain_run *run = made->runs.items + first + stride * (ptrdiff_t)i;
        if (batch.count > 0 &&
            (batch.count == MOST_RUNS_A_CALL || run->pages != batch.like->pages ||
             run->is_cut != batch.like->is_cut || run->color != batch.like->color)) {
            draw_batch(made, shader, &batch, stats);
        }
        batch.like = batch.count == 0 ? run : batch.like;
        size_t offset = run->indices.first * (run->is_cut ? sizeof(uint32_t) : sizeof(uint16_t));
        batch.offsets[batch.count] = (const void *)offset; // NOLINT(performance-no-int-to-ptr)
        batch.index_counts[batch.count] = (GLsizei)run->indices.count;
        batch.base_vertices[batch.count++] =
            run->is_cut ? 0 : (GLint)run->page_number * PAGE_VERTICES;
        stats->fragments_drawn += run->indices.count / 3;
    }
    draw_batch(made, shader, &batch, stats);
    surface_shader_switch(shader, false);
}

void terrain_mesh_draw(const terrain_mesh *made, const surface_shader *shader, size_t first,
                       size_t end, frame_stats *stats)
{
    draw_runs(made, shader, first, end - first, 1, stats);
}

void terrain_mesh_draw_all(const terrain_mesh *made, const surface_shader *shader,
                           frame_stats *stats)
{
    draw_runs(made, shader, made->runs.count - 1, made->runs.count, -1, stats);
}
