// A map of any size: a square grid of rooms, each with a slanted pillar and doors to its
// neighbours.
#ifndef TESTS_DOOM_ROOMS_H
#define TESTS_DOOM_ROOMS_H

#include "doom/sketch.h"

enum {
    ROOM_PITCH = 256,
    ROOM_WALL = 16, // half of the thickness
    DOOR_WIDTH = 48,
    LINES_PER_ROOM = 22,
};

// Each sector has one sidedef for its walls and one for its doors.
typedef struct room_grid {
    int side;      // in rooms
    GString *text; // UDMF, or NULL for the arrays
    GByteArray *vertices, *lines;
    GHashTable *vertex_at;
} room_grid;

static inline int grid_vertex(room_grid *grid, const int point[2])
{
    void *key = GUINT_TO_POINTER((unsigned)point[0] << 16 | (unsigned)point[1]), *held;
    if (g_hash_table_lookup_extended(grid->vertex_at, key, NULL, &held)) {
        return GPOINTER_TO_INT(held);
    }
    int index = (int)g_hash_table_size(grid->vertex_at);
    g_hash_table_insert(grid->vertex_at, key, GINT_TO_POINTER(index));
    if (grid->text) {
        g_string_append_printf(grid->text, "vertex{x=%d;y=%d;}\n", point[0], point[1]);
    } else {
        pack(grid->vertices, "22", point[0], point[1]);
    }
    return index;
}

// `beyond` is a room, or -1 for a wall.
static inline void grid_line(room_grid *grid, const int from[2], const int to[2], int room,
                             int beyond)
{
    int first = grid_vertex(grid, from), second = grid_vertex(grid, to);
    int front = 2 * room + (beyond >= 0), back = beyond < 0 ? -1 : 2 * beyond + 1;
    if (grid->text) {
        g_string_append_printf(grid->text, "linedef{v1=%d;v2=%d;sidefront=%d;sideback=%d;}\n",
                               first, second, front, back);
    } else {
        pack(grid->lines, "2222222", first, second, beyond < 0 ? 1 : 4, 0, 0, front, back);
    }
}

// Clockwise: 0 is the west side, and 3 the south.
static inline void grid_room_side(room_grid *grid, int column, int row, int side)
{
    int along = side % 2 == 0, is_far = side == 1 || side == 2, is_reversed = side >= 2;
    int cell[2] = {column, row}, other[2] = {column, row};
    other[!along] += is_far ? 1 : -1;
    int edge = cell[!along] + is_far, wall = ROOM_PITCH * edge + (is_far ? -ROOM_WALL : ROOM_WALL);
    uint64_t seed = (uint64_t)(edge * grid->side + cell[along]) * 2 + (uint64_t)along;
    int start = ROOM_PITCH * cell[along], door = start + 32 + 8 * (int)random_below(&seed, 18);
    const int steps[6][2] = {{start + ROOM_WALL, wall}, {door, wall},
                             {door, ROOM_PITCH * edge}, {door + DOOR_WIDTH, ROOM_PITCH * edge},
                             {door + DOOR_WIDTH, wall}, {start + ROOM_PITCH - ROOM_WALL, wall}};
    bool has_neighbour = other[!along] >= 0 && other[!along] < grid->side;
    for (int i = 0; i < 5; i++) {
        const int *from = steps[is_reversed ? 5 - i : i], *to = steps[is_reversed ? 4 - i : i + 1];
        bool is_door = i == 2 && has_neighbour;
        if (!is_door || is_far) {
            grid_line(grid, (int[]){from[along], from[!along]}, (int[]){to[along], to[!along]},
                      row * grid->side + column, is_door ? other[1] * grid->side + other[0] : -1);
        }
    }
}

static inline void grid_room(room_grid *grid, int room)
{
    int column = room % grid->side, row = room / grid->side, corners[4][2];
    uint64_t seed = (uint64_t)room;
    for (int i = 0; i < 4; i++) {
        grid_room_side(grid, column, row, i);
        corners[i][0] =
            ROOM_PITCH * column + (i == 1 || i == 2 ? 140 : 96) + (int)random_below(&seed, 20);
        corners[i][1] = ROOM_PITCH * row + (i >= 2 ? 140 : 96) + (int)random_below(&seed, 20);
    }
    for (int i = 0; i < 4; i++) {
        grid_line(grid, corners[i], corners[(i + 1) % 4], room, -1);
    }
}

// Saves a WAD whose MAP01 has at least so many lines, and returns its path.
static inline const char *save_rooms(int lines, map_format format, const char *name)
{
    room_grid grid = {(int)ceil(sqrt((double)lines / LINES_PER_ROOM)),
                      format == AS_UDMF ? g_string_new("namespace=\"doom\";\n") : NULL,
                      pack(NULL, ""), pack(NULL, ""), g_hash_table_new(NULL, NULL)};
    g_autoptr(GByteArray) sides = pack(NULL, "");
    g_autoptr(GByteArray) sectors = pack(NULL, "");
    for (int room = 0; room < grid.side * grid.side; room++) {
        grid_room(&grid, room);
        pack(sides, "22nnn222nnn2", 0, 0, "-", "-", "STARTAN2", room, 0, 0, "-", "-", "-", room);
        pack(sectors, "22nn222", 0, 128, "FLOOR4_8", "CEIL3_5", 192, 0, 0);
        if (grid.text) {
            g_string_append_printf(
                grid.text, "sector{heightceiling=128;}sidedef{sector=%d;}sidedef{sector=%d;}\n",
                room, room);
        }
    }
    wad_file wad = wad_start();
    wad_add(wad, "MAP01", NULL);
    if (grid.text) {
        size_t size = grid.text->len;
        wad_add(wad, "TEXTMAP",
                g_byte_array_new_take((uint8_t *)g_string_free(grid.text, FALSE), size));
        wad_add(wad, "ENDMAP", NULL);
    } else {
        wad_add(wad, "THINGS", pack(NULL, "22222", 56, 56, 45, 1, 7));
        wad_add(wad, "LINEDEFS", g_byte_array_ref(grid.lines));
        wad_add(wad, "SIDEDEFS", g_byte_array_ref(sides));
        wad_add(wad, "VERTEXES", g_byte_array_ref(grid.vertices));
        wad_add(wad, "SECTORS", g_byte_array_ref(sectors));
    }
    g_byte_array_unref(grid.lines);
    g_byte_array_unref(grid.vertices);
    g_hash_table_unref(grid.vertex_at);
    return wad_save(wad, "PWAD", name);
}

#endif
