// Part of a binary file. Its numbers are little-endian and may lie at any address.
#ifndef FORMATS_COMMON_BYTES_H
#define FORMATS_COMMON_BYTES_H

#include "base/array.h"

#include <glib.h>

typedef struct byte_span {
    const uint8_t *start;
    size_t size;
} byte_span;

static inline byte_span span_of(GBytes *bytes)
{
    return (byte_span){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

// Has no start if it would reach outside the whole.
static inline byte_span span_part(byte_span whole, uint64_t offset, uint64_t size)
{
    return whole.start && offset <= whole.size && size <= whole.size - offset
               ? (byte_span){whole.start + offset, (size_t)size}
               : (byte_span){0};
}

static inline bool span_starts_with(byte_span span, const char *mark)
{
    return span.size >= strlen(mark) && memcmp(span.start, mark, strlen(mark)) == 0;
}

static inline uint32_t u32_at(const uint8_t *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return GUINT32_FROM_LE(value);
}

static inline uint32_t u16_at(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

static inline double f32_at(const uint8_t *bytes)
{
    uint32_t bits = u32_at(bytes);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint8_t *put_16(uint8_t *at, uint32_t value)
{
    at[0] = (uint8_t)value;
    at[1] = (uint8_t)(value >> 8);
    return at + 2;
}

static inline uint8_t *put_32(uint8_t *at, uint32_t value)
{
    return put_16(put_16(at, value), value >> 16);
}

// Its bytes are not set.
static inline GByteArray *bytes_of_size(size_t size)
{
    return g_byte_array_new_take(g_malloc(size + 1), size);
}

static inline void append_16(GByteArray *bytes, uint32_t value)
{
    uint8_t stored[2];
    put_16(stored, value);
    g_byte_array_append(bytes, stored, sizeof stored);
}

static inline void append_32(GByteArray *bytes, uint32_t value)
{
    uint8_t stored[4];
    put_32(stored, value);
    g_byte_array_append(bytes, stored, sizeof stored);
}

static inline uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
