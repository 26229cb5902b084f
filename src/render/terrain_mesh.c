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

// A patch on its way into the mesh. Only one that is cut has vertices there.
typedef struct meshed_patch {
    terrain_pages *pages;
    const terrain_page *page;
    uint32_t first_vertex;
    clv_vec3 nodes[PATCH_NODES];
} meshed_patch;

bool terrain_mesh_create(terrain_mesh *made, const clv_scene *scene, const local_frame *frame,
                         clv_error *error)
{
    *made = (terrain_mesh){.source = scene->source,
                           .pages = ALLOCATE(terrain_pages, scene->source->terrains.count),
                           .frame = *frame};
    glGenVertexArrays(1, &made->resident_array);
    glGenVertexArrays(1, &made->cut_array);
    glBindVertexArray(made->cut_array);
    glGenBuffers(1, &made->vertex_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, made->vertex_buffer);
    glGenBuffers(1, &made->index_buffer);
    GL_ATTRIBUTE(0, 3, GL_FLOAT, terrain_vertex, position);
    GL_ATTRIBUTE(1, 3, GL_FLOAT, terrain_vertex, place);
    bool done = made->pages || FAIL_MEMORY(error);
    while (done && made->terrain_count < made->source->terrains.count) {
        size_t i = made->terrain_count++;
        done = terrain_pages_create(&made->pages[i], made->source, &made->source->terrains.items[i],
                                    frame, error);
    }
    return done && terrain_sky_create(&made->sky, made->source, error);
}

size_t terrain_mesh_bytes(const terrain_mesh *made)
{
    size_t bytes = made->patterns.buffer.capacity;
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
    terrain_patterns_free(&made->patterns);
    terrain_sky_free(&made->sky);
    glDeleteVertexArrays(1, &made->resident_array);
    glDeleteVertexArrays(1, &made->cut_array);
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
                                      (float)page->number}};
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

static bool add_run(terrain_mesh *made, const meshed_patch *meshed, uint32_t slot,
                    index_range indices, bool is_cut)
{
    terrain_run run = {slot,          (uint32_t)made->runs.count, indices,
                       meshed->pages, meshed->page->number,       color_of_run(made, meshed),
                       is_cut};
    return ARRAY_PUSH(made->runs, run);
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
    return by_slot_then(first->slot, second->slot, first->sequence, second->sequence);
}

// Cuts each triangle into its slots. Leaves them sorted by slot, and back to front within each.
static bool slot_triangles(terrain_mesh *made, meshed_patch *meshed, const terrain_patch *patch,
                           const clv_view *view, slot_finder *finder)
{
    const terrain *ground = meshed->pages->ground;
    const float *heights = meshed->page->heights;
    uint32_t corners[PATCH_CORNERS];
    size_t count = terrain_patch_triangles(ground, patch, heights, view, corners);
    bool done = true;
    made->slotted.count = 0;
    for (uint32_t y = 0, i = 0; y <= patch->rows; y++) {
        for (uint32_t x = 0; done && x <= patch->columns; x++, i++) {
            meshed->nodes[i] = terrain_point(ground, patch_row(ground, patch, y),
                                             patch_column(ground, patch, x), heights[i]);
            done = add_vertex(made, meshed, meshed->nodes[i]);
        }
    }
    for (size_t i = 0; done && i < count; i += 3) {
        done = slot_triangle(made, meshed, corners + i, finder);
    }
    if (done && made->slotted.count > 0) {
        qsort(made->slotted.items, made->slotted.count, sizeof(slotted_triangle),
              compare_triangles);
    }
    return done;
}

// Makes a run of each slot's triangles.
static bool add_cut_runs(terrain_mesh *made, const meshed_patch *meshed)
{
    bool done = true;
    for (size_t i = 0; done && i < made->slotted.count; i++) {
        const slotted_triangle *at = &made->slotted.items[i];
        index_range none_yet = {(uint32_t)made->indices.count, 0};
        done = ((i > 0 && at->slot == at[-1].slot) ||
                add_run(made, meshed, at->slot, none_yet, true)) &&
               ARRAY_APPEND(made->indices, at->corners, COUNT_OF(at->corners));
        if (done) {
            made->runs.items[made->runs.count - 1].indices.count += 3;
        }
    }
    return done;
}

static bool add_patch(terrain_mesh *made, const terrain_patch *patch, const clv_view *view,
                      slot_finder *finder, clv_error *error)
{
    meshed_patch meshed;
    meshed.pages = &made->pages[patch->terrain];
    meshed.page = terrain_page_of(meshed.pages, patch, error);
    meshed.first_vertex = (uint32_t)made->vertices.count;
    if (!meshed.page) {
        return false;
    }
    uint32_t slot = finder ? slot_of_box(finder, patch->box) : 0;
    if (slot == NO_INDEX) {
        if (!slot_triangles(made, &meshed, patch, view, finder)) {
            return FAIL_MEMORY(error);
        }
        const slotted_triangle *all = made->slotted.items;
        if (made->slotted.count > 0 && all[0].slot != all[made->slotted.count - 1].slot) {
            return add_cut_runs(made, &meshed) || FAIL_MEMORY(error);
        }
        // A plane that divides the box may miss the ground in it.
        slot = made->slotted.count > 0 ? all[0].slot : 0;
        made->vertices.count = meshed.first_vertex;
    }
    index_range whole;
    return terrain_pattern_of(&made->patterns, meshed.pages->ground, patch, meshed.page, view,
                              finder != NULL, &whole, error) &&
           (whole.count == 0 || add_run(made, &meshed, slot, whole, false) || FAIL_MEMORY(error));
}

static void stream(GLuint buffer, const void *bytes, size_t size)
{
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, bytes, GL_STREAM_DRAW);
}

bool terrain_mesh_fill(terrain_mesh *made, const frame_settings *settings, const clv_view *view,
                       slot_finder *finder, clv_error *error)
{
    for (size_t i = 0; i < made->terrain_count; i++) {
        terrain_pages_trim(&made->pages[i]);
    }
    terrain_patterns_trim(&made->patterns);
    made->runs.count = made->indices.count = made->vertices.count = made->triangle_count = 0;
    made->colors = settings->inspection.colors;
    bool done = terrain_patches_of_frame(made->source, settings, view, &made->patches) ||
                FAIL_MEMORY(error);
    for (size_t i = 0; done && i < made->patches.count; i++) {
        done = add_patch(made, &made->patches.items[i], view, finder, error);
    }
    if (done && made->runs.count > 0) {
        qsort(made->runs.items, made->runs.count, sizeof(terrain_run), compare_runs);
    }
    for (size_t i = 0; i < made->runs.count; i++) {
        made->triangle_count += made->runs.items[i].indices.count / 3;
    }
    if (done && made->indices.count > 0) {
        stream(made->vertex_buffer, made->vertices.items,
               made->vertices.count * sizeof(terrain_vertex));
        stream(made->index_buffer, made->indices.items, made->indices.count * sizeof(uint32_t));
    }
    return done;
}
