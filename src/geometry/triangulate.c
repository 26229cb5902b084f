// Ear clipping, on the face as seen along its mean normal.
#include "geometry/triangulate.h"

// A face whose area vector is below this share of its largest fan triangle's has lobes that cancel.
#define CANCELLED_AREA 1e-9

// A face that is flat to within this share of its size is projected along an axis.
#define FLAT_OF_SIZE 1e-4

typedef struct corner {
    double x, y;
    uint32_t previous, next;
    bool clipped;
} corner;

typedef struct outline {
    corner *corners;
    index_array blockers; // corners that were not convex at the start: only these can spoil an ear
} outline;

// Positive when a, b, c run counter-clockwise.
static double turn(const corner *a, const corner *b, const corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const corner *a, const corner *b)
{
    return a->x == b->x && a->y == b->y;
}

// A twin is another corner at the same place, as at a slit that leads to a hole. A twin of the
// ear's tip spoils the ear only if one of its edges leads into it.
static bool twin_enters(const corner *corners, const corner *twin, const corner *before,
                        const corner *at, const corner *after)
{
    const corner *previous = &corners[twin->previous], *next = &corners[twin->next];
    return coincide(twin, at) &&
           ((turn(before, at, previous) > 0 && turn(at, after, previous) > 0) ||
            (turn(before, at, next) > 0 && turn(at, after, next) > 0));
}

static bool is_ear(const outline *face, uint32_t at)
{
    const corner *corners = face->corners;
    const corner *b = &corners[at], *a = &corners[b->previous], *c = &corners[b->next];
    double area = turn(a, b, c);
    if (area <= 0) {
        // A spike or a doubled corner encloses nothing, and can always go.
        return area == 0 && (a->x - b->x) * (c->x - b->x) + (a->y - b->y) * (c->y - b->y) >= 0;
    }
    for (size_t i = 0; i < face->blockers.count; i++) {
        const corner *other = &corners[face->blockers.items[i]];
        if (other->clipped || other == a || other == b || other == c || turn(c, a, other) < 0 ||
            turn(a, b, other) < 0 || turn(b, c, other) < 0) {
            continue;
        }
        bool is_twin = coincide(other, a) || coincide(other, b) || coincide(other, c);
        if (!is_twin || twin_enters(corners, other, a, b, c)) {
            return false;
        }
    }
    return true;
}

static clv_vec3 viewing_normal(winding face)
{
    // The lobes of a bow tie cancel, which leaves only its largest fan triangle to go by.
    clv_vec3 mean = polygon_area_vector(face), largest = {0, 0, 0};
    for (size_t i = 2; i < face.count; i++) {
        clv_vec3 fan[] = {face.points[0], face.points[i - 1], face.points[i]};
        clv_vec3 area = polygon_area_vector((winding){fan, 3});
        largest = vec3_dot(area, area) > vec3_dot(largest, largest) ? area : largest;
    }
    return vec3_length(mean) > CANCELLED_AREA * vec3_length(largest) ? mean : largest;
}

static bool flatten(winding face, outline *flat)
{
    // Dropping a coordinate is exact, so corners that line up in the file still do.
    clv_vec3 normal = viewing_normal(face);
    int axis = vec3_main_axis(normal);
    bool flat_face = side_of_points(plane_through(face.points[0], normal), face.points, face.count,
                                    FLAT_OF_SIZE * sqrt(vec3_length(normal))) == SIDE_ON;
    clv_vec3 right = flat_face ? vec3_axis((axis + 1) % 3) : vec3_perpendicular(normal);
    clv_vec3 up = flat_face
                      ? vec3_scale(vec3_axis((axis + 2) % 3), copysign(1, vec3_along(normal, axis)))
                      : vec3_cross(vec3_normalize(normal), right);
    uint32_t count = (uint32_t)face.count;
    for (uint32_t i = 0; i < count; i++) {
        clv_vec3 point = vec3_sub(face.points[i], face.points[0]);
        flat->corners[i] = (corner){.x = vec3_dot(point, right),
                                    .y = vec3_dot(point, up),
                                    .previous = (i + count - 1) % count,
                                    .next = (i + 1) % count};
    }
    for (uint32_t i = 0; i < count; i++) {
        const corner *at = &flat->corners[i];
        if (turn(&flat->corners[at->previous], at, &flat->corners[at->next]) <= 0 &&
            !ARRAY_PUSH(flat->blockers, i)) {
            return false;
        }
    }
    return true;
}

static void clip_ears(const outline *face, size_t count, uint32_t *triangles)
{
    // A face that crosses itself runs out of ears. From then on any corner is taken, so that it
    // costs one fruitless round and no more.
    corner *corners = face->corners;
    bool tangled = false;
    uint32_t at = 1;
    for (size_t left = count, misses = 0; left >= 3; at = corners[at].next) {
        tangled = tangled || misses > left;
        if (left > 3 && !tangled && !is_ear(face, at)) {
            misses++;
            continue;
        }
        corner *ear = &corners[at];
        *triangles++ = ear->previous;
        *triangles++ = at;
        *triangles++ = ear->next;
        corners[ear->previous].next = ear->next;
        corners[ear->next].previous = ear->previous;
        ear->clipped = true;
        misses = 0;
        left--;
    }
}

bool polygon_triangulate(winding face, index_array *triangles)
{
    outline flat = {.corners = HEAP_NEW(triangles->heap, corner, face.count),
                    .blockers.heap = triangles->heap};
    bool done =
        flat.corners && ARRAY_RESIZE(*triangles, 3 * (face.count - 2)) && flatten(face, &flat);
    if (done) {
        clip_ears(&flat, face.count, triangles->items);
    }
    heap_free(triangles->heap, flat.corners);
    ARRAY_FREE(flat.blockers);
    return done;
}
