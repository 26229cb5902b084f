// The cells of random degenerate scenes, against brute force. CLEAVE_SCENES sets how many are
// tried.
//
// Boxes, wedges and sheets stand on a coarse lattice, so many touch or share planes. Some of their
// sides are then moved or tilted by anything from a rounding error to a hundredth, and some are
// slivers. The whole may be turned, rounded to floats or put far from the origin.
#include "base/hash.h"
#include "support/brushwork.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/scenes.h"

enum {
    LATTICE = 4,
    MOST_BODIES = 5,
    PROBES = 60,
    QUICK_SCENES = 1500,
};

// Nothing is required of what is nearer to a face than this.
#define CLEAR_TOLERANCES 4

typedef struct lattice_body {
    clv_vec3 corners[8]; // in the order of box_corner, and in place
    bool is_sheet;       // it has only its lowest side
} lattice_body;

typedef struct trial {
    uint64_t number, seed;
    bool is_plain; // whole boxes on the lattice, but perhaps moved together
    bool is_brushwork;
    transform place;
    size_t count;
    lattice_body bodies[MOST_BODIES];
    bool is_filled[LATTICE][LATTICE][LATTICE];
    world built;
    double clear;
} trial;

typedef struct tally {
    size_t points, solid_points, pairs, closed_portals, open_portals, blurred_portals, volumes;
} tally;

static const unsigned sides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                     {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};

static bool one_in(trial *job, uint32_t count)
{
    return random_below(&job->seed, count) == 0;
}

static double small_step(trial *job)
{
    return pow(10, -random_between(&job->seed, 2, 15)) * (one_in(job, 2) ? 1 : -1);
}

static clv_box lattice_box(trial *job)
{
    double ends[2][3];
    for (int axis = 0; axis < 3; axis++) {
        uint32_t low = random_below(&job->seed, LATTICE);
        ends[0][axis] = low;
        ends[1][axis] = low + 1 + random_below(&job->seed, LATTICE - low);
    }
    return (clv_box){{ends[0][0], ends[0][1], ends[0][2]}, {ends[1][0], ends[1][1], ends[1][2]}};
}

static void fill_lattice(trial *job, clv_box box)
{
    for (int i = 0; i < LATTICE * LATTICE * LATTICE; i++) {
        int x = i % LATTICE, y = i / LATTICE % LATTICE, z = i / LATTICE / LATTICE;
        job->is_filled[x][y][z] |= box_distance(box, (clv_vec3){x + 0.5, y + 0.5, z + 0.5}) == 0;
    }
}

// The top is raised along x, by a little or by as much as makes a wedge. Every side stays flat.
static lattice_body make_body(trial *job, bool is_first)
{
    clv_box box = lattice_box(job);
    lattice_body made = {.is_sheet = !is_first && !job->is_brushwork && one_in(job, 4)};
    double slope = 0;
    if (!job->is_plain) {
        box.min.x += one_in(job, 3) ? small_step(job) : 0;
        box.max.y += one_in(job, 3) ? small_step(job) : 0;
        box.min.z += one_in(job, 3) ? small_step(job) : 0;
        box.max.z =
            !is_first && one_in(job, 5) ? box.min.z + fabs(small_step(job)) + 1e-4 : box.max.z;
        slope = one_in(job, 3) ? fabs(small_step(job)) : one_in(job, 4);
    }
    if (!made.is_sheet) {
        fill_lattice(job, box);
    }
    transform own = !job->is_plain && one_in(job, 4)
                        ? transform_rotation(random_direction(&job->seed), small_step(job))
                        : transform_identity();
    for (unsigned i = 0; i < 8; i++) {
        clv_vec3 corner = box_corner(box, i);
        corner.z += (i & 5) == 5 ? slope : 0;
        made.corners[i] = transform_point(&job->place, transform_point(&own, corner));
    }
    return made;
}

static void side_of_body(const lattice_body *body, unsigned side, clv_vec3 face[4])
{
    for (int i = 0; i < 4; i++) {
        face[i] = body->corners[sides[side][i]];
    }
}

static void add_body(trial *job, clv_scene *scene, const lattice_body *body)
{
    brush_side planes[6];
    bool in_triangles = one_in(job, 2);
    for (unsigned side = 0; side < 6; side++) {
        clv_vec3 face[5];
        side_of_body(body, side, face);
        face[4] = face[0];
        planes[side] =
            (brush_side){polygon_plane((winding){face, 4}), .material = DEFAULT_MATERIAL};
        if (job->is_brushwork || (body->is_sheet && side != 4)) {
            continue;
        }
        add_face(scene, 0, in_triangles ? 3 : 4, face);
        if (in_triangles) {
            add_face(scene, 0, 3, face + 2);
        }
        mesh_set_collision(&scene->own_source->mesh,
                           scene->own_source->mesh.polygons.count - 1 - in_triangles,
                           (collision){.thin = body->is_sheet});
    }
    if (job->is_brushwork) {
        require_ok(source_add_brush(scene->own_source, (brush){.contents = CLV_CONTENTS_SOLID},
                                    planes, 6, &error));
    }
}

static void open_trial(trial *job, uint64_t number)
{
    *job = (trial){.number = number, .seed = hash_mix(1, number)};
    job->is_plain = one_in(job, 3);
    job->is_brushwork = one_in(job, 4);
    job->place = transform_rotation(random_direction(&job->seed), one_in(job, 2) ? 1 : 0);
    bool is_far = one_in(job, 3), in_floats = !is_far && !job->is_brushwork && one_in(job, 2);
    job->place.origin = random_point(&job->seed, !is_far ? 0 : job->is_brushwork ? 1e5 : 1e7);
    job->count = 1 + random_below(&job->seed, MOST_BODIES);
    clv_scene *scene = new_scene();
    for (size_t i = 0; i < job->count; i++) {
        lattice_body *body = &job->bodies[i];
        *body = make_body(job, i == 0);
        for (size_t k = 0; in_floats && k < 8; k++) {
            // `volatile` keeps the rounding from being optimised away.
            volatile float x = (float)body->corners[k].x, y = (float)body->corners[k].y,
                           z = (float)body->corners[k].z;
            body->corners[k] = (clv_vec3){x, y, z};
        }
        add_body(job, scene, body);
    }
    job->built = world_open(scene);
    job->clear = CLEAR_TOLERANCES * scene->tolerance;
}

// How far the point is inside the solid that it is deepest in. It is negative outside them all.
static double depth_in_solids(const trial *job, clv_vec3 point)
{
    double deepest = -HUGE_VAL;
    for (size_t i = 0; i < job->count; i++) {
        double depth = job->bodies[i].is_sheet ? -HUGE_VAL : HUGE_VAL;
        for (unsigned side = 0; side < 6; side++) {
            clv_vec3 face[4];
            side_of_body(&job->bodies[i], side, face);
            depth = fmin(depth, -plane_distance(polygon_plane((winding){face, 4}), point));
        }
        deepest = fmax(deepest, depth);
    }
    return deepest;
}

// Whether the segment passes through a face, if each is grown by the margin and each end may be
// short by as much. A negative margin asks for a clear crossing.
static bool crosses_face(const trial *job, clv_vec3 start, clv_vec3 end, double margin)
{
    for (size_t i = 0; i < 6 * job->count; i++) {
        clv_vec3 face[4];
        side_of_body(&job->bodies[i / 6], i % 6, face);
        clv_plane plane = polygon_plane((winding){face, 4});
        double from = plane_distance(plane, start), to = plane_distance(plane, end);
        if ((job->bodies[i / 6].is_sheet && i % 6 != 4) || fmin(from, to) > margin ||
            fmax(from, to) < -margin) {
            continue;
        }
        clv_vec3 met = vec3_lerp(start, end, from != to ? clamp(from / (from - to), 0, 1) : 0);
        double outside = -HUGE_VAL;
        for (size_t k = 0; k < 4; k++) {
            clv_vec3 outward = vec3_cross(vec3_sub(face[(k + 1) % 4], face[k]), plane.normal);
            outside = fmax(outside, plane_distance(plane_through(face[k], outward), met));
        }
        if (outside <= margin) {
            return true;
        }
    }
    return false;
}

static void check_point(const trial *job, clv_vec3 point, tally *count)
{
    double depth = depth_in_solids(job, point);
    clv_location found = clv_cells_locate(job->built.cells, point);
    if (fabs(depth) > job->clear) {
        require((found.contents == CLV_CONTENTS_SOLID) == (depth > 0),
                "scene %d: a point at a depth of %g is %s", (int)job->number, depth,
                clv_contents_name(found.contents));
        count->points++;
        count->solid_points += depth > 0;
    }
    // Faces that are buried in solid divide nothing.
    clv_vec3 centre = clv_cells_cell(job->built.cells, found.cell).centre;
    if (found.contents != CLV_CONTENTS_SOLID && (!job->is_brushwork || depth < -job->clear)) {
        require(!crosses_face(job, point, centre, -job->clear),
                "scene %d: a face passes through cell %u", (int)job->number, found.cell);
        count->pairs++;
    }
}

// Half of the points lie just clear of the lattice's planes, where the faces are.
static clv_vec3 probe_point(trial *job)
{
    double at[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = random_between(&job->seed, -0.2, LATTICE + 0.2);
        if (one_in(job, 4)) {
            at[axis] = round(at[axis]) + random_between(&job->seed, -4, 4) * job->clear;
        }
    }
    clv_box bounds = clv_cells_bounds(job->built.cells);
    clv_vec3 point = transform_point(&job->place, (clv_vec3){at[0], at[1], at[2]});
    return vec3_min(vec3_max(point, bounds.min), bounds.max);
}

static double height_over_cell(const clv_cells *cells, size_t index, clv_vec3 point)
{
    double height = -HUGE_VAL;
    for (size_t i = 0; i < clv_cells_cell(cells, index).plane_count; i++) {
        height = fmax(height, plane_distance(clv_cells_plane(cells, index, i), point));
    }
    return height;
}

typedef struct portal_check {
    trial *job;
    tally *count;
} portal_check;

// A point inside the portal is joined to the centres of its two cells. If the portal is closed, a
// face is near that point. If it is open, none is clearly crossed on the way.
static void check_portal(void *context, uint32_t index, const clv_vec3 *corners, size_t count)
{
    portal_check *check = context;
    trial *job = check->job;
    const clv_cells *cells = job->built.cells;
    clv_portal portal = clv_cells_portal(cells, index);
    if (portal.area < 0.01 || job->is_brushwork ||
        (clv_cells_cell(cells, portal.front_cell).contents == CLV_CONTENTS_SOLID &&
         clv_cells_cell(cells, portal.back_cell).contents == CLV_CONTENTS_SOLID)) {
        return;
    }
    require(count >= 3, "scene %d: portal %u has no polygon", (int)job->number, index);
    for (size_t i = 0; i < 2 * count; i++) {
        require(height_over_cell(cells, i % 2 ? portal.back_cell : portal.front_cell,
                                 corners[i / 2]) < 2 * job->built.scene->tolerance,
                "scene %d: portal %u leaves its cells", (int)job->number, index);
    }
    // Where two cells part at a tiny angle, it is not sharp where they cease to touch.
    winding shape = {corners, count};
    double excess = polygon_area(shape) - portal.area;
    double rim = job->built.scene->tolerance * 2 * polygon_area(shape) / polygon_width(shape);
    require(excess > -rim - 0.001 * portal.area && (excess < rim || !job->is_plain),
            "scene %d: portal %u has the wrong area", (int)job->number, index);
    if (excess > rim) {
        check->count->blurred_portals++;
        return;
    }
    clv_vec3 point = vec3_lerp(polygon_centre((winding){corners, count}),
                               corners[random_below(&job->seed, (uint32_t)count)], 0.8);
    clv_vec3 front = vec3_add_scaled(point, portal.plane.normal, 2 * job->clear);
    clv_vec3 back = vec3_add_scaled(point, portal.plane.normal, -2 * job->clear);
    if (clv_cells_portal_is_closed(cells, index)) {
        require(crosses_face(job, front, back, job->clear), "scene %d: no face closes portal %u",
                (int)job->number, index);
        check->count->closed_portals++;
    } else if (clv_cells_locate(cells, front).cell == portal.front_cell &&
               clv_cells_locate(cells, back).cell == portal.back_cell) {
        require(!crosses_face(job, front, back, -job->clear),
                "scene %d: a face covers the open portal %u", (int)job->number, index);
        check->count->open_portals++;
    }
}

static void check_volume(const trial *job, tally *count)
{
    int cubes = 0;
    for (int i = 0; i < LATTICE * LATTICE * LATTICE; i++) {
        cubes += job->is_filled[i % LATTICE][i / LATTICE % LATTICE][i / LATTICE / LATTICE];
    }
    double volume = volume_of(job->built.cells, CLV_CONTENTS_SOLID, NULL);
    require(fabs(volume - cubes) < 1e-5 * cubes, "scene %d: a volume of %.9g for %d cubes",
            (int)job->number, volume, cubes);
    count->volumes++;
}

TEST(degenerate_scenes_agree_with_brute_force)
{
    const char *asked = getenv("CLEAVE_SCENES");
    uint64_t scenes = asked ? strtoull(asked, NULL, 10) : QUICK_SCENES;
    tally count = {0};
    // These have a sliver that runs past a wall, a tolerance near the rounding of floats, sheets
    // that overlap at a T-junction, and a narrow portal beside a wide one, twice.
    static const uint64_t awkward[] = {2770, 4166, 9190, 17047, 72458};
    for (uint64_t turn = 0; turn < scenes + COUNT_OF(awkward); turn++) {
        trial job;
        open_trial(&job, turn < scenes ? turn : awkward[turn - scenes]);
        for (int i = 0; i < PROBES; i++) {
            check_point(&job, probe_point(&job), &count);
        }
        for (size_t i = 0; i < clv_cells_count(job.built.cells); i++) {
            check_point(&job, clv_cells_cell(job.built.cells, i).centre, &count);
            require_ok(clv_cells_visit_portals(job.built.cells, i, check_portal,
                                               &(portal_check){&job, &count}, &error));
        }
        if (job.is_plain) {
            check_volume(&job, &count);
        }
        world_close(&job.built);
    }
    print_message("# %zu points, %zu closed, %zu open and %zu blurred portals, %zu volumes\n",
                  count.points, count.closed_portals, count.open_portals, count.blurred_portals,
                  count.volumes);
    assert_true(count.solid_points > scenes && count.points > 2 * count.solid_points &&
                count.pairs > scenes && count.closed_portals > scenes &&
                count.open_portals > scenes);
    assert_true(100 * count.blurred_portals < count.open_portals);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(degenerate_scenes_agree_with_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
