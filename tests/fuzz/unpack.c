#include "fuzz/unpack.h"

#include "compiled/file.h"
#include "read/files.h"

#include <stdio.h>
#include <xxhash.h>
#include <zlib.h>

static void mend_png(GByteArray *bytes)
{
    // After the signature, each chunk has its length, type, data and checksum.
    for (size_t at = 8; at + 12 <= bytes->len;) {
        uint32_t length = GUINT32_SWAP_LE_BE(u32_at(bytes->data + at));
        if (length > bytes->len - at - 12) {
            return;
        }
        uint32_t sum = GUINT32_TO_BE((uint32_t)crc32(0, bytes->data + at + 4, length + 4));
        memcpy(bytes->data + at + 8 + length, &sum, sizeof sum);
        at += 12 + (size_t)length;
    }
}

static void mend_compiled(GByteArray *bytes)
{
    file_header *header = (void *)bytes->data;
    if (bytes->len < sizeof *header) {
        return;
    }
    header->file_size = bytes->len;
    size_t directory = MIN(header->directory_at, bytes->len);
    for (size_t at = directory; at + sizeof(section_entry) <= bytes->len;
         at += sizeof(section_entry)) {
        section_entry entry;
        memcpy(&entry, bytes->data + at, sizeof entry);
        if (entry.at <= bytes->len && section_bytes(&entry) <= bytes->len - entry.at) {
            entry.checksum = XXH3_64bits(bytes->data + entry.at, section_bytes(&entry));
            memcpy(bytes->data + at, &entry, sizeof entry);
        }
    }
    header->directory_checksum = XXH3_64bits(bytes->data + directory, bytes->len - directory);
    header->checksum = XXH3_64bits(header, offsetof(file_header, checksum));
}

static void wrap_in_wad(GByteArray *bytes)
{
    struct {
        uint32_t start, size;
        char name[8];
    } lumps[] = {{0, 0, "MAP01"},
                 {GUINT32_TO_LE(12), GUINT32_TO_LE(bytes->len), "TEXTMAP"},
                 {0, 0, "ENDMAP"}};
    uint32_t directory[] = {GUINT32_TO_LE(COUNT_OF(lumps)), GUINT32_TO_LE(12 + bytes->len)};
    g_byte_array_prepend(bytes, (const uint8_t *)directory, sizeof directory);
    g_byte_array_prepend(bytes, (const uint8_t *)"PWAD", 4);
    g_byte_array_append(bytes, (const uint8_t *)lumps, sizeof lumps);
}

char *unpack_file(const bundle_file *file, const char *folder)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_byte_array_append(bytes, file->contents.start, (guint)file->contents.size);
    bool is_udmf = file_has_extension(file->name, ".udmf");
    if (is_udmf) {
        wrap_in_wad(bytes);
    } else if (file_has_extension(file->name, ".png")) {
        mend_png(bytes);
    } else if (file_has_extension(file->name, COMPILED_EXTENSION)) {
        mend_compiled(bytes);
    }
    char *path = g_strconcat(folder, "/", file->name, is_udmf ? ".wad" : "", NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    g_file_set_contents_full(path, (const char *)bytes->data, bytes->len, G_FILE_SET_CONTENTS_NONE,
                             0600, NULL);
    return path;
}

void unpack_remove(const char *path, const char *folder)
{
    g_autofree char *rest = g_strdup(path);
    while (strlen(rest) > strlen(folder) && remove(rest) == 0) {
        *strrchr(rest, '/') = '\0';
    }
}
