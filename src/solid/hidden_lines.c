// Hidden line removal in object space, as in Roberts' method. A convex face hides one interval of a
// segment: the part that is within its outline in the picture, and behind its plane. The intervals
// of the faces near the segment are taken from it in turn.
#include "solid/lines.h"

// In pixels. A face hides this far beyond its outline, so that nothing shows between two that meet.
#define OVERLAP 1e-4

// In pixels. A part that is shorter than this, and than a quarter of its segment, comes from the
// overlap of a face that the segment meets at a fine angle.
#define SHORTEST 0.05

typedef struct occluder {
    clv_plane plane; // facing the eye
    uint32_t first_edge, edge_count;
} occluder;

// As shares of a segment's length in the picture.
typedef struct interval {
    double from, to;
} interval;

typedef struct line_tester {
    const sketch *all;
    ARRAY(occluder) occluders;
    ARRAY(clv_plane) edges; // in pixels, facing out
    box_index boxes;        // in pixels and depth
    ARRAY(interval) open, spare;
} line_tester;

static bool add_occluder(line_tester *tester, const sketch_face *face, winding pixels)
{
    double area = polygon_area_vector(pixels).z;
    clv_box box = box_of_points(pixels.points, pixels.count);
    if (fabs(area) <= OVERLAP * OVERLAP) {
        return true;
    }
    occluder made = {face->faces_eye ? face->plane : plane_flipped(face->plane),
                     (uint32_t)tester->edges.count, 0};
    bool done = true;
    for (size_t i = 0; done && i < pixels.count; i++) {
        clv_vec3 along = vec3_sub(pixels.points[ring_next(i, pixels.count)], pixels.points[i]);
        clv_plane edge = plane_through(
            pixels.points[i], vec3_scale((clv_vec3){along.y, -along.x, 0}, copysign(1, area)));
        // A face is convex only to within the tolerance, so each line is moved out past all of it.
        for (size_t k = 0; k < pixels.count && pixels.count > 3 && pixels.count < 64; k++) {
            edge.offset += greater(plane_distance(edge, pixels.points[k]), 0);
        }
        edge.offset += OVERLAP;
        done = ARRAY_PUSH(tester->edges, edge);
    }
    // Without these, the overlap would draw a sliver's tips far out.
    for (unsigned side = 0; done && side < 4; side++) {
        done = ARRAY_PUSH(tester->edges, box_side_plane(box_grown(box, OVERLAP), side));
    }
    made.edge_count = (uint32_t)tester->edges.count - made.first_edge;
    return done &&
           box_index_add(&tester->boxes, box_grown(box, OVERLAP),
                         (uint32_t)tester->occluders.count) &&
           ARRAY_PUSH(tester->occluders, made);
}

static bool list_occluders(line_tester *tester)
{
    const sketch *all = tester->all;
    const section_cut *cut = all->asked->cut;
    point_array seen = {.heap = all->points.heap}, scratch[] = {seen, seen};
    bool done = true;
    for (size_t i = 0; done && i < all->faces.count; i++) {
        const sketch_face *face = &all->faces.items[i];
        if (!face->hides) {
            continue;
        }
        done = picture_clip(&all->picture, sketch_winding(all, face), &seen, scratch) &&
               (!cut || polygon_clip(&seen, cut->plane, all->asked->scene->tolerance, scratch));
        for (size_t k = 0; done && k < seen.count; k++) {
            seen.items[k] = picture_point(&all->picture, seen.items[k]);
        }
        done = done && (seen.count < 3 || add_occluder(tester, face, winding_of(seen)));
    }
    ARRAY_FREE(seen);
    ARRAY_FREE(scratch[0]);
    ARRAY_FREE(scratch[1]);
    return done && box_index_build(&tester->boxes);
}

// Narrows the interval to where a value that is linear along the segment is negative.
static void keep_negative(interval *part, double at_start, double at_end)
{
    if (at_start >= 0 && at_end >= 0) {
        part->to = -1;
    } else if (at_start >= 0) {
        part->from = greater(part->from, at_start / (at_start - at_end));
    } else if (at_end >= 0) {
        part->to = lesser(part->to, at_start / (at_start - at_end));
    }
}

// A height over a plane is linear in the picture once it is divided by the depth.
static interval hidden_by(const line_tester *tester, const occluder *face, const clv_vec3 ends[2],
                          const clv_vec3 pixels[2])
{
    const picture_plane *picture = &tester->all->picture;
    double start = plane_distance(face->plane, ends[0]), end = plane_distance(face->plane, ends[1]);
    double tolerance = tester->all->asked->scene->tolerance;
    interval part = {0, lesser(start, end) < -tolerance ? 1 : -1};
    // A face that the segment starts from gets no overlap, which would part it from its neighbour.
    double inset = fabs(greater(start, end)) <= tolerance ? OVERLAP : 0;
    keep_negative(&part, start * picture_nearness(picture, ends[0]),
                  end * picture_nearness(picture, ends[1]));
    for (uint32_t i = 0; part.from < part.to && i < face->edge_count; i++) {
        clv_plane edge = tester->edges.items[face->first_edge + i];
        keep_negative(&part, plane_distance(edge, pixels[0]) + inset,
                      plane_distance(edge, pixels[1]) + inset);
    }
    return part;
}

static bool take_away(line_tester *tester, interval taken, double shortest)
{
    tester->spare.count = 0;
    bool done = true;
    for (size_t i = 0; done && i < tester->open.count; i++) {
        interval old = tester->open.items[i];
        interval before = {old.from, lesser(old.to, taken.from)},
                 after = {greater(old.from, taken.to), old.to};
        done = (before.to - before.from <= shortest || ARRAY_PUSH(tester->spare, before)) &&
               (after.to - after.from <= shortest || ARRAY_PUSH(tester->spare, after));
    }
    tester->open.count = 0;
    return done && ARRAY_APPEND(tester->open, tester->spare.items, tester->spare.count);
}

static bool add_part(point_array *segments, const clv_vec3 pixels[2], interval part)
{
    return part.from >= part.to ||
           (ARRAY_PUSH(*segments, vec3_lerp(pixels[0], pixels[1], part.from)) &&
            ARRAY_PUSH(*segments, vec3_lerp(pixels[1], pixels[0], 1 - part.to)));
}

static bool test_segment(line_tester *tester, const clv_vec3 ends[2], point_array *seen,
                         point_array *hidden)
{
    const clv_vec3 pixels[] = {picture_point(&tester->all->picture, ends[0]),
                               picture_point(&tester->all->picture, ends[1])};
    double shortest =
        lesser(SHORTEST / hypot(pixels[1].x - pixels[0].x, pixels[1].y - pixels[0].y), 0.25);
    clv_box nearer = box_of_points(pixels, 2);
    nearer.min.z = -HUGE_VAL;
    tester->open.count = 0;
    bool done = ARRAY_PUSH(tester->open, (interval){0, 1});
    for (uint32_t cursor = 0, i;
         done && tester->open.count > 0 &&
         (i = box_index_next(&tester->boxes, nearer, &cursor)) != NO_INDEX;) {
        interval part = hidden_by(tester, &tester->occluders.items[i], ends, pixels);
        done = part.from >= part.to || take_away(tester, part, shortest);
    }
    // A neighbour's overlap must not part a stroke from the corner at which it ends.
    double reached = 0;
    for (size_t i = 0; done && i < tester->open.count; i++) {
        interval part = tester->open.items[i];
        part.from = part.from <= reached + shortest ? reached : part.from;
        part.to = part.to >= 1 - shortest ? 1 : part.to;
        done = add_part(seen, pixels, part) &&
               (!hidden || add_part(hidden, pixels, (interval){reached, part.from}));
        reached = part.to;
    }
    return done && (!hidden || add_part(hidden, pixels, (interval){reached, 1}));
}

bool sketch_remove_hidden(const sketch *all, winding segments, point_array *seen,
                          point_array *hidden)
{
    const clv_allocator *heap = all->points.heap;
    line_tester tester = {all,
                          .occluders.heap = heap,
                          .edges.heap = heap,
                          .boxes.nodes.heap = heap,
                          .open.heap = heap,
                          .spare.heap = heap};
    bool done = list_occluders(&tester);
    for (size_t i = 0; done && i < segments.count; i += 2) {
        clv_vec3 ends[] = {segments.points[i], segments.points[i + 1]};
        done =
            !picture_clip_segment(&all->picture, ends) || test_segment(&tester, ends, seen, hidden);
    }
    ARRAY_FREE(tester.occluders);
    ARRAY_FREE(tester.edges);
    box_index_free(&tester.boxes);
    ARRAY_FREE(tester.open);
    ARRAY_FREE(tester.spare);
    return done;
}
