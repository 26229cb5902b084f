// Text files, whose layout assimp is strict about, and whose faults it passes over or misnames.
#ifndef READ_ASSIMP_TEXT_H
#define READ_ASSIMP_TEXT_H

#include "read/reader.h"

// For a PLY, STL, OFF or DXF file in text, sets the reader's contents to its lines with no spare
// blanks; the caller frees them. Refuses or warns of a file that is cut short.
bool text_tidy(reader *in);

// After reading: blames UTF-16 for a failure or an empty scene, if the file is in that.
bool text_check_encoding(reader *in, bool is_read);

#endif
