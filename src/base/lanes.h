// Eight floats at a time. Each lane rounds as a scalar would, so all processors give the same bits.
// These are macros because a function may not take such a vector unless all its callers have AVX.
#ifndef BASE_LANES_H
#define BASE_LANES_H

#include <stdint.h>

typedef float float_lanes __attribute__((vector_size(32), aligned(4), may_alias));
typedef int32_t int_lanes __attribute__((vector_size(32), aligned(4), may_alias));

#define LANES_AT(floats) (*(float_lanes *)(floats))
#define LANES_CHOOSE(mask, a, b)                                                                   \
    ((float_lanes)(((mask) & (int_lanes)(a)) | (~(mask) & (int_lanes)(b))))

// A bit for each lane of a comparison that is true.
static inline unsigned lanes_bits(const int_lanes *mask)
{
#ifdef __SSE__
    typedef float half __attribute__((vector_size(16)));
    const float_lanes signs = (float_lanes)*mask;
    return (unsigned)(__builtin_ia32_movmskps((half){signs[0], signs[1], signs[2], signs[3]}) |
                      __builtin_ia32_movmskps((half){signs[4], signs[5], signs[6], signs[7]}) << 4);
#else
    unsigned bits = 0;
    for (unsigned i = 0; i < 8; i++) {
        bits |= (unsigned)(*mask)[i] & 1U << i;
    }
    return bits;
#endif
}

// Defines `name_fastest`, which calls a copy of `name` that is compiled for AVX2 where there is
// that. `name` returns nothing, and all that it calls is inlined into the copy.
// NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own
#ifdef __x86_64__
#define DEFINE_FASTEST(name, parameters, arguments)                                                \
    __attribute__((target("avx2"), flatten)) static void name##_avx2 parameters                    \
    {                                                                                              \
        name arguments;                                                                            \
    }                                                                                              \
    static void name##_fastest parameters                                                          \
    {                                                                                              \
        (__builtin_cpu_supports("avx2") ? name##_avx2 : name) arguments;                           \
    }
#else
#define DEFINE_FASTEST(name, parameters, arguments)                                                \
    static void name##_fastest parameters                                                          \
    {                                                                                              \
        name arguments;                                                                            \
    }
#endif
// NOLINTEND(bugprone-macro-parentheses)

#endif
