// A case as files on disk.
#ifndef TESTS_FUZZ_UNPACK_H
#define TESTS_FUZZ_UNPACK_H

#include "fuzz/bundle.h"

// Writes the file as a reader would meet it, and returns its path: a checksum is made right, so
// that changes reach the code behind it, and a .udmf becomes the TEXTMAP of a WAD.
char *unpack_file(const bundle_file *file, const char *folder);

// Removes the file, and the folders up to `folder` that this leaves empty.
void unpack_remove(const char *path, const char *folder);

#endif
