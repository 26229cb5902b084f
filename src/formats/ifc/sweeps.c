// IFC's solids that a profile sweeps out. Each is a row of placings of the profile, with faces
// between one and the next.
#include "formats/ifc/shapes.h"

typedef struct sweep {
    ifc_model *ifc;
    ifc_region profile;
    ARRAY(transform) stations;
    bool is_hollow; // it has no caps, as it ends where it starts or its profile is a line
} sweep;

static bool add_station(sweep *work, transform place)
{
    return ifc_spend(work->ifc, 1) &&
           ifc_check_memory(work->ifc, ARRAY_PUSH(work->stations, place));
}

static bool add_sides(sweep *work, const transform *from, uint32_t surface, ifc_solid *solid)
{
    const ifc_region *profile = &work->profile;
    bool done = true;
    for (size_t loop = 0, first = 0; loop < profile->ends.count;
         first = profile->ends.items[loop++]) {
        size_t count = profile->ends.items[loop] - first;
        for (size_t i = 0; done && i + profile->is_open < count; i++) {
            clv_vec3 a = profile->points.items[first + i],
                     b = profile->points.items[first + ring_next(i, count)];
            clv_vec3 corners[] = {transform_point(from, a), transform_point(from, b),
                                  transform_point(from + 1, b), transform_point(from + 1, a)};
            done = ifc_spend(work->ifc, 1) &&
                   ifc_add_polygon(work->ifc, (winding){corners, 4}, surface, solid);
        }
    }
    return done;
}

// The cap is divided where it lies flat, and then placed at both ends.
static bool add_caps(sweep *work, uint32_t surface, ifc_solid *solid)
{
    ifc_solid cap = {0};
    bool done = ifc_add_region(work->ifc, &work->profile, surface, &cap);
    for (size_t end = 0; done && end < 2; end++) {
        size_t first_vertex = solid->vertices.count, first_face = solid->polygons.count;
        const transform *place = &work->stations.items[end ? work->stations.count - 1 : 0];
        done = ifc_check(work->ifc, mesh_append(solid, &cap, 0, 0, work->ifc->in->error));
        for (size_t i = first_vertex; i < solid->vertices.count; i++) {
            clv_vec3 *position = &solid->vertices.items[i].position;
            *position = transform_point(place, *position);
        }
        for (size_t i = first_face; end == 0 && i < solid->polygons.count; i++) {
            mesh_flip_polygon(solid, i);
        }
    }
    mesh_free(&cap);
    return done;
}

static bool add_faces(sweep *work, uint32_t surface, ifc_solid *solid)
{
    ifc_orient_loops(&work->profile, vec3_axis(2));
    bool done = true;
    for (size_t i = 1; done && i < work->stations.count; i++) {
        done = add_sides(work, &work->stations.items[i - 1], surface, solid);
    }
    done = done && (work->is_hollow || work->profile.is_open || work->stations.count < 2 ||
                    add_caps(work, surface, solid));
    ifc_face_outward(solid);
    return done;
}

static void free_sweep(sweep *work)
{
    ifc_free_region(&work->profile);
    ARRAY_FREE(work->stations);
}

static bool extrude(sweep *work, transform place, clv_vec3 along)
{
    return add_station(work, place) &&
           add_station(work, transform_compose(place, transform_translation(along)));
}

static bool revolve(sweep *work, transform place, step_value axis, double angle)
{
    clv_vec3 pivot = ifc_vector(step_at(axis, 0)), along = ifc_axes(axis).z;
    angle = clamp(angle, -2 * PI, 2 * PI);
    bool is_whole = fabs(angle) > 2 * PI - 1e-6, done = true;
    int steps = (int)greater(ceil(fabs(angle) / IFC_ARC_STEP - 1e-6), 1);
    for (int i = 0; done && i <= steps; i++) {
        transform turn = transform_rotation(along, is_whole && i == steps ? 0 : angle * i / steps);
        turn.origin = vec3_sub(pivot, transform_direction(&turn, pivot));
        done = add_station(work, transform_compose(place, turn));
    }
    work->is_hollow |= is_whole;
    return done;
}

// Moves an axis of the disk along the path, into the plane with this normal.
static clv_vec3 slid(clv_vec3 axis, clv_vec3 along, clv_vec3 normal)
{
    return vec3_add_scaled(axis, along, -vec3_dot(axis, normal) / vec3_dot(along, normal));
}

// At each bend the disk lies in the plane that halves it, as in a mitred pipe.
static bool follow(sweep *work, winding path)
{
    if (path.count < 2) {
        return true;
    }
    transform disk = {.z = vec3_normalize(vec3_sub(path.points[1], path.points[0]))};
    disk.x = vec3_perpendicular(disk.z);
    disk.y = vec3_cross(disk.z, disk.x);
    bool done = true;
    for (size_t i = 0; done && i < path.count; i++) {
        clv_vec3 onward = i + 1 < path.count
                              ? vec3_normalize(vec3_sub(path.points[i + 1], path.points[i]))
                              : disk.z;
        clv_vec3 mitre = vec3_add(disk.z, onward);
        mitre = vec3_length(mitre) > 0.1 ? mitre : disk.z; // it all but doubles back
        disk = (transform){slid(disk.x, disk.z, mitre), slid(disk.y, disk.z, mitre), onward,
                           path.points[i]};
        done = add_station(work, disk);
    }
    return done;
}

static bool plan_pipe(sweep *work, step_value pipe)
{
    point_array path = {0};
    bool done = ifc_make_ring(work->ifc, step_number(pipe, 1, 0), step_number(pipe, 2, 0),
                              &work->profile) &&
                ifc_add_curve(work->ifc, step_at(pipe, 0), &path);
    if (step_number(pipe, 3, 0) > 0) {
        left_out_add(&work->ifc->left_out, "the trimming of swept disks, which are drawn whole", 1);
    }
    ifc_drop_repeats(&path, 0);
    done = done && follow(work, winding_of(path));
    ARRAY_FREE(path);
    return done;
}

static bool make_rectangle(sweep *work, double low, double x, double y)
{
    clv_vec3 corners[] = {{low, low, 0}, {x, low, 0}, {x, y, 0}, {low, y, 0}};
    return ifc_check_memory(work->ifc, ARRAY_APPEND(work->profile.points, corners, 4)) &&
           ifc_end_loop(work->ifc, &work->profile);
}

static bool plan_primitive(sweep *work, step_value shape)
{
    transform place = ifc_axes(step_at(shape, 0));
    double first = step_number(shape, 1, 0), second = step_number(shape, 2, 0);
    return step_is(shape, "IfcBlock")
               ? make_rectangle(work, 0, first, second) &&
                     extrude(work, place, (clv_vec3){0, 0, step_number(shape, 3, 0)})
               : ifc_make_ring(work->ifc, second, 0, &work->profile) &&
                     extrude(work, place, (clv_vec3){0, 0, first});
}

static bool add_swept_profile(ifc_model *ifc, step_value shape, step_value profile,
                              uint32_t surface, ifc_solid *solid)
{
    sweep work = {.ifc = ifc, .is_hollow = step_is(step_at(profile, 0), "Curve")};
    transform place = ifc_axes(step_at(shape, 1));
    double amount = step_number(shape, 3, 0);
    ifc_solid piece = {0};
    bool done =
        ifc_make_profile(ifc, profile, &work.profile) &&
        (step_is(shape, "IfcRevolvedAreaSolid")
             ? revolve(&work, place, step_at(shape, 2), amount * ifc->radians)
             : extrude(&work, place,
                       vec3_scale(vec3_normalize(ifc_vector(step_at(shape, 2))), amount))) &&
        add_faces(&work, surface, &piece) &&
        ifc_check(ifc, mesh_append(solid, &piece, 0, 0, ifc->in->error));
    mesh_free(&piece);
    free_sweep(&work);
    return done;
}

bool ifc_make_sweep(ifc_model *ifc, step_value shape, uint32_t surface, ifc_solid *solid)
{
    if (step_is(shape, "IfcExtrudedAreaSolid IfcRevolvedAreaSolid")) {
        step_value profile = step_at(shape, 0), several = step_at(profile, 2);
        if (!step_is(profile, "IfcCompositeProfileDef")) {
            return add_swept_profile(ifc, shape, profile, surface, solid);
        }
        bool done = true;
        for (size_t i = 0; done && i < step_count(several); i++) {
            done = add_swept_profile(ifc, shape, step_at(several, i), surface, solid);
        }
        return done;
    }
    sweep work = {.ifc = ifc};
    bool done = (step_is(shape, "IfcBlock IfcRightCircularCylinder") ? plan_primitive(&work, shape)
                                                                     : plan_pipe(&work, shape)) &&
                add_faces(&work, surface, solid);
    free_sweep(&work);
    return done;
}

// A cube on the front of a plane, which is given by its axes, or on its back.
static bool make_cube(ifc_model *ifc, transform plane, bool is_behind, clv_box box,
                      ifc_solid *solid)
{
    clv_vec3 away = vec3_sub(box_centre(box), plane.origin);
    double height = vec3_dot(away, plane.z), size = 2 * box_radius(box);
    plane.origin = vec3_add_scaled(box_centre(box), plane.z, -height);
    sweep work = {.ifc = ifc};
    bool done =
        make_rectangle(&work, -size, size, size) &&
        extrude(&work, plane, (clv_vec3){0, 0, (fabs(height) + size) * (is_behind ? -1 : 1)}) &&
        add_faces(&work, 0, solid);
    free_sweep(&work);
    return done;
}

// The flag is true where the plane's normal points away from the half-space.
bool ifc_make_half_space(ifc_model *ifc, step_value half, clv_box box, ifc_solid *solid)
{
    step_value surface = step_at(half, 0);
    if (!step_is(surface, "IfcPlane")) {
        return ifc_leave_out(ifc, surface);
    }
    transform plane = ifc_axes(step_at(surface, 0));
    bool is_behind = step_is(step_at(half, 1), "T");
    if (!step_is(half, "IfcPolygonalBoundedHalfSpace")) {
        return make_cube(ifc, plane, is_behind, box, solid);
    }
    // An endless prism, less the other half of space.
    transform place = ifc_axes(step_at(half, 2));
    double size = 2 * box_radius(box);
    place.origin = vec3_add_scaled(
        place.origin, place.z, vec3_dot(vec3_sub(box_centre(box), place.origin), place.z) - size);
    sweep work = {.ifc = ifc};
    ifc_solid other = {0};
    bool done = ifc_add_curve(ifc, step_at(half, 3), &work.profile.points) &&
                ifc_end_loop(ifc, &work.profile) &&
                extrude(&work, place, (clv_vec3){0, 0, 2 * size}) && add_faces(&work, 0, solid) &&
                make_cube(ifc, plane, !is_behind, box_union(box, ifc_solid_bounds(solid)), &other);
    if (done) {
        ifc_subtract(ifc, solid, &(solid_array){.items = &other, .count = 1});
    }
    mesh_free(&other);
    free_sweep(&work);
    return done;
}
