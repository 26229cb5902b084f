// Reading version 1 of the .clv format, which differs from today's in these ways:
//
// - A material, and not a polygon, says how a surface collides.
// - A level has one floor plan and one terrain at most, in the level's own group. The plan's record
//   is shorter, since it is never placed.
// - No portal is marked as closed. Those between open cells and others are taken to be.
// - There are no entities, keys or instances, and in place of parts there are owners. An owner has
//   the geometry from its own line up to the next owner's. In a compiled Quake level the same
//   holds with vertices in place of lines.
#ifndef STORE_VERSION1_H
#define STORE_VERSION1_H

#include "store/records.h"

// Turns today's layouts into those of version 1.
void version1_change_layouts(section_layout layouts[SECTION_COUNT]);

// The first files of version 2 have shorter materials too.
void layouts_allow_stageless_materials(section_layout layouts[SECTION_COUNT], size_t record_size);

// The stored records of the level's materials, each of `stride` bytes.
typedef struct version1_materials {
    const uint8_t *records;
    size_t stride;
} version1_materials;

// Each of these fills in what version 1 lacks. What it is given must have passed the checks on its
// fields.
void version1_complete_scene(clv_scene *scene, clv_source *source, version1_materials materials);
void version1_complete_plan(stored_plan *stored, const clv_scene *scene,
                            version1_materials materials);

// The mover's material indices must have been checked against the level's materials.
void version1_complete_mover(mover *thing, version1_materials materials);

#endif
