// Finding holes and doorways, so that no merged hull closes one.
//
// A chord runs from a face, straight out, to the solid opposite. Its middle is in an opening if the
// solid rings it in some plane through the chord, and the way across that plane is clear on both
// sides. So a dent is no opening, and nor is the gap between two legs.
#include "geometry/point_table.h"
#include "solid/colliders.h"

// These are in lengths of the chord: how far the ring may be, and how far the way must be clear.
#define RING_REACH 4
#define CLEAR_WAY 0.75

// This share of the way from the middle to the ring stays open.
#define OPEN_SHARE 0.6

// A shorter chord only spans a crack.
#define SHORTEST_CHORD_TOLERANCES 64

enum {
    RING_RAYS = 16,
    MOST_CHORDS = 20000,
};

typedef struct chord {
    clv_vec3 middle, along;
    double length;
} chord;

// `across` is a unit vector at right angles to the chord. The rays that most often miss go first.
static bool find_ring(const exact_solids *solids, chord at, clv_vec3 across,
                      clv_vec3 ring[RING_RAYS])
{
    static const uint8_t order[RING_RAYS] = {4, 12, 2, 10, 6, 14, 1, 9, 3, 11, 5, 13, 7, 15, 0, 8};
    for (size_t i = 0; i < RING_RAYS; i++) {
        double angle = 2 * PI * order[i] / RING_RAYS;
        clv_vec3 way = vec3_add_scaled(vec3_scale(at.along, cos(angle)), across, sin(angle));
        clv_vec3 end = vec3_add_scaled(at.middle, way, RING_REACH * at.length);
        double fraction = triangle_index_trace(&solids->surface, at.middle, end).fraction;
        if (fraction > 1) {
            return false;
        }
        ring[i] = vec3_lerp(at.middle, end, OPEN_SHARE * fraction);
    }
    clv_vec3 through = vec3_scale(vec3_cross(at.along, across), CLEAR_WAY * at.length);
    return triangle_index_trace(&solids->surface, vec3_sub(at.middle, through),
                                vec3_add(at.middle, through))
               .fraction > 1;
}

// A face's edges, and the lines square to them, are the likeliest ways round a hole.
static bool try_chord(exact_solids *solids, chord at, const indexed_triangle *face)
{
    for (size_t i = 0; i < 6; i++) {
        clv_vec3 edge = vec3_normalize(vec3_sub(face->corners[(i + 1) % 3], face->corners[i % 3]));
        clv_vec3 ring[RING_RAYS];
        if (find_ring(solids, at, i < 3 ? edge : vec3_cross(edge, at.along), ring)) {
            return ARRAY_PUSH(solids->openings, at.middle) &&
                   ARRAY_APPEND(solids->openings, ring, COUNT_OF(ring));
        }
    }
    return true;
}

// Chords of about one length, whose middles are within about an eighth of that, are tried once.
static bool is_new_chord(index_table *tried, chord at, bool *is_new)
{
    int exponent;
    frexp(at.length / 8, &exponent);
    clv_vec3 place = vec3_scale(at.middle, ldexp(1, -exponent));
    clv_vec3 square = {floor(place.x), floor(place.y), floor(place.z)};
    index_search search = {
        .hash =
            hash_point(hash_mix((uint64_t)exponent, (uint64_t)vec3_main_axis(at.along)), square)};
    *is_new = index_table_next(tried, &search) == NO_INDEX;
    return !*is_new || index_table_add(tried, search.hash, 0);
}

bool solids_find_openings(exact_solids *solids)
{
    const triangle_index *surface = &solids->surface;
    index_table tried = {.heap = solids->openings.heap};
    double shortest = SHORTEST_CHORD_TOLERANCES * solids->tolerance;
    bool done = true;
    for (size_t i = 0; done && i < surface->all.count; i += 1 + surface->all.count / MOST_CHORDS) {
        const indexed_triangle *face = &surface->all.items[i];
        double longest = 2 * box_radius(surface->boxes.nodes.items[0].box);
        clv_vec3 start = vec3_add_scaled(polygon_centre((winding){face->corners, 3}),
                                         face->plane.normal, solids->tolerance);
        clv_vec3 end = vec3_add_scaled(start, face->plane.normal, longest);
        double length = longest * triangle_index_trace(surface, start, end).fraction;
        if (length > longest || length < shortest) {
            continue;
        }
        chord at = {vec3_add_scaled(start, face->plane.normal, length / 2), face->plane.normal,
                    length};
        bool is_new = false;
        done = (solids_hold(solids, at.middle) || is_new_chord(&tried, at, &is_new)) &&
               (!is_new || try_chord(solids, at, face));
    }
    for (uint32_t i = 0; done && i < solids->openings.count; i++) {
        clv_vec3 point = solids->openings.items[i];
        done = box_index_add(&solids->opening_index, (clv_box){point, point}, i);
    }
    index_table_free(&tried);
    return done && box_index_build(&solids->opening_index);
}

bool solids_opening_is_covered(const exact_solids *solids, const convex_hull *hull, clv_box box)
{
    size_t count = hull->triangles.count / 3, parting = 0;
    for (uint32_t cursor = 0, i;
         (i = box_index_next(&solids->opening_index, box, &cursor)) != NO_INDEX;) {
        // The face that the last point was in front of is likely to part this one too.
        size_t behind = 0;
        for (; behind < count; behind++, parting = ring_next(parting, count)) {
            clv_vec3 corners[3];
            hull_triangle(hull, parting, corners);
            clv_vec3 normal = polygon_area_vector((winding){corners, 3});
            if (vec3_dot(normal, vec3_sub(solids->openings.items[i], corners[0])) > 0) {
                break;
            }
        }
        if (behind == count) {
            return true;
        }
    }
    return false;
}
