// What a source says about the light that is to be baked. It is more than the public structs hold,
// since games' tools have many rules that only make a level look as its author saw it.
#ifndef SOURCE_LAMPS_H
#define SOURCE_LAMPS_H

#include "source/warnings.h"

#include <cleave/light.h>

// For the light that never changes. A lamp of any other style has a layer of its own.
#define STEADY_STYLE 0U

// A sample that is occluded by a share o keeps 1 - scale x o ^ gain of its light.
typedef struct dirt_response {
    double scale, gain;
} dirt_response;

typedef struct lamp {
    clv_lamp basic;
    double flatness; // the share of its light that does not depend on the angle at which it falls
    dirt_response dirt;
    double bounce_loss; // the share that is not bounced
    bool is_floor;      // it only raises what is darker to its own colour
    uint32_t style;
    uint32_t copies; // over its spread, or 0 for the usual number
    uint32_t line;

    // A sky whose rays are even in elevation, up to so many degrees, and not over its area.
    double highest_ray;
    // A surface that has copies of a point this far apart and this far off it, and no true area.
    double spacing, stand_off;
} lamp;

typedef enum shadow_reach {
    SHADOW_ON_ALL,
    SHADOW_ON_WORLD,
    SHADOW_ON_ITSELF,
    SHADOW_ON_NOTHING,
} shadow_reach;

// For a run of brushes. A zeroed one is for everything else.
typedef struct light_rule {
    uint32_t first_brush, brush_count;
    shadow_reach shadow;
    double smooth_angle; // in degrees: faces that meet at less are shaded as one curve
    clv_vec3 floor;      // the least light
    bool ignores_lamps, ignores_dirt, absorbs;
} light_rule;

typedef struct light_plan {
    bool is_wanted;
    clv_baking basic;
    ARRAY(lamp) lamps;
    ARRAY(light_rule) rules;       // in the order of their brushes
    ARRAY(const char *) patterns;  // for each style, as in flicker.h; they outlive the source
    ARRAY(const char *) receivers; // the names of the materials that get lightmaps, or none for all
    warning_list warnings;         // which are given only when the light is baked

    double lift; // of samples off their surface, or 0 to suit the texel
    clv_vec3 floor;
    dirt_response floor_dirt, bounce_dirt;
    double dirt_angle;    // from the normal, up to which occlusion is sought; 0 for the usual
    double gamma;         // of the stored light, or 0 for 1
    bool sky_is_a_face;   // so that a ray which meets nothing gets no sun
    uint32_t bounce_rays; // or 0 for the usual number
    // These bend the first bounce away from physics: a factor that is added to 1, the share of
    // mid-grey in each surface's colour, and the distance within which a surface counts for less.
    double bounce_boost, bounce_grey, bounce_near;
} light_plan;

static inline light_plan light_plan_empty(const clv_allocator *heap)
{
    return (light_plan){.lamps.heap = heap,
                        .rules.heap = heap,
                        .patterns.heap = heap,
                        .receivers.heap = heap,
                        .warnings = warnings_empty(heap)};
}

void light_plan_free(light_plan *plan);

// Never NULL.
const light_rule *light_rule_of_brush(const light_plan *plan, uint32_t brush_index);

#endif
