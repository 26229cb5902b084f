// Reads a group, which is the sections of one world, level, mover, floor plan or terrain. Every
// field of every record is checked against its rule before anything uses it.
#ifndef STORE_GROUP_H
#define STORE_GROUP_H

#include "store/file.h"
#include "store/records.h"

typedef struct section_group {
    const compiled_file *file;

    arena *memory; // for records that cannot be used in place
    const section_entry *entries[SECTION_COUNT];
    size_t counts[SECTION_COUNT];
    void *items[SECTION_COUNT]; // of each that has been read; not NULL even if there are none
    size_t bytes_read;
} section_group;

// Reads the group's text. A section that the file lacks has no records.
bool group_open(section_group *group, const compiled_file *file, uint32_t chunk_number,
                uint32_t group_number, arena *memory, clv_error *error);

// Any section that this one has pointers into must be read first. Records that are used in place
// are read-only.
bool group_read(section_group *group, section_kind kind, clv_error *error);

// Reads a section that must have exactly one record, and returns that, or NULL.
void *group_read_one(section_group *group, section_kind kind, clv_error *error);

// Sets the items and count of each array of `holder`, which is a struct of that kind. The arrays
// can be neither grown nor freed.
bool group_read_arrays(section_group *group, section_holder kind, void *holder, clv_error *error);

#endif
