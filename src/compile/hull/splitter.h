// Choosing the plane that divides a region of a hull.
#ifndef COMPILE_HULL_SPLITTER_H
#define COMPILE_HULL_SPLITTER_H

#include "compile/hull/hull.h"

// The face to cut along, or NO_INDEX if there are none. It is detail only if all are.
size_t hull_choose_face(const hull_faces *faces, const hull_rules *rules, uint64_t *random);

#endif
