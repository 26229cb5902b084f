// The libFuzzer target. $CLEAVE_FUZZ_KIND says which files of a case it changes.
#include "base/hash.h"
#include "fuzz/extremes.h"
#include "fuzz/trial.h"
#include "support/files.h"

#include <stdio.h>

// NOLINTBEGIN(readability-identifier-naming)
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
// NOLINTEND(readability-identifier-naming)

static const fuzz_kind *chosen_kind(void)
{
    const fuzz_kind *kind = fuzz_kinds;
    while (kind->name && g_strcmp0(kind->name, g_getenv("CLEAVE_FUZZ_KIND")) != 0) {
        kind++;
    }
    if (!kind->name) {
        fputs("CLEAVE_FUZZ_KIND names no kind of file\n", stderr);
        exit(2);
    }
    return kind;
}

static size_t change(const fuzz_kind *kind, uint8_t *file, size_t size, size_t room, uint64_t *seed)
{
    if (size > 0 && random_below(seed, 2) == 0) {
        if (g_utf8_validate_len((const char *)file, size, NULL)) {
            return put_extreme_text(file, size, room, seed);
        }
        put_extreme_bytes(file, size, seed);
        return size;
    }
    g_autofree uint8_t *original = g_memdup2(file, size);
    size_t new_size = LLVMFuzzerMutate(file, size, room);
    while (kind->has_offsets && size > 0 && new_size != size && random_below(seed, 16) > 0) {
        memcpy(file, original, size);
        new_size = LLVMFuzzerMutate(file, size, room);
    }
    return new_size;
}

// Changes one file, and keeps the others and all the names.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    bundle files = bundle_parse((byte_span){data, size});
    const fuzz_kind *kind = chosen_kind();
    uint64_t state = seed;
    uint32_t candidates = 0;
    byte_span chosen = {0};
    for (size_t i = 0; i < files.count; i++) {
        if (fuzz_kind_changes(kind, &files, i) && random_below(&state, ++candidates) == 0) {
            chosen = files.files[i].contents;
        }
    }
    if (!chosen.start || size >= room) {
        return size;
    }
    size_t start = (size_t)(chosen.start - data), after = size - start - chosen.size;
    g_autofree uint8_t *rest = g_memdup2(chosen.start + chosen.size, after);
    size_t end = start + change(kind, data + start, chosen.size, room - start - after, &state);
    if (after > 0) {
        memcpy(data + end, rest, after);
    }
    return end + after;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    clv_error fault = {0};
    if (!trial_run((byte_span){data, size}, scratch_path("game"), &fault)) {
        fprintf(stderr, "FAULT: %s\n", fault.message);
        abort();
    }
    return 0;
}
