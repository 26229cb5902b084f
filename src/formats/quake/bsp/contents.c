// Recovers brushes from a compiled level. Quake II and III store theirs. Quake and Half-Life do
// not, so a box is split down their tree, and each leaf that is not empty becomes a brush.
#include "formats/quake/bsp/contents.h"

#include "base/input_limits.h"
#include "formats/quake/bsp/clip_hull.h"
#include "formats/quake/roles.h"

// Quake's void is solid without end. Here it ends this far beyond the world, where the outside
// begins.
#define VOID_DEPTH 128.0

// Moves a flood seed off the editor's grid, so that it lies on no wall.
#define SEED_OFFSET ((clv_vec3){0.31, 0.17, 0.23})

enum {
    LEAF_BOUNDS_AT = 8,
    QUAKE_2_LEAF_BRUSHES_AT = 24,
    // Solid, lava, slime, water and player clip, which Quake III numbers as Quake II does.
    SHARED_CONTENTS =
        CONTENTS_SOLID | CONTENTS_LAVA | CONTENTS_SLIME | CONTENTS_WATER | CONTENTS_PLAYER_CLIP,
};

typedef struct brush_builder {
    bsp_file *file;
    clv_source *source;
    bsp_tree tree;
    ARRAY(brush_side) sides;
    bool *is_added; // for each of the file's brushes
    size_t sides_left;
} brush_builder;

static bool push_side(brush_builder *work, clv_plane plane)
{
    return ARRAY_PUSH(work->sides, (brush_side){.plane = plane, .material = NO_INDEX}) ||
           FAIL_MEMORY(work->file->error);
}

static bool add_sides_as(brush_builder *work, brush solid)
{
    size_t count = work->sides.count;
    work->sides.count = 0;
    return !work->file->is_damaged &&
           source_add_brush(work->source, solid, work->sides.items, count, work->file->error);
}

static bool add_leaf_as_brush(void *context, bsp_leaf leaf)
{
    brush_builder *work = context;
    const polyhedron *shape = leaf.shape;
    brush solid = {.contents = leaf.contents};
    if (solid.contents == CLV_CONTENTS_EMPTY || shape->faces.count == 0) {
        return true;
    }
    bool done = true;
    for (size_t i = 0; done && i < shape->faces.count; i++) {
        done = push_side(work, bsp_plane_of_label(&work->tree, shape->faces.items[i].label));
    }
    return done && add_sides_as(work, solid);
}

static bool add_file_brush(brush_builder *work, uint32_t index)
{
    bsp_file *file = work->file;
    if (!bsp_holds(file, LUMP_BRUSHES, index, 1) || work->is_added[index]) {
        return !file->is_damaged;
    }
    work->is_added[index] = true;
    const uint8_t *record = bsp_record(file, LUMP_BRUSHES, index);
    uint32_t first = u32_at(record), count = u32_at(record + 4);
    uint32_t contents = u32_at(record + 8), flags = 0;
    if (file->game == GAME_QUAKE_3) {
        const uint8_t *bits = bsp_record(file, LUMP_TEXTURES, contents) + QUAKE_3_FLAGS_AT;
        flags = u32_at(bits);
        contents = u32_at(bits + 4) & SHARED_CONTENTS;
    }
    if (count > work->sides_left) {
        return FAIL(file->error, CLV_ERROR_FORMAT,
                    "the file is damaged: its brushes have more sides than it holds");
    }
    work->sides_left -= count;
    bool done = bsp_holds(file, LUMP_BRUSH_SIDES, first, count);
    for (uint32_t i = 0; done && i < count; i++) {
        const uint8_t *side = bsp_record(file, LUMP_BRUSH_SIDES, first + i);
        bool is_quake_2 = file->game == GAME_QUAKE_2;
        if (is_quake_2 && u16_at(side + 2) < bsp_count(file, LUMP_TEXINFO)) {
            flags |= u32_at(bsp_record(file, LUMP_TEXINFO, u16_at(side + 2)) + QUAKE_2_FLAGS_AT);
        }
        done = push_side(work, bsp_plane(file, is_quake_2 ? u16_at(side) : u32_at(side)));
    }
    surface kind =
        surface_with_flags((surface){.substance = SUBSTANCE_NOTHING}, contents, flags & FLAG_SKY);
    brush solid = brush_with_role(ENTITY_WORLD, &kind, 1);
    bool has_effect = solid.role < BRUSH_ILLUSION || solid.role == BRUSH_CLIP;
    work->sides.count = has_effect ? work->sides.count : 0;
    return done && (!has_effect || add_sides_as(work, solid));
}

static bool add_brushes_of_leaf(void *context, bsp_leaf leaf)
{
    brush_builder *work = context;
    const uint8_t *run = bsp_record(work->file, LUMP_LEAVES, leaf.number) + QUAKE_2_LEAF_BRUSHES_AT;
    bool done = true;
    for (uint32_t i = u16_at(run), end = i + u16_at(run + 2); done && i < end; i++) {
        done = add_file_brush(work, u16_at(bsp_record(work->file, LUMP_LEAF_BRUSHES, i)));
    }
    return done;
}

static double leaf_bound(const bsp_file *file, const uint8_t *leaf, size_t n)
{
    const uint8_t *run = leaf + LEAF_BOUNDS_AT;
    return file->has_float_bounds       ? f32_at(run + 4 * n)
           : file->game == GAME_QUAKE_3 ? (double)(int32_t)u32_at(run + 4 * n)
                                        : (double)(int16_t)u16_at(run + 2 * n);
}

// Puts a flood seed in the middle of each open leaf, because the game's compiler has already
// decided what is inside. Entities would make fewer seeds, since that compiler removes the lights.
static bool mark_inside(bsp_file *file, clv_source *source)
{
    bool done = true;
    for (size_t i = 0; done && i < bsp_count(file, LUMP_LEAVES); i++) {
        const uint8_t *leaf = bsp_record(file, LUMP_LEAVES, i);
        float middle[3];
        for (size_t k = 0; k < 3; k++) {
            middle[k] = (float)((leaf_bound(file, leaf, k) + leaf_bound(file, leaf, k + 3)) / 2);
        }
        clv_vec3 point = vec3_add(vec3_from_floats(middle), SEED_OFFSET);
        done = !isfinite(vec3_length(point)) || bsp_contents_at(file, point) >= CLV_CONTENTS_SKY ||
               source_add_flood_seed(source, (flood_seed){"", point, 0}, file->error);
    }
    return done;
}

bool bsp_add_contents(bsp_file *file, clv_source *source)
{
    bsp_model world = bsp_model_at(file, 0);
    brush_builder work = {.file = file,
                          .source = source,
                          .tree = {file, LUMP_NODES, world.root, box_empty()},
                          .is_added = ALLOCATE(bool, bsp_count(file, LUMP_BRUSHES)),
                          .sides_left = bsp_count(file, LUMP_BRUSH_SIDES)};
    clv_box drawn = box_empty();
    for (size_t i = 0; i < source->mesh.vertices.count; i++) {
        clv_vec3 point = source->mesh.vertices.items[i].position;
        drawn =
            vec3_length(point) < LIMIT_BRUSH_COORDINATE / 2 ? box_with_point(drawn, point) : drawn;
    }
    bool done = work.is_added || FAIL_MEMORY(file->error);
    if (file->game == GAME_QUAKE_3) {
        for (uint32_t i = 0; done && i < world.brush_count; i++) {
            done = add_file_brush(&work, world.first_brush + i);
        }
    } else if (done && !box_is_empty(drawn) && bsp_count(file, LUMP_NODES) > 0) {
        if (file->game == GAME_QUAKE_2) {
            done = bsp_visit_leaves(&work.tree, add_brushes_of_leaf, &work);
        } else {
            work.tree.room = box_grown(drawn, VOID_DEPTH);
            done = bsp_visit_leaves(&work.tree, add_leaf_as_brush, &work) &&
                   bsp_add_clip_brushes(&work.tree, source);
        }
    }
    ARRAY_FREE(work.sides);
    free(work.is_added);
    return done && !file->is_damaged && mark_inside(file, source) && !file->is_damaged;
}
