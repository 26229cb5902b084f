// Small maps, written as WADs in any of the three formats.
#ifndef TESTS_DOOM_SKETCH_H
#define TESTS_DOOM_SKETCH_H

#include "doom/wads.h"

#include <stdio.h>

typedef enum map_format {
    AS_DOOM,
    AS_HEXEN,
    AS_UDMF,
} map_format;

// Both sides have the same textures and offsets. A sector of -1 means no side. A sector's tag is
// its number plus 1.
typedef struct drawn_line {
    int from[2], to[2], sectors[2];
    const char *step, *middle, *udmf;
    int flags, special, arguments[5], offset[2];
} drawn_line;

typedef struct drawn_sector {
    int floor, ceiling;
    const char *floor_flat, *ceiling_flat, *udmf;
    int light, special; // a light of 0 is 192
} drawn_sector;

typedef struct sketch {
    drawn_line lines[48];
    drawn_sector sectors[14];
    int line_count, sector_count;
    int unused_sides;      // before those of the lines
    const char *side_udmf; // for every sidedef
    int things[8][4];      // x, y, angle and type
} sketch;

typedef struct wad_file {
    GByteArray *body, *directory;
} wad_file;

// A little-endian record: 1, 2 and 4 are numbers of so many bytes, and n is a name.
static inline GByteArray *pack(GByteArray *bytes, const char *layout, ...)
{
    bytes = bytes ? bytes : g_byte_array_new();
    va_list values;
    va_start(values, layout);
    for (; *layout; layout++) {
        char field[9] = {0};
        if (*layout == 'n') {
            const char *name = va_arg(values, const char *);
            g_strlcpy(field, name ? name : "-", sizeof field);
        } else {
            uint32_t value = GUINT32_TO_LE((uint32_t)va_arg(values, int));
            memcpy(field, &value, sizeof value);
        }
        g_byte_array_append(bytes, (const uint8_t *)field, *layout == 'n' ? 8 : *layout - '0');
    }
    va_end(values);
    return bytes;
}

static inline wad_file wad_start(void)
{
    return (wad_file){pack(NULL, "444", 0, 0, 0), g_byte_array_new()};
}

// Takes the contents, which may be NULL.
static inline void wad_add(wad_file wad, const char *name, GByteArray *contents)
{
    pack(wad.directory, "44n", wad.body->len, contents ? contents->len : 0, name);
    if (contents) {
        g_byte_array_append(wad.body, contents->data, contents->len);
        g_byte_array_unref(contents);
    }
}

static inline const char *wad_save(wad_file wad, const char *kind, const char *name)
{
    g_autoptr(GByteArray) head = pack(NULL, "44", wad.directory->len / 16, wad.body->len);
    memcpy(wad.body->data, kind, 4);
    memcpy(wad.body->data + 4, head->data, 8);
    g_byte_array_append(wad.body, wad.directory->data, wad.directory->len);
    const char *path = scratch_bytes(name, wad.body->data, wad.body->len);
    g_byte_array_unref(wad.body);
    g_byte_array_unref(wad.directory);
    return path;
}

// Clockwise, so that the right sides face in. Returns the first, which is the west side.
static inline drawn_line *sketch_square(sketch *map, int low, int high, int inside, int outside)
{
    const int corners[5][2] = {{low, low}, {low, high}, {high, high}, {high, low}, {low, low}};
    for (int i = 0; i < 4; i++) {
        map->lines[map->line_count++] = (drawn_line){{corners[i][0], corners[i][1]},
                                                     {corners[i + 1][0], corners[i + 1][1]},
                                                     {inside, outside},
                                                     .step = "WALL",
                                                     .middle = outside < 0 ? "WALL" : NULL};
    }
    return &map->lines[map->line_count - 4];
}

static inline GByteArray *sketch_as_text(const sketch *map)
{
    GString *text = g_string_new("\xEF\xBB\xBF// by hand\r\nNamespace = \"ZDoom\"; /* ; */\r\n");
    for (int i = 0; i < map->line_count; i++) {
        const drawn_line *line = &map->lines[i];
        g_string_append_printf(
            text,
            "vertex { x = %d.0; y = %d; } vertex{x=%d;y=%d;}\nlinedef { v1 = %d; v2 = %d; "
            "sidefront = %d; sideback = %d; dontpegtop = %s; dontpegbottom = %s; comment = "
            "\"a \\\"}\"; special = %d; arg0 = %d; arg1 = %d; arg2 = %d; arg3 = %d; arg4 = %d; %s "
            "}\n",
            line->from[0], line->from[1], line->to[0], line->to[1], 2 * i, 2 * i + 1, 2 * i,
            line->sectors[1] < 0 ? -1 : 2 * i + 1, line->flags & 8 ? "true" : "false",
            line->flags & 16 ? "TRUE" : "false", line->special, line->arguments[0],
            line->arguments[1], line->arguments[2], line->arguments[3], line->arguments[4],
            line->udmf ? line->udmf : "");
        for (int side = 0; side < 2; side++) {
            const char *step = line->step ? line->step : "-";
            g_string_append_printf(
                text,
                "sidedef { sector = %d; offsetx = %d; offsety = %d; texturetop = "
                "\"%s\"; texturebottom = \"%s\"; texturemiddle = \"%s\"; %s }\n",
                line->sectors[side], line->offset[0], line->offset[1], step, step,
                line->middle ? line->middle : "-", map->side_udmf ? map->side_udmf : "");
        }
    }
    for (const drawn_sector *at = map->sectors; at < map->sectors + map->sector_count; at++) {
        g_string_append_printf(
            text,
            "sector { heightfloor = %d; heightceiling = %d; texturefloor = "
            "\"%s\"; textureceiling = \"%s\"; lightlevel = %d; id = %d; special = %d; %s }\n",
            at->floor, at->ceiling, at->floor_flat, at->ceiling_flat, at->light ? at->light : 192,
            (int)(at - map->sectors) + 1, at->special, at->udmf ? at->udmf : "");
    }
    for (const int(*thing)[4] = map->things; (*thing)[3]; thing++) {
        g_string_append_printf(
            text,
            "thing { x = %d; y = %d; angle = %d; type = %d; skill3 = true; single = true; }\n",
            (*thing)[0], (*thing)[1], (*thing)[2], (*thing)[3]);
    }
    size_t size = text->len;
    return g_byte_array_new_take((uint8_t *)g_string_free(text, FALSE), size);
}

static inline void wad_add_lines(wad_file wad, const sketch *map, map_format format)
{
    GByteArray *lines = pack(NULL, ""), *sides = pack(NULL, ""), *vertices = pack(NULL, "");
    for (int i = 0; i < map->unused_sides; i++) {
        pack(sides, "22nnn2", 0, 0, "-", "-", "-", 0);
    }
    for (int i = 0; i < map->line_count; i++) {
        const drawn_line *line = &map->lines[i];
        pack(vertices, "2222", line->from[0], line->from[1], line->to[0], line->to[1]);
        pack(lines, "222", 2 * i, 2 * i + 1, line->flags);
        pack(lines, format == AS_HEXEN ? "111111" : "22", line->special, line->arguments[0],
             line->arguments[1], line->arguments[2], line->arguments[3], line->arguments[4]);
        for (int side = 0; side < 2; side++) {
            pack(lines, "2", line->sectors[side] < 0 ? -1 : map->unused_sides + 2 * i + side);
            pack(sides, "22nnn2", line->offset[0], line->offset[1], line->step, line->step,
                 line->middle, line->sectors[side]);
        }
    }
    wad_add(wad, "LINEDEFS", lines);
    wad_add(wad, "SIDEDEFS", sides);
    wad_add(wad, "VERTEXES", vertices);
}

// The binary formats get an empty NODES lump.
static inline void wad_add_map(wad_file wad, const char *name, const sketch *map, map_format format)
{
    wad_add(wad, name, NULL);
    if (format == AS_UDMF) {
        wad_add(wad, "TEXTMAP", sketch_as_text(map));
        wad_add(wad, "ENDMAP", NULL);
        return;
    }
    GByteArray *things = pack(NULL, ""), *sectors = pack(NULL, "");
    for (const int(*at)[4] = map->things; (*at)[3]; at++) {
        if (format == AS_HEXEN) {
            pack(things, "222222242", 0, (*at)[0], (*at)[1], 0, (*at)[2], (*at)[3], 0x107, 0, 0);
        } else {
            pack(things, "22222", (*at)[0], (*at)[1], (*at)[2], (*at)[3], 7);
        }
    }
    for (const drawn_sector *at = map->sectors; at < map->sectors + map->sector_count; at++) {
        int tag = (int)(at - map->sectors) + 1;
        pack(sectors, "22nn222", at->floor, at->ceiling, at->floor_flat, at->ceiling_flat,
             at->light ? at->light : 192, at->special, tag);
    }
    wad_add(wad, "THINGS", things);
    wad_add_lines(wad, map, format);
    wad_add(wad, "NODES", NULL);
    wad_add(wad, "SECTORS", sectors);
    if (format == AS_HEXEN) {
        wad_add(wad, "BEHAVIOR", NULL);
    }
}

#endif
