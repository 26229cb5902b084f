// Barber, Dobkin and Huhdanpaa's Quickhull. The points are rounded to whole numbers of 25 bits, as
// fine as a float, so that normals are exact in doubles and the faces that a point sees are exact.
#include "geometry/convex_hull.h"

#include "geometry/exact.h"

#define REACH_BITS 24

// In steps. A height in doubles is wrong by far less.
#define SURE_HEIGHT 1e-4

// As a share of the distance from which a triangle is seen.
#define SLIVER_WIDTH 1e-5

typedef struct hull_point {
    clv_vec3 at;
    uint32_t next;  // in front of the same face
    uint32_t index; // scratch: the new face that starts here, and then its number as a corner
} hull_point;

typedef struct hull_face {
    clv_plane plane;
    uint32_t corners[3];
    uint32_t beyond[3];     // the face across the edge that leaves each corner
    uint32_t outside, apex; // the first point in front of it, and the furthest
    double height;          // of that
    bool is_gone;
} hull_face;

static clv_vec3 spanned(const hull_point *points, const uint32_t corners[3])
{
    return vec3_cross(vec3_sub(points[corners[1]].at, points[corners[0]].at),
                      vec3_sub(points[corners[2]].at, points[corners[0]].at));
}

static bool sees(const hull_point *points, const hull_face *face, uint32_t eye)
{
    double height = plane_distance(face->plane, points[eye].at);
    if (fabs(height) > SURE_HEIGHT) {
        return height > 0;
    }
    clv_vec3 normal = spanned(points, face->corners);
    clv_vec3 arm = vec3_sub(points[eye].at, points[face->corners[0]].at);
    wide sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        sum += (wide)(int64_t)vec3_along(normal, axis) * (int64_t)vec3_along(arm, axis);
    }
    return sum > 0;
}

// There must be room for it.
static hull_face *add_face(hull_builder *builder, uint32_t a, uint32_t b, uint32_t c)
{
    hull_face *made = &builder->faces.items[builder->faces.count++];
    *made = (hull_face){.corners = {a, b, c}, .outside = NO_INDEX};
    clv_vec3 normal = spanned(builder->points.items, made->corners);
    normal = vec3_scale(normal, 1 / vec3_length(normal));
    made->plane = (clv_plane){normal, vec3_dot(normal, builder->points.items[a].at)};
    return made;
}

// Gives a list of points to the faces from `first` on. Those that are behind them all are dropped.
static void hand_on(hull_builder *builder, uint32_t list, size_t first, double tolerance)
{
    hull_point *points = builder->points.items;
    hull_face *end = builder->faces.items + builder->faces.count;
    for (uint32_t at = list, next; at != NO_INDEX; at = next) {
        next = points[at].next;
        for (hull_face *face = builder->faces.items + first; face < end; face++) {
            double height = plane_distance(face->plane, points[at].at);
            if (height > tolerance) {
                points[at].next = face->outside;
                face->outside = at;
                face->apex = height > face->height ? at : face->apex;
                face->height = greater(face->height, height);
                break;
            }
        }
    }
}

static bool queue_faces(hull_builder *builder, size_t first)
{
    bool done = true;
    for (uint32_t i = (uint32_t)first; done && i < builder->faces.count; i++) {
        const hull_face *face = &builder->faces.items[i];
        done = face->outside == NO_INDEX ||
               min_heap_push(&builder->furthest, (ranked_index){-face->height, i});
    }
    return done;
}

// Each corner is the point furthest from those before it. False if the points are flat.
static bool choose_tetrahedron(const hull_builder *builder, uint32_t corners[4])
{
    const hull_point *points = builder->points.items;
    clv_vec3 origin = points[0].at, along = {0, 0, 0}, normal = along;
    double most = 0;
    for (int k = 0; k < 4; k++) {
        most = 0;
        corners[k] = 0;
        for (uint32_t i = 0; i < builder->points.count; i++) {
            clv_vec3 arm = vec3_sub(points[i].at, origin), aside = vec3_cross(along, arm);
            double size = k < 2    ? vec3_dot(arm, arm)
                          : k == 2 ? vec3_dot(aside, aside)
                                   : fabs(vec3_dot(normal, arm));
            corners[k] = size > most ? i : corners[k];
            most = greater(most, size);
        }
        origin = points[corners[0]].at;
        along = k == 1 ? vec3_sub(points[corners[1]].at, origin) : along;
        normal = k == 2 ? vec3_normalize(spanned(points, corners)) : normal;
    }
    if (vec3_dot(normal, vec3_sub(points[corners[3]].at, origin)) > 0) {
        SWAP(uint32_t, corners[1], corners[2]);
    }
    return most > 2;
}

static void start_with(hull_builder *builder, const uint32_t corners[4])
{
    static const uint8_t rings[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    static const uint32_t beyond[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    for (size_t i = 0; i < 4; i++) {
        hull_face *made =
            add_face(builder, corners[rings[i][0]], corners[rings[i][1]], corners[rings[i][2]]);
        memcpy(made->beyond, beyond[i], sizeof made->beyond);
    }
}

// Lists the faces that the eye sees, and the edges round them as three times a face plus a corner.
static bool find_horizon(hull_builder *builder, uint32_t start, uint32_t eye)
{
    hull_face *faces = builder->faces.items;
    builder->seen.count = builder->horizon.count = 0;
    faces[start].is_gone = true;
    bool done = ARRAY_PUSH(builder->seen, start);
    for (size_t i = 0; done && i < builder->seen.count; i++) {
        uint32_t own = builder->seen.items[i];
        for (uint32_t k = 0; done && k < 3; k++) {
            uint32_t other = faces[own].beyond[k];
            if (!faces[other].is_gone) {
                faces[other].is_gone = sees(builder->points.items, &faces[other], eye);
                done = faces[other].is_gone ? ARRAY_PUSH(builder->seen, other)
                                            : ARRAY_PUSH(builder->horizon, 3 * own + k);
            }
        }
    }
    return done;
}

static bool take_in(hull_builder *builder, uint32_t start, double tolerance)
{
    uint32_t eye = builder->faces.items[start].apex, first = (uint32_t)builder->faces.count;
    if (!find_horizon(builder, start, eye) ||
        !ARRAY_RESERVE(builder->faces, first + builder->horizon.count)) {
        return false;
    }
    hull_face *faces = builder->faces.items;
    hull_point *points = builder->points.items;
    for (uint32_t i = 0; i < builder->horizon.count; i++) {
        uint32_t edge = builder->horizon.items[i], *ring = faces[edge / 3].corners;
        uint32_t from = ring[edge % 3], to = ring[(edge + 1) % 3];
        uint32_t kept = faces[edge / 3].beyond[edge % 3];
        add_face(builder, from, to, eye)->beyond[0] = kept;
        faces[kept].beyond[faces[kept].corners[0] == to   ? 0
                           : faces[kept].corners[1] == to ? 1
                                                          : 2] = first + i;
        points[from].index = first + i;
    }
    for (uint32_t i = first; i < builder->faces.count; i++) {
        faces[i].beyond[1] = points[faces[i].corners[1]].index;
        faces[faces[i].beyond[1]].beyond[2] = i;
    }
    for (size_t i = 0; i < builder->seen.count; i++) {
        hand_on(builder, faces[builder->seen.items[i]].outside, first, tolerance);
    }
    return queue_faces(builder, first);
}

static bool copy_out(hull_builder *builder, winding given, convex_hull *made)
{
    hull_point *points = builder->points.items;
    for (size_t i = 0; i < given.count; i++) {
        points[i].index = NO_INDEX;
    }
    bool done = ARRAY_RESERVE(made->corners, given.count) &&
                ARRAY_RESERVE(made->triangles, 6 * given.count);
    for (size_t i = 0; done && i < builder->faces.count; i++) {
        const hull_face *face = &builder->faces.items[i];
        if (face->is_gone) {
            continue;
        }
        clv_vec3 arms[3];
        for (size_t k = 0; k < 3; k++) {
            uint32_t *index = &points[face->corners[k]].index;
            if (*index == NO_INDEX) {
                *index = (uint32_t)made->corners.count++;
                made->corners.items[*index] = given.points[face->corners[k]];
            }
            made->triangles.items[made->triangles.count++] = *index;
            arms[k] = vec3_sub(given.points[face->corners[k]], given.points[0]);
        }
        made->volume += vec3_dot(arms[0], vec3_cross(arms[1], arms[2])) / 6;
    }
    return done;
}

// Steps are a power of two in size, so that whole numbers stay whole.
static double round_points(hull_builder *builder, winding given)
{
    clv_box box = box_of_points(given.points, given.count);
    clv_vec3 size = vec3_sub(box.max, box.min);
    int exponent;
    frexp(vec3_along(size, vec3_main_axis(size)), &exponent);
    double steps_per_unit = ldexp(1, REACH_BITS - exponent);
    for (uint32_t i = 0; i < given.count; i++) {
        clv_vec3 at = vec3_scale(vec3_sub(given.points[i], box.min), steps_per_unit);
        builder->points.items[i] = (hull_point){
            {(int32_t)(at.x + 0.5), (int32_t)(at.y + 0.5), (int32_t)(at.z + 0.5)}, i - 1, 0};
    }
    return steps_per_unit;
}

bool convex_hull_find(hull_builder *builder, winding points, double tolerance, size_t most_corners,
                      convex_hull *made)
{
    made->corners.count = made->triangles.count = 0;
    made->volume = 0;
    builder->faces.count = builder->furthest.count = 0;
    if (points.count < 4) {
        return true;
    }
    if (!ARRAY_RESIZE(builder->points, points.count) || !ARRAY_RESERVE(builder->faces, 4)) {
        return false;
    }
    double steps_per_unit = round_points(builder, points);
    double steps = greater(tolerance * steps_per_unit, 2 * SURE_HEIGHT);
    uint32_t corners[4];
    if (!choose_tetrahedron(builder, corners)) {
        return true;
    }
    start_with(builder, corners);
    hand_on(builder, (uint32_t)points.count - 1, 0, steps);
    bool done = queue_faces(builder, 0);
    for (size_t taken = 4; done && taken < most_corners && builder->furthest.count > 0;) {
        uint32_t face = min_heap_pop(&builder->furthest).index;
        if (!builder->faces.items[face].is_gone) {
            done = take_in(builder, face, steps);
            taken++;
        }
    }
    return done && copy_out(builder, points, made);
}

// Corners that are in a line but for rounding make a triangle whose normal may point anywhere.
static bool is_sliver(const clv_vec3 corners[3], clv_vec3 normal, clv_vec3 eye)
{
    double reach = 0, longest = 0; // both squared
    for (size_t i = 0; i < 3; i++) {
        clv_vec3 edge = vec3_sub(corners[(i + 1) % 3], corners[i]), arm = vec3_sub(eye, corners[i]);
        longest = greater(longest, vec3_dot(edge, edge));
        reach = greater(reach, vec3_dot(arm, arm));
    }
    return vec3_dot(normal, normal) < SLIVER_WIDTH * SLIVER_WIDTH * longest * (longest + reach);
}

bool convex_hull_meets(const convex_hull *outer, const clv_vec3 ends[2], double margin,
                       size_t *parting)
{
    size_t count = outer->triangles.count / 3;
    double enters = 0, leaves = 1;
    for (size_t i = 0; i < count; i++, *parting = ring_next(*parting, count)) {
        clv_vec3 corners[3];
        hull_triangle(outer, *parting, corners);
        clv_vec3 normal =
            vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
        double slack = margin > 0 ? margin * vec3_length(normal) : 0;
        double from = vec3_dot(normal, vec3_sub(ends[0], corners[0])) - slack,
               to = vec3_dot(normal, vec3_sub(ends[1], corners[0])) - slack;
        if ((from <= 0 && to <= 0) || is_sliver(corners, normal, ends[0])) {
            continue;
        }
        if (from > 0) {
            enters = to > 0 ? HUGE_VAL : greater(enters, from / (from - to));
        } else {
            leaves = lesser(leaves, from / (from - to));
        }
        if (enters > leaves) {
            return false;
        }
    }
    return count > 0;
}

void convex_hull_free(convex_hull *freed)
{
    ARRAY_FREE(freed->corners);
    ARRAY_FREE(freed->triangles);
}

void hull_builder_free(hull_builder *freed)
{
    ARRAY_FREE(freed->points);
    ARRAY_FREE(freed->faces);
    ARRAY_FREE(freed->furthest);
    ARRAY_FREE(freed->seen);
    ARRAY_FREE(freed->horizon);
}
