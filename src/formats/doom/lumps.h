// The named lumps of a stack of WADs and .pk3 files. Of those with one name, the last wins.
#ifndef FORMATS_DOOM_LUMPS_H
#define FORMATS_DOOM_LUMPS_H

#include "formats/archive/archive.h"
#include "formats/common/bytes.h"
#include "formats/reader.h"

enum {
    LUMP_NAME_LENGTH = 8
};

// The namespaces of a WAD. One name may mean a different lump in each.
typedef enum lump_space {
    SPACE_GLOBAL,
    SPACE_PATCHES,
    SPACE_FLATS,
    SPACE_SPRITES,
    SPACE_TEXTURES,
    SPACE_COUNT,
} lump_space;

typedef struct lump {
    char name[LUMP_NAME_LENGTH + 1]; // in upper case
    lump_space space;
    byte_span bytes;
    archive *packed; // for a member of a .pk3, which is read when it is needed
    const char *key;
    unsigned rank; // of its file in the stack; the higher rank wins
    bool is_of_iwad;
    const struct lump *earlier; // the one that it hides
} lump;

typedef ARRAY(lump) lump_array;

// Appends a WAD's lumps in order, without its namespace marks. They point into `file`.
bool wad_read_directory(byte_span file, lump_array *lumps, clv_error *error);

// The same with the marks: one lump for each entry.
bool wad_read_entries(byte_span file, lump_array *lumps, clv_error *error);

// The first of this name, or NULL.
const lump *lump_among(const lump *lumps, size_t count, const char *name);

// Up to eight characters that need not end in a NUL, in upper case.
void lump_name_from(const void *field, char name[LUMP_NAME_LENGTH + 1]);

typedef struct lump_stack {
    reader *in;
    lump_array lumps;
    GHashTable *by_name[SPACE_COUNT];
    GPtrArray *files, *archives;
    bool has_iwad;
} lump_stack;

// From the bottom: an IWAD, the data paths, the level's archive and the level's WAD. The stack is
// to be closed even if this fails.
bool lump_stack_open(lump_stack *stack, reader *in, GBytes *wad);
void lump_stack_close(lump_stack *stack);

// The name is in upper case. A member of a .pk3 is also found by its whole path. NULL if there is
// none.
const lump *lump_find(const lump_stack *stack, lump_space space, const char *name);

// Every text lump of this name, from the bottom of the stack up. In a .pk3 only those at its root
// count.
GPtrArray *lumps_named(const lump_stack *stack, const char *name);

// Empty for NULL, and with a warning for a member that cannot be read.
byte_span lump_bytes(lump_stack *stack, const lump *found);

static inline int i16_at(const uint8_t *bytes)
{
    return (int16_t)u16_at(bytes);
}

#endif
