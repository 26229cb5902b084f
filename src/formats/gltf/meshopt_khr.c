// Elements are stored in blocks. A block holds one run of deltas for each byte of the stride, and a
// run is packed in groups of 16. The stream's tail has the element that comes before the first, and
// says for each four bytes of the stride, a channel, how deltas are applied.
#include "formats/gltf/meshopt_khr.h"

#include "geometry/vec3.h"

enum {
    GROUP = 16,
    BLOCK_BYTES = 8192,
    BLOCK_ELEMENTS = 256,
    LEAST_TAIL = 24,
};

// How a run is stored. The first two are packed, with few or with more bits.
enum {
    RUN_ZEROS = 2,
    RUN_LITERAL = 3,
};

enum {
    CHANNEL_BYTES,
    CHANNEL_SHORTS,
    CHANNEL_XOR,
};

// Takes bytes from the front. NULL if there are too few, and so at every later call.
static const uint8_t *take(byte_span *rest, size_t size)
{
    const uint8_t *taken = rest->start;
    *rest = span_part(*rest, size, rest->size - size);
    return rest->start ? taken : NULL;
}

static unsigned two_bits_at(const uint8_t *bytes, size_t index)
{
    return bytes[index / 4] >> (index % 4 * 2) & 3U;
}

// A packed value with all its bits set stands for a whole byte, which follows the group.
static bool unpack_group(byte_span *rest, unsigned bits, uint8_t *deltas)
{
    const uint8_t *packed = take(rest, GROUP * bits / 8);
    unsigned all_set = (1U << bits) - 1;
    for (unsigned i = 0; packed && bits > 0 && i < GROUP; i++) {
        unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        deltas[i] = (uint8_t)(packed[i * bits / 8] >> shift & all_set);
        if (bits < 8 && deltas[i] == all_set) {
            const uint8_t *whole = take(rest, 1);
            deltas[i] = whole ? *whole : 0;
        }
    }
    return rest->start != NULL;
}

// The deltas start as zeros.
static bool read_run(byte_span *rest, unsigned storage, size_t count, uint8_t *deltas)
{
    if (storage == RUN_ZEROS) {
        return true;
    }
    size_t groups = (count + GROUP - 1) / GROUP;
    const uint8_t *front = take(rest, storage == RUN_LITERAL ? count : (groups + 3) / 4);
    if (front && storage == RUN_LITERAL) {
        memcpy(deltas, front, count);
        return true;
    }
    bool done = front != NULL;
    for (size_t i = 0; done && i < groups; i++) {
        unsigned bits = (1U << (storage + two_bits_at(front, i))) / 2; // 0, 1, 2, 4 or 8
        done = unpack_group(rest, bits, deltas + GROUP * i);
    }
    return done;
}

// Adds zigzag-coded deltas to each part of a word that is this many bits wide.
static uint32_t add_zigzag(uint32_t word, uint32_t deltas, unsigned bits)
{
    uint32_t mask = (1U << bits) - 1, sum = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
        uint32_t code = deltas >> shift & mask;
        sum |= (((word >> shift) + (code & 1 ? ~(code >> 1) : code >> 1)) & mask) << shift;
    }
    return sum;
}

// The high half of an XOR channel's mode says how far the encoder rotated each delta to the left.
static uint32_t apply_deltas(uint32_t word, uint32_t deltas, unsigned mode)
{
    if (mode == CHANNEL_BYTES || mode == CHANNEL_SHORTS) {
        return add_zigzag(word, deltas, mode == CHANNEL_BYTES ? 8 : 16);
    }
    unsigned turn = mode >> 4;
    return word ^ (deltas >> turn | deltas << ((32 - turn) % 32));
}

static bool read_block(byte_span *rest, const uint8_t *modes, const uint8_t *previous, size_t count,
                       size_t stride, uint8_t *into)
{
    const uint8_t *storages = take(rest, stride / 4);
    bool done = storages != NULL;
    for (size_t at = 0; done && at < stride; at += 4) {
        unsigned mode = modes[at / 4];
        done = mode <= CHANNEL_SHORTS || mode % 16 == CHANNEL_XOR;
        uint8_t runs[4][BLOCK_ELEMENTS] = {0};
        for (size_t k = 0; done && k < 4; k++) {
            done = read_run(rest, two_bits_at(storages, at + k), count, runs[k]);
        }
        uint32_t word = u32_at(previous + at);
        for (size_t i = 0; done && i < count; i++) {
            const uint8_t deltas[] = {runs[0][i], runs[1][i], runs[2][i], runs[3][i]};
            word = apply_deltas(word, u32_at(deltas), mode);
            memcpy(into + i * stride + at, &(uint32_t){GUINT32_TO_LE(word)}, sizeof word);
        }
    }
    return done;
}

bool meshopt_khr_decode_attributes(byte_span stream, size_t count, size_t stride, uint8_t *into)
{
    size_t tail = stride + stride / 4, padded_tail = MAX(tail, LEAST_TAIL);
    if (stream.size < 1 + padded_tail) {
        return false;
    }
    const uint8_t *previous = stream.start + stream.size - tail, *modes = previous + stride;
    byte_span rest = span_part(stream, 1, stream.size - 1 - padded_tail);
    size_t full_block = MIN(BLOCK_BYTES / stride / GROUP * GROUP, BLOCK_ELEMENTS);
    while (count > 0) {
        size_t block = MIN(count, full_block);
        if (!read_block(&rest, modes, previous, block, stride, into)) {
            return false;
        }
        count -= block;
        into += block * stride;
        previous = into - stride;
    }
    return rest.size == 0;
}

// Alpha's highest set bit marks how many bits each component has.
void meshopt_khr_filter_color(void *bytes, size_t count, size_t stride)
{
    size_t size = stride / 4;
    int full = size == 1 ? UINT8_MAX : UINT16_MAX;
    for (uint8_t *color = bytes; count > 0; count--, color += stride) {
        int stored[4];
        for (size_t k = 0; k < 4; k++) {
            stored[k] = size == 1 ? color[k] : (int)u16_at(color + 2 * k);
            bool is_signed = k == 1 || k == 2;
            stored[k] -= is_signed && stored[k] > full / 2 ? full + 1 : 0;
        }
        int luma = stored[0], orange = stored[1], green = stored[2];
        int most = (1 << g_bit_storage((gulong)stored[3])) - 1, alpha = stored[3] & most / 2;
        const int channels[] = {luma + orange - green, luma + green, luma - orange - green,
                                2 * alpha + alpha % 2};
        for (size_t k = 0; k < 4; k++) {
            long value = lround(full * clamp((double)channels[k] / most, 0, 1));
            memcpy(color + k * size, &(uint16_t){GUINT16_TO_LE((uint16_t)value)}, size);
        }
    }
}
