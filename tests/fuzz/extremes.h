// Changes that random bytes seldom make: one number of a file becomes an extreme one.
#ifndef TESTS_FUZZ_EXTREMES_H
#define TESTS_FUZZ_EXTREMES_H

#include <stddef.h>
#include <stdint.h>

// Returns the new size, which is at most `room`.
size_t put_extreme_text(uint8_t *text, size_t size, size_t room, uint64_t *seed);
void put_extreme_bytes(uint8_t *bytes, size_t size, uint64_t *seed);

#endif
