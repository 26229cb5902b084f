#include "store/structure.h"

#include "base/input_limits.h"
#include "source/terrain_tiles.h"
#include "store/file.h"

// A stored tolerance may be this many times finer than its polygons' bounds call for. The check is
// loose because it need only keep a damaged file from making a search endless.
#define TOLERANCE_SLACK 16

_Static_assert(LEAF_BIT == 0x80000000U, "a .clv stores it");

static bool polygons_are_in_order(const clv_source *source)
{
    size_t end = 0;
    for (size_t i = 0; i < source->mesh.polygons.count; i++) {
        const polygon *face = &source->mesh.polygons.items[i];
        if (face->first_corner != end || face->corner_count > LIMIT_FACE_CORNERS) {
            return false;
        }
        end += face->corner_count;
    }
    return end == source->mesh.corners.count;
}

// Whether every chain of side links ends, which is to say that none is a cycle.
// `walks` starts at 0 for each link, which is marked by the first walk that meets it.
static bool links_end(const clv_scene *scene, uint32_t *walks)
{
    for (uint32_t first = 0; first < scene->links.count; first++) {
        uint32_t at = first;
        for (; at != NO_INDEX && walks[at] == 0; at = scene->links.items[at].next) {
            walks[at] = first + 1;
        }
        if (at != NO_INDEX && walks[at] == first + 1) {
            return false;
        }
    }
    return true;
}

// `is_taken` starts false for each image.
static bool lit_patches_have_lightmaps(const clv_source *source, bool *is_taken)
{
    for (size_t i = 0; i < source->lit_patches.count; i++) {
        uint32_t index = source->materials.items[source->lit_patches.items[i].material].lightmap;
        if (index == NO_INDEX || is_taken[index] ||
            greater(source->images.items[index].width, source->images.items[index].height) >
                (int)LIMIT_LIT_SIDE) {
            return false;
        }
        is_taken[index] = true;
    }
    return true;
}

static bool flickers_fit(const clv_source *source)
{
    const flicker_set *set = &source->flickers;
    bool valid = true;
    for (size_t i = 0; valid && i < set->parts.count; i++) {
        const layered_light *light = &set->parts.items[i];
        const light_rectangle *place = &light->place;
        const image *picture = &source->images.items[light->image];
        for (uint32_t k = 0; k < 2; k++) {
            valid &=
                place->size[k] > 0 && place->corner[k] >= (place->rims >> 2 * k & 1) &&
                (uint64_t)place->corner[k] + place->size[k] + (place->rims >> (2 * k + 1) & 1) <=
                    (uint64_t)(k == 0 ? picture->width : picture->height);
        }
        for (size_t k = 0; k < light->layer_count; k++) {
            valid &= !light->patterns[k] || flicker_is_pattern(light->patterns[k]);
        }
        valid = valid && light->image == set->parts.items->image &&
                light->first_byte + 3ULL * light->layer_count * place->size[0] * place->size[1] <=
                    set->bytes.count;
    }
    return valid;
}

// Grids and searches step by the tolerance, so it must not be far too small for the polygons, and
// the bounds must roughly hold them.
static bool bounds_and_tolerance_fit(const clv_source *source)
{
    clv_box used = box_empty();
    for (size_t i = 0; i < source->mesh.corners.count; i++) {
        used = box_with_point(used,
                              source->mesh.vertices.items[source->mesh.corners.items[i]].position);
    }
    clv_box outer = box_grown(source->bounds, box_radius(source->bounds));
    return source->start.fov < 180 &&
           (box_is_empty(used) ||
            (source->tolerance >= least_tolerance_for_bounds(used) / TOLERANCE_SLACK &&
             box_distance(outer, used.min) == 0 && box_distance(outer, used.max) == 0));
}

bool structure_check_source(const clv_source *source, clv_error *error)
{
    bool *is_taken = HEAP_NEW(source->heap, bool, source->images.count);
    bool valid =
        (is_taken || FAIL_MEMORY(error)) &&
        (source->materials.count > 0 || DAMAGED(error, "it has no materials")) &&
        (polygons_are_in_order(source) || DAMAGED(error, "its corners are out of order")) &&
        (bounds_and_tolerance_fit(source) ||
         DAMAGED(error, "its measures do not fit its polygons")) &&
        (lit_patches_have_lightmaps(source, is_taken) ||
         DAMAGED(error, "a lit patch has no lightmap of its own")) &&
        (flickers_fit(source) || DAMAGED(error, "a flickering light does not fit its lightmap"));
    heap_free(source->heap, is_taken);
    return valid;
}

bool structure_check_mover(const clv_source *source, const mover *thing, clv_error *error)
{
    const clv_source *body = thing->body;
    bool valid = thing->materials.count == (body ? body->materials.count : 1);
    for (size_t i = 0; i < thing->materials.count; i++) {
        valid &= thing->materials.items[i] < source->materials.count;
    }
    valid &=
        body ? body->movers.count == 0 : thing->blob->threshold > 0 && thing->blob->grid.step > 0;
    return valid || DAMAGED(error, "a mover is not valid");
}

static bool drives_something(const clv_source *source, const machine *driver)
{
    switch (driver->kind) {
    case MACHINE_MOVER:
        return driver->index < source->movers.count && source->movers.items[driver->index].body;
    case MACHINE_MODEL:
        return (uint64_t)driver->index + driver->brush_count <= source->brushwork.brushes.count;
    default:
        return driver->plan < source->plans.count &&
               driver->index < source->plans.items[driver->plan].sectors.count;
    }
}

static bool check_machinery(const clv_source *source, clv_error *error)
{
    const machine_set *set = &source->machinery;
    bool valid = true;
    for (size_t i = 0; i < set->machines.count; i++) {
        valid &= drives_something(source, &set->machines.items[i]);
    }
    for (size_t i = 0; i < set->triggers.count; i++) {
        const trigger *zone = &set->triggers.items[i];
        valid &= memchr(zone->name, '\0', sizeof zone->name) != NULL;
    }
    return valid || DAMAGED(error, "a door, lift or trigger is not valid");
}

// The plans' polygons follow one another, and end where the faces of the brushes start.
static bool plans_have_their_polygons(const clv_scene *scene)
{
    size_t end = scene_loose_count(scene);
    bool valid = true;
    for (size_t i = scene->layouts.count; i-- > 0;) {
        const plan_layout *layout = &scene->layouts.items[i];
        valid &= layout->first_polygon + layout->homes.count == end;
        end = layout->first_polygon;
    }
    return valid;
}

bool structure_check_scene(const clv_scene *scene, clv_error *error)
{
    uint32_t *walks = HEAP_NEW(scene->heap, uint32_t, scene->links.count);
    bool is_linked =
        (walks || FAIL_MEMORY(error)) &&
        ((scene->link_of_face.count <= scene->mesh.polygons.count && links_end(scene, walks)) ||
         DAMAGED(error, "its faces are not linked to their brushes"));
    heap_free(scene->heap, walks);
    return is_linked &&
           (plans_have_their_polygons(scene) ||
            DAMAGED(error, "its floor plans do not fit its polygons")) &&
           check_machinery(scene->source, error);
}

static bool is_within_mesh(const clv_source *source, geometry_range range)
{
    return (size_t)range.first_polygon + range.polygon_count <= source->mesh.polygons.count;
}

bool structure_check_names(const clv_source *source, clv_error *error)
{
    bool valid = true;
    for (size_t i = 0; i < source->parts.count; i++) {
        valid &= is_within_mesh(source, source->parts.items[i].range);
    }
    for (size_t i = 0; i < source->instances.count; i++) {
        valid &= is_within_mesh(source, source->instances.items[i].range);
    }
    // Each entity has keys of its own, or a small file could name any number of them.
    size_t key_count = 0;
    for (size_t i = 0; i < source->entities.count; i++) {
        key_count += source->entities.items[i].key_count;
    }
    return (valid && key_count == source->keys.count) ||
           DAMAGED(error, "an entity, a part or an instance is not valid");
}

bool structure_check_terrain(const clv_source *source, const terrain *ground, clv_error *error)
{
    uint32_t atlas_tile_count = terrain_atlas_count(source, ground);
    bool valid = atlas_tile_count > 0 && ground->scale.x > 0 && ground->scale.y > 0;
    for (size_t i = 0; ground->tiles && i < (size_t)ground->rows * ground->columns; i++) {
        valid &= ground->tiles[i] < atlas_tile_count || ground->tiles[i] == TILE_HOLE;
    }
    size_t index = (size_t)(ground - source->terrains.items);
    bool has_light =
        source->terrain_lightmaps.count == 0 ||
        (index < source->terrain_lightmaps.count &&
         source->materials.items[source->terrain_lightmaps.items[index].material].lightmap !=
             NO_INDEX);
    return (valid || DAMAGED(error, "its terrain has no size, or a tile that its atlas lacks")) &&
           (has_light || DAMAGED(error, "a terrain lacks its lightmap"));
}

// The partition tree of a floor plan or of the cells.
typedef struct partition_view {
    const partition_node *nodes;
    size_t node_count, leaf_count;
} partition_view;

static bool refers_within(const partition_view *tree, uint32_t child)
{
    return child & LEAF_BIT ? (child & ~LEAF_BIT) < tree->leaf_count : child < tree->node_count;
}

// Whether every path from the root ends in a leaf, and no node is reached twice. `waiting` has room
// for one more than the nodes, and `is_met` starts false for each.
static bool is_tree(const partition_view *tree, uint32_t root, uint32_t *waiting, bool *is_met)
{
    waiting[0] = root;
    for (size_t count = 1; count > 0;) {
        uint32_t at = waiting[--count];
        if (!refers_within(tree, at) || (!(at & LEAF_BIT) && is_met[at])) {
            return false;
        }
        if (!(at & LEAF_BIT)) {
            is_met[at] = true;
            waiting[count++] = tree->nodes[at].child[BACK];
            waiting[count++] = tree->nodes[at].child[FRONT];
        }
    }
    return true;
}

static bool check_partition(const partition_view *tree, uint32_t root, const clv_allocator *heap,
                            clv_error *error)
{
    uint32_t *waiting = HEAP_NEW(heap, uint32_t, tree->node_count + 1);
    bool *is_met = HEAP_NEW(heap, bool, tree->node_count);
    bool valid =
        ((waiting && is_met) || FAIL_MEMORY(error)) &&
        (is_tree(tree, root, waiting, is_met) || DAMAGED(error, "its nodes are not joined up"));
    heap_free(heap, waiting);
    heap_free(heap, is_met);
    return valid;
}

bool structure_check_layout(const plan_layout *layout, const clv_allocator *heap, clv_error *error)
{
    partition_view tree = {layout->nodes.items, layout->nodes.count, layout->leaves.count};
    bool valid = layout->edges.count % 2 == 0 && layout->nodes.count >= PLAN_FRAME_NODES &&
                 layout->plan->tolerance > 0 && !box_is_empty(layout->plan->bounds) &&
                 isnormal(transform_determinant(&layout->plan->place));
    for (size_t i = 0; i < layout->edges.count; i++) {
        valid &= layout->edges.items[layout->edges.items[i].next].previous == i;
    }
    for (size_t i = 0; i < layout->homes.count; i++) {
        uint32_t home = layout->homes.items[i];
        valid &= refers_within(&tree, home) &&
                 (!(home & LEAF_BIT) || layout->leaves.items[home & ~LEAF_BIT].shown != NO_INDEX);
    }
    for (size_t i = 0; i < layout->leaves.count; i++) {
        const subsector *leaf = &layout->leaves.items[i];
        valid &= leaf->sector == NO_INDEX ? !leaf->is_open : leaf->shown != NO_INDEX;
    }
    const floor_plan *plan = layout->plan;
    for (size_t i = 0; i < plan->sectors.count; i++) {
        valid &= plan->sectors.items[i].slab_count <= LIMIT_SECTOR_SLABS;
    }
    for (size_t i = 0; i < plan->slabs.count; i++) {
        const plan_slab *slab = &plan->slabs.items[i];
        valid &= slab->rank == 0 || (slab->side.material != NO_INDEX &&
                                     slab->flats[FLOOR].paint.material != NO_INDEX &&
                                     slab->flats[CEILING].paint.material != NO_INDEX);
    }
    return (valid || DAMAGED(error, "its floor plan is not joined up")) &&
           check_partition(&tree, layout->root, heap, error);
}

typedef struct due_node {
    uint32_t index, depth;
} due_node;

// Whether the nodes are stored in preorder, front child first, with their fragments and cut
// polygons in the same order. This rules out cycles and shared nodes. It also sets the tree's
// depth.
static bool nodes_are_in_preorder(clv_tree *tree, due_node *waiting)
{
    waiting[0] = (due_node){0, 1};
    size_t count = tree->nodes.count > 0, fragment_end = 0, cut_end = 0;
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const node *at = &tree->nodes.items[i];
        if (count == 0 || waiting[--count].index != i || at->first_fragment != fragment_end ||
            at->first_cut != cut_end ||
            (at->kind == CLV_NODE_PLANE
                 ? at->plane == NO_INDEX
                 : at->child[FRONT] != NO_INDEX || at->fragment_count == 0)) {
            return false;
        }
        uint32_t depth = waiting[count].depth;
        tree->depth = depth > tree->depth ? depth : tree->depth;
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

// Callers size their lists on the promise that a polygon is in the tree at most once, either as one
// whole fragment or as a cut polygon.
static bool polygons_come_once(const clv_tree *tree, bool *is_met)
{
    const clv_scene *scene = tree->scene;
    size_t met = tree->cut_polygons.count;
    bool valid = true;
    for (size_t i = 0; i < tree->cut_polygons.count; i++) {
        valid &= !is_met[tree->cut_polygons.items[i]];
        is_met[tree->cut_polygons.items[i]] = true;
    }
    for (size_t i = 0; i < tree->fragments.count; i++) {
        const fragment *part = &tree->fragments.items[i];
        if (tree_fragment_is_whole(tree, part)) {
            const polygon *face = &scene->mesh.polygons.items[part->polygon];
            valid &= !is_met[part->polygon] && part->first_point == face->first_corner &&
                     part->point_count == face->corner_count;
            is_met[part->polygon] = true;
            met++;
        }
    }
    return valid && met <= tree->fragments.count;
}

// Whether each node skips forward, and not past the last.
static bool searches_end(const box_index *index)
{
    bool valid = true;
    for (size_t i = 0; i < index->nodes.count; i++) {
        valid &= index->nodes.items[i].end > i && index->nodes.items[i].end <= index->nodes.count;
    }
    return valid;
}

bool structure_check_tree(clv_tree *tree, clv_error *error)
{
    size_t polygon_count = tree->scene->mesh.polygons.count;
    due_node *waiting = HEAP_NEW(tree->heap, due_node, tree->nodes.count + 1);
    bool *is_met = HEAP_NEW(tree->heap, bool, polygon_count);
    bool valid = ((waiting && is_met) || FAIL_MEMORY(error)) &&
                 ((tree->boxes.count == tree->nodes.count &&
                   tree->fragment_boxes.count == tree->fragments.count &&
                   tree->planes.count >= polygon_count &&
                   tree->points.count >= tree->scene->mesh.corners.count &&
                   nodes_are_in_preorder(tree, waiting) && polygons_come_once(tree, is_met) &&
                   searches_end(&tree->crowded)) ||
                  DAMAGED(error, "its tree is not joined up"));
    heap_free(tree->heap, waiting);
    heap_free(tree->heap, is_met);
    return valid;
}

bool structure_check_cells(const clv_cells *cells, const clv_scene *scene, clv_error *error)
{
    partition_view tree = {cells->nodes.items, cells->nodes.count, cells->cells.count};
    clv_vec3 size = box_half_size(cells->bounds);
    bool valid = size.x > 0 && size.y > 0 && size.z > 0 && cells->tolerance > 0 &&
                 cells->nodes.count >= BOUNDS_NODES;
    for (size_t i = 0; i < cells->portals.count; i++) {
        valid &= cells->portals.items[i].node < cells->nodes.count;
    }
    valid &= searches_end(&cells->brushes);
    size_t sector_count =
        scene->layouts.count > 0 ? scene->layouts.items[0].plan->sectors.count : 0;
    for (size_t i = 0; i < cells->sectors.count; i++) {
        valid &= cells->sectors.items[i] < sector_count || cells->sectors.items[i] == NO_INDEX;
    }
    return (valid || DAMAGED(error, "its cells are not joined up")) &&
           check_partition(&tree, cells->root, scene->heap, error) &&
           (cells->inner_root == 0 ||
            check_partition(&tree, cells->inner_root, scene->heap, error));
}
