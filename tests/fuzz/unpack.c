#include "fuzz/unpack.h"

#include "formats/common/files.h"
#include "store/checksum.h"
#include "store/file.h"

#include <stdio.h>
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

// A triangle that shows the texture A, the flat B and the sky.
#define SMALL_MAP                                                                                  \
    "namespace=zdoom; vertex{} vertex{y=99;} vertex{x=99;} sidedef{sector=0;texturemiddle=A;}"     \
    "linedef{v1=0;v2=1;sidefront=0;} linedef{v1=1;v2=2;sidefront=0;} "                             \
    "linedef{v1=2;v2=0;sidefront=0;}"                                                              \
    "sector{heightceiling=99;texturefloor=B;textureceiling=F_SKY1;}"

// A patch of one texel.
#define SMALL_PATCH "\1\0\1\0\0\0\0\0\14\0\0\0\0\1\0\7\0\377"

static void add_lump(GByteArray *wad, GByteArray *directory, const char *name, const void *bytes,
                     size_t size)
{
    struct {
        uint32_t start, size;
        char name[8];
    } entry = {GUINT32_TO_LE(wad->len), GUINT32_TO_LE((uint32_t)size), ""};
    memcpy(entry.name, name, MIN(strcspn(name, "."), sizeof entry.name));
    g_byte_array_append(directory, (const uint8_t *)&entry, sizeof entry);
    g_byte_array_append(wad, bytes, (guint)size);
}

// A .udmf is the map. A .lump stands beside a small map, as the lump of its own name.
static void wrap_in_wad(GByteArray *wad, const bundle_file *file)
{
    bool is_map = file_has_extension(file->name, ".udmf");
    g_autoptr(GByteArray) directory = g_byte_array_new();
    g_byte_array_set_size(wad, 12);
    add_lump(wad, directory, "MAP01", "", 0);
    if (!is_map) {
        add_lump(wad, directory, "TEXTMAP", SMALL_MAP, strlen(SMALL_MAP));
        add_lump(wad, directory, "P", SMALL_PATCH, sizeof SMALL_PATCH - 1);
    }
    add_lump(wad, directory, is_map ? "TEXTMAP" : file->name, file->contents.start,
             file->contents.size);
    uint32_t header[] = {GUINT32_TO_LE(directory->len / 16), GUINT32_TO_LE(wad->len)};
    memcpy(wad->data, (uint8_t[]){'P', 'W', 'A', 'D'}, 4);
    memcpy(wad->data + 4, header, sizeof header);
    g_byte_array_append(wad, directory->data, directory->len);
}

// Cleave takes a .pak for any archive, and that has no checksums.
static void wrap_in_package(GByteArray *bytes)
{
    struct {
        char name[56];
        uint32_t start, size;
    } entry = {"3D/3dmodel.model", GUINT32_TO_LE(12), GUINT32_TO_LE(bytes->len)};
    uint32_t directory[] = {GUINT32_TO_LE(12 + bytes->len), GUINT32_TO_LE(sizeof entry)};
    g_byte_array_prepend(bytes, (const uint8_t *)directory, sizeof directory);
    g_byte_array_prepend(bytes, (const uint8_t *)"PACK", 4);
    g_byte_array_append(bytes, (const uint8_t *)&entry, sizeof entry);
}

char *unpack_file(const bundle_file *file, const char *folder)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_byte_array_append(bytes, file->contents.start, (guint)file->contents.size);
    const char *wrapper = "";
    if (file_has_extension(file->name, ".udmf .lump")) {
        wrap_in_wad(bytes, file);
        wrapper = ".wad";
    } else if (file_has_extension(file->name, ".model")) {
        wrap_in_package(bytes);
        wrapper = ".3mf";
    } else if (file_has_extension(file->name, ".png")) {
        mend_png(bytes);
    } else if (file_has_extension(file->name, COMPILED_EXTENSION)) {
        mend_compiled(bytes);
    }
    char *path = g_strconcat(folder, "/", file->name, wrapper, NULL);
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
