// The exact signs, against GMP's integers of any size and against counting.
#include "base/hash.h"
#include "geometry/polytope.h"
#include "support/check.h"

#include <gmp.h>

static int64_t random_whole(uint64_t *seed, double reach)
{
    return (int64_t)round(random_between(seed, -reach, reach));
}

// Of the matrix whose rows are the planes' normals and, for a size of 4, their offsets. It sums
// over every way to take a column from each row.
static int determinant_sign(const exact_plane *planes, unsigned size)
{
    mpz_t sum, product;
    mpz_inits(sum, product, NULL);
    for (unsigned choice = 0; choice < 1U << 2 * size; choice++) {
        mpz_set_si(product, 1);
        for (unsigned row = 0; row < size; row++) {
            unsigned column = choice >> 2 * row & 3;
            mpz_mul_si(product, product,
                       column >= size ? 0
                       : column == 3  ? planes[row].offset
                                      : planes[row].normal[column]);
            for (unsigned above = 0; above < row; above++) {
                unsigned other = choice >> 2 * above & 3;
                mpz_mul_si(product, product, (column > other) - (column < other));
            }
        }
        mpz_add(sum, sum, product);
    }
    int sign = mpz_sgn(sum);
    mpz_clears(sum, product, NULL);
    return sign;
}

// The fourth plane is a sum of the others, so it passes through their corner, or it is one step
// off.
TEST(a_corners_side_is_the_sign_of_the_determinant)
{
    uint64_t seed = 1;
    int counts[3] = {0};
    for (int round = 0; round < 6000; round++) {
        exact_plane planes[4] = {0};
        double reach = round % 3 ? GRID_REACH / 3 : 3;
        for (int i = 0; i < 3; i++) {
            int64_t weight = random_whole(&seed, 1.4);
            planes[i].offset = random_whole(&seed, reach);
            planes[3].offset += weight * planes[i].offset;
            for (int k = 0; k < 3; k++) {
                bool is_near_first = i > 0 && round % 2;
                planes[i].normal[k] = is_near_first ? planes[0].normal[k] + random_whole(&seed, 9)
                                                    : random_whole(&seed, reach);
                planes[3].normal[k] += weight * planes[i].normal[k];
            }
        }
        planes[3].normal[round % 3] += random_whole(&seed, 1);
        int weight = determinant_sign(planes, 3);
        if (weight != 0) {
            int side = exact_corner_side(&planes[0], &planes[1], &planes[2], &planes[3]);
            assert_int_equal(side + 1, -determinant_sign(planes, 4) * weight + 1);
            counts[side + 1]++;
        }
    }
    assert_true(counts[0] > 1000 && counts[1] > 1000 && counts[2] > 1000);
}

// On a small lattice most segments meet a corner or an edge, or lie in a face.
TEST(the_crossings_of_a_closed_mesh_add_up_along_any_path)
{
    uint64_t seed = 2;
    exact_point at = {{-1, -1, -1}};
    int winding_number = 0, insides = 0;
    for (int step = 0; step < 20000; step++) {
        exact_point next;
        bool is_inside = true;
        for (int k = 0; k < 3; k++) {
            next.at[k] = (int64_t)random_below(&seed, 5) - 1;
            is_inside &= next.at[k] >= 0 && next.at[k] < 2; // as if moved a little along each axis
        }
        for (unsigned i = 0; i < 12; i++) {
            clv_vec3 corners[4];
            box_side((clv_box){{0, 0, 0}, {2, 2, 2}}, i / 2, corners);
            exact_point triangle[3];
            for (unsigned k = 0; k < 3; k++) {
                clv_vec3 corner = corners[(2 * (i % 2) + k) % 4];
                triangle[k] =
                    (exact_point){{(int64_t)corner.x, (int64_t)corner.y, (int64_t)corner.z}};
            }
            winding_number += exact_crossing(triangle, at, next);
        }
        assert_int_equal(winding_number, is_inside);
        insides += is_inside;
        at = next;
    }
    assert_true(insides > 500);
}

static double volume_of(polytope *shape, polyhedron *faces)
{
    assert_true(polytope_faces(shape, faces));
    assert_int_equal(faces->faces.count, shape->count / 2 + 2); // by Euler's formula
    return polyhedron_measure(faces).volume;
}

// The planes have small whole coefficients, so they often pass through corners and along edges.
TEST(the_halves_of_a_polytope_are_closed_and_add_up)
{
    enum {
        PLANES = 30
    };
    uint64_t seed = 3;
    polytope shapes[3] = {0};
    polyhedron faces = {0};
    facet between = {0};
    int cuts = 0;
    for (int round = 0; round < 500; round++) {
        exact_plane planes[PLANES];
        for (unsigned side = 0; side < 6; side++) {
            clv_plane inward =
                plane_flipped(box_side_plane(box_grown((clv_box){.min.x = 0}, 0.5), side));
            planes[side] = exact_snap_plane((exact_grid){.half_size = 1}, inward);
        }
        assert_true(polytope_from_box(&shapes[2], planes));
        for (uint32_t i = 6; i < PLANES; i++) {
            int64_t unit = (int64_t)(GRID_REACH / 4);
            planes[i].offset = unit / 2 * random_whole(&seed, 2);
            for (int k = 0; k < 3; k++) {
                planes[i].normal[k] = unit * random_whole(&seed, 2);
            }
            double depths[2], whole = volume_of(&shapes[2], &faces);
            if (polytope_classify(&shapes[2], planes, &planes[i], depths) == SIDE_BOTH) {
                assert_true(polytope_split(&shapes[2], planes, i,
                                           (polytope *[]){shapes, shapes + 1}, &between));
                double front = volume_of(&shapes[FRONT], &faces),
                       back = volume_of(&shapes[BACK], &faces);
                assert_true(front > 1e-12 && back > 1e-12);
                assert_near(front + back, whole, 1e-14);
                SWAP(polytope, shapes[2], shapes[front < back]);
                cuts++;
            }
        }
    }
    assert_true(cuts > 2000);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        ARRAY_FREE(shapes[i]);
    }
    ARRAY_FREE(between);
    polyhedron_free(&faces);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_corners_side_is_the_sign_of_the_determinant),
        cmocka_unit_test(the_crossings_of_a_closed_mesh_add_up_along_any_path),
        cmocka_unit_test(the_halves_of_a_polytope_are_closed_and_add_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
