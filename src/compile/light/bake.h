// The baker: polygons and charts go in, and each chart's samples of light come out.
#ifndef COMPILE_LIGHT_BAKE_H
#define COMPILE_LIGHT_BAKE_H

#include "base/bit_table.h"
#include "base/progress.h"
#include "source/lightmaps.h"

// A grid of samples that is laid over some polygons, which do not overlap in it.
typedef struct light_chart {
    texture_axis rows[2]; // take a point to its column and its row, both from 0
    uint32_t size[2];
    uint32_t first_member, member_count;
    bool is_back; // it is for the polygons' backs
} light_chart;

typedef struct bake_face {
    const light_rule *rule;
    uint32_t model;
    uint32_t chart; // of its front, which that of its back follows; or NO_INDEX
} bake_face;

// Which regions of space may see each other. Lamps that cannot see a patch are passed over.
typedef struct bake_sight {
    const bit_table *seen;                                      // or NULL
    uint32_t (*region_at)(const void *context, clv_vec3 point); // or NO_INDEX
    const void *context;
} bake_sight;

typedef struct bake_input {
    const clv_source *source; // for its plan, its materials and its images
    // All that takes light or casts a shadow. A polygon with no material is not drawn.
    polygon_mesh mesh;
    ARRAY(bake_face) faces; // one for each polygon
    ARRAY(light_chart) charts;
    index_array members;
    double texel;   // the usual distance between samples
    bool has_backs; // the back of a two-sided polygon is there as a polygon of its own
    bake_sight sight;
} bake_input;

bake_input bake_input_empty(const clv_source *source);
void bake_input_free(bake_input *input);

// These are false when out of memory.
bool bake_input_add(bake_input *input, polygon face, const vertex *corners, bake_face traits);

// Adds the sides of opaque brushes that are not drawn. `origins` has each model's, or is NULL.
bool bake_input_add_hidden_sides(bake_input *input, const clv_vec3 *origins);

// Gives normals to the corners of the faces whose rules ask for smoothing.
bool bake_input_smooth(bake_input *input);

// Fails if the charts have too many samples.
bool bake_check_size(const bake_input *input, double samples, clv_error *error);

// A part of a chart, of at most PATCH_SIDE samples each way.
enum {
    PATCH_SIDE = 32
};

typedef struct baked_patch {
    uint32_t chart;
    uint32_t corner[2], size[2];
    uint32_t layer_count, styles[MOST_LIGHT_LAYERS]; // the steady one is first
    const uint8_t *pixels;                           // RGB, layer after layer; 255 is LIGHTMAP_GAIN
} baked_patch;

typedef struct baker baker;

// The input must outlive every call below but as `earlier`, and but for baker_destroy.
baker *baker_create(const bake_input *input, clv_error *error);
void baker_destroy(baker *oven);

// A baker runs once, or fast and then in full. After a failure it can only be destroyed.
// `earlier` may be NULL, or have baked another version of the level in full. Its work is then taken
// over wherever no change can reach. The bytes are the same with it, and for any number of threads.
bool baker_run(baker *oven, clv_light_effort effort, const baker *earlier, int threads,
               progress *meter, clv_error *error);

// Only takes over the light of each patch that the earlier one has too, stale or not. Returns the
// share of the patches that this gave any.
double baker_borrow(baker *oven, const baker *earlier);

const warning_list *baker_warnings(const baker *oven);
size_t baker_patch_count(const baker *oven);
size_t baker_relit_count(const baker *oven); // of the patches, in the last run

// It has no layers until it is baked.
baked_patch baker_patch(const baker *oven, size_t index);

#endif
