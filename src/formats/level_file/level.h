// The parts of the level file's reader. docs/level-file.md describes the format.
#ifndef FORMATS_LEVEL_FILE_LEVEL_H
#define FORMATS_LEVEL_FILE_LEVEL_H

#include "formats/common/fields.h"

// The range of any duration.
#define LEAST_SECONDS 1e-3
#define MOST_SECONDS 1e9

typedef struct level_material {
    uint32_t index;
    uint32_t two_sided_twin; // for walls, or 0 until one is needed
    collision collision;
    double scale;        // repeats of the texture per unit
    uint32_t lit_texels; // along the lightmap that each flat face gets for the lights, or 0
    clv_vec3 ambient;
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
    level_material *material;
    bool names_material;
    level_materials *materials;
    unsigned depth; // of the booleans that it is an operand of
} level_object;

bool level_read_materials(const field *list, level_materials *materials);
bool level_read_plan(const field *list, level_materials *materials);
bool level_read_terrain(const field *object);
// Each follows the keys "survey" and "on_ground", of an object or of the camera.
bool level_place_on_terrain(const field *item, transform *place);
bool level_start_on_terrain(const field *camera);
bool level_add_object(const field *item, level_materials *materials);

// For an operand, which takes the place of the boolean, and its material unless it names one.
bool level_add_object_within(const field *item, level_materials *materials,
                             const level_object *boolean);
bool level_add_boolean(const level_object *object);
bool level_add_file(const level_object *object);

// Reads the files that the objects name, so that too many copies are refused before one is made.
bool level_read_files(const field *objects);

bool level_read_fog(const field *top);
bool level_read_body(const field *top);
// `channels` maps each name that movers wait for to the index of the first such machine.
bool level_read_machine(const field *item, size_t movers_before, GHashTable *channels);
void level_link_triggers(const field *objects, GHashTable *channels);

bool level_add_trigger(const level_object *object);
bool level_add_billboard(const level_object *object);
bool level_add_light(const level_object *object);
bool level_add_metaballs(const level_object *object);
bool level_add_implicit(const level_object *object);
bool level_add_volume(const level_object *object);

bool level_read_emission(const field *entry, uint32_t material_index);

// Adds a changed copy of a material, which emits what that does.
bool level_add_twin(reader *in, uint32_t original, clv_material twin);

// Call it last, since lights and materials may ask for baking too.
bool level_read_baking(const field *top, const level_materials *materials);

bool level_read_effects(const field *entry, clv_material *material, level_material *made);

// The keys of a material that only some kinds of object can show.
enum {
    SHOWS_SCALE = 1,
    SHOWS_LIGHTMAP_IMAGE = 2,
    SHOWS_LIGHTS = 4,
};

// Warns of those that the material has beyond `shown`. `what` is the key that rules them out.
void level_warn_of_unshown(reader *in, const level_material *material, unsigned shown,
                           const char *what);

// Stretches the material's lightmap over a face that is already in place. If the level's lights
// draw that lightmap, the face gets a lightmap and a material of its own.
bool level_lay_lightmap(const level_object *object, vertex *corners, size_t count,
                        uint32_t *material_index);

// The first of the keys "move", "turn" and "grow" that the object has, or NULL.
const char *level_motion_key(const field *item);
bool level_object_moves(const field *item);
bool level_read_slide(const field *object, slide *way);

// `centre` is the pivot if the object gives no other.
bool level_read_course(const field *item, clv_vec3 centre, course *path);

// Makes a mover of what `add` adds.
bool level_add_moving(const level_object *object, bool (*add)(const level_object *object));

// Counts corners that the file does not spell out against the job's limit.
bool level_allow_expansion(const field *at, double corners);

// Gives the corners texture coordinates along the main axis of their face.
void project_texture(vertex *corners, size_t count, double scale);

#endif
