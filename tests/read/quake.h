// Small maps and WADs for the Quake readers' tests.
#ifndef TESTS_READ_QUAKE_H
#define TESTS_READ_QUAKE_H

#include "read/reading.h"

// A cube from 0 to 64, in eight lines. Each argument is what follows a side's three points.
#define CUBE_SIDES(west, east, south, north, bottom, top)                                          \
    "{\n( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) " west "\n( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 ) " east            \
    "\n( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) " south "\n( 0 64 0 ) ( 1 64 0 ) ( 0 64 1 ) " north           \
    "\n( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) " bottom "\n( 0 0 64 ) ( 0 1 64 ) ( 1 0 64 ) " top "\n}\n"
#define CUBE_WITH_TOP(sides, top) CUBE_SIDES(sides, sides, sides, sides, sides, top)
#define CUBE_OF(sides) CUBE_WITH_TOP(sides, sides)
#define PLAIN " 0 0 0 1 1"
#define CUBE(texture) CUBE_OF(texture PLAIN)

#define KEY(key, value) "\"" key "\" \"" value "\"\n"
#define ENTITY(classname, contents) "{\n" KEY("classname", classname) contents "}\n"
#define WORLD(contents) ENTITY("worldspawn", contents)

enum {
    WEST,
    EAST,
    SOUTH,
    NORTH,
    BOTTOM,
    TOP
};

static inline const brush *brush_of(const clv_source *source, size_t index)
{
    require(index < source->brushwork.brushes.count, "there is no brush %zu", index);
    return &source->brushwork.brushes.items[index];
}

static inline const brush_side *side_of(const clv_source *source, size_t brush_index, size_t side)
{
    require(side < brush_of(source, brush_index)->side_count, "there is no side %zu", side);
    return &source->brushwork.sides.items[brush_of(source, brush_index)->first_side + side];
}

static inline const clv_material *look_of(const clv_source *source, size_t brush_index, size_t side)
{
    uint32_t index = side_of(source, brush_index, side)->material;
    require(index != NO_INDEX, "side %zu of brush %zu is not drawn", side, brush_index);
    return &source->materials.items[index];
}

#endif
