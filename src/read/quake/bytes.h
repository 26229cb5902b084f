// Part of a binary file. Its numbers are little-endian and may lie at any address.
#ifndef READ_QUAKE_BYTES_H
#define READ_QUAKE_BYTES_H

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

#endif
