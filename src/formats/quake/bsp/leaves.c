#include "formats/quake/bsp/leaves.h"

#include "base/input_limits.h"

#define LEAF_BIT 0x80000000U
#define BOX_SIDES 6U

// A clip hull whose nodes are each met more often than this, on average, is taken to have a loop.
#define MOST_SHARING 8

// In Quake's units. It absorbs rounding where the tree's planes cut space.
#define CUT_TOLERANCE 1e-7

// Side 0 is the front. A leaf has LEAF_BIT set, and its number is the complement.
static uint32_t child_of(const bsp_file *file, lump_name nodes, const uint8_t *node, size_t side)
{
    if (file->is_wide || file->game >= GAME_QUAKE_2) {
        return u32_at(node + 4 + 4 * side);
    }
    // Large levels use the sign bit for more nodes.
    uint32_t child = u16_at(node + 4 + 2 * side);
    return child < bsp_count(file, nodes) ? child : child | 0xffff0000U;
}

// A clip hull has no records for its leaves: such a child is the code of its contents.
static clv_contents contents_of_child(bsp_file *file, lump_name nodes, uint32_t child)
{
    int32_t code =
        (int32_t)(nodes == LUMP_CLIP_NODES ? child : u32_at(bsp_record(file, LUMP_LEAVES, ~child)));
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
        at = child_of(file, LUMP_NODES, node,
                      plane_distance(bsp_plane(file, u32_at(node)), point) < 0);
        if (depth == LIMIT_BSP_DEPTH) {
            refuse_tree(file);
        }
    }
    return file->is_damaged ? CLV_CONTENTS_SOLID : contents_of_child(file, LUMP_NODES, at);
}

// A label below BOX_SIDES is a side of the room. The labels above count the file's planes, each
// followed by its opposite.
clv_plane bsp_plane_of_label(const bsp_tree *tree, uint32_t label)
{
    if (label < BOX_SIDES) {
        return box_side_plane(tree->room, label);
    }
    clv_plane plane = bsp_plane(tree->file, (label - BOX_SIDES) / 2);
    return label % 2 ? plane_flipped(plane) : plane;
}

uint32_t bsp_label_count(const bsp_file *file)
{
    return BOX_SIDES + 2 * (uint32_t)bsp_count(file, LUMP_PLANES);
}

// The convex region of a node or leaf. A slot that is popped from the stack keeps its memory for
// reuse.
typedef struct region {
    polyhedron shape;
    uint32_t at;
} region;

// Leaves the back part in `top`, and puts the front part after it.
static bool split_region(const bsp_tree *tree, region *top, polyhedron *spare)
{
    const uint8_t *node = bsp_record(tree->file, tree->nodes, top->at);
    clv_plane plane = bsp_plane(tree->file, u32_at(node));
    uint32_t label = BOX_SIDES + 2 * u32_at(node);
    top[0].at = child_of(tree->file, tree->nodes, node, 1);
    top[1].at = child_of(tree->file, tree->nodes, node, 0);
    polyhedron *back = &top[0].shape, *front = &top[1].shape;
    front->faces.count = front->points.count = 0;
    plane_side side =
        back->faces.count > 0 ? side_of_polyhedron(plane, back, CUT_TOLERANCE) : SIDE_BACK;
    if (side == SIDE_FRONT) {
        SWAP(polyhedron, *back, *front);
    }
    return side != SIDE_BOTH ||
           (polyhedron_clip(back, plane_flipped(plane), label + 1, CUT_TOLERANCE, front) &&
            polyhedron_trim(back, plane, label, CUT_TOLERANCE, spare)) ||
           FAIL_MEMORY(tree->file->error);
}

bool bsp_visit_leaves(const bsp_tree *tree, bool (*visit)(void *context, bsp_leaf leaf),
                      void *context)
{
    bsp_file *file = tree->file;
    ARRAY(region) stack = {0};
    polyhedron spare = {0};
    bool done =
        (ARRAY_PUSH(stack, (region){.at = tree->root}) &&
         (box_is_empty(tree->room) || polyhedron_from_box(&stack.items[0].shape, tree->room, 1))) ||
        FAIL_MEMORY(file->error);
    // Some compilers store equal subtrees of a clip hull once, so its nodes may be met again.
    size_t visits_left =
        bsp_count(file, tree->nodes) * (tree->nodes == LUMP_CLIP_NODES ? MOST_SHARING : 1);
    for (size_t count = 1; done && count > 0 && !file->is_damaged;) {
        if (stack.count == count && !ARRAY_PUSH(stack, (region){.at = 0})) {
            done = FAIL_MEMORY(file->error);
            break;
        }
        region *top = &stack.items[count - 1];
        if (top->at & LEAF_BIT) {
            clv_contents contents = contents_of_child(file, tree->nodes, top->at);
            done = visit(context, (bsp_leaf){~top->at, contents, &top->shape});
            count--;
        } else {
            done = visits_left-- > 0 ? split_region(tree, top, &spare) : refuse_tree(file);
            count++;
        }
    }
    for (size_t i = 0; i < stack.count; i++) {
        polyhedron_free(&stack.items[i].shape);
    }
    ARRAY_FREE(stack);
    polyhedron_free(&spare);
    return done && !file->is_damaged;
}
