#include "render/lists.h"

void gpu_lists_clear(gpu_lists *lists)
{
    for (int i = 0; i < LIST_COUNT; i++) {
        glDeleteBuffers(1, &lists->all[i].buffer);
        lists->all[i] = (gpu_list){0};
    }
    glDeleteBuffers(1, &lists->staging);
    lists->staging = 0;
    lists->ordered_room = 0;
}

static void upload(gpu_lists *lists, list_name name, const triangle_list *from)
{
    gpu_list *list = &lists->all[name];
    if (!list->buffer) {
        glGenBuffers(1, &list->buffer);
    }
    if (from->indices.count > 0) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, list->buffer);
        glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)(from->indices.count * sizeof(uint32_t)),
                     from->indices.items, name < LIST_ONE_SIDED ? GL_STREAM_DRAW : GL_STATIC_DRAW);
    }
    list->index_count = from->indices.count;
    list->part_count = from->part_count;
}

// Packs the stretches into the staging buffer, from which the GPU copies each to its place.
static void upload_changes(gpu_lists *lists, const uint32_t *indices, const list_memory *memory,
                           size_t changed)
{
    const GLsizeiptr size = sizeof *indices;
    const index_range *end = memory->changes + memory->change_count;
    gl_stage(&lists->staging, NULL, changed * sizeof *indices);
    glBindBuffer(GL_COPY_WRITE_BUFFER, lists->all[LIST_BACK_TO_FRONT].buffer);
    GLintptr packed = 0;
    for (const index_range *each = memory->changes; each < end; packed += size * each++->count) {
        glBufferSubData(GL_COPY_READ_BUFFER, packed, size * each->count, indices + each->first);
    }
    packed = 0;
    for (const index_range *each = memory->changes; each < end; packed += size * each++->count) {
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, packed, size * each->first,
                            size * each->count);
    }
}

// Uploads only what has changed, if the buffer holds the list before this one and most of it stays.
static void upload_ordered(gpu_lists *lists)
{
    const triangle_list *from = &lists->builder->lists[LIST_BACK_TO_FRONT];
    const list_memory *memory = &lists->builder->merged.memory;
    size_t count = from->indices.count, changed = 0;
    for (size_t i = 0; i < memory->change_count; i++) {
        changed += memory->changes[i].count;
    }
    if (count > 0 && count <= lists->ordered_room && memory->number == lists->ordered_number + 1 &&
        changed < count / 2) {
        upload_changes(lists, from->indices.items, memory, changed);
        lists->all[LIST_BACK_TO_FRONT].index_count = count;
        lists->all[LIST_BACK_TO_FRONT].part_count = from->part_count;
    } else {
        upload(lists, LIST_BACK_TO_FRONT, from);
        lists->ordered_room = count;
    }
    lists->ordered_number = memory->number;
}

static bool hides_polygon(const frame_builder *builder, size_t index)
{
    return builder->from.hides_polygon && builder->from.hides_polygon[index];
}

// Appends the edges that only one of a part's triangles has, as pairs of indices.
static bool append_outline(const uint32_t *triangles, size_t index_count, index_array *lines)
{
    // A part is one fan or several, and a fan's triangles all start at its hub.
    const uint32_t *first = triangles, *end = first + index_count;
    bool done = true;
    for (const uint32_t *at = first; done && at < end; at += 3) {
        uint32_t closing[] = {at[2], at[0]};
        done =
            ARRAY_APPEND(*lines, at + 1, COUNT_OF(closing)) &&
            ((at > first && at[-3] == at[0]) || ARRAY_APPEND(*lines, at, COUNT_OF(closing))) &&
            ((at + 3 < end && at[3] == at[0]) || ARRAY_APPEND(*lines, closing, COUNT_OF(closing)));
    }
    return done;
}

static bool list_still_wireframe(const frame_builder *builder, index_array *lines)
{
    const draw_mesh *mesh = &builder->mesh;
    const clv_tree *tree = builder->tree;
    const mesh_part *parts = tree ? mesh->fragments.items : mesh->polygons.items;
    size_t count = tree ? mesh->fragments.count : mesh->polygons.count;
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = hides_polygon(builder, tree ? tree->fragments.items[i].polygon : i) ||
               append_outline(mesh->triangles.items + parts[i].first, parts[i].count, lines);
    }
    return done;
}

static bool list_moving_wireframe(const frame_builder *builder, index_array *lines)
{
    const insertion *moving = &builder->inserted;
    bool done = true;
    for (size_t i = 0; done && mode_uses_tree(builder->settings->mode) && i < moving->parts.count;
         i++) {
        index_range range = moving->parts.items[i].indices;
        done = append_outline(moving->indices.items + range.first, range.count, lines);
    }
    for (size_t i = 0; i < lines->count; i++) {
        lines->items[i] += builder->mesh.first_moving;
    }
    return done;
}

static bool list_in_file_order(const frame_builder *builder, list_name name, triangle_list *list)
{
    const draw_mesh *mesh = &builder->mesh;
    bool done =
        triangle_list_reserve(list, &builder->from, mesh->triangles.count, mesh->polygons.count);
    for (size_t i = 0; done && i < mesh->polygons.count; i++) {
        const clv_material *material = scene_material_of(builder->scene, i);
        list_name home = material_is_translucent(material) ? LIST_TRANSLUCENT
                         : material->two_sided             ? LIST_TWO_SIDED
                                                           : LIST_ONE_SIDED;
        mesh_part part = mesh->polygons.items[i];
        if ((name == home || name == LIST_EVERYTHING) && !hides_polygon(builder, i)) {
            triangle_list_add(list, &builder->from,
                              (clv_indices){mesh->triangles.items + part.first, part.count}, 0,
                              part.material);
        }
    }
    return done;
}

static bool is_needed(list_name name, const frame_settings *settings)
{
    bool is_unordered = !mode_uses_tree(settings->mode);
    switch (name) {
    case LIST_ONE_SIDED:
    case LIST_TWO_SIDED:
        return !settings->xray && (is_unordered || frame_needs_depth_pass(settings));
    case LIST_TRANSLUCENT:
    case LIST_EVERYTHING:
        return is_unordered && settings->xray == (name == LIST_EVERYTHING);
    default:
        return settings->wireframe;
    }
}

bool gpu_lists_fill(gpu_lists *lists)
{
    const frame_builder *builder = lists->builder;
    for (list_name name = 0; name < FRAME_LIST_COUNT; name++) {
        if (name == LIST_BACK_TO_FRONT) {
            upload_ordered(lists);
        } else {
            upload(lists, name, &builder->lists[name]);
        }
    }
    bool done = true;
    for (list_name name = FRAME_LIST_COUNT; done && name < LIST_COUNT; name++) {
        if (!is_needed(name, builder->settings) ||
            (name >= LIST_ONE_SIDED && lists->all[name].buffer)) {
            continue;
        }
        triangle_list made = {0};
        done = name == LIST_MOVING_WIREFRAME ? list_moving_wireframe(builder, &made.indices)
               : name == LIST_WIREFRAME      ? list_still_wireframe(builder, &made.indices)
                                             : list_in_file_order(builder, name, &made);
        if (done) {
            upload(lists, name, &made);
        }
        triangle_list_free(&made);
    }
    return done;
}

void gpu_lists_draw_range(const gpu_lists *lists, list_name name, size_t first, size_t end,
                          frame_stats *stats)
{
    if (first == end) {
        return;
    }
    glBindVertexArray(lists->geometry->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, lists->all[name].buffer);
    stats->draw_calls += gl_draw_indices(
        name == LIST_WIREFRAME || name == LIST_MOVING_WIREFRAME ? GL_LINES : GL_TRIANGLES, first,
        end);
}

void gpu_lists_draw(const gpu_lists *lists, list_name name, frame_stats *stats)
{
    gpu_lists_draw_range(lists, name, 0, lists->all[name].index_count, stats);
    stats->fragments_drawn += lists->all[name].part_count;
}
