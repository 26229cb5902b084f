#include "draw/lists.h"

void triangle_list_free(triangle_list *list)
{
    ARRAY_FREE(list->indices);
    ARRAY_FREE(list->batches);
}

bool triangle_list_reserve(triangle_list *list, const list_source *from, size_t indices,
                           size_t parts)
{
    return ARRAY_RESERVE(list->indices, list->indices.count + indices + MESH_COPIED_INDICES) &&
           (!from->has_batches || ARRAY_RESERVE(list->batches, list->batches.count + parts));
}

// Counts the list's indices from `first` on as a part of this material.
static void close_part(triangle_list *list, const list_source *from, size_t first,
                       uint32_t material_index)
{
    list->part_count++;
    if (!from->has_batches) {
        return;
    }
    if (list->batches.count == 0 ||
        list->batches.items[list->batches.count - 1].material != material_index) {
        list->batches.items[list->batches.count++] =
            (clv_batch){material_index, (uint32_t)first, 0};
    }
    list->batches.items[list->batches.count - 1].count += (uint32_t)(list->indices.count - first);
}

void triangle_list_add(triangle_list *list, const list_source *from, clv_indices indices,
                       uint32_t base, uint32_t material_index)
{
    size_t first = list->indices.count;
    for (size_t i = 0; i < indices.count; i++) {
        list->indices.items[first + i] = base + indices.items[i];
    }
    list->indices.count += indices.count;
    close_part(list, from, first, material_index);
}

// One- and two-sided faces are mixed in the tree's order, so back faces are culled here.
static bool is_shown(const list_source *from, const mesh_part *part, const pose_filter *filter)
{
    return part->one_sided_polygon == NO_INDEX || filter->shows_backs ||
           view_faces(filter->view, from->tree->planes.items[part->one_sided_polygon]);
}

// This is where a frame of many fragments spends its time. Parts of one material that follow one
// another are copied in a loop of their own, and closed together.
static void add_parts(triangle_list *list, const list_source *from, const mesh_part *parts,
                      clv_indices chosen, const pose_filter *filter)
{
    const uint32_t *triangles = from->mesh->triangles.items;
    for (const uint32_t *next = chosen.items, *end = next + chosen.count; next < end;) {
        size_t first = list->indices.count, count = 0;
        uint32_t *to = list->indices.items + first, material_index = parts[*next].material;
        for (; next < end && (parts[*next].material == material_index || !from->has_batches);
             next++) {
            const mesh_part *part = &parts[*next];
            if (is_shown(from, part, filter)) {
                memcpy(to, triangles + part->first, MESH_COPIED_INDICES * sizeof *to);
                if (part->count > MESH_COPIED_INDICES) {
                    memcpy(to, triangles + part->first, part->count * sizeof *to);
                }
                to += part->count;
                count++;
            }
        }
        list->indices.count = (size_t)(to - list->indices.items);
        if (count > 0) {
            list->part_count += count - 1;
            close_part(list, from, first, material_index);
        }
    }
}

// Whether a block's indices are the same from any eye, and make one batch. This is found out only
// once the block has come a second time.
static bool may_be_kept(const list_source *from, const pose_filter *filter, list_block *block)
{
    if (block->state == BLOCK_UNEXAMINED) {
        const mesh_part *parts = from->mesh->fragments.items;
        block->material = parts[block->fragments[0]].material;
        bool is_steady = block->indices.count >= MESH_COPIED_INDICES;
        for (size_t i = 0; i < BLOCK_FRAGMENTS; i++) {
            const mesh_part *part = &parts[block->fragments[i]];
            is_steady &= (part->one_sided_polygon == NO_INDEX || filter->shows_backs) &&
                         (part->material == block->material || !from->has_batches);
        }
        block->state = is_steady ? BLOCK_STEADY : BLOCK_UNSTEADY;
    }
    return block->state == BLOCK_STEADY;
}

// add_parts writes a little past what it adds, and so over the start of the next block.
static void restore_start(triangle_list *list, const draw_mesh *mesh, const list_block *block)
{
    uint32_t *to = list->indices.items + block->indices.first;
    for (size_t i = 0, written = 0; written < MESH_COPIED_INDICES; i++) {
        const mesh_part *part = &mesh->fragments.items[block->fragments[i]];
        memcpy(to + written, mesh->triangles.items + part->first, part->count * sizeof *to);
        written += part->count;
    }
}

// As add_parts for an empty list, whose memory still holds what the last call left there.
static void add_changed_blocks(triangle_list *list, const list_source *from, merged_order *order,
                               const pose_filter *filter)
{
    list_memory *memory = &order->memory;
    size_t known = memory->shows_backs == filter->shows_backs ? memory->blocks.count : 0;
    memory->blocks.count = order->fragments.count / BLOCK_FRAGMENTS;
    memory->shows_backs = filter->shows_backs;
    memory->number++;
    memory->change_count = 0;
    const uint32_t *next = order->fragments.items;
    bool follows_change = false;
    for (size_t i = 0; i < memory->blocks.count; i++, next += BLOCK_FRAGMENTS) {
        list_block *block = &memory->blocks.items[i];
        uint32_t first = (uint32_t)list->indices.count;
        bool is_same = i < known && block->indices.first == first &&
                       memcmp(block->fragments, next, sizeof block->fragments) == 0;
        bool is_kept = is_same && may_be_kept(from, filter, block);
        if (is_kept) {
            if (follows_change) {
                restore_start(list, from->mesh, block);
            }
            list->indices.count += block->indices.count;
            list->part_count += BLOCK_FRAGMENTS - 1;
            close_part(list, from, first, block->material);
        } else {
            add_parts(list, from, from->mesh->fragments.items, (clv_indices){next, BLOCK_FRAGMENTS},
                      filter);
            memcpy(block->fragments, next, sizeof block->fragments);
            block->indices = (index_range){first, (uint32_t)list->indices.count - first};
            block->state = is_same ? BLOCK_UNSTEADY : BLOCK_UNEXAMINED;
            list_memory_note_change(memory, block->indices);
        }
        follows_change = !is_kept;
    }
    uint32_t first = (uint32_t)list->indices.count;
    add_parts(list, from, from->mesh->fragments.items,
              (clv_indices){next, order->fragments.count % BLOCK_FRAGMENTS}, filter);
    list_memory_note_change(memory, (index_range){first, (uint32_t)list->indices.count - first});
}

bool triangle_list_add_polygons(triangle_list *list, const list_source *from, clv_indices polygons,
                                const pose_filter *filter)
{
    if (!triangle_list_reserve(list, from, from->mesh->triangles.count, polygons.count)) {
        return false;
    }
    for (size_t start = 0, end = 0; start < polygons.count; start = ++end) {
        while (end < polygons.count &&
               !(from->hides_polygon && from->hides_polygon[polygons.items[end]])) {
            end++;
        }
        add_parts(list, from, from->mesh->polygons.items,
                  (clv_indices){polygons.items + start, end - start}, filter);
    }
    return true;
}

typedef struct merger {
    triangle_list *list;
    const list_source *from;
    merged_order *order;
    size_t moved, broken; // how many moving parts and runs of terrain have been placed
} merger;

static void end_step(const merger *job, uint32_t fragment_index)
{
    if (job->order->marks_steps) {
        job->order->marks.items[job->order->marks.count++] =
            (order_mark){(uint32_t)job->list->indices.count, (uint32_t)job->broken, fragment_index};
    }
}

// Records a break for each run of terrain that is drawn before this place in the order.
static void break_for_terrain(merger *job, size_t place)
{
    index_array *breaks = &job->order->breaks;
    while (job->broken < breaks->count && breaks->items[job->broken] <= place) {
        breaks->items[job->broken++] = (uint32_t)job->list->indices.count;
        end_step(job, NO_INDEX);
    }
}

// Appends the moving parts that come before this rank.
static void add_inserted(merger *job, size_t rank)
{
    const insertion *moving = job->order->moving;
    const pose_set *poses = job->from->poses;
    for (; job->moved < moving->parts.count && moving->parts.items[job->moved].slot <= rank;
         job->moved++) {
        const inserted_part *part = &moving->parts.items[job->moved];
        clv_indices indices = {moving->indices.items + part->indices.first, part->indices.count};
        break_for_terrain(job, part->slot + job->moved);
        triangle_list_add(job->list, job->from, indices, job->from->mesh->first_moving,
                          poses->vertices.items[indices.items[0]].material);
        end_step(job, NO_INDEX);
    }
}

bool triangle_list_add_merged(triangle_list *list, const list_source *from, merged_order *order,
                              const pose_filter *filter)
{
    size_t parts = order->fragments.count + order->moving->parts.count;
    order->marks.count = 0;
    if (!triangle_list_reserve(list, from,
                               from->mesh->triangles.count + order->moving->indices.count, parts) ||
        (order->marks_steps && !ARRAY_RESERVE(order->marks, 1 + parts + order->breaks.count))) {
        return false;
    }
    const mesh_part *fragments = from->mesh->fragments.items;
    bool has_only_fragments = order->moving->parts.count == 0 && order->breaks.count == 0 &&
                              !order->marks_steps && !from->hides_polygon;
    if (has_only_fragments && order->memory.blocks.items) {
        add_changed_blocks(list, from, order, filter);
        return true;
    }
    list_memory_forget(&order->memory);
    if (has_only_fragments) {
        add_parts(list, from, fragments, order->fragments, filter);
        return true;
    }
    merger job = {list, from, order, 0, 0};
    end_step(&job, NO_INDEX);
    for (size_t i = 0; i < order->fragments.count; i++) {
        uint32_t index = order->fragments.items[i];
        if (order->ranks) {
            add_inserted(&job, order->ranks[index]);
            break_for_terrain(&job, order->ranks[index] + job.moved);
        }
        const mesh_part *part = &fragments[index];
        if (!(from->hides_polygon &&
              from->hides_polygon[from->tree->fragments.items[index].polygon]) &&
            is_shown(from, part, filter)) {
            triangle_list_add(list, from,
                              (clv_indices){from->mesh->triangles.items + part->first, part->count},
                              0, part->material);
            end_step(&job, index);
        }
    }
    add_inserted(&job, SIZE_MAX);
    break_for_terrain(&job, SIZE_MAX);
    return true;
}

bool triangle_list_add_moving(triangle_list *list, const list_source *from,
                              const pose_filter *filter)
{
    size_t first = list->indices.count;
    if (filter->wanted && !poses_list(from->poses, filter, &list->indices)) {
        return false;
    }
    size_t end = list->indices.count;
    if (!triangle_list_reserve(list, from, 0, (end - first) / 3)) {
        return false;
    }
    // They are in place, and only need their base and their batches.
    for (list->indices.count = first; list->indices.count < end;) {
        const uint32_t *corners = list->indices.items + list->indices.count;
        triangle_list_add(list, from, (clv_indices){corners, 3}, from->mesh->first_moving,
                          from->poses->vertices.items[corners[0]].material);
    }
    return true;
}
