#include "render/lists.h"

bool draw_lists_create(draw_lists *lists, const mesh *geometry, const clv_scene *scene,
                       const clv_tree *tree)
{
    *lists = (draw_lists){.geometry = geometry, .scene = scene, .tree = tree};
    return ARRAY_RESERVE(lists->indices, geometry->triangles.count);
}

void draw_lists_free(draw_lists *lists)
{
    for (int i = 0; i < LIST_COUNT; i++) {
        glDeleteBuffers(1, &lists->all[i].buffer);
    }
    ARRAY_FREE(lists->indices);
    ARRAY_FREE(lists->breaks);
    ARRAY_FREE(lists->marks);
}

void draw_lists_hide(draw_lists *lists, const bool *hides_polygon)
{
    lists->hides_polygon = hides_polygon;
    for (int i = LIST_ONE_SIDED; i < LIST_COUNT; i++) {
        glDeleteBuffers(1, &lists->all[i].buffer);
        lists->all[i] = (draw_list){0};
    }
}

static bool hides_polygon(const draw_lists *lists, size_t index)
{
    return lists->hides_polygon && lists->hides_polygon[index];
}

static bool hides_fragment(const draw_lists *lists, size_t index)
{
    return lists->hides_polygon &&
           hides_polygon(lists, lists->tree->fragments.items[index].polygon);
}

static void append_part(draw_lists *lists, mesh_part part)
{
    const uint32_t *from = lists->geometry->triangles.items + part.first;
    uint32_t *to = lists->indices.items + lists->indices.count;
    for (uint32_t i = 0; i < part.count; i += 3) {
        memcpy(to + i, from + i, 3 * sizeof *to);
    }
    lists->indices.count += part.count;
}

// One- and two-sided parts are mixed in the tree's order, so backs are left out here, not by GL.
static bool append_if_shown(draw_lists *lists, mesh_part part, const pose_filter *filter)
{
    bool is_shown = part.one_sided_polygon == NO_INDEX || filter->shows_backs ||
                    view_faces(filter->view, lists->tree->planes.items[part.one_sided_polygon]);
    if (is_shown) {
        append_part(lists, part);
    }
    return is_shown;
}

// Moves the gathered indices to the GPU.
static void upload(draw_lists *lists, list_name name, size_t part_count)
{
    draw_list *list = &lists->all[name];
    if (!list->buffer) {
        glGenBuffers(1, &list->buffer);
    }
    if (lists->indices.count > 0) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, list->buffer);
        glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)(lists->indices.count * sizeof(uint32_t)),
                     lists->indices.items, name < LIST_ONE_SIDED ? GL_STREAM_DRAW : GL_STATIC_DRAW);
    }
    list->index_count = lists->indices.count;
    list->part_count = part_count;
    lists->indices.count = 0;
}

// For indices that are all of the moving vertices.
static void upload_moving(draw_lists *lists, list_name name, size_t part_count)
{
    for (size_t i = 0; i < lists->indices.count; i++) {
        lists->indices.items[i] += lists->geometry->first_moving;
    }
    upload(lists, name, part_count);
}

static bool abandon(draw_lists *lists)
{
    lists->indices.count = 0;
    return false;
}

void draw_lists_fill_polygons(draw_lists *lists, clv_indices polygons, const pose_filter *filter)
{
    size_t count = 0;
    for (size_t i = 0; i < polygons.count; i++) {
        count += !hides_polygon(lists, polygons.items[i]) &&
                 append_if_shown(lists, lists->geometry->polygons.items[polygons.items[i]], filter);
    }
    upload(lists, LIST_FRONT_TO_BACK, count);
}

static void end_step(draw_lists *lists, const merged_order *order, uint32_t fragment_index)
{
    if (order->marks_steps) {
        lists->marks.items[lists->marks.count++] = (order_mark){
            (uint32_t)lists->indices.count, (uint32_t)lists->breaks.count, fragment_index};
    }
}

// Marks where the terrain goes that is due before the next part, whose place in the order this is.
static void break_for_terrain(draw_lists *lists, const merged_order *order, size_t place)
{
    const terrain_mesh *land = order->land;
    index_array *breaks = &lists->breaks;
    while (land && breaks->count < land->runs.count &&
           land->runs.items[breaks->count].slot <= place) {
        breaks->items[breaks->count++] = (uint32_t)lists->indices.count;
        end_step(lists, order, NO_INDEX);
    }
}

// Appends the moving parts from `next` on that come before this rank, and returns the one after.
static size_t append_moving(draw_lists *lists, const merged_order *order, size_t next, size_t rank)
{
    const insertion *moving = order->moving;
    for (; next < moving->parts.count && moving->parts.items[next].slot <= rank; next++) {
        const inserted_part *part = &moving->parts.items[next];
        break_for_terrain(lists, order, part->slot + next);
        for (uint32_t i = 0; i < part->indices.count; i++) {
            lists->indices.items[lists->indices.count++] =
                lists->geometry->first_moving + moving->indices.items[part->indices.first + i];
        }
        end_step(lists, order, NO_INDEX);
    }
    return next;
}

bool draw_lists_fill_merged(draw_lists *lists, const merged_order *order, const pose_filter *filter)
{
    size_t runs = order->land ? order->land->runs.count : 0;
    lists->breaks.count = lists->marks.count = 0;
    if (!ARRAY_RESERVE(lists->indices,
                       lists->geometry->triangles.count + order->moving->indices.count) ||
        !ARRAY_RESERVE(lists->breaks, runs) ||
        (order->marks_steps &&
         !ARRAY_RESERVE(lists->marks,
                        1 + order->fragments.count + order->moving->parts.count + runs))) {
        return false;
    }
    end_step(lists, order, NO_INDEX);
    size_t count = 0, moved = 0;
    for (size_t i = 0; i < order->fragments.count; i++) {
        uint32_t index = order->fragments.items[i];
        if (order->ranks) {
            moved = append_moving(lists, order, moved, order->ranks[index]);
            break_for_terrain(lists, order, order->ranks[index] + moved);
        }
        if (!hides_fragment(lists, index) &&
            append_if_shown(lists, lists->geometry->fragments.items[index], filter)) {
            end_step(lists, order, index);
            count++;
        }
    }
    count += append_moving(lists, order, moved, SIZE_MAX);
    break_for_terrain(lists, order, SIZE_MAX);
    upload(lists, LIST_BACK_TO_FRONT, count);
    return true;
}

bool draw_lists_fill_moving(draw_lists *lists, list_name name, const pose_set *poses,
                            const pose_filter *filter)
{
    if (filter->wanted && !poses_list(poses, filter, &lists->indices)) {
        return abandon(lists);
    }
    upload_moving(lists, name, lists->indices.count / 3);
    return true;
}

static bool fill_still_outlines(draw_lists *lists)
{
    const mesh *geometry = lists->geometry;
    const mesh_part *parts = lists->tree ? geometry->fragments.items : geometry->polygons.items;
    size_t count = lists->tree ? geometry->fragments.count : geometry->polygons.count;
    for (size_t i = 0; i < count; i++) {
        if (!(lists->tree ? hides_fragment : hides_polygon)(lists, i) &&
            !append_outline(geometry->triangles.items + parts[i].first, parts[i].count,
                            &lists->indices)) {
            return abandon(lists);
        }
    }
    upload(lists, LIST_OUTLINES, 0);
    return true;
}

bool draw_lists_fill_outlines(draw_lists *lists, const insertion *moving)
{
    for (size_t i = 0; moving && i < moving->parts.count; i++) {
        index_range range = moving->parts.items[i].indices;
        if (!append_outline(moving->indices.items + range.first, range.count, &lists->indices)) {
            return abandon(lists);
        }
    }
    upload_moving(lists, LIST_MOVING_OUTLINES, 0);
    return lists->all[LIST_OUTLINES].buffer || fill_still_outlines(lists);
}

const draw_list *draw_lists_get(draw_lists *lists, list_name name)
{
    if (!lists->all[name].buffer) {
        size_t count = 0;
        for (size_t i = 0; i < lists->scene->polygons.count; i++) {
            const material *look = scene_material_of(lists->scene, i);
            list_name home = material_is_translucent(look) ? LIST_TRANSLUCENT
                             : look->two_sided             ? LIST_TWO_SIDED
                                                           : LIST_ONE_SIDED;
            if ((name == home || name == LIST_EVERYTHING) && !hides_polygon(lists, i)) {
                append_part(lists, lists->geometry->polygons.items[i]);
                count++;
            }
        }
        upload(lists, name, count);
    }
    return &lists->all[name];
}

void draw_lists_draw_range(const draw_lists *lists, list_name name, size_t first, size_t end,
                           frame_stats *stats)
{
    if (first == end) {
        return;
    }
    glBindVertexArray(lists->geometry->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, lists->all[name].buffer);
    stats->draw_calls += gl_draw_indices(
        name == LIST_OUTLINES || name == LIST_MOVING_OUTLINES ? GL_LINES : GL_TRIANGLES, first,
        end);
}

void draw_lists_draw(draw_lists *lists, list_name name, frame_stats *stats)
{
    const draw_list *list = draw_lists_get(lists, name);
    draw_lists_draw_range(lists, name, 0, list->index_count, stats);
    stats->fragments_drawn += list->part_count;
}
