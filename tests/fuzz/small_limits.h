// Put before every file of the fuzzing build. A few bytes may ask for gigabytes within the real
// limits, which would use up the fuzzer's time; and at these, it reaches the refusals too.
#include "../../src/base/input_limits.h"

#undef LIMIT_EXPANDED_CORNERS
#define LIMIT_EXPANDED_CORNERS 60000U
#undef LIMIT_IMAGE_SIDE
#define LIMIT_IMAGE_SIDE 1024
#undef LIMIT_TERRAIN_SIDE
#define LIMIT_TERRAIN_SIDE 513U
#undef LIMIT_MEMBER_BYTES
#define LIMIT_MEMBER_BYTES 1000000
#undef LIMIT_QUAKE_CORNERS
#define LIMIT_QUAKE_CORNERS 60000U
#undef LIMIT_LIGHTMAP_PIXELS
#define LIMIT_LIGHTMAP_PIXELS 4000000U
