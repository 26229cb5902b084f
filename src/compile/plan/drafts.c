// The plan's partition as a drawing tree. Walls lie in its nodes and flats in its leaves already,
// so nothing is chosen or cut.
#include "compile/plan/plan.h"

// Gives each flat of a subsector a node. The nodes form a chain, each in front of the one before.
// Among slabs, each is instead above the one before, and so behind a ceiling.
static void stack_flats(const plan_layout *layout, const draft_fragment *wholes, draft *drafts,
                        draft **of_leaf)
{
    for (uint32_t i = (uint32_t)layout->homes.count; i-- > 0;) {
        if (layout->homes.items[i] & LEAF_BIT) {
            uint32_t leaf = layout->homes.items[i] & ~LEAF_BIT;
            draft **top = &of_leaf[leaf];
            bool is_behind =
                layout->plan->sectors.items[layout->leaves.items[leaf].shown].slab_count > 0 &&
                polygon_area_vector(draft_winding(&wholes[i])).z < 0;
            *drafts = (draft){.fragments = &wholes[i], .plane_polygon = i, .fragment_count = 1};
            drafts->child[is_behind ? BACK : FRONT] = *top;
            *top = drafts++;
        }
    }
}

// Gives each node's draft its walls, in the order of their polygons.
static void assign_walls(const plan_layout *layout, const draft_fragment *wholes, draft *drafts,
                         draft_fragment *walls)
{
    const uint32_t *homes = layout->homes.items;
    for (size_t i = 0, used = 0; i < layout->nodes.count; i++) {
        drafts[i].fragments = walls + used;
        used += drafts[i].fragment_count;
        drafts[i].fragment_count = 0;
    }
    for (size_t i = 0; i < layout->homes.count; i++) {
        if (!(homes[i] & LEAF_BIT)) {
            draft *home = &drafts[homes[i]];
            walls[(size_t)(home->fragments - walls) + home->fragment_count++] = wholes[i];
        }
    }
}

static draft *subtree_of(const plan_layout *layout, draft **subtrees, uint32_t child)
{
    return subtrees[child & LEAF_BIT ? layout->nodes.count + (child & ~LEAF_BIT) : child];
}

bool plan_make_drafts(const plan_layout *layout, const draft_fragment *polygons, arena *memory,
                      draft **root)
{
    size_t node_count = layout->nodes.count, count = layout->homes.count, flat_count = 0;
    for (size_t i = 0; i < count; i++) {
        flat_count += (layout->homes.items[i] & LEAF_BIT) != 0;
    }
    const draft_fragment *wholes = arena_copy(memory, polygons, count * sizeof(draft_fragment));
    draft_fragment *walls = arena_take(memory, (count - flat_count) * sizeof(draft_fragment));
    draft *drafts = arena_take(memory, (node_count + flat_count) * sizeof(draft));
    draft **subtrees = HEAP_NEW(memory->heap, draft *, node_count + layout->leaves.count);
    if (!wholes || !walls || !drafts || !subtrees) {
        heap_free(memory->heap, subtrees);
        return false;
    }
    for (size_t i = 0; i < node_count; i++) {
        drafts[i] = (draft){.free_plane = &layout->nodes.items[i].plane, .plane_polygon = NO_INDEX};
    }
    for (size_t i = 0; i < count; i++) {
        if (!(layout->homes.items[i] & LEAF_BIT)) {
            drafts[layout->homes.items[i]].fragment_count++;
        }
    }
    assign_walls(layout, wholes, drafts, walls);
    stack_flats(layout, wholes, drafts + node_count, subtrees + node_count);
    // Children come after their parents. A node that orders nothing is left out.
    for (size_t i = node_count; i-- > PLAN_FRAME_NODES;) {
        draft *front = subtree_of(layout, subtrees, layout->nodes.items[i].child[FRONT]);
        draft *back = subtree_of(layout, subtrees, layout->nodes.items[i].child[BACK]);
        drafts[i].child[FRONT] = front;
        drafts[i].child[BACK] = back;
        subtrees[i] = drafts[i].fragment_count > 0 || (front && back) ? &drafts[i]
                      : front                                         ? front
                                                                      : back;
    }
    *root = subtree_of(layout, subtrees, layout->root);
    heap_free(memory->heap, subtrees);
    return true;
}
