// Rounding the operands to the grid, as tiles.
#include "base/input_limits.h"
#include "geometry/junctions.h"
#include "level/interpolate.h"
#include "solid/arrangement.h"

// A larger face becomes triangles, since two tiles compare each corner with each.
enum {
    MOST_TILE_CORNERS = 256
};

bool arrangement_spend(arrangement *work, size_t steps)
{
    work->steps += steps;
    return work->steps <= LIMIT_BOOLEAN_STEPS &&
           work->sites.fractions.count <= LIMIT_BOOLEAN_POINTS;
}

// Sets all that follows from the normal. The facing is 0 if the tile has no area.
static void orient(const site_plane *plane, clv_vec3 corner, tile *made)
{
    const double normal[] = {wide_rounded(plane->normal[0]), wide_rounded(plane->normal[1]),
                             wide_rounded(plane->normal[2])};
    uint8_t larger = fabs(normal[1]) > fabs(normal[0]);
    made->axis = fabs(normal[2]) > fabs(normal[larger]) ? 2 : larger;
    made->facing = (int8_t)((normal[made->axis] > 0) - (normal[made->axis] < 0));
    for (int axis = 0; axis < 3; axis++) {
        made->facings |= (uint8_t)(((normal[axis] > 0) | (normal[axis] < 0) << 1) << 2 * axis);
    }
    made->rough = plane_through(corner, (clv_vec3){normal[0], normal[1], normal[2]});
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
    orient(&plane, work->sites.all.items[tile_corners(work, &made)->site].near, &made);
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
} operand_joints;

static bool add_corner(arrangement *work, operand_joints from, const boundary *face, size_t corner)
{
    uint32_t joint =
        from.first +
        work->operands[from.operand].surface.corners.items[face->first_corner + corner];
    return ARRAY_PUSH(work->corners,
                      (tile_corner){work->joint_sites.items[joint], joint, NO_INDEX});
}

// A face whose texture or normals bend at its diagonals must be cut along them too.
static bool may_stay_whole(const clv_scene *scene, const boundary *face)
{
    return face->corner_count == 3 ||
           (face->corner_count <= MOST_TILE_CORNERS &&
            (face->polygon >= scene_loose_count(scene) ||
             scene_polygon_is_affine(scene, &scene->mesh.polygons.items[face->polygon])));
}

// They are its fan, unless it has corners along its edges.
static bool add_triangles(arrangement *work, operand_joints from, const boundary *face, tile made)
{
    point_array points = {.heap = work->heap};
    index_array ring = {.heap = work->heap}, triangles = ring;
    bool done = boundary_points(&work->operands[from.operand].surface, face, &points), is_added;
    for (uint32_t i = 0; done && i < face->corner_count; i++) {
        done = ARRAY_PUSH(ring, i);
    }
    done = done && junctions_triangulate(&points, &ring, sliver_width(work), &triangles);
    for (size_t i = 0; done && i < triangles.count; i += 3) {
        made.first_corner = (uint32_t)work->corners.count;
        for (size_t k = 0; done && k < 3; k++) {
            done = add_corner(work, from, face, triangles.items[i + k]);
        }
        done = done && try_tile(work, made, &is_added);
    }
    ARRAY_FREE(points);
    ARRAY_FREE(ring);
    ARRAY_FREE(triangles);
    return done;
}

static bool add_face(arrangement *work, operand_joints from, uint32_t index)
{
    const enclosure *operand = &work->operands[from.operand];
    const boundary *face = &operand->surface.faces.items[index];
    tile made = {(uint32_t)work->corners.count, .operand = from.operand, index, NO_INDEX};
    bool done = true, is_whole = false;
    if (may_stay_whole(operand->scene, face)) {
        for (size_t i = 0; done && i < face->corner_count; i++) {
            done = add_corner(work, from, face, i);
        }
        done = done && try_tile(work, made, &is_whole);
    }
    return done && (is_whole || face->corner_count == 3 || add_triangles(work, from, face, made));
}

bool arrangement_lay_tiles(arrangement *work)
{
    sites_free(&work->sites);
    work->tiles.count = work->corners.count = work->boxes.nodes.count = 0;
    size_t count = work->positions.count;
    size_t faces = 0, corners = 0;
    for (size_t i = 0; i < work->operand_count; i++) {
        faces += work->operands[i].surface.faces.count;
        corners += work->operands[i].surface.corners.count;
    }
    bool done = ARRAY_RESIZE(work->joint_sites, count) &&
                index_table_reserve(&work->sites.known, count) &&
                ARRAY_RESERVE(work->tiles, faces) && ARRAY_RESERVE(work->boxes.nodes, faces) &&
                ARRAY_RESERVE(work->corners, corners);
    uint32_t *sites = work->joint_sites.items;
    for (size_t i = 0; done && i < count; i++) {
        sites[i] =
            sites_add_point(&work->sites, exact_snap_point(work->grid, work->positions.items[i]));
        done = sites[i] != NO_INDEX;
    }
    for (operand_joints from = {0}; done && from.operand < work->operand_count;) {
        const boundary_set *surface = &work->operands[from.operand].surface;
        for (uint32_t i = 0; done && i < surface->faces.count; i++) {
            const boundary *ahead =
                &surface->faces.items[i + LOOK_AHEAD < surface->faces.count ? i + LOOK_AHEAD : i];
            for (size_t k = 0; k < 3; k++) {
                __builtin_prefetch(
                    &work->sites.all.items[sites[from.first +
                                                 surface->corners.items[ahead->first_corner + k]]]);
            }
            done = add_face(work, from, i);
        }
        from.first += (uint32_t)surface->points.count;
        from.operand++;
    }
    return done && box_index_build_quickly(&work->boxes);
}
