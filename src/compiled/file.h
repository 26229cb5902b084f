// A mapped .clv file: its header, and the directory of its sections.
#ifndef COMPILED_FILE_H
#define COMPILED_FILE_H

#include "base/error.h"

#include <glib.h>

#define COMPILED_EXTENSION ".clv"
#define COMPILED_MAGIC "\211CLV\r\n\032\n"

enum {
    COMPILED_VERSION = 1,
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

// The directory is sorted by chunk, then by mover.
typedef struct section_entry {
    uint32_t chunk; // from 1; 0 is the world
    uint32_t mover; // from 1; 0 is the level itself
    uint16_t kind, flags;
    uint32_t record_size;
    uint64_t at, count;
    uint64_t checksum; // of the records and the zeros up to the next aligned offset
} section_entry;

_Static_assert(sizeof(file_header) == 64 && offsetof(file_header, checksum) == 56, "as stored");
_Static_assert(sizeof(section_entry) == 40 && offsetof(section_entry, at) == 16, "as stored");

typedef struct compiled_file {
    char *path;
    GMappedFile *mapping;
    const uint8_t *bytes;
    const file_header *header;
    size_t entry_count;
} compiled_file;

// Sets an error that says that the file is damaged, and is false.
#define DAMAGED(error, ...)                                                                        \
    (error_set(error, CLV_ERROR_FORMAT, __VA_ARGS__),                                              \
     error_prefix(error, "the file is damaged, and must be compiled again: "), false)

static inline uint64_t section_bytes(const section_entry *entry)
{
    return (entry->count * entry->record_size + SECTION_ALIGNMENT - 1) / SECTION_ALIGNMENT *
           SECTION_ALIGNMENT;
}

static inline const section_entry *file_entry(const compiled_file *file, size_t index)
{
    return (const void *)(file->bytes + file->header->directory_at +
                          index * file->header->entry_size);
}

// Reads only the header and the directory. Every entry then lies within the file.
compiled_file *compiled_file_open(const char *path, clv_error *error);
void compiled_file_close(compiled_file *file);

// The first entry that is of this chunk and mover, or of a later one.
size_t compiled_file_find(const compiled_file *file, uint32_t chunk, uint32_t mover_number);

// Gives the pages of these chunks back to the system. They are read again if they are touched.
void compiled_file_release(const compiled_file *file, uint32_t first_chunk, uint32_t end_chunk);

#endif
