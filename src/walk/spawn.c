// Finds a place where the body fits: at the start, after a teleport, or where the caller asks.
#include "walk/walker.h"

enum {
    // Room is sought at the point itself and in the 26 directions of a cube's faces, edges and
    // corners, at this many distances up to the body's size.
    DIRECTIONS = 27,
    DISTANCES = 8,
    // Ground is sought from above on this many squares round the level's middle.
    GROUND_RINGS = 12,
    FLOORS_TRIED = 16,
};

static clv_contents contents_at(const clv_walker *walker, clv_vec3 point)
{
    return walker->world.cells ? clv_cells_locate(walker->world.cells, point).contents
                               : CLV_CONTENTS_EMPTY;
}

bool walker_is_in_liquid(const clv_walker *walker, clv_vec3 centre)
{
    clv_contents contents = contents_at(walker, centre);
    return contents >= CLV_CONTENTS_WATER && contents <= CLV_CONTENTS_LAVA;
}

// Whether no surface separates the two points.
static bool is_reached(const clv_walker *walker, clv_vec3 from, clv_vec3 to)
{
    moving_box point_box =
        box_moving(vec3_scale((clv_vec3){1, 1, 1}, walker->world.tolerance), from, to);
    contact met = walk_world_sweep(&walker->world, point_box, NO_INDEX).met;
    return !contact_is_made(met) || contact_is_stuck(met);
}

// Moves `*centre` to the first nearby place where the box fits, trying the nearest first. No
// surface may separate that place from `seen_from`, so the body never passes through a wall.
static bool find_room(const clv_walker *walker, clv_vec3 *centre, clv_vec3 seen_from,
                      bool needs_open_cell)
{
    static const double ways[] = {0, 1, -1};
    for (int i = DIRECTIONS; i < DIRECTIONS * (DISTANCES + 1); i++) {
        int distance = i / DIRECTIONS;
        clv_vec3 size = vec3_scale(walker->half_size, 2.0 * distance / DISTANCES);
        clv_vec3 tried =
            vec3_add(*centre, (clv_vec3){ways[i / 9 % 3] * size.x, ways[i / 3 % 3] * size.y,
                                         ways[i % 3] * size.z});
        if ((!needs_open_cell || contents_at(walker, tried) < CLV_CONTENTS_SKY) &&
            walker_fits(walker, tried) && is_reached(walker, seen_from, tried)) {
            *centre = tried;
            return true;
        }
    }
    return false;
}

static void put(clv_walker *walker, clv_vec3 centre)
{
    walker->centre = centre;
    walker->velocity = (clv_vec3){0, 0, 0};
    walker->eye_lag = 0;
    walker->on_ground = walker->is_still = false;
    walker->is_swimming = walker_is_in_liquid(walker, centre);
}

bool walker_teleport(clv_walker *walker, clv_vec3 centre)
{
    if (!find_room(walker, &centre, centre, false)) {
        return false;
    }
    put(walker, centre);
    return true;
}

bool clv_walker_place(clv_walker *walker, clv_vec3 eye)
{
    moving_box box = {
        .half_size = walker->half_size,
        .start = vec3_add_scaled(eye, walker->up, walker_centre_height(walker) - walker->body.eye)};
    if (!isfinite(vec3_length(eye)) || !find_room(walker, &box.start, eye, true)) {
        return false;
    }
    double depth = walker_altitude(walker, box.start);
    walk_hit below = {NO_CONTACT, NO_INDEX};
    if (!walker_is_in_liquid(walker, box.start)) {
        if (depth > 0) {
            below = walker_push(walker, &box, vec3_scale(walker->up, -depth), NO_INDEX);
        }
        if (!contact_is_made(below.met)) {
            return false;
        }
    }
    put(walker, box.start);
    walker->on_ground = walker_rise(walker, below.met.normal) >= walker->least_ground_cosine;
    walker->carrier = below.mover;
    return true;
}

// Whether the first polygon above the body is a back face, as it is inside a closed mesh.
static bool is_under_back_face(const clv_walker *walker)
{
    const clv_tree *tree = walker->world.tree;
    clv_vec3 sky = vec3_add_scaled(walker->centre, walker->up, 2 * box_radius(tree->scene->bounds));
    contact first = NO_CONTACT;
    bool is_back = false;
    for (size_t i = 0; i < tree->scene->mesh.polygons.count; i++) {
        if (segment_meets_polygon(walker->centre, sky, tree_polygon_winding(tree, i),
                                  tree->planes.items[i], walker->world.tolerance, &first)) {
            is_back = walker_rise(walker, tree->planes.items[i].normal) > 0;
        }
    }
    return is_back;
}

// Tries the centres of the polygons that can be stood on, from the largest down, since a large one
// is more often a floor than a roof.
static bool place_on_a_floor(clv_walker *walker)
{
    const clv_tree *tree = walker->world.tree;
    double limit = HUGE_VAL;
    for (int tries = 0; tries < FLOORS_TRIED; tries++) {
        double most = 0;
        winding widest = {0};
        for (size_t i = 0; i < tree->scene->mesh.polygons.count; i++) {
            winding face = tree_polygon_winding(tree, i);
            bool is_ground =
                walker_rise(walker, tree->planes.items[i].normal) >= walker->least_ground_cosine;
            double area = is_ground ? vec3_length(polygon_area_vector(face)) : 0;
            if (area > most && area < limit) {
                most = area;
                widest = face;
            }
        }
        if (most == 0) {
            return false;
        }
        clv_vec3 eye = vec3_add_scaled(polygon_centre(widest), walker->up, walker->body.eye);
        if (clv_walker_place(walker, eye) && walker->on_ground && !is_under_back_face(walker)) {
            return true;
        }
        limit = most;
    }
    return false;
}

// Drops the body from above the level, at grid points that spread outward from its middle.
static bool place_from_above(clv_walker *walker)
{
    clv_box bounds = walker->world.scene->bounds;
    int axis = vec3_main_axis(walker->up);
    clv_vec3 half = box_half_size(bounds), across = vec3_axis((axis + 1) % 3),
             along = vec3_axis((axis + 2) % 3);
    clv_vec3 top = vec3_add_scaled(box_centre(bounds), walker->up,
                                   vec3_along(half, axis) + walker->body.height);
    across = vec3_scale(across, vec3_dot(across, half) / GROUND_RINGS);
    along = vec3_scale(along, vec3_dot(along, half) / GROUND_RINGS);
    for (int ring = 0; ring < GROUND_RINGS; ring++) {
        for (int i = -ring; i <= ring; i++) {
            for (int k = -ring; k <= ring; k += abs(i) == ring ? 1 : 2 * ring) {
                clv_vec3 eye = vec3_add_scaled(vec3_add_scaled(top, across, i), along, k);
                if (clv_walker_place(walker, eye) && walker->on_ground) {
                    return true;
                }
            }
        }
    }
    return false;
}

static bool place_in_a_cell(clv_walker *walker)
{
    const clv_cells *cells = walker->world.cells;
    for (size_t i = 0; cells && i < clv_cells_count(cells); i++) {
        clv_cell room = clv_cells_cell(cells, i);
        if (room.contents == CLV_CONTENTS_EMPTY && clv_walker_place(walker, room.centre)) {
            return true;
        }
    }
    return false;
}

bool walker_place_at_start(clv_walker *walker)
{
    const clv_scene *scene = walker->world.scene;
    return !box_is_empty(scene->bounds) &&
           ((scene->start.given && clv_walker_place(walker, scene->start.eye)) ||
            (scene->source->terrains.count == 0 && place_on_a_floor(walker)) ||
            place_from_above(walker) || place_in_a_cell(walker));
}
