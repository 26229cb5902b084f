// Finding the floors that a body can stand on, and the one that a point falls to.
#include "way/router.h"

// A machine whose travel is within this cosine of the vertical may be a lift.
#define LIFT_COSINE 0.99

// A slide goes on in steps of this share of the body's height, and for so many of them.
#define SLIDE_OF_HEIGHT 0.25
enum {
    MOST_SLIDES = 256
};

// The box round the volumes that start a machine, of those that the body can touch while it is at
// the machine's own box.
static clv_box zones_beside(const clv_walker *walker, const machine *driver, clv_box own)
{
    const machine_set *machinery = walker->world.machinery;
    clv_box zones = box_empty();
    for (size_t i = 0; i < machinery->triggers.count; i++) {
        const trigger *at = &machinery->triggers.items[i];
        clv_box zone = {at->ends[0], at->ends[1]};
        if (!at->is_line && at->channel == driver->channel &&
            boxes_overlap(zone, box_grown(own, walker->body.width))) {
            zones = box_union(zones, zone);
        }
    }
    return zones;
}

// A lift goes straight up and down. It shuttles, or else is started by standing on it.
static bool is_lift(const clv_walker *walker, const machine *driver, clv_box own, clv_box zones)
{
    clv_vec3 travel = vec3_sub(driver->far, driver->home);
    clv_vec3 overhang = walker_horizontal(
        walker, vec3_max(vec3_sub(own.min, zones.min), vec3_sub(zones.max, own.max)));
    return driver->kind != MACHINE_CEILING &&
           fabs(walker_rise(walker, travel)) > LIFT_COSINE * vec3_length(travel) &&
           (driver->habit == HABIT_SHUTTLE ||
            greater(overhang.x, greater(overhang.y, overhang.z)) <= walker->world.tolerance);
}

// What starts when the body comes near is put where it lets the body by: a lift down, and a door
// open.
static bool set_machines(clv_router *router)
{
    clv_walker *walker = router->surveyor;
    bool done = true;
    for (uint32_t i = 0; done && i < walker->world.moving->source->movers.count; i++) {
        const machine *driver = walker->movers[i].driver;
        clv_box own = walker->world.clips[i].reach;
        clv_box zones = driver ? zones_beside(walker, driver, own) : box_empty();
        if (!driver || box_is_empty(zones) ||
            (walker->is_locked &&
             walker->is_locked[driver - walker->world.machinery->machines.items])) {
            continue;
        }
        walker->movers[i].is_gone = driver->habit >= HABIT_VANISHES;
        double rise = walker_rise(walker, vec3_sub(driver->far, driver->home));
        bool lifts = is_lift(walker, driver, own, zones);
        walker->movers[i].progress = !lifts || rise < 0;
        done = !lifts || ARRAY_PUSH(router->lifts, (ridden_lift){i, fabs(rise), zones});
        router->longest_wait = greater(router->longest_wait, 2 * (driver->seconds + driver->wait));
    }
    walker_start_movers(walker, router->time);
    return done;
}

static bool add_floor(void *context, winding face, clv_plane plane, const uint32_t leaves[2])
{
    clv_router *router = context;
    bool faces_back = leaves[FRONT] == HULL_SOLID;
    plane = faces_back ? plane_flipped(plane) : plane;
    if ((leaves[BACK] == HULL_SOLID) == faces_back ||
        walker_rise(router->surveyor, plane.normal) < router->surveyor->least_ground_cosine) {
        return true;
    }
    bool done =
        ARRAY_PUSH(router->floors,
                   (hull_floor){plane, {(uint32_t)router->corners.count, (uint32_t)face.count}});
    for (size_t i = 0; done && i < face.count; i++) {
        done = ARRAY_PUSH(router->corners, face.points[faces_back ? face.count - 1 - i : i]);
    }
    return done;
}

// The upright planes round the places where the body's centre sets a trigger off.
static size_t sides_of_trigger(const clv_router *router, const trigger *at, clv_box *bounds,
                               clv_plane sides[4])
{
    const clv_walker *walker = router->surveyor;
    *bounds = box_of_points(at->ends, 2);
    if (at->is_line) {
        *bounds = box_grown(*bounds, walker->world.tolerance);
        sides[0] = plane_through(at->ends[0], rightward(router, at->ends[0], at->ends[1]));
        return 1;
    }
    *bounds = (clv_box){vec3_sub(bounds->min, walker->half_size),
                        vec3_add(bounds->max, walker->half_size)};
    size_t count = 0;
    for (unsigned side = 0; side < 6; side++) {
        if ((int)side / 2 != vec3_main_axis(walker->up)) {
            sides[count++] = box_side_plane(*bounds, side);
        }
    }
    return count;
}

static bool store_part(clv_router *router, uint32_t index, point_array part)
{
    router->floors.items[index].corners =
        (point_range){(uint32_t)router->corners.count, (uint32_t)part.count};
    return ARRAY_APPEND(router->corners, part.items, part.count);
}

// Cuts the floors where a trigger would take the body off them, so that this happens only at gates.
static bool cut_at_triggers(clv_router *router)
{
    const machine_set *machinery = router->surveyor->world.machinery;
    double tolerance = router->space.tolerance;
    point_array parts[2] = {{.heap = router->corners.heap}, {.heap = router->corners.heap}};
    bool done = true;
    for (size_t i = 0; done && i < machinery->triggers.count; i++) {
        clv_box bounds;
        clv_plane sides[4];
        const trigger *at = &machinery->triggers.items[i];
        size_t count = trigger_carries(at) ? sides_of_trigger(router, at, &bounds, sides) : 0;
        for (size_t k = 0; done && k < count; k++) {
            for (uint32_t index = (uint32_t)router->floors.count; done && index-- > 0;) {
                winding face = floor_corners(router, index);
                if (boxes_overlap(bounds, box_of_points(face.points, face.count)) &&
                    side_of_points(sides[k], face.points, face.count, tolerance) == SIDE_BOTH) {
                    hull_floor same = router->floors.items[index];
                    done = polygon_split(face, sides[k], tolerance, &parts[FRONT], &parts[BACK]) &&
                           ARRAY_PUSH(router->floors, same) &&
                           store_part(router, index, parts[FRONT]) &&
                           store_part(router, (uint32_t)router->floors.count - 1, parts[BACK]);
                }
            }
        }
    }
    ARRAY_FREE(parts[FRONT]);
    ARRAY_FREE(parts[BACK]);
    return done;
}

static bool index_floors(clv_router *router)
{
    bool done = true;
    for (uint32_t i = 0; done && i < router->floors.count; i++) {
        winding face = floor_corners(router, i);
        done = box_index_add(&router->floor_index, box_of_points(face.points, face.count), i) &&
               ARRAY_PUSH(router->graph.areas, (gate_range){NO_INDEX, 0});
    }
    return done && box_index_build(&router->floor_index);
}

bool router_survey(clv_router *router, clv_box region, clv_error *error)
{
    const clv_walker *walker = router->surveyor;
    const walk_world *world = &walker->world;
    double gap = world->tolerance;
    clv_box by = box_grown((clv_box){vec3_scale(walker->half_size, -1), walker->half_size}, gap);
    clv_box bounds =
        box_grown(world->cells ? world->cells->filled : world->scene->bounds, walker->body.height);
    obstacle_set obstacles = obstacles_empty(
        world->scene->heap, by, way_space(region, bounds, walker->half_size, gap), gap);
    bool done = (set_machines(router) || FAIL_MEMORY(error)) &&
                (walk_world_gather(world, &obstacles) || obstacles_fail(&obstacles, error)) &&
                hull_build(&router->space, &obstacles, error);
    obstacles_free(&obstacles);
    return done && ((hull_visit_faces(&router->space, add_floor, router) &&
                     cut_at_triggers(router) && index_floors(router)) ||
                    FAIL_MEMORY(error));
}

// The floor that a point of the hull's surface is on, or just beside.
static uint32_t floor_at(const clv_router *router, clv_vec3 point)
{
    double tolerance = router->space.tolerance;
    clv_box near = box_grown((clv_box){point, point}, tolerance);
    uint32_t beside = NO_INDEX;
    for (uint32_t cursor = 0, i;
         (i = box_index_next(&router->floor_index, near, &cursor)) != NO_INDEX;) {
        clv_plane plane = router->floors.items[i].plane;
        if (fabs(plane_distance(plane, point)) <= tolerance &&
            polygon_contains(floor_corners(router, i), plane.normal, point, tolerance)) {
            if (polygon_contains(floor_corners(router, i), plane.normal, point, 0)) {
                return i;
            }
            beside = i;
        }
    }
    return beside;
}

way_end router_land(const clv_router *router, clv_vec3 point)
{
    const clv_walker *walker = router->surveyor;
    double hover = HOVER_GAPS * router->space.tolerance;
    clv_vec3 fall = vec3_scale(walker->up, -2 * box_radius(router->space.space)), motion = fall,
             last = {0, 0, 0};
    for (int i = 0; i < MOST_SLIDES; i++) {
        contact met = hull_trace(&router->space, point, vec3_add(point, motion));
        bool is_falling = vec3_equal(motion, fall);
        if (contact_is_made(met) ? vec3_is_zero(met.normal) : is_falling) {
            break;
        }
        point = vec3_add_scaled(point, motion, lesser(met.fraction, 1));
        if (walker_rise(walker, met.normal) >= walker->least_ground_cosine) {
            return (way_end){floor_at(router, point), point};
        }
        // Down the face that was met, or along its crease with the last.
        point = vec3_add_scaled(point, met.normal, hover);
        clv_vec3 line = is_falling ? vec3_cross(met.normal, vec3_cross(met.normal, walker->up))
                                   : vec3_cross(met.normal, last);
        line = vec3_scale(vec3_normalize(line), SLIDE_OF_HEIGHT * walker->body.height);
        motion = !contact_is_made(met)           ? fall
                 : walker_rise(walker, line) > 0 ? vec3_scale(line, -1)
                                                 : line;
        last = met.normal;
    }
    return (way_end){NO_INDEX, point};
}

const ridden_lift *router_lift_under(const clv_router *router, clv_vec3 centre)
{
    const clv_walker *walker = router->surveyor;
    moving_box box = box_moving(walker->half_size, centre,
                                vec3_add_scaled(centre, walker->up, -walker->body.step));
    for (size_t i = 0; i < router->lifts.count; i++) {
        contact met = NO_CONTACT;
        if (walk_world_mover_meets_box(&walker->world, router->lifts.items[i].mover, &box, &met)) {
            return &router->lifts.items[i];
        }
    }
    return NULL;
}

bool router_clip_to_floor(const clv_router *router, uint32_t index, clv_vec3 start, clv_vec3 run,
                          double range[2])
{
    winding face = floor_corners(router, index);
    for (size_t i = 0; i < face.count && range[0] < range[1]; i++) {
        clv_vec3 out = rightward(router, face.points[i], face.points[ring_next(i, face.count)]);
        double base = vec3_dot(out, vec3_sub(start, face.points[i])), rate = vec3_dot(out, run);
        if (rate != 0) {
            range[rate > 0] =
                rate > 0 ? lesser(range[1], -base / rate) : greater(range[0], -base / rate);
        } else if (base > 0) {
            return false;
        }
    }
    return range[0] < range[1];
}
