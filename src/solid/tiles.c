// Rounding the operands to the grid, as tiles.
#include "base/input_limits.h"
#include "level/interpolate.h"
#include "solid/arrangement.h"

// A larger face becomes a fan, since two tiles compare each corner with each.
enum {
    MOST_TILE_CORNERS = 256
};

bool arrangement_spend(arrangement *work, size_t steps)
{
    work->steps += steps;
    return work->steps <= LIMIT_BOOLEAN_STEPS &&
           work->sites.fractions.count <= LIMIT_BOOLEAN_POINTS;
}

// Sets the axis and the facing, which is 0 if the tile has no area.
static void orient(const site_plane *plane, tile *made)
{
    wide largest = 0;
    for (uint8_t axis = 0; axis < 3; axis++) {
        wide size = plane->normal[axis] < 0 ? -plane->normal[axis] : plane->normal[axis];
        if (size > largest) {
            largest = size;
            made->axis = axis;
            made->facing = (int8_t)sign_of(plane->normal[axis]);
        }
    }
}

// It turns left at every corner, and each triangle of its fan does too, so it winds round once.
static bool is_flat_and_convex(const arrangement *work, const tile *whole, const site_plane *plane)
{
    const tile_corner *ring = tile_corners(work, whole);
    size_t count = whole->corner_count;
    bool holds = whole->facing != 0;
    for (size_t i = 2; holds && count > 3 && i < count + 2; i++) {
        uint32_t at = ring[i % count].site, before = ring[(i - 1) % count].site;
        holds =
            site_side(&work->sites, at, plane) == 0 &&
            sites_turn(&work->sites, whole->axis, ring[i - 2].site, before, at) == whole->facing &&
            (i >= count ||
             sites_turn(&work->sites, whole->axis, ring[0].site, before, at) == whole->facing);
    }
    return holds;
}

// Makes a tile of the corners from `made.first_corner` on, or else takes those back.
static bool try_tile(arrangement *work, tile made, bool *is_added)
{
    made.corner_count = (uint32_t)work->corners.count - made.first_corner;
    site_plane plane = tile_plane(work, &made);
    orient(&plane, &made);
    *is_added = is_flat_and_convex(work, &made, &plane);
    if (!*is_added) {
        work->corners.count = made.first_corner;
        return true;
    }
    clv_box box = box_empty();
    for (size_t i = 0; i < made.corner_count; i++) {
        box = box_with_point(box, work->sites.all.items[tile_corners(work, &made)[i].site].near);
    }
    return box_index_add(&work->boxes, box_grown(box, work->tolerance * steps_per_unit(work)),
                         (uint32_t)work->tiles.count) &&
           ARRAY_PUSH(work->tiles, made);
}

typedef struct operand_joints {
    uint32_t operand, first;
    const uint32_t *sites; // of all the joints
} operand_joints;

static bool add_corner(arrangement *work, operand_joints from, const boundary *face, size_t corner)
{
    uint32_t joint =
        from.first +
        work->operands[from.operand].surface.corners.items[face->first_corner + corner];
    return ARRAY_PUSH(work->corners, (tile_corner){from.sites[joint], joint, NO_INDEX});
}

// A face whose texture or normals bend at its diagonals must be cut along them too.
static bool may_stay_whole(const clv_scene *scene, const boundary *face)
{
    return face->corner_count == 3 ||
           (face->corner_count <= MOST_TILE_CORNERS &&
            (face->polygon >= scene_loose_count(scene) ||
             scene_polygon_is_affine(scene, &scene->mesh.polygons.items[face->polygon])));
}

static bool add_face(arrangement *work, operand_joints from, uint32_t index)
{
    const enclosure *operand = &work->operands[from.operand];
    const boundary *face = &operand->surface.faces.items[index];
    tile made = {(uint32_t)work->corners.count, .operand = from.operand, index, NO_INDEX};
    bool done = true, is_whole = false, is_added;
    if (may_stay_whole(operand->scene, face)) {
        for (size_t i = 0; done && i < face->corner_count; i++) {
            done = add_corner(work, from, face, i);
        }
        done = done && try_tile(work, made, &is_whole);
    }
    for (size_t i = 2; done && !is_whole && i < face->corner_count; i++) {
        made.first_corner = (uint32_t)work->corners.count;
        done = add_corner(work, from, face, 0) && add_corner(work, from, face, i - 1) &&
               add_corner(work, from, face, i) && try_tile(work, made, &is_added);
    }
    return done;
}

bool arrangement_lay_tiles(arrangement *work)
{
    sites_free(&work->sites);
    work->tiles.count = work->corners.count = work->boxes.nodes.count = 0;
    size_t count = work->positions.count;
    uint32_t *sites = HEAP_NEW(work->heap, uint32_t, count);
    bool done = sites && index_table_reserve(&work->sites.known, count);
    for (size_t i = 0; done && i < count; i++) {
        sites[i] =
            sites_add_point(&work->sites, exact_snap_point(work->grid, work->positions.items[i]));
        done = sites[i] != NO_INDEX;
    }
    for (operand_joints from = {.sites = sites}; done && from.operand < work->operand_count;) {
        const boundary_set *surface = &work->operands[from.operand].surface;
        for (uint32_t i = 0; done && i < surface->faces.count; i++) {
            done = add_face(work, from, i);
        }
        from.first += (uint32_t)surface->points.count;
        from.operand++;
    }
    heap_free(work->heap, sites);
    return done && box_index_build(&work->boxes);
}
