// assimp crashes, loops or takes all memory on some damaged files, and prints on others. So it runs
// in a child process, which sends back the faces, materials, images and warnings.
#ifndef READ_ASSIMP_CHILD_H
#define READ_ASSIMP_CHILD_H

#include "read/reader.h"

// The reader's scene is to be as it was created.
bool read_in_child(reader *in, bool (*read)(reader *in));

// For the child. It starts with little time and memory, gets more for each file that it opens,
// and has no limits of this kind after the second call.
void child_allow_for_file(size_t bytes);
void child_lift_limits(void);

#endif
