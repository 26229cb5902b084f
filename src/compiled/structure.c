#include "compiled/structure.h"

#include "base/input_limits.h"
#include "compiled/file.h"
#include "scene/terrain_ground.h"

#define LEAF_BIT CELL_BIT
_Static_assert(CELL_BIT == 0x80000000U && PLAN_LEAF_BIT == CELL_BIT, "a .clv stores these");

static bool polygons_are_in_order(const clv_scene *scene)
{
    size_t end = 0;
    for (size_t i = 0; i < scene->polygons.count; i++) {
        const polygon *face = &scene->polygons.items[i];
        if (face->first_corner != end || face->corner_count > LIMIT_FACE_CORNERS) {
            return false;
        }
        end += face->corner_count;
    }
    return end == scene->corners.count;
}

static bool links_end(const brush_set *set)
{
    // Each link is marked by the first walk that meets it.
    g_autofree uint32_t *walks = g_new0(uint32_t, set->links.count);
    for (uint32_t first = 0; first < set->links.count; first++) {
        uint32_t at = first;
        for (; at != NO_INDEX && walks[at] == 0; at = set->links.items[at].next) {
            walks[at] = first + 1;
        }
        if (at != NO_INDEX && walks[at] == first + 1) {
            return false;
        }
    }
    return true;
}

static bool lit_patches_have_lightmaps(const clv_scene *scene)
{
    g_autofree bool *is_taken = g_new0(bool, scene->images.count);
    for (size_t i = 0; i < scene->lit_patches.count; i++) {
        uint32_t index = scene->materials.items[scene->lit_patches.items[i].material].lightmap;
        if (index == NO_INDEX || is_taken[index] ||
            MAX(scene->images.items[index].width, scene->images.items[index].height) >
                (int)LIMIT_LIT_SIDE) {
            return false;
        }
        is_taken[index] = true;
    }
    return true;
}

// Grids and searches take steps of the tolerance, so it cannot be far too small for the points.
static bool has_its_measures(const clv_scene *scene)
{
    clv_box used = box_empty();
    for (size_t i = 0; i < scene->corners.count; i++) {
        used = box_with_point(used, scene->vertices.items[scene->corners.items[i]].position);
    }
    clv_box outer = box_grown(scene->bounds, box_radius(scene->bounds));
    return scene->start.fov < 180 &&
           (box_is_empty(used) ||
            (scene->tolerance >= tolerance_for_bounds(used) / 16 &&
             box_distance(outer, used.min) == 0 && box_distance(outer, used.max) == 0));
}

bool structure_check_scene(const clv_scene *scene, clv_error *error)
{
    const brush_set *set = &scene->brushwork;
    return (scene->materials.count > 0 || DAMAGED(error, "it has no materials")) &&
           (polygons_are_in_order(scene) || DAMAGED(error, "its corners are out of order")) &&
           (has_its_measures(scene) || DAMAGED(error, "its measures do not fit its polygons")) &&
           (lit_patches_have_lightmaps(scene) ||
            DAMAGED(error, "a lit patch has no lightmap of its own")) &&
           ((set->link_of_face.count <= scene->polygons.count && links_end(set)) ||
            DAMAGED(error, "its faces are not linked to their brushes"));
}

bool structure_check_mover(const clv_scene *scene, const mover *thing, clv_error *error)
{
    const clv_scene *body = thing->body;
    bool valid = thing->materials.count == (body ? body->materials.count : 1);
    for (size_t i = 0; i < thing->materials.count; i++) {
        valid &= thing->materials.items[i] < scene->materials.count;
    }
    valid &=
        body ? body->movers.count == 0 : thing->blob->threshold > 0 && thing->blob->grid.step > 0;
    return valid || DAMAGED(error, "a mover is not valid");
}

static bool drives_something(const clv_scene *scene, const machine *engine)
{
    switch (engine->kind) {
    case MACHINE_MOVER:
        return engine->index < scene->movers.count && scene->movers.items[engine->index].body;
    case MACHINE_MODEL:
        return (uint64_t)engine->index + engine->brush_count <= scene->brushwork.brushes.count;
    default:
        return scene->plan && engine->index < scene->plan->sectors.count;
    }
}

bool structure_check_machinery(const clv_scene *scene, clv_error *error)
{
    const machine_set *set = &scene->machinery;
    bool valid = true;
    for (size_t i = 0; i < set->machines.count; i++) {
        valid &= drives_something(scene, &set->machines.items[i]);
    }
    for (size_t i = 0; i < set->triggers.count; i++) {
        const trigger *zone = &set->triggers.items[i];
        valid &= memchr(zone->name, '\0', sizeof zone->name) != NULL;
    }
    return valid || DAMAGED(error, "a door, lift or trigger is not valid");
}

bool structure_check_terrain(const clv_scene *scene, const terrain *ground, clv_error *error)
{
    uint32_t cell_count = terrain_cell_count(scene, ground);
    bool valid = cell_count > 0 && ground->scale.x > 0 && ground->scale.y > 0;
    for (size_t i = 0; ground->tiles && i < (size_t)ground->rows * ground->columns; i++) {
        valid &= ground->tiles[i] < cell_count || ground->tiles[i] == TILE_HOLE;
    }
    return valid || DAMAGED(error, "its terrain has no size, or a tile that its atlas lacks");
}

// The nodes of a plan or of the cells.
typedef struct leafy_tree {
    const void *nodes;
    const uint32_t *(*children)(const void *nodes, uint32_t index);
    size_t node_count, leaf_count;
} leafy_tree;

static bool refers_within(const leafy_tree *tree, uint32_t child)
{
    return child & LEAF_BIT ? (child & ~LEAF_BIT) < tree->leaf_count : child < tree->node_count;
}

// Whether every way down from the root ends in a leaf, and no two ways meet at a node.
static bool is_tree(const leafy_tree *tree, uint32_t root)
{
    g_autofree bool *is_met = g_new0(bool, tree->node_count);
    g_autofree uint32_t *waiting = g_new(uint32_t, tree->node_count + 1);
    waiting[0] = root;
    for (size_t count = 1; count > 0;) {
        uint32_t at = waiting[--count];
        if (!refers_within(tree, at) || (!(at & LEAF_BIT) && is_met[at])) {
            return false;
        }
        if (!(at & LEAF_BIT)) {
            is_met[at] = true;
            waiting[count++] = tree->children(tree->nodes, at)[BACK];
            waiting[count++] = tree->children(tree->nodes, at)[FRONT];
        }
    }
    return true;
}

static const uint32_t *plan_children(const void *nodes, uint32_t index)
{
    return ((const plan_node *)nodes)[index].child;
}

bool structure_check_plan(const clv_scene *scene, clv_error *error)
{
    const plan_layout *layout = &scene->plan->layout;
    leafy_tree tree = {layout->nodes.items, plan_children, layout->nodes.count,
                       layout->leaves.count};
    bool valid = layout->edges.count % 2 == 0 && layout->nodes.count >= PLAN_FRAME_NODES &&
                 layout->homes.count <= scene->polygons.count && is_tree(&tree, layout->root);
    for (size_t i = 0; i < layout->edges.count; i++) {
        valid &= layout->edges.items[layout->edges.items[i].next].previous == i;
    }
    for (size_t i = 0; i < layout->homes.count; i++) {
        uint32_t home = layout->homes.items[i];
        valid &= refers_within(&tree, home) &&
                 (!(home & LEAF_BIT) || layout->leaves.items[home & ~LEAF_BIT].shown != NO_INDEX);
    }
    for (size_t i = 0; i < layout->leaves.count; i++) {
        const plan_leaf *leaf = &layout->leaves.items[i];
        valid &= leaf->sector == NO_INDEX ? !leaf->is_open : leaf->shown != NO_INDEX;
    }
    return valid || DAMAGED(error, "its floor plan is not joined up");
}

static bool nodes_are_in_preorder(clv_tree *tree)
{
    typedef struct due_node {
        uint32_t index, depth;
    } due_node;
    g_autofree due_node *waiting = g_new(due_node, tree->nodes.count + 1);
    waiting[0] = (due_node){0, 1};
    size_t count = tree->nodes.count > 0, fragment_end = 0, cut_end = 0;
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const node *at = &tree->nodes.items[i];
        if (count == 0 || waiting[--count].index != i || at->first_fragment != fragment_end ||
            at->first_cut != cut_end ||
            (at->kind == NODE_PLANE ? at->plane == NO_INDEX
                                    : at->child[FRONT] != NO_INDEX || at->fragment_count == 0)) {
            return false;
        }
        uint32_t depth = waiting[count].depth;
        tree->depth = MAX(tree->depth, depth);
        fragment_end += at->fragment_count;
        cut_end += at->cut_count;
        for (int side = BACK; side >= FRONT; side--) {
            waiting[count] = (due_node){at->child[side], depth + 1};
            count += at->child[side] != NO_INDEX;
        }
    }
    return count == 0 && fragment_end == tree->fragments.count &&
           cut_end == tree->cut_polygons.count;
}

// Lists of fragments and of polygons have room for each polygon once: whole, or as cut.
static bool polygons_come_once(const clv_tree *tree)
{
    const clv_scene *scene = tree->scene;
    g_autofree bool *is_met = g_new0(bool, scene->polygons.count);
    size_t met = tree->cut_polygons.count;
    bool valid = true;
    for (size_t i = 0; i < tree->cut_polygons.count; i++) {
        valid &= !is_met[tree->cut_polygons.items[i]];
        is_met[tree->cut_polygons.items[i]] = true;
    }
    for (size_t i = 0; i < tree->fragments.count; i++) {
        const fragment *part = &tree->fragments.items[i];
        if (tree_fragment_is_whole(tree, part)) {
            const polygon *face = &scene->polygons.items[part->polygon];
            valid &= !is_met[part->polygon] && part->first_point == face->first_corner &&
                     part->point_count == face->corner_count;
            is_met[part->polygon] = true;
            met++;
        }
    }
    return valid && met <= tree->fragments.count;
}

bool structure_check_tree(clv_tree *tree, clv_error *error)
{
    return (tree->boxes.count == tree->nodes.count &&
            tree->fragment_boxes.count == tree->fragments.count &&
            tree->planes.count >= tree->scene->polygons.count &&
            tree->points.count >= tree->scene->corners.count && nodes_are_in_preorder(tree) &&
            polygons_come_once(tree)) ||
           DAMAGED(error, "its tree is not joined up");
}

static const uint32_t *cell_children(const void *nodes, uint32_t index)
{
    return ((const cell_node *)nodes)[index].child;
}

bool structure_check_cells(const clv_cells *cells, clv_error *error)
{
    leafy_tree tree = {cells->nodes.items, cell_children, cells->nodes.count, cells->cells.count};
    clv_vec3 size = box_half_size(cells->bounds);
    bool valid = size.x > 0 && size.y > 0 && size.z > 0 && cells->tolerance > 0 &&
                 cells->nodes.count >= BOUNDS_NODES && is_tree(&tree, cells->root) &&
                 (cells->inner_root == 0 || is_tree(&tree, cells->inner_root));
    for (size_t i = 0; i < cells->portals.count; i++) {
        valid &= cells->portals.items[i].node < cells->nodes.count;
    }
    for (size_t i = 0; i < cells->brushes.nodes.count; i++) {
        uint32_t end = cells->brushes.nodes.items[i].end;
        valid &= end > i && end <= cells->brushes.nodes.count;
    }
    return valid || DAMAGED(error, "its cells are not joined up");
}
