// Constructing sites by Cramer's rule, and their signs. Doubles decide a sign where they can.
//
// With 41 bits in a coordinate, a normal has 84, and the point where three planes meet has 296 over
// a weight of 255. The turn of three such points has 850.
#include "solid/sites.h"

#include "geometry/big_integer.h"
#include "geometry/point_table.h"

#define PARTS_OF_A_STEP 1024

// A difference of rounded sites, times another number, is wrong by less than this share of that
// number: a 512th for the rounding down, and as much for the doubles.
#define FILTER 0x1p-7

enum {
    STORED_LIMBS = 5,
    WEIGHT = 3,
};

// The three coordinates, and their common divisor, which is positive. Each is the start of a
// big_integer.
typedef struct site_fraction {
    struct {
        int sign, size;
        uint64_t limbs[STORED_LIMBS];
    } parts[4];
} site_fraction;

void sites_free(site_set *sites)
{
    ARRAY_FREE(sites->all);
    ARRAY_FREE(sites->fractions);
    index_table_free(&sites->known);
}

static void load(const site_set *sites, uint32_t index, big_integer parts[4])
{
    const site *at = &sites->all.items[index];
    for (int i = 0; i < 4; i++) {
        if (at->fraction == NO_INDEX) {
            big_set(&parts[i], i == WEIGHT ? 1 : (int64_t)vec3_along(at->near, i));
        } else {
            const site_fraction *held = &sites->fractions.items[at->fraction];
            memcpy(&parts[i], &held->parts[i], sizeof held->parts[i]);
        }
    }
}

// `parts` is NULL for a point of the grid.
static bool is_at(const site_set *sites, uint32_t index, clv_vec3 near, const big_integer *parts)
{
    const site *at = &sites->all.items[index];
    if (!vec3_equal(at->near, near) || (at->fraction == NO_INDEX) != !parts) {
        return false;
    }
    big_integer own[4], difference;
    difference.sign = 0;
    if (parts) {
        load(sites, index, own);
    }
    for (int i = 0; parts && i < 3 && difference.sign == 0; i++) {
        big_cross(&difference, &own[i], &parts[WEIGHT], &parts[i], &own[WEIGHT]);
    }
    return difference.sign == 0;
}

static uint32_t find_or_add(site_set *sites, clv_vec3 near, const big_integer *parts)
{
    index_search search = {.hash = hash_point(0, near)};
    for (uint32_t old; (old = index_table_next(&sites->known, &search)) != NO_INDEX;) {
        if (is_at(sites, old, near, parts)) {
            return old;
        }
    }
    uint32_t index = (uint32_t)sites->all.count;
    site added = {near, parts ? (uint32_t)sites->fractions.count : NO_INDEX};
    site_fraction held;
    for (size_t i = 0; parts && i < 4; i++) {
        memcpy(&held.parts[i], &parts[i], sizeof held.parts[i]);
    }
    return (!parts || ARRAY_PUSH(sites->fractions, held)) && ARRAY_PUSH(sites->all, added) &&
                   index_table_add(&sites->known, search.hash, index)
               ? index
               : NO_INDEX;
}

uint32_t sites_add_point(site_set *sites, exact_point point)
{
    return find_or_add(
        sites, (clv_vec3){(double)point.at[0], (double)point.at[1], (double)point.at[2]}, NULL);
}

// The rounding depends on the place alone, and not on how it was reached, so it can be hashed.
static uint32_t add_fraction(site_set *sites, big_integer parts[4])
{
    for (int i = 0, sign = parts[WEIGHT].sign; i < 4; i++) {
        parts[i].sign *= sign;
    }
    big_integer factor, scaled;
    big_set(&factor, PARTS_OF_A_STEP);
    clv_vec3 near = {0, 0, 0};
    bool is_whole = true;
    for (int i = 0; i < 3; i++) {
        bool is_exact;
        big_multiply(&scaled, &parts[i], &factor);
        int64_t quotient = big_divide(&scaled, &parts[WEIGHT], &is_exact);
        near = vec3_with(near, i, (double)quotient / PARTS_OF_A_STEP);
        is_whole &= is_exact && quotient % PARTS_OF_A_STEP == 0;
    }
    return find_or_add(sites, near, is_whole ? NULL : parts);
}

uint32_t sites_add_crossing(site_set *sites, exact_point from, exact_point to,
                            const site_plane *plane)
{
    big_integer heights[2], ends[2], parts[4];
    big_set(&heights[0], site_plane_height(plane, from));
    big_set(&heights[1], site_plane_height(plane, to));
    for (int i = 0; i < 3; i++) {
        big_set(&ends[0], from.at[i]);
        big_set(&ends[1], to.at[i]);
        big_cross(&parts[i], &heights[0], &ends[1], &heights[1], &ends[0]);
    }
    big_add(&parts[WEIGHT], &heights[0], &heights[1], -1);
    return add_fraction(sites, parts);
}

static void load_plane(const site_plane *plane, big_integer normal[3], big_integer *offset)
{
    for (int i = 0; i < 3; i++) {
        big_set(&normal[i], plane->normal[i]);
    }
    big_set(offset, -site_plane_height(plane, (exact_point){{0, 0, 0}}));
}

uint32_t sites_add_meeting(site_set *sites, const site_plane planes[3])
{
    big_integer normals[3][3], offsets[3], cofactors[3], first[3], parts[4];
    for (int k = 0; k < 3; k++) {
        load_plane(&planes[k], normals[k], &offsets[k]);
    }
    for (int i = 0; i < 3; i++) {
        int u = (i + 1) % 3, v = (i + 2) % 3;
        for (int k = 0; k < 3; k++) {
            const big_integer *a = normals[(k + 1) % 3], *b = normals[(k + 2) % 3];
            big_cross(&cofactors[k], &a[u], &b[v], &a[v], &b[u]);
        }
        first[i] = cofactors[0];
        big_dot(&parts[i], offsets, cofactors);
    }
    big_dot(&parts[WEIGHT], normals[0], first);
    return add_fraction(sites, parts);
}

int site_side(const site_set *sites, uint32_t index, const site_plane *plane)
{
    const site *at = &sites->all.items[index];
    if (at->fraction == NO_INDEX) {
        return sign_of(site_plane_height(plane, site_point(sites, index)));
    }
    double height = 0, doubt = 0;
    for (int i = 0; i < 3; i++) {
        double slope = (double)plane->normal[i];
        height += slope * (vec3_along(at->near, i) - (double)plane->through.at[i]);
        doubt += FILTER * fabs(slope);
    }
    if (fabs(height) > doubt) {
        return height > 0 ? 1 : -1;
    }
    big_integer parts[4], normal[3], offset, along, level, difference;
    load(sites, index, parts);
    load_plane(plane, normal, &offset);
    big_dot(&along, normal, parts);
    big_multiply(&level, &offset, &parts[WEIGHT]);
    big_add(&difference, &along, &level, -1);
    return difference.sign;
}

int sites_turn(const site_set *sites, int axis, uint32_t a, uint32_t b, uint32_t c)
{
    const site *all = sites->all.items;
    int x = (axis + 1) % 3, y = (axis + 2) % 3;
    clv_vec3 u = vec3_sub(all[b].near, all[a].near), v = vec3_sub(all[c].near, all[a].near);
    double ux = vec3_along(u, x), uy = vec3_along(u, y), vx = vec3_along(v, x),
           vy = vec3_along(v, y);
    double turn = ux * vy - uy * vx;
    if (fabs(turn) > FILTER * (fabs(ux) + fabs(uy) + fabs(vx) + fabs(vy) + 1)) {
        return turn > 0 ? 1 : -1;
    }
    if (a == b || b == c || c == a) {
        return 0;
    }
    if ((all[a].fraction & all[b].fraction & all[c].fraction) == NO_INDEX) {
        return sign_of(determinant((int64_t)ux, (int64_t)uy, (int64_t)vx, (int64_t)vy));
    }
    big_integer rows[3][4], weights[3], minors[3], sum;
    load(sites, a, rows[0]);
    load(sites, b, rows[1]);
    load(sites, c, rows[2]);
    for (int k = 0; k < 3; k++) {
        const big_integer *p = rows[(k + 1) % 3], *q = rows[(k + 2) % 3];
        weights[k] = rows[k][WEIGHT];
        big_cross(&minors[k], &p[x], &q[y], &p[y], &q[x]);
    }
    big_dot(&sum, weights, minors);
    return sum.sign;
}
