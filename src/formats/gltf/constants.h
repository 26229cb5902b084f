// The specification's numbers, which are OpenGL's.
#ifndef FORMATS_GLTF_CONSTANTS_H
#define FORMATS_GLTF_CONSTANTS_H

enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_INT = 5124, // not in glTF itself, but Draco may give it
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126,
    GLTF_NEAREST = 9728,
    GLTF_LINEAR = 9729,
    GLTF_TRILINEAR = 9987,
    GLTF_REPEAT = 10497,
    GLTF_CLAMP = 33071,
    GLTF_MIRROR = 33648,
    GLTF_VERTICES = 34962,
    GLTF_INDICES = 34963,
};

// A primitive's mode.
enum {
    GLTF_POINTS,
    GLTF_LINES,
    GLTF_LINE_LOOP,
    GLTF_LINE_STRIP,
    GLTF_TRIANGLES,
    GLTF_TRIANGLE_STRIP,
    GLTF_TRIANGLE_FAN,
};

#endif
