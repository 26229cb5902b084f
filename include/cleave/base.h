// Values that every part of the API shares, and the rules that hold throughout.
//
// - What a function creates or builds, the caller destroys. Destroying NULL does nothing.
// - A call that can fail returns false or NULL, fills in `error` unless that is NULL, and leaks
//   nothing. The library never prints or exits.
// - Other pointers may be NULL only where that is said, and an index must be below its count. The
//   calls of version 0.1 trust this. Later ones check every argument, and give CLV_ERROR_ARGUMENT.
// - A struct whose first member is `size` can grow. Set that to the struct's sizeof, and leave what
//   you do not need at zero. A pointer to such options may be NULL.
// - There is no global state. Any number of threads may share what they pass as const.
#ifndef CLEAVE_BASE_H
#define CLEAVE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define CLV_BEGIN_DECLS extern "C" {
#define CLV_END_DECLS }
#else
#define CLV_BEGIN_DECLS
#define CLV_END_DECLS
#endif

// The version of these headers.
#define CLV_VERSION_MAJOR 0
#define CLV_VERSION_MINOR 2
#define CLV_VERSION_PATCH 0

// An index that refers to nothing.
#define CLV_NO_INDEX UINT32_MAX

CLV_BEGIN_DECLS

typedef struct clv_version {
    int major, minor, patch;
} clv_version;

// The version of the library that is running, which may be later than that of the headers.
clv_version clv_library_version(void);

typedef struct clv_vec3 {
    double x, y, z;
} clv_vec3;

// An axis-aligned box. It is empty when min exceeds max.
typedef struct clv_box {
    clv_vec3 min, max;
} clv_box;

// The points p with dot(normal, p) = offset. The unit normal points to the front.
typedef struct clv_plane {
    clv_vec3 normal;
    double offset;
} clv_plane;

// An affine map, given by where the three axes and the origin land.
typedef struct clv_transform {
    clv_vec3 x, y, z, origin;
} clv_transform;

// What fills a part of space.
typedef enum clv_contents {
    CLV_CONTENTS_EMPTY,
    CLV_CONTENTS_WATER,
    CLV_CONTENTS_SLIME,
    CLV_CONTENTS_LAVA,
    CLV_CONTENTS_SKY,
    CLV_CONTENTS_SOLID,   // the inside of a brush or a closed mesh
    CLV_CONTENTS_OUTSIDE, // the void around a sealed level
} clv_contents;

typedef enum clv_status {
    CLV_OK,
    CLV_ERROR_MEMORY,    // an allocation failed
    CLV_ERROR_FILE,      // a file could not be read or written
    CLV_ERROR_FORMAT,    // the input breaks the rules of its format
    CLV_ERROR_LIMIT,     // the input is past a stated limit
    CLV_ERROR_BUDGET,    // the tree would need more fragments or work than allowed
    CLV_ERROR_ARGUMENT,  // the caller broke a rule of the API
    CLV_ERROR_GRAPHICS,  // no usable display or OpenGL
    CLV_ERROR_INVALID,   // a structure failed validation
    CLV_ERROR_CANCELLED, // the progress callback returned false
} clv_status;

// Owned by the caller, and written only by a call that fails.
typedef struct clv_error {
    clv_status code;
    char message[1024]; // for people; programs go by the code
} clv_error;

// The caller's own memory. Both functions must be thread-safe, unless every build is given
// `threads = 1` and only one thread calls the library.
typedef struct clv_allocator {
    // As realloc, and aligned as it is. `block` is NULL for a new one, and `size` is never 0.
    // Returning NULL leaves the block as it was, and gives CLV_ERROR_MEMORY.
    void *(*resize)(void *context, void *block, size_t size);
    void (*release)(void *context, void *block); // never given NULL
    void *context;
} clv_allocator;

// Is told how much of a build is done: from 0 to 1, never falling, and 1 last. It may be called
// from any of the build's threads, but from one at a time. Returning false cancels the build.
typedef bool (*clv_progress_callback)(void *context, double share);

CLV_END_DECLS

#endif
