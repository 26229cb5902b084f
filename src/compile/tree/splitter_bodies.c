// The splitter that keeps convex bodies whole. A convex body needs no sorting within itself, so:
//
// 1. If all the fragments belong to one body, they become a convex leaf.
// 2. If one body encloses all the rest, it becomes a convex leaf with the rest as its child.
// 3. Otherwise a plane is sought that passes between the bodies: across an axis, then in the plane
//    of a loose fragment, then in a direction that GJK finds for a pair of bodies.
//
// A member is a body of which at least half the polygons are whole at this node. All other
// fragments are loose. Finding nothing is never wrong, since the tuned splitter then takes over, so
// running out of memory here just ends the search.
#include "base/hash.h"
#include "base/index_table.h"
#include "base/sort.h"
#include "compile/tree/splitter.h"
#include "geometry/separate.h"
#include "geometry/tolerance.h"

// Two bodies are each shrunk by up to this much before GJK, so that two which touch are still
// apart.
#define SHRINK_TOLERANCES 0.25

enum {
    MOST_PAIRS = 66, // all the pairs of 12 bodies
    MOST_LOOSE_PLANES = 8,
    MOST_LOOSE_CORNERS = 1024, // inside a body, each is tested against each of its faces
};

// A body, most of which is at this node.
typedef struct member {
    const body *solid;
    uint32_t fragment_count;
    uint32_t hint;
    double least, most; // along the direction last tried
} member;

typedef struct body_search {
    const splitter_context *context;
    fragment_set fragments;
    double tolerance;
    uint64_t random;
    ARRAY(member) members;
    draft_fragment_array loose;
    size_t member_fragments;

    choice best;
    double best_cost;
} body_search;

static member *member_for(body_search *group, index_table *known, uint32_t index)
{
    const body *solid = &group->context->bodies.bodies.items[index];
    index_search search = {.hash = hash_mix(0, index)};
    for (uint32_t at; (at = index_table_next(known, &search)) != NO_INDEX;) {
        if (group->members.items[at].solid == solid) {
            return &group->members.items[at];
        }
    }
    bool added =
        index_table_add(known, search.hash, (uint32_t)group->members.count) &&
        ARRAY_PUSH(group->members, (member){.solid = solid, .hint = solid->extremes[0][0]});
    return added ? &group->members.items[group->members.count - 1] : NULL;
}

static bool is_mostly_here(const member *one)
{
    return 2 * one->fragment_count >= one->solid->polygon_count;
}

// Sorts the fragments into members and loose ones. What is left of a body that was cut up is loose.
static bool gather(body_search *group)
{
    const uint32_t *body_of_polygon = group->context->bodies.body_of_polygon;
    index_table known = {.heap = group->members.heap};
    bool done = true;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; done && i < group->fragments.count; i++) {
            const draft_fragment *part = &group->fragments.items[i];
            uint32_t index = body_of_polygon[part->polygon];
            member *owner = index == NO_INDEX ? NULL : member_for(group, &known, index);
            done = owner || index == NO_INDEX;
            if (pass == 0 && owner) {
                owner->fragment_count += !part->is_cut;
            } else if (pass == 1 && !(owner && is_mostly_here(owner))) {
                done = done && ARRAY_PUSH(group->loose, *part);
            }
        }
    }
    index_table_free(&known);
    size_t kept = 0;
    for (size_t i = 0; i < group->members.count; i++) {
        group->members.items[kept] = group->members.items[i];
        kept += is_mostly_here(&group->members.items[i]);
    }
    group->members.count = kept;
    group->member_fragments = group->fragments.count - group->loose.count;
    return done;
}

static clv_vec3 furthest_point(const body_search *group, member *one, clv_vec3 direction)
{
    const edge_graph *graph = &group->context->edges;
    one->hint = body_support(one->solid, graph, direction, one->hint);
    return graph->joints.items[one->hint];
}

static bool all_else_is_behind(body_search *group, const member *outer, clv_plane plane)
{
    // The rest must be clear of the plane, since coplanar faces keep their order only within one
    // node.
    plane.offset -= PLANE_THICKNESS_TOLERANCES * group->tolerance;
    for (member *one = group->members.items; one < group->members.items + group->members.count;
         one++) {
        if (one != outer && side_of_box(plane, one->solid->box, 0) != SIDE_BACK &&
            plane_distance(plane, furthest_point(group, one, plane.normal)) > 0) {
            return false;
        }
    }
    for (size_t i = 0; i < group->loose.count; i++) {
        const draft_fragment *part = &group->loose.items[i];
        if (side_of_points(plane, part->points, part->point_count, 0) & SIDE_FRONT) {
            return false;
        }
    }
    return true;
}

// Chooses a convex leaf for the largest member, if everything else is inside it.
static bool choose_container(body_search *group)
{
    const splitter_context *context = group->context;
    const member *outer = group->members.items;
    for (const member *one = outer; one < group->members.items + group->members.count; one++) {
        outer = box_radius(one->solid->box) > box_radius(outer->solid->box) ? one : outer;
    }
    bool few = lesser((double)outer->fragment_count, 3.0 * (double)group->loose.count) <=
               MOST_LOOSE_CORNERS;
    uint32_t index = (uint32_t)(outer->solid - context->bodies.bodies.items);
    for (size_t i = 0; few && i < group->fragments.count; i++) {
        uint32_t polygon_index = group->fragments.items[i].polygon;
        clv_plane plane = context->tree->planes.items[polygon_index];
        if (context->bodies.body_of_polygon[polygon_index] == index &&
            !all_else_is_behind(group, outer,
                                outer->solid->is_hollow ? plane_flipped(plane) : plane)) {
            return false;
        }
    }
    if (few) {
        group->best = (choice){.kind = outer->solid->is_hollow ? CLV_NODE_HOLLOW : CLV_NODE_CONVEX,
                               .polygon = NO_INDEX,
                               .has_inner = true,
                               .body = index};
    }
    return few;
}

static int by_least(const void *a, const void *b)
{
    const member *first = a, *second = b;
    int order = COMPARE(first->least, second->least);
    return order != 0 ? order : COMPARE(first->solid, second->solid);
}

static void project_members(body_search *group, clv_vec3 direction)
{
    for (member *one = group->members.items; one < group->members.items + group->members.count;
         one++) {
        one->least = vec3_dot(direction, furthest_point(group, one, vec3_scale(direction, -1)));
        one->most = vec3_dot(direction, furthest_point(group, one, direction));
    }
}

// Scores a plane that cuts no member, and has `behind` of their fragments behind it. Each split of
// a loose fragment costs 1, and imbalance at most 0.5. A plane that makes more than one split for
// every eight of the members' fragments is refused.
static void consider(body_search *group, choice candidate, size_t behind)
{
    size_t splits = 0;
    for (size_t i = 0; i < group->loose.count; i++) {
        const draft_fragment *part = &group->loose.items[i];
        splits += side_of_points(candidate.plane, part->points, part->point_count,
                                 group->tolerance) == SIDE_BOTH;
    }
    double cost = (double)splits + fabs((double)behind / (double)group->member_fragments - 0.5);
    if (cost < group->best_cost && 8 * splits <= group->member_fragments) {
        group->best = candidate;
        group->best_cost = cost;
    }
}

// Projects the members onto the direction, and considers the gap between them that divides their
// fragments most evenly.
static void try_direction(body_search *group, clv_vec3 direction)
{
    project_members(group, direction);
    SORT(member, group->members.items, group->members.count, by_least);
    choice gap = {.kind = CLV_NODE_PLANE, .plane.normal = direction, .polygon = NO_INDEX};
    size_t behind = 0, best_behind = 0;
    double reach = -HUGE_VAL, half = (double)group->member_fragments / 2;
    for (const member *one = group->members.items;
         one < group->members.items + group->members.count; one++) {
        if (reach <= one->least + group->tolerance &&
            fabs((double)behind - half) < fabs((double)best_behind - half)) {
            gap.plane.offset = (reach + one->least) / 2;
            best_behind = behind;
        }
        reach = greater(reach, one->most);
        behind += one->fragment_count;
    }
    if (best_behind > 0) {
        consider(group, gap, best_behind);
    }
}

static void try_loose_planes(body_search *group)
{
    size_t count = group->loose.count;
    for (size_t i = 0; i < count && i < MOST_LOOSE_PLANES; i++) {
        size_t index =
            count <= MOST_LOOSE_PLANES ? i : random_below(&group->random, (uint32_t)count);
        choice candidate = choose_plane_of(group->context->tree, &group->loose.items[index]);
        project_members(group, candidate.plane.normal);
        size_t behind = 0;
        bool cuts = false;
        for (const member *one = group->members.items;
             one < group->members.items + group->members.count; one++) {
            plane_side side = side_of_range(one->least - candidate.plane.offset,
                                            one->most - candidate.plane.offset, group->tolerance);
            cuts |= side == SIDE_BOTH;
            behind += side == SIDE_BACK ? one->fragment_count : 0;
        }
        if (!cuts) {
            consider(group, candidate, behind);
        }
    }
}

typedef struct pair {
    const body_search *group;
    member members[2];
} pair;

// The support function of the Minkowski difference of two members.
static clv_vec3 pair_support(void *context, clv_vec3 direction)
{
    pair *two = context;
    clv_vec3 points[2];
    for (int i = 0; i < 2; i++) {
        const body *solid = two->members[i].solid;
        clv_vec3 point =
            furthest_point(two->group, &two->members[i], vec3_scale(direction, i ? -1 : 1));
        points[i] = vec3_lerp(point, solid->centre,
                              SHRINK_TOLERANCES * two->group->tolerance / box_radius(solid->box));
    }
    return vec3_sub(points[0], points[1]);
}

// Tries the direction that separates each of some pairs of members, until one gives a usable plane.
static void try_pairs(body_search *group)
{
    pair pairs[MOST_PAIRS];
    uint32_t count = (uint32_t)group->members.count, listed = 0;
    bool try_all = count * (count - 1.0) / 2 <= MOST_PAIRS;
    for (uint32_t a = 1, b = 0; listed < MOST_PAIRS && (a < count || !try_all); listed++) {
        a = try_all ? a : 1 + random_below(&group->random, count - 1);
        b = try_all ? b : a - 1 - random_below(&group->random, a < 8 ? a : 8);
        pairs[listed] = (pair){group, {group->members.items[a], group->members.items[b]}};
        if (++b == a) {
            a++;
            b = 0;
        }
    }
    for (uint32_t i = 0; i < listed && group->best_cost == HUGE_VAL; i++) {
        clv_vec3 guess =
            vec3_sub(pairs[i].members[1].solid->centre, pairs[i].members[0].solid->centre);
        clv_vec3 direction =
            vec3_is_zero(guess) ? guess : separating_direction(pair_support, &pairs[i], guess);
        if (!vec3_is_zero(direction)) {
            try_direction(group, direction);
        }
    }
}

static bool search(body_search *group)
{
    if (choose_container(group)) {
        return true;
    }
    for (int axis = 0; axis < 3 && group->members.count > 1; axis++) {
        try_direction(group, vec3_axis(axis));
    }
    if (group->best_cost >= 1) {
        try_loose_planes(group);
    }
    try_pairs(group);
    return group->best_cost < HUGE_VAL;
}

bool splitter_between_bodies(const splitter_context *context, fragment_set fragments, uint64_t seed,
                             choice *chosen)
{
    const body_set *all = &context->bodies;
    if (all->bodies.count == 0) {
        return false;
    }
    uint32_t first = all->body_of_polygon[fragments.items[0].polygon];
    size_t in_first = 0, in_any = 0;
    for (size_t i = 0; i < fragments.count; i++) {
        uint32_t index = all->body_of_polygon[fragments.items[i].polygon];
        in_first += index == first;
        in_any += index != NO_INDEX && !fragments.items[i].is_cut;
    }
    if (first != NO_INDEX && in_first == fragments.count) {
        *chosen =
            (choice){.kind = all->bodies.items[first].is_hollow ? CLV_NODE_HOLLOW : CLV_NODE_CONVEX,
                     .polygon = NO_INDEX};
        return true;
    }
    body_search group = {.context = context,
                         .fragments = fragments,
                         .tolerance = context->tree->scene->tolerance,
                         .random = seed,
                         .members.heap = context->tree->heap,
                         .loose.heap = context->tree->heap,
                         .best_cost = HUGE_VAL};
    bool found = 2 * in_any >= fragments.count && gather(&group) && group.members.count > 0 &&
                 2 * group.member_fragments >= fragments.count && search(&group);
    *chosen = found ? group.best : *chosen;
    ARRAY_FREE(group.members);
    ARRAY_FREE(group.loose);
    return found;
}
