// Signed integers of up to 1,024 bits, for the determinants of points that have been constructed.
// The caller keeps within that size. A result must not be one of its operands.
#ifndef GEOMETRY_BIG_INTEGER_H
#define GEOMETRY_BIG_INTEGER_H

#include "geometry/exact.h"

enum {
    BIG_LIMBS = 16
};

typedef struct big_integer {
    int sign;                  // -1, 0 or 1
    int size;                  // of the limbs in use, of which the last is not 0
    uint64_t limbs[BIG_LIMBS]; // of the magnitude, least first
} big_integer;

void big_set(big_integer *made, wide value);
void big_multiply(big_integer *product, const big_integer *a, const big_integer *b);

// a + b for a `b_sign` of 1, and a - b for -1.
void big_add(big_integer *sum, const big_integer *a, const big_integer *b, int b_sign);

// a b - c d.
void big_cross(big_integer *made, const big_integer *a, const big_integer *b, const big_integer *c,
               const big_integer *d);
void big_dot(big_integer *made, const big_integer a[3], const big_integer b[3]);

// Good to two units in the last place.
double big_rounded(const big_integer *value);

// Rounds down. The divisor must be positive, and the quotient below 2^62 in size.
int64_t big_divide(const big_integer *dividend, const big_integer *divisor, bool *is_exact);

#endif
