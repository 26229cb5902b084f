// The inside of the baker, shared by its stages. All lengths here are in the units of the rays.
#ifndef COMPILE_LIGHT_BAKER_H
#define COMPILE_LIGHT_BAKER_H

#include "base/index_table.h"
#include "compile/light/bake.h"
#include "compile/light/rays.h"
#include "geometry/box_index.h"

#define GOLDEN_ANGLE 2.399963229728653

// No ray needs to be longer, since the level is within a radius of its centre.
#define LONGEST_RAY 2.1

enum {
    PATCH_SAMPLES = PATCH_SIDE * PATCH_SIDE,
    PATCH_PACKETS = PATCH_SAMPLES / PACKET_RAYS,
};

typedef float packet_light[3][PACKET_RAYS];

// Samples that lie near each other. The lanes past `count` repeat the first.
typedef struct sample_packet {
    float at[3][PACKET_RAYS], normals[3][PACKET_RAYS];
    float occlusion[PACKET_RAYS];
    packet_light direct, bouncing; // the steady lamps' light, and the part of it that bounces
    uint16_t places[PACKET_RAYS];  // in the patch, row after row
    uint32_t count;
    float_box box;
} sample_packet;

typedef struct light_patch {
    baked_patch shown;
    uint8_t *pixels;
    sample_packet *packets;
    uint32_t packet_count;
    float_box box;
    uint64_t shape_hash,
        lamp_hash; // of all that places its samples, and of the lamps that reach them
    uint32_t probes[2], first_probe; // the coarser grid on which bounced light is gathered
    bool is_flat;                    // all its normals are the same
    bool has_lost_styles, was_relit;
} light_patch;

// They act in this order, and bounced light is added after the first.
typedef enum emitter_role {
    ROLE_ADDING,
    ROLE_FLOOR,
    ROLE_DARKENING,
} emitter_role;

// A point or a direction that light comes from. Lamps with a size or an area are made of many.
typedef struct emitter {
    lamp own; // a point or a sun, in the units of the rays, with its share of the colour
    bool is_area;
    emitter_role role;
    double reach; // beyond which it adds nothing that shows
    uint32_t region;
    uint64_t hash;
} emitter;

// Where a probe's ray ends, and how much of what leaves that place counts.
typedef struct gathered_hit {
    uint32_t probe : 24, weight : 8;
} gathered_hit;

typedef struct light_probe {
    float leaving[3], arriving[3], total[3];
    uint32_t sample; // the packet's number times PACKET_RAYS, plus the lane; or NO_INDEX
} light_probe;

typedef struct face_print {
    uint64_t hash;
    clv_box box;
} face_print;

struct baker {
    const bake_input *input;
    const light_plan *plan;
    const clv_allocator *heap;
    clv_vec3 centre;
    double radius, lift;
    uint64_t plan_hash;
    clv_light_effort effort; // of the last run that ended, if any
    warning_list warnings;

    ray_tree solids, skies;
    ARRAY(face_print) records; // of the faces, in the level's units
    ARRAY(clv_vec3) albedos;   // of the materials, once light is to bounce
    ARRAY(emitter) emitters;   // by style
    bool uses_sight;           // there is a PVS, and all that blocks it casts shadows
    bool has_late_emitters;    // some are not ROLE_ADDING
    ARRAY(light_patch) patches;
    index_array first_patches, first_owners; // for each chart
    index_array owners;                      // for each sample, its nearest face, or NO_INDEX
    index_table known_patches;               // by shape_hash
    ARRAY(light_probe) probes;
    ARRAY(gathered_hit) hits;
    uint32_t probe_rays;
    point_array probe_runs; // round the Z axis
};

static inline clv_vec3 in_radii(const baker *oven, clv_vec3 point)
{
    return vec3_scale(vec3_sub(point, oven->centre), 1 / oven->radius);
}

static inline clv_vec3 in_level(const baker *oven, clv_vec3 point)
{
    return vec3_add_scaled(oven->centre, point, oven->radius);
}

static inline const bake_face *patch_face(const baker *oven, const light_patch *patch)
{
    const bake_input *input = oven->input;
    return &input->faces
                .items[input->members.items[input->charts.items[patch->shown.chart].first_member]];
}

static inline clv_vec3 color_product(clv_vec3 a, clv_vec3 b)
{
    return (clv_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline float dirt_factor(dirt_response dirt, float occlusion)
{
    return dirt.scale > 0 && occlusion > 0
               ? 1 - fminf(1, (float)dirt.scale *
                                  (dirt.gain == 1 ? occlusion : powf(occlusion, (float)dirt.gain)))
               : 1;
}

// Ray `index` of a spiral round the axis, at this cosine to it.
static inline clv_vec3 spiral_ray(clv_vec3 axis, double cosine, uint32_t index)
{
    clv_vec3 across = vec3_normalize(vec3_perpendicular(axis));
    double sine = sqrt(1 - cosine * cosine), turn = GOLDEN_ANGLE * index;
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(axis, cosine), across, sine * cos(turn)),
                           vec3_cross(axis, across), sine * sin(turn));
}

// The second ray by which a sample finds that it is buried.
static inline clv_vec3 slanted_ray(clv_vec3 normal)
{
    return spiral_ray(normal, 0.5, 1);
}

// One thread's memory.
typedef struct bake_scratch {
    index_array reaching; // the emitters that may reach the patch in hand
    uint32_t *likely;     // for each emitter, the blocker that last stopped it
    uint64_t *seen;       // the regions that it may see
    point_array points;
    sample_packet packets[PATCH_PACKETS];
    packet_light light[PATCH_PACKETS];
    uint8_t layers[MOST_LIGHT_LAYERS + 1][3 * PATCH_SAMPLES];
} bake_scratch;

// The stages. Those that return a bool and take no error are false when out of memory.

// blockers.c
bool blockers_gather(baker *oven);
bool blockers_find_albedos(baker *oven);
bool hit_is_inside_solid(const baker *oven, const ray_packet *rays, size_t ray);

// samples.c
bool samples_find_owners(baker *oven, uint32_t chart);
bool samples_place(const baker *oven, light_patch *patch, bake_scratch *scratch);
void samples_find_occlusion(const baker *oven, light_patch *patch);

// emitters.c
bool emitters_make(baker *oven, clv_light_effort effort, clv_error *error);

// direct.c. The first lists the emitters that may reach a patch, and returns their hash.
uint64_t direct_list_emitters(const baker *oven, const light_patch *patch, bake_scratch *scratch);
bool direct_light_patch(const baker *oven, light_patch *patch, bake_scratch *scratch);
void direct_finish_patch(const baker *oven, light_patch *patch, bake_scratch *scratch);

// bounce.c. The last fills the scratch's light.
bool bounce_lay_out(baker *oven);
void bounce_place_probes(const baker *oven, const light_patch *patch);
void bounce_trace(const baker *oven, const light_patch *patch);
void bounce_gather(const baker *oven, const light_patch *patch, bool is_first);
void bounce_reflect(const baker *oven, const light_patch *patch);
void bounce_spread(const baker *oven, const light_patch *patch, bake_scratch *scratch);

// reuse.c
typedef struct level_changes {
    const baker *earlier; // or NULL, if nothing can be taken over
    box_index boxes;      // of the faces that only one of the two has
} level_changes;

bool reuse_hash_all(baker *oven);
bool reuse_find_changes(level_changes *changes, const baker *oven, const baker *earlier);
const light_patch *reuse_find_twin(const baker *earlier, const light_patch *patch);
bool reuse_keeps_samples(const baker *oven, const level_changes *changes, const light_patch *twin);
bool reuse_keeps_light(const baker *oven, const level_changes *changes, const light_patch *twin,
                       const index_array *reaching);
bool reuse_keeps_hits(const baker *oven, const level_changes *changes);
bool patch_copy_pixels(const baker *oven, light_patch *patch, const light_patch *twin);

#endif
