// The parts of the level file's reader. docs/level-file.md describes the format.
#ifndef READ_LEVEL_LEVEL_H
#define READ_LEVEL_LEVEL_H

#include "read/level/fields.h"

typedef struct level_material {
    uint32_t index;
    uint32_t thin_twins[2]; // for polygons and for walls, or 0 until one is needed
    double scale;           // repeats of the texture per unit
} level_material;

typedef struct level_materials {
    GHashTable *by_name;
    level_material plain; // for objects that name none
} level_materials;

// One item of "objects", with the keys that every kind has.
typedef struct level_object {
    reader *in;
    const field *whole;
    field form; // the value of the key that gives its kind
    transform place;
    level_material *look;
    bool names_material;
} level_object;

bool level_read_materials(const field *list, level_materials *materials);
bool level_read_plan(const field *list, level_materials *materials);
bool level_read_terrain(const field *object);
bool level_add_object(const field *item, level_materials *materials);
bool level_add_file(const level_object *object);

// Counts corners that the file does not spell out against the job's limit.
bool level_allow_expansion(const field *at, double corners);

// Gives the corners texture coordinates along the main axis of their face.
void project_texture(vertex *corners, size_t count, double scale);

#endif
