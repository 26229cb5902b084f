#include "store/file.h"

#include "store/checksum.h"
#include "store/version1.h"

#include <inttypes.h>

static bool check_header(const file_header *header, size_t size, clv_error *error)
{
    if (size < sizeof header->magic ||
        memcmp(header->magic, COMPILED_MAGIC, sizeof header->magic) != 0) {
        return FAIL(error, CLV_ERROR_FORMAT, "not a compiled level, which `cleave compile` writes");
    }
    if (size < sizeof *header) {
        return DAMAGED(error, "it ends within its header");
    }
    // A later version may have another header, so this comes before the checksum.
    if (header->version > COMPILED_VERSION) {
        return FAIL(error, CLV_ERROR_FORMAT,
                    "the file is of version %u, and needs a newer Cleave: this one reads up to "
                    "version %d",
                    header->version, COMPILED_VERSION);
    }
    if (header->checksum != XXH3_64bits(header, offsetof(file_header, checksum))) {
        return DAMAGED(error, "the checksum of its header is wrong");
    }
    if (header->file_size != size) {
        return DAMAGED(error, "it has %zu bytes, and should have %" PRIu64, size,
                       header->file_size);
    }
    return (header->version > 0 && header->entry_size >= sizeof(section_entry) &&
            header->entry_size % SECTION_ALIGNMENT == 0 && header->directory_at >= sizeof *header &&
            header->directory_at <= size && header->directory_at % SECTION_ALIGNMENT == 0 &&
            (size - header->directory_at) % header->entry_size == 0) ||
           DAMAGED(error, "its header is not valid");
}

static uint64_t group_key(uint32_t chunk, uint32_t group_number)
{
    return (uint64_t)chunk << 32 | group_number;
}

// Sections follow one another with no gap, so that every byte is under one checksum.
static bool check_directory(compiled_file *file, clv_error *error)
{
    const file_header *header = file->header;
    size_t size = (size_t)(header->file_size - header->directory_at);
    if (header->directory_checksum != XXH3_64bits(file->bytes + header->directory_at, size)) {
        return DAMAGED(error, "the checksum of its directory is wrong");
    }
    file->entry_count = size / header->entry_size;
    uint64_t end = sizeof *header, key = 0;
    for (size_t i = 0; i < file->entry_count; i++) {
        const section_entry *entry = file_entry(file, i);
        if (entry->kind >= SECTION_COUNT && (entry->flags & SECTION_IS_ESSENTIAL)) {
            return FAIL(error, CLV_ERROR_FORMAT,
                        "the file has a section of kind %u, and needs a newer Cleave", entry->kind);
        }
        if (entry->at != end || entry->record_size == 0 ||
            entry->count > (header->directory_at - end) / entry->record_size ||
            group_key(entry->chunk, entry->group) < key) {
            return DAMAGED(error, "entry %zu of its directory is not valid", i);
        }
        end += section_bytes(entry);
        key = group_key(entry->chunk, entry->group);
    }
    return end == header->directory_at || DAMAGED(error, "its directory lacks a section");
}

bool compiled_file_read(compiled_file *file, const void *bytes, size_t size, clv_error *error)
{
    *file = (compiled_file){.bytes = bytes, .header = bytes};
    if (!check_header(file->header, size, error) || !check_directory(file, error)) {
        return false;
    }
    memcpy(file->layouts, section_layouts, sizeof file->layouts);
    if (file->header->version == 1) {
        version1_change_layouts(file->layouts);
    }
    for (size_t i = 0; file->header->version > 1 && i < file->entry_count; i++) {
        if (file_entry(file, i)->kind == SECTION_MATERIALS) {
            layouts_allow_stageless_materials(file->layouts, file_entry(file, i)->record_size);
        }
    }
    return true;
}

size_t compiled_file_find(const compiled_file *file, uint32_t chunk, uint32_t group_number)
{
    size_t low = 0;
    for (size_t high = file->entry_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const section_entry *entry = file_entry(file, middle);
        if (group_key(entry->chunk, entry->group) < group_key(chunk, group_number)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

size_t compiled_file_chunk_start(const compiled_file *file, uint32_t chunk)
{
    size_t first = compiled_file_find(file, chunk, 0);
    return (size_t)(first < file->entry_count ? file_entry(file, first)->at
                                              : file->header->file_size);
}
