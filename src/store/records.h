// The sections of a .clv file, and the fields of their records. docs/compiled-levels.md gives the
// rules for adding to them: nothing that a release has written may change its meaning.
#ifndef STORE_RECORDS_H
#define STORE_RECORDS_H

#include "level/level.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are used as they are stored");

// The largest stored coordinate. It is that of a scene, with room for the margin round the cells.
#define LARGEST_REAL 1e32

// These numbers are stored in files, so they never change.
typedef enum section_kind {
    SECTION_TEXT = 0,
    SECTION_CHUNKS = 1,
    SECTION_PLACEMENTS = 2,
    SECTION_SCENE = 3,
    SECTION_VERTICES = 4,
    SECTION_CORNERS = 5,
    SECTION_POLYGONS = 6,
    SECTION_MATERIALS = 7,
    SECTION_IMAGES = 8,
    SECTION_PIXELS = 9,
    SECTION_FRAMES = 10,
    SECTION_WARNINGS = 11,
    SECTION_MISSING_TEXTURES = 12,
    SECTION_MOVERS = 13,
    SECTION_MOVER_MATERIALS = 14,
    SECTION_BLOB = 15,
    SECTION_METABALLS = 16,
    SECTION_LIGHTS = 17,
    SECTION_LIT_PATCHES = 18,
    SECTION_BILLBOARDS = 19,
    SECTION_BILLBOARD_VIEWS = 20,
    SECTION_BRUSHES = 21,
    SECTION_BRUSH_SIDES = 22,
    SECTION_BRUSH_POINTS = 23,
    SECTION_SEEDS = 24,
    SECTION_FACE_LINKS = 25,
    SECTION_SIDE_LINKS = 26,
    SECTION_TERRAIN = 27,
    SECTION_HEIGHTS = 28,
    SECTION_TILES = 29,
    SECTION_PLAN = 30,
    SECTION_PLAN_SECTORS = 31,
    SECTION_PLAN_LINES = 32,
    SECTION_PLAN_CORNERS = 33,
    SECTION_PLAN_EDGES = 34,
    SECTION_PLAN_NODES = 35,
    SECTION_SUBSECTORS = 36,
    SECTION_PLAN_HOMES = 37,
    SECTION_NODES = 38,
    SECTION_NODE_BOXES = 39,
    SECTION_FRAGMENTS = 40,
    SECTION_FRAGMENT_BOXES = 41,
    SECTION_CUT_POLYGONS = 42,
    SECTION_PLANES = 43,
    SECTION_POINTS = 44,
    SECTION_SPACE = 45,
    SECTION_CELL_NODES = 46,
    SECTION_CELLS = 47,
    SECTION_CELL_SIDES = 48,
    SECTION_PORTALS = 49,
    SECTION_CELL_PORTALS = 50,
    SECTION_CELL_SECTORS = 51,
    SECTION_BRUSH_BOXES = 52,
    SECTION_LEAK_PATH = 53,
    SECTION_LEAK_LINES = 54,
    SECTION_PARTS = 55,
    SECTION_MACHINES = 56,
    SECTION_TRIGGERS = 57,
    SECTION_ENTITIES = 58,
    SECTION_KEYS = 59,
    SECTION_INSTANCES = 60,
    SECTION_PLAN_SLABS = 61,
    SECTION_SLAB_PAINTS = 62,
    SECTION_ATMOSPHERES = 63,
    SECTION_CROWDED_BOXES = 64,
    SECTION_SIGHT_ROWS = 65,
    SECTION_SIGHT_BITS = 66,
    SECTION_FLICKERS = 67,
    SECTION_FLICKER_BYTES = 68,
    SECTION_TERRAIN_LIGHTMAPS = 69,
    SECTION_STAGES = 70,
    SECTION_FOGS = 71,
    SECTION_TERRAIN_DRESS = 72,
    SECTION_TERRAIN_SURVEY = 73,
    SECTION_COUNT,
} section_kind;

// What a world knows of a chunk without loading it.
typedef struct chunk_summary {
    clv_box bounds;
    clv_box reach; // the bounds, grown to hold the billboards
    double tolerance;
    uint32_t polygon_count, cell_count; // as users count them
    int up_axis;
    bool has_terrain, is_animated;
} chunk_summary;

// A chunk placed in a world. One chunk may have many placements.
typedef struct placement {
    transform place; // from the chunk's axes to the world's
    uint32_t chunk;
} placement;

// A level's source, with the polygons, billboards, bounds and area of its scene in place of its
// own. The source's polygons are the first of the scene's, so they need not be stored twice.
typedef struct stored_source {
    clv_source source;
    bool is_mended;
} stored_source;

typedef struct stored_plan {
    floor_plan plan;
    plan_layout layout;
} stored_plan;

// What a stored value may be.
typedef enum value_rule {
    VALUE_ANY,
    VALUE_REALS,    // doubles, none larger than LARGEST_REAL
    VALUE_POSITION, // the same, but a vertex that nothing uses may have any, and is stored as zero
    VALUE_MEASURE,  // a finite double that is not negative
    VALUE_FLOATS,   // finite
    VALUE_BOX,      // reals, or the empty box
    VALUE_BETWEEN,  // unsigned, from `least` to `most`
    VALUE_INDEX,    // each 32 bits is below `most` times the count of `target`
    VALUE_OPTIONAL, // the same, or NO_INDEX
    VALUE_RANGE,    // a first and a count within `target`; the count is at least `least`
    VALUE_POINTER,  // an index that is a pointer in memory; NULL only if `least` is 0
    VALUE_APART,    // a member that is stored elsewhere or is worked out
} value_rule;

typedef struct record_field {
    const char *name;
    uint16_t at, size;               // in the file
    uint16_t member_at, member_size; // in memory
    value_rule rule;
    section_kind target;
    uint32_t least, most;
} record_field;

// The struct that holds a section as an ARRAY.
typedef enum section_holder {
    HELD_APART,
    HELD_BY_SOURCE,
    HELD_BY_SCENE,
    HELD_BY_MOVER,
    HELD_BY_PLAN,
    HELD_BY_TREE,
    HELD_BY_CELLS,
} section_holder;

typedef struct section_layout {
    const char *name;
    const record_field *fields;
    size_t field_count;
    size_t size, memory_size; // of a record
    bool is_copied;           // even if it could be used in place
    section_holder holder;
    size_t array_at, array_size, items_at, count_at; // in the holder
} section_layout;

extern const section_layout section_layouts[SECTION_COUNT];

// Whether the struct is laid out as the record is, so that a mapped file can be used in place.
bool layout_is_mapped(const section_layout *layout);

#endif
