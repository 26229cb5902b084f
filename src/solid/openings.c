// Finding holes and doorways, so that no merged hull closes one.
//
// A chord runs from a face or a ridge, straight out, to the solid opposite. Its middle is in an
// opening if the solid rings it in some plane through the chord, and the way across that plane is
// clear on both sides. So a dent is no opening, and nor is the gap between two legs.
#include "geometry/point_table.h"
#include "solid/colliders.h"

// These are in lengths of the chord: how far the ring may be, and how far the way must be clear.
#define RING_REACH 4
#define CLEAR_WAY 0.75

// This share of the way from the middle to the ring stays open, for this share of the chord's
// length on each side.
#define OPEN_SHARE 0.6
#define OPEN_DEPTH 0.35

// A point nearer to the solids than this, in lengths of the chord, may be covered. To keep the tip
// of a tapering slit clear would take a great many hulls.
#define LEAST_CLEARANCE 0.18

// Faces that meet more sharply than this make a ridge. The hole of a coarse ring may be narrowest
// there, and have no face that looks across it.
#define RIDGE_COSINE 0.94

// A shorter chord only spans a crack.
#define SHORTEST_CHORD_TOLERANCES 256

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

static bool can_reach(const exact_solids *solids, clv_vec3 from, clv_vec3 to, double clearance)
{
    return triangle_index_trace(&solids->surface, from, to).fraction > 1 &&
           triangle_index_nearest(&solids->surface, to, &(uint32_t){0}) >= clearance;
}

// Each point of the ring gets a spoke to the middle and a rail along the way through. A thin hull
// could pass between points alone.
static bool keep_open(exact_solids *solids, chord at, clv_vec3 across, winding ring)
{
    clv_vec3 through = vec3_scale(vec3_cross(at.along, across), OPEN_DEPTH * at.length);
    double clearance = LEAST_CLEARANCE * at.length;
    bool done = true;
    for (size_t i = 0; done && i < ring.count; i++) {
        clv_vec3 point = ring.points[i], ahead = vec3_add(point, through),
                 behind = vec3_sub(point, through);
        if (can_reach(solids, at.middle, point, clearance)) {
            clear_line rail = {{can_reach(solids, point, behind, clearance) ? behind : point,
                                can_reach(solids, point, ahead, clearance) ? ahead : point}};
            done = ARRAY_PUSH(solids->openings, rail) &&
                   ARRAY_PUSH(solids->openings, (clear_line){{at.middle, point}});
        }
    }
    return done;
}

// A face's edges, and the lines square to them, are the likeliest ways round a hole.
static bool try_chord(exact_solids *solids, chord at, const indexed_triangle *face)
{
    for (size_t i = 0; i < 6; i++) {
        clv_vec3 edge = vec3_sub(face->corners[(i + 1) % 3], face->corners[i % 3]);
        edge = vec3_normalize(vec3_add_scaled(edge, at.along, -vec3_dot(edge, at.along)));
        clv_vec3 ring[RING_RAYS + 1] = {[RING_RAYS] = at.middle};
        clv_vec3 across = i < 3 ? edge : vec3_cross(edge, at.along);
        if (find_ring(solids, at, across, ring)) {
            return triangle_index_nearest(&solids->surface, at.middle, &(uint32_t){0}) <
                       LEAST_CLEARANCE * at.length ||
                   keep_open(solids, at, across, (winding){ring, COUNT_OF(ring)});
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

static bool cast_chord(exact_solids *solids, index_table *tried, const indexed_triangle *face,
                       clv_vec3 from, clv_vec3 along)
{
    const triangle_index *surface = &solids->surface;
    double longest = 2 * box_radius(surface->boxes.nodes.items[0].box);
    clv_vec3 start = vec3_add_scaled(from, along, solids->tolerance);
    clv_vec3 end = vec3_add_scaled(start, along, longest);
    double length = longest * triangle_index_trace(surface, start, end).fraction;
    if (length > longest || length < SHORTEST_CHORD_TOLERANCES * solids->tolerance) {
        return true;
    }
    chord at = {vec3_add_scaled(start, along, length / 2), along, length};
    bool is_new = false;
    return (solids_hold(solids, at.middle) || is_new_chord(tried, at, &is_new)) &&
           (!is_new || try_chord(solids, at, face));
}

// `edges` holds the faces so far, by the middles of their edges.
static bool cast_from_ridges(exact_solids *solids, index_table *tried, index_table *edges,
                             uint32_t index)
{
    const indexed_triangle *all = solids->surface.all.items, *face = &all[index];
    bool done = true;
    for (size_t i = 0; done && i < 3; i++) {
        clv_vec3 middle = vec3_scale(vec3_add(face->corners[i], face->corners[(i + 1) % 3]), 0.5);
        index_search search = {.hash = hash_point(0, middle)};
        uint32_t other = index_table_next(edges, &search);
        if (other == NO_INDEX) {
            done = index_table_add(edges, search.hash, index);
        } else if (fabs(vec3_dot(face->plane.normal, all[other].plane.normal)) < RIDGE_COSINE) {
            done =
                cast_chord(solids, tried, face, middle,
                           vec3_normalize(vec3_add(face->plane.normal, all[other].plane.normal)));
        }
    }
    return done;
}

bool solids_find_openings(exact_solids *solids)
{
    const triangle_index *surface = &solids->surface;
    index_table tried = {.heap = solids->openings.heap}, edges = tried;
    size_t stride = 1 + surface->all.count / MOST_CHORDS;
    bool done = true;
    for (size_t i = 0; done && i < surface->all.count; i += stride) {
        const indexed_triangle *face = &surface->all.items[i];
        done = cast_chord(solids, &tried, face, polygon_centre((winding){face->corners, 3}),
                          face->plane.normal);
    }
    for (size_t i = 0; done && i < surface->all.count; i += stride) {
        done = cast_from_ridges(solids, &tried, &edges, (uint32_t)i);
    }
    for (uint32_t i = 0; done && i < solids->openings.count; i++) {
        done = box_index_add(&solids->opening_index,
                             box_of_points(solids->openings.items[i].ends, 2), i);
    }
    index_table_free(&tried);
    index_table_free(&edges);
    return done && box_index_build(&solids->opening_index);
}

uint32_t solids_next_covered(const exact_solids *solids, const convex_hull *outer, clv_box box,
                             uint32_t *cursor)
{
    size_t parting = 0;
    uint32_t next;
    do {
        next = box_index_next(&solids->opening_index, box, cursor);
    } while (next != NO_INDEX &&
             !convex_hull_meets(outer, solids->openings.items[next].ends, 0, &parting));
    return next;
}
