// The bytes of a .clv file: its header, and the directory of its sections.
#ifndef STORE_FILE_H
#define STORE_FILE_H

#include "base/error.h"
#include "store/records.h"

#define COMPILED_EXTENSION ".clv"
#define COMPILED_MAGIC "\211CLV\r\n\032\n"

enum {
    COMPILED_VERSION = 2,
    SECTION_ALIGNMENT = 8,
    // A reader that does not know the section's kind must refuse the file, not pass over it.
    SECTION_IS_ESSENTIAL = 1,
};

typedef struct file_header {
    char magic[8];
    uint32_t version;
    uint32_t entry_size;
    uint64_t file_size;
    uint64_t directory_at; // it runs to the end of the file
    uint64_t directory_checksum;
    uint64_t spare[2];
    uint64_t checksum; // of the bytes before it
} file_header;

// The directory is sorted by chunk, then by group.
typedef struct section_entry {
    uint32_t chunk; // from 1; 0 is the world
    uint32_t group; // 0 is the level itself; its movers, floor plans and terrains follow, from 1
    uint16_t kind, flags;
    uint32_t record_size;
    uint64_t at, count;
    uint64_t checksum; // of the records and the zeros up to the next aligned offset
} section_entry;

_Static_assert(sizeof(file_header) == 64 && offsetof(file_header, checksum) == 56, "as stored");
_Static_assert(sizeof(section_entry) == 40 && offsetof(section_entry, at) == 16, "as stored");

typedef struct compiled_file {
    const uint8_t *bytes;
    const file_header *header;
    size_t entry_count;
    section_layout layouts[SECTION_COUNT]; // of the file's version
} compiled_file;

// Sets an error that says that the file is damaged, and is false.
#define DAMAGED(error, ...)                                                                        \
    (error_set(error, CLV_ERROR_FORMAT, __VA_ARGS__),                                              \
     error_prefix(error, "the file is damaged, and must be compiled again: "), false)

static inline size_t section_bytes(const section_entry *entry)
{
    return ((size_t)entry->count * entry->record_size + SECTION_ALIGNMENT - 1) / SECTION_ALIGNMENT *
           SECTION_ALIGNMENT;
}

static inline const section_entry *file_entry(const compiled_file *file, size_t index)
{
    return (const void *)(file->bytes + file->header->directory_at +
                          index * file->header->entry_size);
}

// Reads only the header and the directory. Every entry then lies within the file. The bytes are
// aligned to SECTION_ALIGNMENT, and must outlive it.
bool compiled_file_read(compiled_file *file, const void *bytes, size_t size, clv_error *error);

// The first entry that is of this chunk and group, or of a later one.
size_t compiled_file_find(const compiled_file *file, uint32_t chunk, uint32_t group_number);

// The offset of the chunk's first section or, past the last chunk, of the file's end.
size_t compiled_file_chunk_start(const compiled_file *file, uint32_t chunk);

// Records are little-endian, as the machine is, and may lie at any address.
static inline uint32_t stored_word(const uint8_t *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

#endif
