// Numbering the records of each model, and sharing the planes, vertices, edges and mappings.
#include "formats/quake/compile/lumps.h"

#include "geometry/point_table.h"

#define SOLID_LEAF 0U

// A smaller part of a normal is the rounding of a plane that was meant to lie across an axis.
#define LEAST_SLANT 1e-9

enum {
    QUAKE_EMPTY = -1,
    QUAKE_SOLID = -2,
};

typedef struct lump_maker {
    level_lumps *lumps;
    index_table planes, mappings, vertices;
    index_table open_edges; // of the model in hand, which no face runs backwards yet
    ARRAY(bool) is_shared;  // for each edge
    index_array leaves;     // the record of each of the model's leaves
    index_array numbers;    // the record of each node of the tree in hand, or NO_INDEX
    index_array corners;
} lump_maker;

// The caller has put a record after the `*count` that there are. It stays only if it is new.
static bool share_last(index_table *known, const void *items, size_t size, size_t *count,
                       uint32_t *index)
{
    const uint8_t *all = items, *last = all + --*count * size;
    index_search search = {0};
    for (size_t at = 0; at < size; at += 4) {
        search.hash = hash_mix(search.hash, u32_at(last + at));
    }
    while ((*index = index_table_next(known, &search)) != NO_INDEX) {
        if (memcmp(all + *index * size, last, size) == 0) {
            return true;
        }
    }
    *index = (uint32_t)(*count)++;
    return index_table_add(known, search.hash, *index);
}

#define SHARE(known, array, record, index)                                                         \
    (ARRAY_PUSH(array, record) &&                                                                  \
     share_last(known, (array).items, sizeof *(array).items, &(array).count, index))

// Engines take a plane across an axis to face along it, so the others are turned that way too.
static bool is_stored_flipped(clv_plane plane)
{
    return vec3_along(plane.normal, vec3_main_axis(plane.normal)) < 0;
}

static bool share_plane(lump_maker *work, clv_plane plane, uint32_t *index)
{
    plane = is_stored_flipped(plane) ? plane_flipped(plane) : plane;
    plane_record record = {.offset = (float)(plane.offset + 0.0),
                           .type = (uint32_t)vec3_main_axis(plane.normal)};
    int parts = 0;
    for (int axis = 0; axis < 3; axis++) {
        double part = vec3_along(plane.normal, axis);
        record.normal[axis] = fabs(part) < LEAST_SLANT ? 0 : (float)part;
        parts += record.normal[axis] != 0;
    }
    record.type += parts > 1 ? 3 : 0;
    return SHARE(&work->planes, work->lumps->planes, record, index);
}

// The software renderer keeps what it found for an edge until its second face, so no edge has a
// third, or two that look into different contents.
static bool add_edge(lump_maker *work, uint32_t from, uint32_t to, uint32_t contents)
{
    level_lumps *lumps = work->lumps;
    index_search search = {.hash = hash_mix((uint64_t)to << 32 | from, (uint64_t)contents << 60)};
    for (uint32_t i; (i = index_table_next(&work->open_edges, &search)) != NO_INDEX;) {
        const uint32_t *ends = lumps->edges.items[i].ends;
        if (ends[0] == to && ends[1] == from && !work->is_shared.items[i]) {
            work->is_shared.items[i] = true;
            return ARRAY_PUSH(lumps->face_edges, 0 - i);
        }
    }
    uint32_t added = (uint32_t)lumps->edges.count;
    return ARRAY_PUSH(lumps->edges, (edge_record){{from, to}}) &&
           ARRAY_PUSH(work->is_shared, false) && ARRAY_PUSH(lumps->face_edges, added) &&
           index_table_add(&work->open_edges,
                           hash_mix((uint64_t)from << 32 | to, (uint64_t)contents << 60), added);
}

// Quake's faces run clockwise.
static bool add_face(lump_maker *work, const game_model *model, const game_face *face)
{
    level_lumps *lumps = work->lumps;
    winding shape = points_in_range(&model->points, face->placed.corners);
    clv_plane plane = model->tree.space.nodes.items[face->placed.node].plane;
    face_record record = {.faces_back = face->placed.faces_back != is_stored_flipped(plane),
                          .first_edge = (uint32_t)lumps->face_edges.count,
                          .edge_count = (uint32_t)shape.count};
    bool done = share_plane(work, plane, &record.plane) &&
                SHARE(&work->mappings, lumps->mappings, face->mapping, &record.mapping) &&
                ARRAY_PUSH(lumps->faces, record) && ARRAY_RESIZE(work->corners, shape.count);
    for (size_t i = 0; done && i < shape.count; i++) {
        clv_vec3 corner = vec3_add(shape.points[shape.count - 1 - i], (clv_vec3){0, 0, 0});
        done = SHARE(&work->vertices, lumps->vertices, corner, &work->corners.items[i]);
    }
    for (size_t i = 0; done && i < shape.count; i++) {
        done = add_edge(work, work->corners.items[i],
                        work->corners.items[ring_next(i, shape.count)], face->contents);
    }
    return done;
}

// The sky's leaves come last, since no row of the PVS has them.
static bool add_leaves(lump_maker *work, const game_model *model, uint32_t first_face)
{
    static const int32_t numbers[] = {
        [CLV_CONTENTS_EMPTY] = QUAKE_EMPTY, [CLV_CONTENTS_SOLID] = QUAKE_SOLID,
        [CLV_CONTENTS_WATER] = -3,          [CLV_CONTENTS_SLIME] = -4,
        [CLV_CONTENTS_LAVA] = -5,           [CLV_CONTENTS_SKY] = -6};
    level_lumps *lumps = work->lumps;
    bool done = ARRAY_RESIZE(work->leaves, model->tree.leaves.count);
    for (size_t pass = 0, mark = 0; pass < 2; pass++) {
        for (size_t i = 0; done && i < model->tree.leaves.count; i++) {
            const model_leaf *leaf = &model->tree.leaves.items[i];
            if ((leaf->contents == CLV_CONTENTS_SKY) != pass) {
                continue;
            }
            leaf_record record = {numbers[leaf->contents], NO_INDEX, leaf->bounds,
                                  .first_mark = (uint32_t)lumps->marks.count};
            for (; done && mark < model->marks.count && model->marks.items[mark].leaf == i;
                 mark++) {
                done = ARRAY_PUSH(lumps->marks, first_face + model->marks.items[mark].face);
                record.mark_count++;
            }
            work->leaves.items[i] = (uint32_t)lumps->leaves.count;
            done = done && ARRAY_PUSH(lumps->leaves, record);
        }
    }
    return done;
}

static uint32_t child_record(const lump_maker *work, uint32_t child, bool is_clip)
{
    if (!(child & LEAF_BIT)) {
        return work->numbers.items[child];
    }
    child &= ~LEAF_BIT;
    return is_clip ? (uint32_t)(child == HULL_SOLID ? QUAKE_SOLID : QUAKE_EMPTY)
                   : ~(child == HULL_SOLID ? SOLID_LEAF : work->leaves.items[child]);
}

// Appends the nodes that can be reached, each before its children, as engines insist. They need a
// node at the root too, so a tree that is one leaf gets a plane with that leaf on both sides.
static bool add_tree(lump_maker *work, const hull *tree, bool is_clip)
{
    node_records *records = is_clip ? &work->lumps->clip_nodes : &work->lumps->nodes;
    partition_node lone = {{vec3_axis(0), 0}, {tree->root, tree->root}};
    const partition_node *nodes = tree->root & LEAF_BIT ? &lone : tree->nodes.items;
    size_t count = tree->root & LEAF_BIT ? 1 : tree->nodes.count;
    if (!ARRAY_RESIZE(work->numbers, count)) {
        return false;
    }
    uint32_t *numbers = work->numbers.items, next = (uint32_t)records->count;
    memset(numbers, 0xff, count * sizeof *numbers);
    numbers[0] = 0;
    for (size_t i = 0; i < count; i++) {
        for (int half = FRONT; numbers[i] != NO_INDEX && half <= BACK; half++) {
            if (!(nodes[i].child[half] & LEAF_BIT)) {
                numbers[nodes[i].child[half]] = 0;
            }
        }
        numbers[i] = numbers[i] == NO_INDEX ? NO_INDEX : next++;
    }
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        bool is_flipped = is_stored_flipped(nodes[i].plane);
        node_record record = {.bounds = box_empty()};
        for (int half = FRONT; numbers[i] != NO_INDEX && half <= BACK; half++) {
            record.child[half != is_flipped] = child_record(work, nodes[i].child[half], is_clip);
        }
        done = numbers[i] == NO_INDEX ||
               (share_plane(work, nodes[i].plane, &record.plane) && ARRAY_PUSH(*records, record));
    }
    return done;
}

// A node's box holds its faces, and its leaves that are not solid.
static void fill_nodes(lump_maker *work, const game_model *model, const model_record *record)
{
    level_lumps *lumps = work->lumps;
    for (uint32_t i = 0; i < model->faces.count; i++) {
        const node_face *face = &model->faces.items[i].placed;
        node_record *own = &lumps->nodes.items[work->numbers.items[face->node]];
        winding shape = points_in_range(&model->points, face->corners);
        own->first_face = own->face_count++ == 0 ? record->first_face + i : own->first_face;
        own->bounds = box_union(own->bounds, box_of_points(shape.points, shape.count));
    }
    for (size_t i = lumps->nodes.count; i-- > record->roots[0];) {
        node_record *own = &lumps->nodes.items[i];
        for (const uint32_t *child = own->child; child < own->child + 2; child++) {
            own->bounds =
                box_union(own->bounds, *child & LEAF_BIT ? lumps->leaves.items[~*child].bounds
                                                         : lumps->nodes.items[*child].bounds);
        }
    }
}

// The engine widens a model's bounds by a unit, and games work out how far a door moves from them.
static clv_box model_bounds(const game_model *model, bool rotates)
{
    clv_box bounds = box_empty();
    for (size_t i = 0; i < model->brushes.brushes.count; i++) {
        const brush *solid = &model->brushes.brushes.items[i];
        bounds = solid->role <= BRUSH_CLIP ? box_union(bounds, solid->bounds) : bounds;
    }
    if (box_is_empty(bounds)) {
        return (clv_box){.min.x = 0};
    }
    double reach = box_reach(bounds);
    bounds = rotates ? box_grown((clv_box){.min.x = 0}, reach) : bounds;
    return (clv_box){vec3_add(bounds.min, (clv_vec3){1, 1, 1}),
                     vec3_sub(bounds.max, (clv_vec3){1, 1, 1})};
}

static bool add_model(lump_maker *work, const game_model *model, const model_entity *owner)
{
    level_lumps *lumps = work->lumps;
    model_record record = {model_bounds(model, owner->rotates),
                           {(uint32_t)lumps->nodes.count},
                           (uint32_t)model->tree.leaves.count,
                           (uint32_t)lumps->faces.count,
                           (uint32_t)model->faces.count};
    index_table_free(&work->open_edges);
    bool done =
        add_leaves(work, model, record.first_face) && add_tree(work, &model->tree.space, false);
    for (size_t i = 0; done && i < model->faces.count; i++) {
        done = add_face(work, model, &model->faces.items[i]);
    }
    if (done) {
        fill_nodes(work, model, &record);
    }
    for (size_t i = 0; done && i < CLIP_HULLS; i++) {
        record.roots[1 + i] = (uint32_t)lumps->clip_nodes.count;
        done = add_tree(work, &model->hulls[i], true);
    }
    return done && ARRAY_PUSH(lumps->models, record);
}

bool lumps_gather(level_lumps *lumps, const game_level *made)
{
    *lumps = (level_lumps){made->project, &made->light, .visibility = g_byte_array_new()};
    lump_maker work = {.lumps = lumps};
    // The first edge is not used, since its number has no sign.
    bool done = ARRAY_PUSH(lumps->edges, (edge_record){0}) && ARRAY_PUSH(work.is_shared, true) &&
                ARRAY_PUSH(lumps->leaves,
                           (leaf_record){QUAKE_SOLID, NO_INDEX, box_empty(), .first_mark = 0});
    for (size_t i = 0; done && i < made->model_count; i++) {
        done = add_model(&work, &made->models[i], &made->project->models.items[i]) &&
               (i != WORLD_MODEL ||
                ARRAY_APPEND(lumps->world_leaves, work.leaves.items, work.leaves.count));
    }
    index_table_free(&work.planes);
    index_table_free(&work.mappings);
    index_table_free(&work.vertices);
    index_table_free(&work.open_edges);
    ARRAY_FREE(work.is_shared);
    ARRAY_FREE(work.leaves);
    ARRAY_FREE(work.numbers);
    ARRAY_FREE(work.corners);
    if (done) {
        lumps_add_visibility(lumps, made);
    }
    return done;
}

void lumps_free(level_lumps *lumps)
{
    ARRAY_FREE(lumps->planes);
    ARRAY_FREE(lumps->vertices);
    ARRAY_FREE(lumps->edges);
    ARRAY_FREE(lumps->face_edges);
    ARRAY_FREE(lumps->mappings);
    ARRAY_FREE(lumps->faces);
    ARRAY_FREE(lumps->marks);
    ARRAY_FREE(lumps->nodes);
    ARRAY_FREE(lumps->clip_nodes);
    ARRAY_FREE(lumps->leaves);
    ARRAY_FREE(lumps->models);
    ARRAY_FREE(lumps->world_leaves);
    g_clear_pointer(&lumps->visibility, g_byte_array_unref);
}
