// One fuzzing case: a few files in one string of bytes. Each starts with a line "@@@@ NAME", and
// the first is the one to open. A name "--data PATH" gives that option.
#ifndef TESTS_FUZZ_BUNDLE_H
#define TESTS_FUZZ_BUNDLE_H

#include "formats/common/bytes.h"

#define BUNDLE_MARK "\n@@@@ "
#define BUNDLE_DATA "--data "
#define BUNDLE_FILES 24

typedef struct bundle_file {
    char name[128];
    byte_span contents;
} bundle_file;

typedef struct bundle {
    bundle_file files[BUNDLE_FILES];
    size_t count;
} bundle;

// Points into the bytes. It ends before a name that is not a plain relative path.
bundle bundle_parse(byte_span bytes);
void bundle_append(GByteArray *bytes, const char *name, byte_span contents);

// A fuzzer for a kind changes only the files with its extensions.
typedef struct fuzz_kind {
    const char *name;
    const char *opened, *changed;
    bool has_offsets; // so that to move its bytes spoils all that follows
} fuzz_kind;

// Ends with a kind that has no name.
extern const fuzz_kind fuzz_kinds[];

// Whether the case is one for this kind, and this is a file of it to change.
bool fuzz_kind_changes(const fuzz_kind *kind, const bundle *files, size_t index);

#endif
