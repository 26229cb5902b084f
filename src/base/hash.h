// Hashing and seeded random numbers. Both give the same values on every machine.
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stdint.h>
#include <string.h>

// The SplitMix64 finaliser over a state and one more value.
static inline uint64_t hash_mix(uint64_t state, uint64_t value)
{
    uint64_t bits = (state ^ value) + 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline uint64_t hash_double(uint64_t state, double value)
{
    value += 0.0; // -0 and 0 are equal, so they hash alike
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return hash_mix(state, bits);
}

// A number from 0 to bound - 1.
static inline uint32_t random_below(uint64_t *state, uint32_t bound)
{
    *state = hash_mix(*state, 0);
    return (uint32_t)((*state >> 32) * bound >> 32);
}

static inline double random_between(uint64_t *state, double low, double high)
{
    *state = hash_mix(*state, 0);
    return low + (high - low) * (double)(*state >> 11) * 0x1p-53;
}

#endif
