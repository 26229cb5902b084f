// assimp crashes, loops or takes all memory on some damaged files, and prints on others. So it runs
// in a child process, which sends back the faces, materials, images and warnings.
#ifndef FORMATS_ASSIMP_CHILD_H
#define FORMATS_ASSIMP_CHILD_H

#include "formats/reader.h"
#include "platform/child_process.h"

// Calls `read` in a child process, and fills the reader's source, which must be empty, from it.
bool read_in_child(reader *in, bool (*read)(reader *in));

#endif
