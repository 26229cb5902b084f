#include "fuzz/extremes.h"

#include "base/array.h"
#include "base/hash.h"

#include <glib.h>

size_t put_extreme_text(uint8_t *text, size_t size, size_t room, uint64_t *seed)
{
    static const char *const numbers[] = {
        "0",     "-1",   "1",     "2",      "3",     "0.5",    "255",        "32768",
        "65536", "1e-5", "1e-30", "1e-320", "1e9",   "-1e9",   "2147483648", "4294967295",
        "1e19",  "1e30", "-1e30", "1e39",   "1e308", "-1e308", "nan",        "inf"};
    size_t start = random_below(seed, (uint32_t)size);
    while (start < size && !g_ascii_isdigit(text[start])) {
        start++;
    }
    size_t end = start;
    while (start > 0 && text[start - 1] && strchr("-.0123456789", text[start - 1])) {
        start--;
    }
    while (end < size && text[end] && strchr("-.e0123456789", text[end])) {
        end++;
    }
    const char *number = numbers[random_below(seed, COUNT_OF(numbers))];
    size_t length = strlen(number);
    if (start == end || start + length + size - end > room) {
        return size;
    }
    memmove(text + start + length, text + end, size - end);
    memcpy(text + start, number, length); // NOLINT(bugprone-not-null-terminated-result)
    return start + length + size - end;
}

void put_extreme_bytes(uint8_t *bytes, size_t size, uint64_t *seed)
{
    // The last are NaN, infinity, and large and small sizes: as floats, and as a double's top half.
    static const uint32_t words[] = {0,          1,          2,          3,          0x7FFF,
                                     0x8000,     0xFFFF,     0xFFFFFFFE, 0xFFFFFFFF, 0x7FFFFFFF,
                                     0x80000000, 0x7FC00000, 0x7F800000, 0x7F7FFFFF, 0xFF7FFFFF,
                                     0x4F000000, 0x71000000, 0x00800000, 0x46200000, 0xC6200000};
    size_t width = random_below(seed, 3) == 0 ? 2 : 4;
    if (size >= 4) {
        uint32_t word = GUINT32_TO_LE(words[random_below(seed, COUNT_OF(words))]);
        size_t at = random_below(seed, (uint32_t)(size - 3));
        memcpy(bytes + (random_below(seed, 4) > 0 ? at / width * width : at), &word, width);
    }
}
