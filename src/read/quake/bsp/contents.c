// Quake II and III keep their brushes. Quake and Half-Life do not, so each leaf that is not empty
// becomes one.
#include "read/quake/bsp/contents.h"

#include "base/input_limits.h"
#include "geometry/polyhedron.h"
#include "read/quake/roles.h"

#define LEAF_BIT 0x80000000U

// Quake's void is solid without end. This far past the world, it gives way to the outside.
#define VOID_DEPTH 128.0

// Absorbs rounding where the tree's planes cut space.
#define CUT_TOLERANCE 1e-7

enum {
    BOX_SIDES = 6,
    LEAF_BOUNDS_AT = 8,
    QUAKE_2_LEAF_BRUSHES_AT = 24,
    QUAKE_2_FLAGS_AT = 32,
    QUAKE_3_FLAGS_AT = 64,
    FLAG_SKY = 1 << 2,
    // Solid, lava, slime, water and player clip, which Quake III numbers as Quake II does.
    SHARED_CONTENTS = 1 << 0 | 1 << 3 | 1 << 4 | 1 << 5 | 1 << 16,
};

// Side 0 is the front. A leaf has LEAF_BIT set, and its number is the complement.
static uint32_t child_of(const bsp_file *file, const uint8_t *node, size_t side)
{
    if (file->is_wide || file->game >= GAME_QUAKE_2) {
        return u32_at(node + 4 + 4 * side);
    }
    // Large levels use the sign bit for more nodes.
    uint32_t child = u16_at(node + 4 + 2 * side);
    return child < bsp_count(file, LUMP_NODES) ? child : child | 0xffff0000U;
}

static clv_contents contents_of_leaf(bsp_file *file, uint32_t leaf)
{
    int32_t code = (int32_t)u32_at(bsp_record(file, LUMP_LEAVES, leaf));
    if (file->game >= GAME_QUAKE_2) {
        bool is_solid = file->game == GAME_QUAKE_2 ? code & 1 : code < 0;
        return is_solid ? CLV_CONTENTS_SOLID : CLV_CONTENTS_EMPTY;
    }
    // From -1 downwards. Half-Life's currents, from -9 to -14, are water.
    static const clv_contents listed[] = {CLV_CONTENTS_EMPTY, CLV_CONTENTS_SOLID,
                                          CLV_CONTENTS_WATER, CLV_CONTENTS_SLIME,
                                          CLV_CONTENTS_LAVA,  CLV_CONTENTS_SKY};
    return code <= -1 && code >= -6    ? listed[-1 - code]
           : code <= -9 && code >= -14 ? CLV_CONTENTS_WATER
                                       : CLV_CONTENTS_EMPTY;
}

static bool refuse_tree(bsp_file *file)
{
    file->is_damaged = true;
    return FAIL(file->error, CLV_ERROR_FORMAT,
                "the file is damaged: its tree has a loop, or is more than %u deep",
                LIMIT_BSP_DEPTH);
}

clv_contents bsp_contents_at(bsp_file *file, clv_vec3 point)
{
    uint32_t at = bsp_count(file, LUMP_NODES) > 0 ? bsp_model_at(file, 0).root : ~0U;
    for (size_t depth = 0; !(at & LEAF_BIT) && !file->is_damaged; depth++) {
        const uint8_t *node = bsp_record(file, LUMP_NODES, at);
        at = child_of(file, node, plane_distance(bsp_plane(file, u32_at(node)), point) < 0);
        if (depth == LIMIT_BSP_DEPTH) {
            refuse_tree(file);
        }
    }
    return file->is_damaged ? CLV_CONTENTS_SOLID : contents_of_leaf(file, ~at);
}

// A part of space on its way down the tree. A popped slot keeps its memory.
typedef struct region {
    polyhedron shape;
    uint32_t at;
} region;

typedef struct filler {
    bsp_file *file;
    clv_scene *scene;
    clv_box room;
    ARRAY(region) stack;
    polyhedron spare;
    ARRAY(brush_side) sides;
    bool *is_added; // for each of the file's brushes
    size_t sides_left;
} filler;

// A face's label is a side of the room, or else counts the planes, each and then its opposite.
static clv_plane plane_of_label(filler *work, uint32_t label)
{
    if (label < BOX_SIDES) {
        return box_side_plane(work->room, label);
    }
    clv_plane plane = bsp_plane(work->file, (label - BOX_SIDES) / 2);
    return label % 2 ? plane_flipped(plane) : plane;
}

static bool push_side(filler *work, clv_plane plane)
{
    return ARRAY_PUSH(work->sides, (brush_side){.plane = plane, .material = NO_INDEX}) ||
           FAIL_MEMORY(work->file->error);
}

static bool add_sides_as(filler *work, brush solid)
{
    size_t count = work->sides.count;
    work->sides.count = 0;
    return !work->file->is_damaged &&
           scene_add_brush(work->scene, solid, work->sides.items, count, work->file->error);
}

static bool add_leaf_as_brush(filler *work, const polyhedron *shape, uint32_t leaf)
{
    brush solid = {.contents = contents_of_leaf(work->file, leaf)};
    if (solid.contents == CLV_CONTENTS_EMPTY || shape->faces.count == 0) {
        return true;
    }
    bool done = true;
    for (size_t i = 0; done && i < shape->faces.count; i++) {
        done = push_side(work, plane_of_label(work, shape->faces.items[i].label));
    }
    return done && add_sides_as(work, solid);
}

static bool add_file_brush(filler *work, uint32_t index)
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

static bool add_brushes_of_leaf(filler *work, uint32_t leaf)
{
    const uint8_t *run = bsp_record(work->file, LUMP_LEAVES, leaf) + QUAKE_2_LEAF_BRUSHES_AT;
    bool done = true;
    for (uint32_t i = u16_at(run), end = i + u16_at(run + 2); done && i < end; i++) {
        done = add_file_brush(work, u16_at(bsp_record(work->file, LUMP_LEAF_BRUSHES, i)));
    }
    return done;
}

// Leaves the back part in `top`, and puts the front part after it.
static bool split_region(filler *work, region *top)
{
    const uint8_t *node = bsp_record(work->file, LUMP_NODES, top->at);
    clv_plane plane = bsp_plane(work->file, u32_at(node));
    uint32_t label = BOX_SIDES + 2 * u32_at(node);
    top[0].at = child_of(work->file, node, 1);
    top[1].at = child_of(work->file, node, 0);
    polyhedron *back = &top[0].shape, *front = &top[1].shape;
    front->faces.count = front->points.count = 0;
    plane_side side =
        back->faces.count > 0 ? side_of_polyhedron(plane, back, CUT_TOLERANCE) : SIDE_BACK;
    if (side == SIDE_FRONT) {
        SWAP(polyhedron, *back, *front);
    }
    return side != SIDE_BOTH ||
           (polyhedron_clip(back, plane_flipped(plane), label + 1, CUT_TOLERANCE, front) &&
            polyhedron_trim(back, plane, label, CUT_TOLERANCE, &work->spare)) ||
           FAIL_MEMORY(work->file->error);
}

// Quake II needs only the leaves' numbers, so its regions have no shape.
static bool walk_leaves(filler *work, uint32_t root)
{
    bsp_file *file = work->file;
    bool has_brushes = file->game == GAME_QUAKE_2;
    bool done =
        (ARRAY_PUSH(work->stack, (region){.at = root}) &&
         (has_brushes || polyhedron_from_box(&work->stack.items[0].shape, work->room, 1))) ||
        FAIL_MEMORY(file->error);
    size_t nodes_left = bsp_count(file, LUMP_NODES);
    for (size_t count = 1; done && count > 0 && !file->is_damaged;) {
        if (work->stack.count == count && !ARRAY_PUSH(work->stack, (region){.at = 0})) {
            return FAIL_MEMORY(file->error);
        }
        region *top = &work->stack.items[count - 1];
        if (top->at & LEAF_BIT) {
            done = has_brushes ? add_brushes_of_leaf(work, ~top->at)
                               : add_leaf_as_brush(work, &top->shape, ~top->at);
            count--;
        } else {
            done = nodes_left-- > 0 ? split_region(work, top) : refuse_tree(file);
            count++;
        }
    }
    return done;
}

static double leaf_bound(const bsp_file *file, const uint8_t *leaf, size_t n)
{
    const uint8_t *run = leaf + LEAF_BOUNDS_AT;
    return file->is_wide                ? f32_at(run + 4 * n)
           : file->game == GAME_QUAKE_3 ? (double)(int32_t)u32_at(run + 4 * n)
                                        : (double)(int16_t)u16_at(run + 2 * n);
}

// The compiler has decided what is inside. Entities would tell less: it removes the lights.
static bool mark_inside(bsp_file *file, clv_scene *scene)
{
    bool done = true;
    for (size_t i = 0; done && i < bsp_count(file, LUMP_LEAVES); i++) {
        const uint8_t *leaf = bsp_record(file, LUMP_LEAVES, i);
        float middle[3];
        for (size_t k = 0; k < 3; k++) {
            middle[k] = (float)((leaf_bound(file, leaf, k) + leaf_bound(file, leaf, k + 3)) / 2);
        }
        // Off the grid, so that it lies on no wall.
        clv_vec3 point = vec3_add(vec3_from_floats(middle), (clv_vec3){0.31, 0.17, 0.23});
        done = !isfinite(vec3_length(point)) || bsp_contents_at(file, point) >= CLV_CONTENTS_SKY ||
               scene_add_occupant(scene, (occupant){"", point, 0}, file->error);
    }
    return done;
}

bool bsp_add_contents(bsp_file *file, clv_scene *scene)
{
    bsp_model world = bsp_model_at(file, 0);
    filler work = {.file = file,
                   .scene = scene,
                   .room = box_empty(),
                   .is_added = ALLOCATE(bool, bsp_count(file, LUMP_BRUSHES)),
                   .sides_left = bsp_count(file, LUMP_BRUSH_SIDES)};
    for (size_t i = 0; i < scene->vertices.count; i++) {
        clv_vec3 point = scene->vertices.items[i].position;
        work.room = vec3_length(point) < LIMIT_BRUSH_COORDINATE / 2
                        ? box_with_point(work.room, point)
                        : work.room;
    }
    bool done = work.is_added || FAIL_MEMORY(file->error);
    if (file->game == GAME_QUAKE_3) {
        for (uint32_t i = 0; done && i < world.brush_count; i++) {
            done = add_file_brush(&work, world.first_brush + i);
        }
    } else if (done && !box_is_empty(work.room) && bsp_count(file, LUMP_NODES) > 0) {
        work.room = box_grown(work.room, VOID_DEPTH);
        done = walk_leaves(&work, world.root);
    }
    for (size_t i = 0; i < work.stack.count; i++) {
        polyhedron_free(&work.stack.items[i].shape);
    }
    ARRAY_FREE(work.stack);
    ARRAY_FREE(work.sides);
    polyhedron_free(&work.spare);
    free(work.is_added);
    return done && !file->is_damaged && mark_inside(file, scene) && !file->is_damaged;
}
