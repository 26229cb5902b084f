// Sends the source that a child process has read through a pipe to its parent. Both ends are the
// same program, so structs are sent as they lie in memory.
#ifndef FORMATS_ASSIMP_TRANSFER_H
#define FORMATS_ASSIMP_TRANSFER_H

#include "source/source.h"

#include <stdio.h>

// The child sends the path of each file that it opens, and then one outcome: an unfinished source,
// or NULL and the error.
void send_path(void *stream, const char *path);
void send_outcome(FILE *stream, const clv_source *source, const clv_error *error);

// Passes the paths on to this thread's file observer. If the stream ends early, this fails with no
// error set.
bool receive_outcome(FILE *stream, clv_source *source, clv_error *error);

#endif
