// Schoolbook arithmetic on a sign and a magnitude.
#include "geometry/big_integer.h"

#include <string.h>

__extension__ typedef unsigned __int128 two_limbs;

static void trim(big_integer *value)
{
    while (value->size > 0 && value->limbs[value->size - 1] == 0) {
        value->size--;
    }
    value->sign = value->size > 0 ? value->sign : 0;
}

static uint64_t limb_of(const big_integer *value, int index)
{
    return index < value->size ? value->limbs[index] : 0;
}

void big_set(big_integer *made, wide value)
{
    two_limbs size = (two_limbs)(value < 0 ? -value : value);
    made->sign = value < 0 ? -1 : 1;
    made->size = 2;
    made->limbs[0] = (uint64_t)size;
    made->limbs[1] = (uint64_t)(size >> 64);
    trim(made);
}

void big_multiply(big_integer *product, const big_integer *a, const big_integer *b)
{
    product->sign = a->sign * b->sign;
    product->size = a->size + b->size;
    memset(product->limbs, 0, sizeof product->limbs);
    for (int i = 0; i < a->size; i++) {
        two_limbs carry = 0;
        for (int k = 0; k < b->size; k++, carry >>= 64) {
            carry += (two_limbs)a->limbs[i] * b->limbs[k] + product->limbs[i + k];
            product->limbs[i + k] = (uint64_t)carry;
        }
        product->limbs[i + b->size] = (uint64_t)carry;
    }
    trim(product);
}

static bool is_smaller(const big_integer *a, const big_integer *b)
{
    int at = (a->size > b->size ? a->size : b->size) - 1;
    while (at >= 0 && limb_of(a, at) == limb_of(b, at)) {
        at--;
    }
    return at >= 0 && limb_of(a, at) < limb_of(b, at);
}

void big_add(big_integer *sum, const big_integer *a, const big_integer *b, int b_sign)
{
    bool swaps = is_smaller(a, b), subtracts = a->sign * b->sign * b_sign < 0;
    const big_integer *large = swaps ? b : a, *small = swaps ? a : b;
    sum->sign = swaps ? b->sign * b_sign : a->sign;
    sum->size = large->size + 1;
    wide carry = 0;
    for (int i = 0; i < sum->size; i++, carry >>= 64) {
        carry += limb_of(large, i) + (subtracts ? -(wide)limb_of(small, i) : limb_of(small, i));
        sum->limbs[i] = (uint64_t)carry;
    }
    trim(sum);
}

void big_cross(big_integer *made, const big_integer *a, const big_integer *b, const big_integer *c,
               const big_integer *d)
{
    big_integer first, second;
    big_multiply(&first, a, b);
    big_multiply(&second, c, d);
    big_add(made, &first, &second, -1);
}

void big_dot(big_integer *made, const big_integer a[3], const big_integer b[3])
{
    big_integer term, pair;
    big_multiply(made, &a[0], &b[0]);
    big_multiply(&term, &a[1], &b[1]);
    big_add(&pair, made, &term, 1);
    big_multiply(&term, &a[2], &b[2]);
    big_add(made, &pair, &term, 1);
}

double big_rounded(const big_integer *value)
{
    double sum = 0;
    for (int i = value->size; i-- > 0;) {
        sum = sum * 0x1p64 + (double)value->limbs[i];
    }
    return value->sign * sum;
}

// Each round takes off as many divisors as doubles make of the remainder.
int64_t big_divide(const big_integer *dividend, const big_integer *divisor, bool *is_exact)
{
    double size = big_rounded(divisor);
    big_integer rest = *dividend, factor, taken, next;
    int64_t quotient = 0;
    while (rest.sign < 0 || !is_smaller(&rest, divisor)) {
        int64_t step = (int64_t)floor(big_rounded(&rest) / size);
        step = step != 0 ? step : rest.sign;
        big_set(&factor, step);
        big_multiply(&taken, &factor, divisor);
        big_add(&next, &rest, &taken, -1);
        rest = next;
        quotient += step;
    }
    *is_exact = rest.sign == 0;
    return quotient;
}
