// What a child process has read, on its way through a pipe. Both ends are the same program, so
// structs go as they lie in memory.
#ifndef READ_ASSIMP_TRANSFER_H
#define READ_ASSIMP_TRANSFER_H

#include "scene/scene.h"

#include <stdio.h>

// Any number of paths, as an observer of files is told of them, and then one outcome: a scene
// that is not finished, or NULL and the error.
void send_path(void *stream, const char *path);
void send_outcome(FILE *stream, const clv_scene *scene, const clv_error *error);

// Tells this thread's observer of the paths. If the stream ends early, it fails with no error set.
bool receive_outcome(FILE *stream, clv_scene *scene, clv_error *error);

#endif
