#include "fuzz/bundle.h"

#include "formats/archive/archive.h"
#include "formats/common/files.h"
#include "store/file.h"

const fuzz_kind fuzz_kinds[] = {
    {"level", ".json", ".json", false},
    {"obj", ".obj", ".obj .mtl", false},
    {"gltf", ".gltf", ".gltf .bin", false},
    {"glb", ".glb", ".glb", true},
    {"ply", ".ply", ".ply", false},
    {"off", ".off", ".off", false},
    {"stl", ".stl", ".stl", false},
    {"dxf", ".dxf", ".dxf", false},
    {"3mf", ".model", ".model", false},
    {"ifc", ".ifc", ".ifc", false},
    {"map", ".map", ".map", false},
    {"bsp", ".bsp", ".bsp .lit .ent", true},
    {"doom", ".wad", ".wad", true},
    {"udmf", ".udmf", ".udmf", false},
    {"lump", ".lump", ".lump", false},
    {"archive", ".map .bsp " ARCHIVE_EXTENSIONS, ".wad .wal .pcx .lmp " ARCHIVE_EXTENSIONS, true},
    {"shader", ".map .bsp", ".shader", false},
    {"heightmap", HEIGHTMAP_EXTENSIONS, HEIGHTMAP_EXTENSIONS, false},
    {"georeference", HEIGHTMAP_EXTENSIONS, ".tfw .prj .aux.xml", false},
    {"clv", COMPILED_EXTENSION, COMPILED_EXTENSION, true},
    {"geometry", ".shapes", ".shapes", false},
    {0},
};

bool fuzz_kind_changes(const fuzz_kind *kind, const bundle *files, size_t index)
{
    const char *name = files->files[index].name;
    return file_has_extension(files->files[0].name, kind->opened) &&
           file_has_extension(name, kind->changed) && !g_str_has_prefix(name, BUNDLE_DATA);
}

static const uint8_t *next_mark(const uint8_t *at, const uint8_t *end)
{
    for (; (at = memchr(at, '\n', (size_t)(end - at))); at++) {
        if (span_starts_with((byte_span){at, (size_t)(end - at)}, BUNDLE_MARK)) {
            return at;
        }
    }
    return end;
}

bundle bundle_parse(byte_span bytes)
{
    bundle found = {0};
    const uint8_t *end = bytes.start + bytes.size;
    for (const uint8_t *at = next_mark(bytes.start, end); at < end && found.count < BUNDLE_FILES;
         found.count++) {
        bundle_file *file = &found.files[found.count];
        const uint8_t *name = at + strlen(BUNDLE_MARK);
        const uint8_t *name_end = memchr(name, '\n', (size_t)(end - name));
        if (!name_end || (size_t)(name_end - name) >= sizeof file->name) {
            break;
        }
        memcpy(file->name, name, (size_t)(name_end - name));
        if (file->name[0] == '/' || strstr(file->name, "..")) {
            break;
        }
        at = next_mark(name_end + 1, end);
        file->contents = (byte_span){name_end + 1, (size_t)(at - name_end - 1)};
    }
    return found;
}

void bundle_append(GByteArray *bytes, const char *name, byte_span contents)
{
    g_autofree char *heading = g_strconcat(BUNDLE_MARK, name, "\n", NULL);
    g_byte_array_append(bytes, (const uint8_t *)heading, (guint)strlen(heading));
    g_byte_array_append(bytes, contents.start, (guint)contents.size);
}
