#include "render/terrain_mesh.h"

#include "base/hash.h"
#include "inspect/paint.h"

typedef struct terrain_vertex {
    float position[3];
    float place[3]; // see terrain.vert
} terrain_vertex;

typedef struct slotted_triangle {
    uint32_t slot, sequence;
    uint32_t corners[3];
} slotted_triangle;

// A patch on its way into the mesh.
typedef struct meshed_patch {
    terrain_pages *pages;
    const terrain_page *page;
    uint32_t first_vertex;
    clv_vec3 nodes[PATCH_NODES];
    uint32_t corners[PATCH_CORNERS];
    size_t corner_count;
} meshed_patch;

bool terrain_mesh_create(terrain_mesh *made, const clv_scene *scene, const local_frame *frame,
                         clv_error *error)
{
    *made = (terrain_mesh){.source = scene->source,
                           .pages = ALLOCATE(terrain_pages, scene->source->terrains.count),
                           .frame = *frame};
    glGenVertexArrays(1, &made->vertex_array);
    glBindVertexArray(made->vertex_array);
    glGenBuffers(1, &made->vertex_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, made->vertex_buffer);
    glGenBuffers(1, &made->index_buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, made->index_buffer);
    GL_ATTRIBUTE(0, 3, GL_FLOAT, terrain_vertex, position);
    GL_ATTRIBUTE(1, 3, GL_FLOAT, terrain_vertex, place);
    bool done = made->pages || FAIL_MEMORY(error);
    while (done && made->terrain_count < made->source->terrains.count) {
        size_t i = made->terrain_count++;
        done = terrain_pages_create(&made->pages[i], made->source, &made->source->terrains.items[i],
                                    error);
    }
    return done;
}

size_t terrain_mesh_bytes(const terrain_mesh *made)
{
    size_t bytes = 0;
    for (size_t i = 0; i < made->terrain_count; i++) {
        bytes += terrain_pages_bytes(&made->pages[i]);
    }
    return bytes;
}

void terrain_mesh_free(terrain_mesh *made)
{
    for (size_t i = 0; i < made->terrain_count; i++) {
        terrain_pages_free(&made->pages[i]);
    }
    free(made->pages);
    glDeleteVertexArrays(1, &made->vertex_array);
    glDeleteBuffers(1, &made->vertex_buffer);
    glDeleteBuffers(1, &made->index_buffer);
    ARRAY_FREE(made->runs);
    ARRAY_FREE(made->indices);
    ARRAY_FREE(made->patches);
    ARRAY_FREE(made->vertices);
    ARRAY_FREE(made->slotted);
}

static bool add_vertex(terrain_mesh *made, const meshed_patch *meshed, clv_vec3 point)
{
    const terrain_page *page = meshed->page;
    grid_point at = terrain_grid_point(meshed->pages->ground, point);
    terrain_vertex added = {.place = {(float)((at.column - page->block.column) / page->step),
                                      (float)((at.row - page->block.row) / page->step),
                                      (float)page->step}};
    vec3_to_floats(local_point(&made->frame, point), added.position);
    return ARRAY_PUSH(made->vertices, added);
}

// The inspector's colours treat a patch as a fragment, and its quadtree as the tree.
static uint32_t color_of_run(const terrain_mesh *made, const meshed_patch *meshed)
{
    terrain_block block = meshed->page->block;
    uint64_t name = hash_mix((uint64_t)block.row << 32 | block.column, hash_mix(0, block.level));
    return made->colors == COLOR_BY_FRAGMENT ? color_of_number((uint32_t)name)
           : made->colors == COLOR_BY_DEPTH
               ? color_of_share(1 - block.level / greater(meshed->pages->ground->top_level, 1))
               : NEUTRAL_COLOR;
}

// Starts a run and reserves room for its indices, which the caller then adds.
static bool open_run(terrain_mesh *made, const meshed_patch *meshed, uint32_t slot, size_t count)
{
    terrain_run run = {slot,          (uint32_t)made->indices.count, (uint32_t)count,
                       meshed->pages, meshed->page->texture,         color_of_run(made, meshed)};
    return ARRAY_PUSH(made->runs, run) && ARRAY_RESERVE(made->indices, made->indices.count + count);
}

static bool add_whole(terrain_mesh *made, const meshed_patch *meshed, uint32_t slot,
                      bool front_to_back)
{
    bool done = open_run(made, meshed, slot, meshed->corner_count);
    for (size_t i = 0; done && i < meshed->corner_count; i += 3) {
        const uint32_t *corners =
            meshed->corners + (front_to_back ? meshed->corner_count - 3 - i : i);
        for (size_t k = 0; k < 3; k++) {
            made->indices.items[made->indices.count++] = meshed->first_vertex + corners[k];
        }
    }
    return done;
}

static bool add_slotted(terrain_mesh *made, uint32_t slot, uint32_t a, uint32_t b, uint32_t c)
{
    slotted_triangle added = {slot, (uint32_t)made->slotted.count, {a, b, c}};
    return ARRAY_PUSH(made->slotted, added);
}

static bool slot_triangle(terrain_mesh *made, const meshed_patch *meshed, const uint32_t *corners,
                          slot_finder *finder)
{
    clv_vec3 triangle[] = {meshed->nodes[corners[0]], meshed->nodes[corners[1]],
                           meshed->nodes[corners[2]]};
    bool done = slot_finder_cut(finder, triangle);
    if (done && finder->parts.count == 1) {
        uint32_t first = meshed->first_vertex;
        return add_slotted(made, finder->parts.items[0].slot, first + corners[0],
                           first + corners[1], first + corners[2]);
    }
    for (size_t i = 0; done && i < finder->parts.count; i++) {
        slotted_part part = finder->parts.items[i];
        uint32_t hub = (uint32_t)made->vertices.count;
        for (uint32_t k = 0; done && k < part.point_count; k++) {
            done = add_vertex(made, meshed, finder->points.items[part.first_point + k]) &&
                   (k < 2 || add_slotted(made, part.slot, hub, hub + k - 1, hub + k));
        }
    }
    return done;
}

static int by_slot_then(uint32_t slot, uint32_t other_slot, uint32_t sequence,
                        uint32_t other_sequence)
{
    return slot != other_slot ? (slot > other_slot) - (slot < other_slot)
                              : (sequence > other_sequence) - (sequence < other_sequence);
}

static int compare_triangles(const void *a, const void *b)
{
    const slotted_triangle *first = a, *second = b;
    return by_slot_then(first->slot, second->slot, first->sequence, second->sequence);
}

static int compare_runs(const void *a, const void *b)
{
    const terrain_run *first = a, *second = b;
    return by_slot_then(first->slot, second->slot, first->first, second->first);
}

// For a patch that spans several slots: cuts each triangle into its slots, and makes a run of each
// slot's triangles in their back-to-front order.
static bool add_by_triangle(terrain_mesh *made, const meshed_patch *meshed, slot_finder *finder)
{
    made->slotted.count = 0;
    for (size_t i = 0; i < meshed->corner_count; i += 3) {
        if (!slot_triangle(made, meshed, meshed->corners + i, finder)) {
            return false;
        }
    }
    slotted_triangle *first = made->slotted.items, *end = first + made->slotted.count;
    qsort(first, made->slotted.count, sizeof *first, compare_triangles);
    bool done = true;
    for (const slotted_triangle *at = first; done && at < end; at++) {
        done = ((at > first && at->slot == at[-1].slot) || open_run(made, meshed, at->slot, 0)) &&
               ARRAY_APPEND(made->indices, at->corners, COUNT_OF(at->corners));
        if (done) {
            made->runs.items[made->runs.count - 1].count += 3;
        }
    }
    return done;
}

static bool add_patch(terrain_mesh *made, const terrain_patch *patch, const clv_view *view,
                      slot_finder *finder)
{
    meshed_patch meshed;
    meshed.pages = &made->pages[patch->terrain];
    meshed.page = terrain_page_of(meshed.pages, patch);
    const terrain *ground = meshed.pages->ground;
    meshed.first_vertex = (uint32_t)made->vertices.count;
    if (!meshed.page) {
        return false;
    }
    const float *heights = meshed.page->heights;
    meshed.corner_count = terrain_patch_triangles(ground, patch, heights, view, meshed.corners);
    if (meshed.corner_count == 0) {
        return true;
    }
    for (uint32_t y = 0, i = 0; y <= patch->rows; y++) {
        for (uint32_t x = 0; x <= patch->columns; x++, i++) {
            meshed.nodes[i] = terrain_point(ground, patch_row(ground, patch, y),
                                            patch_column(ground, patch, x), heights[i]);
            if (!add_vertex(made, &meshed, meshed.nodes[i])) {
                return false;
            }
        }
    }
    uint32_t slot = finder ? slot_of_box(finder, patch->box) : 0;
    return slot == NO_INDEX ? add_by_triangle(made, &meshed, finder)
                            : add_whole(made, &meshed, slot, !finder);
}

bool terrain_mesh_fill(terrain_mesh *made, const frame_settings *settings, const clv_view *view,
                       slot_finder *finder, clv_error *error)
{
    for (size_t i = 0; i < made->terrain_count; i++) {
        terrain_pages_trim(&made->pages[i]);
    }
    made->runs.count = made->indices.count = made->vertices.count = 0;
    made->colors = settings->inspection.colors;
    bool done = terrain_patches_of_frame(made->source, settings, view, &made->patches);
    for (size_t i = 0; done && i < made->patches.count; i++) {
        done = add_patch(made, &made->patches.items[i], view, finder);
    }
    if (!done) {
        return FAIL_MEMORY(error);
    }
    if (made->runs.count > 0) {
        qsort(made->runs.items, made->runs.count, sizeof(terrain_run), compare_runs);
    }
    glBindVertexArray(made->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, made->vertex_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(made->vertices.count * sizeof(terrain_vertex)),
                 made->vertices.items, GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(made->indices.count * sizeof(uint32_t)),
                 made->indices.items, GL_STREAM_DRAW);
    return true;
}

static void set_lightmap(const terrain_mesh *made, const terrain_lightmap *light)
{
    atlas_place place = surface_table_lightmap(made->table, light->material);
    float rows[4];
    for (int k = 0; k < 2; k++) {
        rows[k] = (float)(light->scale[k] / made->frame.scale);
        rows[2 + k] = (float)(light->scale[k] * vec3_along(made->frame.origin, k) +
                              light->offset[k] + (k == 0 ? place.x : place.y));
    }
    glVertexAttrib4fv(4, rows);
    glVertexAttrib1f(5, (float)place.page);
}

void terrain_mesh_draw(const terrain_mesh *made, const terrain_run *run, frame_stats *stats)
{
    glActiveTexture(GL_TEXTURE0 + UNIT_TERRAIN_ATLAS);
    glBindTexture(GL_TEXTURE_2D_ARRAY, run->pages->atlas_tiles);
    glActiveTexture(GL_TEXTURE0 + UNIT_TERRAIN_PAGE);
    glBindTexture(GL_TEXTURE_2D, run->page);
    glActiveTexture(GL_TEXTURE0 + UNIT_SCRATCH);
    glBindVertexArray(made->vertex_array);
    glVertexAttrib4Nub(2, (GLubyte)(run->color >> 16), (GLubyte)(run->color >> 8),
                       (GLubyte)run->color, 0);
    const terrain *ground = run->pages->ground;
    glVertexAttrib1f(3, ground->tiles ? -1 : (float)ilogb(ground->tile_pixels));
    if (made->source->terrain_lightmaps.count > 0) {
        set_lightmap(made, &made->source->terrain_lightmaps.items[run->pages - made->pages]);
    }
    stats->draw_calls += gl_draw_indices(GL_TRIANGLES, run->first, run->first + run->count);
    stats->fragments_drawn += run->count / 3;
}

void terrain_mesh_draw_all(const terrain_mesh *made, const surface_shader *shader,
                           frame_stats *stats)
{
    surface_shader_switch(shader, made->runs.count > 0);
    for (size_t i = made->runs.count; i-- > 0;) {
        terrain_mesh_draw(made, &made->runs.items[i], stats);
    }
    surface_shader_switch(shader, false);
}
