// The ends of the contacts are inserted one by one, with Lawson's flips, and each segment is then
// recovered by Sloan's. Exact signs keep every triangle the right way round. The circle test only
// improves their shapes, and so is done in doubles.
#include "solid/triangulation.h"

#include "base/hash.h"

// An edge is flipped only if the circle test passes by this share of its terms.
#define CIRCLE_MARGIN 1e-9

enum {
    SMOOTHING_ROUNDS = 8
};

static uint32_t start_of(const triangulation *mesh, uint32_t edge)
{
    return mesh->edges.items[edge].from;
}

static uint32_t end_of(const triangulation *mesh, uint32_t edge)
{
    return start_of(mesh, edge_after(edge));
}

static uint32_t tip_of(const triangulation *mesh, uint32_t edge)
{
    return start_of(mesh, edge_before(edge));
}

static int turn(const triangulation *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    return mesh->own->facing * sites_turn(&mesh->work->sites, mesh->own->axis, a, b, c);
}

static void put(triangulation *mesh, uint32_t edge, half_edge value)
{
    mesh->edges.items[edge] = value;
    mesh->leaving.items[value.from] = edge;
}

// The same for an edge whose twin is in place already.
static void attach(triangulation *mesh, uint32_t edge, half_edge value)
{
    put(mesh, edge, value);
    if (value.twin != NO_INDEX) {
        mesh->edges.items[value.twin].twin = edge;
    }
}

static half_edge inner_edge(uint32_t from, uint32_t twin)
{
    return (half_edge){from, twin, NO_INDEX, NO_INDEX};
}

// Both triangles keep the edge's index for their new diagonal.
static void flip(triangulation *mesh, uint32_t edge)
{
    const half_edge *all = mesh->edges.items;
    uint32_t twin = all[edge].twin;
    half_edge bc = all[edge_after(edge)], ca = all[edge_before(edge)];
    half_edge ad = all[edge_after(twin)], db = all[edge_before(twin)];
    put(mesh, edge, inner_edge(db.from, twin));
    put(mesh, twin, inner_edge(ca.from, edge));
    attach(mesh, edge_after(edge), ca);
    attach(mesh, edge_before(edge), ad);
    attach(mesh, edge_after(twin), db);
    attach(mesh, edge_before(twin), bc);
}

static bool can_flip(const triangulation *mesh, uint32_t edge)
{
    uint32_t near = tip_of(mesh, edge), far = tip_of(mesh, mesh->edges.items[edge].twin);
    return turn(mesh, near, start_of(mesh, edge), far) > 0 &&
           turn(mesh, far, end_of(mesh, edge), near) > 0;
}

// Whether the tip beyond the edge is inside the circle through its own triangle.
static bool should_flip(const triangulation *mesh, uint32_t edge)
{
    const half_edge *at = &mesh->edges.items[edge];
    if (at->twin == NO_INDEX || at->contact != NO_INDEX) {
        return false;
    }
    const site *sites = mesh->work->sites.all.items;
    const uint32_t corners[] = {at->from, end_of(mesh, edge), tip_of(mesh, edge)};
    int axis = mesh->own->axis;
    clv_vec3 arms[3];
    for (size_t i = 0; i < 3; i++) {
        arms[i] = vec3_with(vec3_sub(sites[corners[i]].near, sites[tip_of(mesh, at->twin)].near),
                            axis, 0);
    }
    double sum = 0, size = 0;
    for (size_t i = 0; i < 3; i++) {
        double term = vec3_dot(arms[i], arms[i]) *
                      vec3_along(vec3_cross(arms[(i + 1) % 3], arms[(i + 2) % 3]), axis);
        sum += term;
        size += fabs(term);
    }
    return mesh->own->facing * sum > CIRCLE_MARGIN * size && can_flip(mesh, edge);
}

// Each pending edge lies opposite the new site. A flip gives that one more edge, so this ends.
static bool legalise(triangulation *mesh)
{
    bool done = true;
    while (done && mesh->pending.count > 0) {
        uint32_t edge = ARRAY_POP(mesh->pending), twin = mesh->edges.items[edge].twin;
        if (should_flip(mesh, edge)) {
            flip(mesh, edge);
            done = arrangement_spend(mesh->work, 1) &&
                   ARRAY_PUSH(mesh->pending, edge_before(edge)) &&
                   ARRAY_PUSH(mesh->pending, edge_after(twin));
        }
    }
    return done;
}

// Replaces the triangle of `edge`, and that of its twin if the site is on the edge, by a fan round
// the site.
static bool insert_at(triangulation *mesh, uint32_t added, uint32_t edge, bool is_on_edge)
{
    half_edge own = mesh->edges.items[edge], rim[4];
    bool is_open = is_on_edge && own.twin == NO_INDEX;
    uint32_t slots[4] = {edge - edge % 3}, count = 2, taken = 1;
    rim[0] = mesh->edges.items[edge_after(edge)];
    rim[1] = mesh->edges.items[edge_before(edge)];
    if (!is_on_edge) {
        rim[count++] = own;
    } else if (!is_open) {
        rim[count++] = mesh->edges.items[edge_after(own.twin)];
        rim[count++] = mesh->edges.items[edge_before(own.twin)];
        slots[taken++] = own.twin - own.twin % 3;
    }
    size_t size = mesh->edges.count;
    for (; taken < count; size += 3) {
        slots[taken++] = (uint32_t)size;
    }
    bool done = ARRAY_RESIZE(mesh->edges, size);
    for (uint32_t i = 0; done && i < count; i++) {
        uint32_t next = (i + 1) % count;
        half_edge in =
            inner_edge(is_open && next == 0 ? own.from : rim[next].from, slots[next] + 2);
        half_edge out = inner_edge(added, slots[(i + count - 1) % count] + 1);
        // These two are the halves of the edge that was divided.
        if (is_on_edge) {
            half_edge *half = i % 2 == 0 ? &out : &in;
            *half =
                (half_edge){half->from, is_open ? NO_INDEX : half->twin, own.contact, own.corner};
        }
        attach(mesh, slots[i], rim[i]);
        put(mesh, slots[i] + 1, in);
        put(mesh, slots[i] + 2, out);
        done = ARRAY_PUSH(mesh->pending, slots[i]);
    }
    return done && legalise(mesh);
}

static bool make_room_for_sites(triangulation *mesh)
{
    bool done = true;
    while (done && mesh->leaving.count < mesh->work->sites.all.count) {
        done = ARRAY_PUSH(mesh->leaving, NO_INDEX);
    }
    return done;
}

// Walks towards the site. The first edge to be tried is random, so that the walk cannot circle.
static bool insert_site(triangulation *mesh, uint32_t added)
{
    uint32_t known = mesh->leaving.items[added];
    if (known < mesh->edges.count && start_of(mesh, known) == added) {
        return true;
    }
    for (uint32_t first = (uint32_t)mesh->edges.count - 3; arrangement_spend(mesh->work, 1);) {
        uint32_t edge = first + random_below(&mesh->random, 3), under = NO_INDEX;
        int side = 1;
        for (int i = 0; i < 3 && side >= 0; i++) {
            edge = edge_after(edge);
            side = turn(mesh, start_of(mesh, edge), end_of(mesh, edge), added);
            under = side == 0 ? edge : under;
        }
        if (side >= 0) {
            return insert_at(mesh, added, under == NO_INDEX ? edge : under, under != NO_INDEX);
        }
        first = mesh->edges.items[edge].twin / 3 * 3;
    }
    return false;
}

// The edge that leaves `from` in the triangle that holds the way to `to`. `sides` gets the turn to
// `to` from that edge, and from the triangle's other side at `from`.
static uint32_t wedge_towards(const triangulation *mesh, uint32_t from, uint32_t to, int sides[2])
{
    const half_edge *all = mesh->edges.items;
    uint32_t start = mesh->leaving.items[from];
    bool is_backward = false;
    for (uint32_t edge = start;;) {
        sides[0] = turn(mesh, from, end_of(mesh, edge), to);
        sides[1] = turn(mesh, from, tip_of(mesh, edge), to);
        if (sides[0] >= 0 && sides[1] <= 0) {
            return edge;
        }
        if (!is_backward && all[edge_before(edge)].twin == NO_INDEX) {
            is_backward = true;
            edge = start;
        }
        edge = is_backward ? edge_after(all[edge].twin) : all[edge_before(edge)].twin;
    }
}

// One half of the edge between two sites that are joined.
static uint32_t edge_between(const triangulation *mesh, uint32_t from, uint32_t to)
{
    int sides[2];
    uint32_t edge = wedge_towards(mesh, from, to, sides);
    return sides[0] == 0 ? edge : edge_before(edge);
}

static site_plane plane_of_contact(const arrangement *work, uint32_t index)
{
    const tile_contact *at = &work->contacts.items[index];
    const tile *other = &work->tiles.items[at->tile];
    return at->corner == NO_INDEX ? tile_plane(work, other)
                                  : tile_edge_plane(work, other, at->corner);
}

static bool split_at_crossing(triangulation *mesh, uint32_t edge, uint32_t crossing)
{
    arrangement *work = mesh->work;
    const site_plane planes[] = {tile_plane(work, mesh->own), plane_of_contact(work, crossing),
                                 plane_of_contact(work, mesh->edges.items[edge].contact)};
    uint32_t added = sites_add_meeting(&work->sites, planes);
    mesh->pending.count = 0;
    return added != NO_INDEX && make_room_for_sites(mesh) && insert_at(mesh, added, edge, true);
}

// The pending sites are the ends of the edges that cross the segment. One that cannot be flipped
// yet, or that crosses again, waits for the next round.
static bool flip_away(triangulation *mesh, uint32_t from, uint32_t to)
{
    index_array *ends = &mesh->pending;
    while (ends->count > 0 && arrangement_spend(mesh->work, ends->count)) {
        size_t kept = 0;
        for (size_t i = 0; i < ends->count; i += 2) {
            uint32_t edge = edge_between(mesh, ends->items[i], ends->items[i + 1]);
            if (can_flip(mesh, edge)) {
                flip(mesh, edge);
            }
            uint32_t a = start_of(mesh, edge), b = end_of(mesh, edge);
            if (turn(mesh, from, to, a) * turn(mesh, from, to, b) < 0) {
                ends->items[kept++] = a;
                ends->items[kept++] = b;
            }
        }
        ends->count = kept;
    }
    return ends->count == 0;
}

// Follows a contact from a site, across `edge`, as far as the next site on it, and makes an edge to
// there. If another contact is in the way, it only adds the site where they cross.
static bool clear_way(triangulation *mesh, uint32_t index, uint32_t from, uint32_t edge)
{
    uint32_t to = mesh->work->contacts.items[index].ends[1];
    while (mesh->edges.items[edge].contact == NO_INDEX) {
        if (!ARRAY_PUSH(mesh->pending, start_of(mesh, edge)) ||
            !ARRAY_PUSH(mesh->pending, end_of(mesh, edge))) {
            return false;
        }
        uint32_t beyond = mesh->edges.items[edge].twin, tip = tip_of(mesh, beyond);
        int side = turn(mesh, from, to, tip);
        if (side == 0) {
            return flip_away(mesh, from, tip);
        }
        edge = side > 0 ? edge_after(beyond) : edge_before(beyond);
    }
    return split_at_crossing(mesh, edge, index);
}

static bool insert_segment(triangulation *mesh, uint32_t index)
{
    tile_contact added = mesh->work->contacts.items[index];
    bool done = true;
    for (uint32_t from = added.ends[0]; done && from != added.ends[1];) {
        int sides[2];
        uint32_t edge = wedge_towards(mesh, from, added.ends[1], sides);
        if (sides[0] != 0 && sides[1] != 0) {
            done = clear_way(mesh, index, from, edge_after(edge));
            continue;
        }
        from = sides[0] == 0 ? end_of(mesh, edge) : tip_of(mesh, edge);
        half_edge *along = &mesh->edges.items[sides[0] == 0 ? edge : edge_before(edge)];
        along->contact = index;
        if (along->twin != NO_INDEX) {
            mesh->edges.items[along->twin].contact = index;
        }
        done = arrangement_spend(mesh->work, 1);
    }
    return done;
}

static bool start_with_fan(triangulation *mesh)
{
    const tile_corner *ring = tile_corners(mesh->work, mesh->own);
    uint32_t last = mesh->own->corner_count - 3, first = mesh->own->first_corner;
    if (!ARRAY_RESIZE(mesh->edges, 3 * ((size_t)last + 1)) || !make_room_for_sites(mesh)) {
        return false;
    }
    for (uint32_t i = 0; i <= last; i++) {
        put(mesh, 3 * i,
            i == 0 ? (half_edge){ring[0].site, NO_INDEX, NO_INDEX, first}
                   : inner_edge(ring[0].site, 3 * i - 1));
        put(mesh, 3 * i + 1, (half_edge){ring[i + 1].site, NO_INDEX, NO_INDEX, first + i + 1});
        put(mesh, 3 * i + 2,
            i == last ? (half_edge){ring[i + 2].site, NO_INDEX, NO_INDEX, first + i + 2}
                      : inner_edge(ring[i + 2].site, 3 * i + 3));
    }
    return true;
}

static void smooth(triangulation *mesh)
{
    bool has_flipped = true;
    for (int round = 0; has_flipped && round < SMOOTHING_ROUNDS; round++) {
        has_flipped = false;
        for (uint32_t edge = 0; edge < mesh->edges.count; edge++) {
            if (edge < mesh->edges.items[edge].twin && should_flip(mesh, edge)) {
                flip(mesh, edge);
                has_flipped = true;
            }
        }
    }
}

bool triangulate_tile(triangulation *mesh, const tile *own)
{
    const tile_contact *contacts = mesh->work->contacts.items;
    mesh->own = own;
    bool done = start_with_fan(mesh);
    for (uint32_t i = own->first_contact; done && i != NO_INDEX; i = contacts[i].next) {
        done = insert_site(mesh, contacts[i].ends[0]) && insert_site(mesh, contacts[i].ends[1]);
    }
    for (uint32_t i = own->first_contact; done && i != NO_INDEX; i = contacts[i].next) {
        done = insert_segment(mesh, i);
    }
    if (done) {
        smooth(mesh);
    }
    return done;
}
