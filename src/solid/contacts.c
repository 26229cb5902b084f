// Finding where tiles meet. Tiles that only share a corner or an edge have no contact.
//
// Two tiles in different planes each meet the line of those planes in an interval. The ends of the
// intervals are ordered by determinants of the corners, as in Guigue and Devillers' test, so only
// the points of a real contact are constructed.
#include "solid/arrangement.h"

// An end of a tile's interval: where the edge from a corner off the other plane reaches that plane.
typedef struct interval_end {
    uint32_t from, to; // sites
    int side;          // of `from`
    bool is_corner;    // `to` is on the plane
} interval_end;

typedef struct pair_member {
    uint32_t index;
    const tile *own;
    const tile_corner *ring;
    site_plane plane;
    interval_end ends[2];
    size_t end_count;
} pair_member;

typedef struct tile_pair {
    arrangement *work;
    pair_member members[2];
    size_t shared_count;
    uint32_t shared[2][2]; // the first two sites that both have, as corners of each member
} tile_pair;

static bool has_site(const pair_member *member, uint32_t index)
{
    bool found = false;
    for (size_t i = 0; i < member->own->corner_count; i++) {
        found |= member->ring[i].site == index;
    }
    return found;
}

static void find_shared(tile_pair *pair)
{
    const pair_member *a = &pair->members[0], *b = &pair->members[1];
    pair->shared_count = 0;
    for (uint32_t i = 0; i < a->own->corner_count; i++) {
        for (uint32_t k = 0; k < b->own->corner_count; k++) {
            if (a->ring[i].site == b->ring[k].site && pair->shared_count++ < 2) {
                pair->shared[0][pair->shared_count - 1] = i;
                pair->shared[1][pair->shared_count - 1] = k;
            }
        }
    }
}

// Tiles in different planes that share two corners meet between those, and nowhere else. That is no
// contact if it is an edge of both.
static bool share_an_edge(const tile_pair *pair)
{
    bool shares = pair->shared_count == 2;
    for (size_t i = 0; shares && i < 2; i++) {
        const uint32_t *ends = pair->shared[i];
        size_t count = pair->members[i].own->corner_count;
        shares = ring_next(ends[0], count) == ends[1] || ring_next(ends[1], count) == ends[0];
    }
    return shares;
}

// Finds the ends of the member's interval on the other's plane. False if all of it is in that
// plane.
static bool find_ends(const site_set *sites, pair_member *member, const site_plane *plane)
{
    size_t count = member->own->corner_count;
    interval_end off = {0};
    member->end_count = 0;
    uint32_t before = member->ring[count - 1].site;
    int last = sign_of(site_plane_height(plane, site_point(sites, before)));
    const int closing = last;
    for (size_t i = 0; i < count; i++) {
        uint32_t at = member->ring[i].site;
        int side =
            i + 1 == count ? closing : sign_of(site_plane_height(plane, site_point(sites, at)));
        if ((side == 0 || side == -last) && member->end_count < 2) {
            member->ends[member->end_count++] = (interval_end){before, at, last, side == 0};
        }
        off = side != 0 ? (interval_end){at, .side = side} : off;
        before = at;
        last = side;
    }
    for (size_t i = 0; i < member->end_count; i++) {
        if (member->ends[i].is_corner) {
            member->ends[i].from = off.from;
            member->ends[i].side = off.side;
        }
    }
    return off.side != 0;
}

// Whether the member cannot meet the other anywhere but in a corner that they share.
static bool stays_clear(const pair_member *member, const pair_member *other)
{
    return member->end_count == 0 || (member->end_count == 1 && member->ends[0].is_corner &&
                                      has_site(other, member->ends[0].to));
}

// The sign of the way from an end of the first tile to one of the second, along their line.
static int order_of(const site_set *sites, interval_end a, interval_end b)
{
    if (a.is_corner && b.is_corner && a.to == b.to) {
        return 0;
    }
    site_plane spanned = site_plane_through(site_point(sites, a.from), site_point(sites, a.to),
                                            site_point(sites, b.from));
    return a.side * b.side * sign_of(site_plane_height(&spanned, site_point(sites, b.to)));
}

static bool add_contact(arrangement *work, uint32_t index, tile_contact added)
{
    added.next = work->tiles.items[index].first_contact;
    work->tiles.items[index].first_contact = (uint32_t)work->contacts.count;
    return ARRAY_PUSH(work->contacts, added) && arrangement_spend(work, 16);
}

static bool is_shared_corner(const tile_pair *pair, const uint32_t ends[2])
{
    return ends[0] == ends[1] && has_site(&pair->members[0], ends[0]) &&
           has_site(&pair->members[1], ends[0]);
}

// The contact's ends are those of each interval that lie within the other.
static bool meet_across(const tile_pair *pair)
{
    site_set *sites = &pair->work->sites;
    const pair_member *members = pair->members;
    int orders[2][2];
    for (size_t i = 0; i < 4; i++) {
        orders[i / 2][i % 2] = order_of(sites, members[0].ends[i / 2 % members[0].end_count],
                                        members[1].ends[i % 2 % members[1].end_count]);
    }
    uint32_t ends[2] = {NO_INDEX, NO_INDEX};
    for (size_t i = 0; i < 4; i++) {
        size_t which = i / 2, k = i % 2;
        int product = which == 0 ? orders[k][0] * orders[k][1] : orders[0][k] * orders[1][k];
        if (k >= members[which].end_count || product > 0) {
            continue;
        }
        interval_end end = members[which].ends[k];
        uint32_t found =
            end.is_corner ? end.to
                          : sites_add_crossing(sites, site_point(sites, end.from),
                                               site_point(sites, end.to), &members[!which].plane);
        if (found == NO_INDEX) {
            return false;
        }
        ends[0] = ends[0] == NO_INDEX ? found : ends[0];
        ends[1] = found != ends[0] || ends[1] == NO_INDEX ? found : ends[1];
    }
    return ends[0] == NO_INDEX || is_shared_corner(pair, ends) ||
           (add_contact(pair->work, members[0].index,
                        (tile_contact){{ends[0], ends[1]}, members[1].index, NO_INDEX, 0}) &&
            add_contact(pair->work, members[1].index,
                        (tile_contact){{ends[0], ends[1]}, members[0].index, NO_INDEX, 0}));
}

// For tiles in one plane: whether an edge of the member has all of the other beyond it, but for
// the edge's own ends.
static bool is_parted_by_edge(const site_set *sites, const pair_member *member,
                              const pair_member *other)
{
    const tile *own = member->own;
    bool parts = false;
    for (size_t i = 0; !parts && i < own->corner_count; i++) {
        uint32_t from = member->ring[i].site,
                 to = member->ring[ring_next(i, own->corner_count)].site;
        parts = true;
        for (size_t k = 0; parts && k < other->own->corner_count; k++) {
            uint32_t at = other->ring[k].site;
            parts = at == from || at == to ||
                    sites_turn(sites, own->axis, from, to, at) == -own->facing;
        }
    }
    return parts;
}

// Gives both tiles the part of one's edge that lies on the other.
static bool imprint_edge(const tile_pair *pair, size_t which, uint32_t corner)
{
    arrangement *work = pair->work;
    const pair_member *member = &pair->members[which], *other = &pair->members[!which];
    tile_contact made = {{member->ring[corner].site,
                          member->ring[ring_next(corner, member->own->corner_count)].site},
                         member->index,
                         corner,
                         0};
    exact_point from = site_point(&work->sites, made.ends[0]),
                to = site_point(&work->sites, made.ends[1]);
    for (size_t i = 0; i < other->own->corner_count; i++) {
        site_plane wall = tile_edge_plane(work, other->own, i);
        int sides[] = {site_side(&work->sites, made.ends[0], &wall),
                       site_side(&work->sites, made.ends[1], &wall)};
        if (sides[0] > 0 && sides[1] > 0) {
            return true;
        }
        size_t out = sides[1] > 0;
        if (sides[out] > 0) {
            made.ends[out] = sides[!out] == 0 ? made.ends[!out]
                                              : sites_add_crossing(&work->sites, from, to, &wall);
        }
        if (made.ends[out] == NO_INDEX) {
            return false;
        }
    }
    return is_shared_corner(pair, made.ends) ||
           (add_contact(work, member->index, made) && add_contact(work, other->index, made));
}

static bool meet_in_plane(const tile_pair *pair)
{
    const pair_member *members = pair->members;
    const site_set *sites = &pair->work->sites;
    if (is_parted_by_edge(sites, &members[0], &members[1]) ||
        is_parted_by_edge(sites, &members[1], &members[0])) {
        return true;
    }
    bool done = true;
    for (size_t which = 0; which < 2; which++) {
        for (uint32_t i = 0; done && i < members[which].own->corner_count; i++) {
            done = imprint_edge(pair, which, i);
        }
    }
    return done;
}

// Whether the tile is further from the other's plane than this, and all on one side.
static bool is_far_from(const arrangement *work, const tile *own, const tile *other, double margin)
{
    double least = HUGE_VAL, most = -HUGE_VAL;
    for (size_t i = 0; i < own->corner_count; i++) {
        double height = plane_distance(other->rough,
                                       work->sites.all.items[tile_corners(work, own)[i].site].near);
        least = lesser(least, height);
        most = greater(most, height);
    }
    return least > margin || most < -margin;
}

static bool meet(arrangement *work, uint32_t a, uint32_t b)
{
    tile_pair pair;
    pair.work = work;
    pair_member *first = &pair.members[0], *second = &pair.members[1];
    first->index = a < b ? a : b;
    second->index = a < b ? b : a;
    for (size_t i = 0; i < 2; i++) {
        pair.members[i].own = &work->tiles.items[pair.members[i].index];
        pair.members[i].ring = tile_corners(work, pair.members[i].own);
    }
    if (!arrangement_spend(work, 1 + first->own->corner_count * second->own->corner_count / 32)) {
        return false;
    }
    double margin =
        ROUGH_STEPS +
        (first->own->operand == second->own->operand ? 0 : work->tolerance * steps_per_unit(work));
    if (is_far_from(work, second->own, first->own, margin) ||
        is_far_from(work, first->own, second->own, margin)) {
        return true;
    }
    find_shared(&pair);
    first->plane = tile_plane(work, first->own);
    if (!find_ends(&work->sites, second, &first->plane)) {
        return meet_in_plane(&pair);
    }
    if (first->own->operand != second->own->operand &&
        !arrangement_note_nudge(work, first->index, second->index)) {
        return false;
    }
    if (share_an_edge(&pair) || stays_clear(second, first)) {
        return true;
    }
    second->plane = tile_plane(work, second->own);
    find_ends(&work->sites, first, &second->plane);
    return stays_clear(first, second) || meet_across(&pair);
}

static bool meet_pairs(void *context, item_pair *pairs, size_t count)
{
    arrangement *work = context;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *a = work->keys.items[pairs[i].items[0]].sites,
                       *b = work->keys.items[pairs[i].items[1]].sites;
        uint32_t shares = 0;
        for (size_t k = 0; k < COUNT_OF(work->keys.items->sites); k++) {
            shares |= (uint32_t)((a[k] == b[0]) | (a[k] == b[1]) | (a[k] == b[2]) | (a[k] == b[3]));
        }
        pairs[kept] = pairs[i];
        kept += !shares;
    }
    bool done = true;
    for (size_t i = 0; done && i < kept; i++) {
        done = meet(work, pairs[i].items[0], pairs[i].items[1]);
    }
    return done;
}

bool arrangement_find_contacts(arrangement *work)
{
    work->contacts.count = work->nudges.count = 0;
    return box_index_visit_pairs(&work->boxes, meet_pairs, work);
}
