// The light that comes straight from the emitters, and the stored bytes of a patch.
#include "base/hash.h"
#include "base/lanes.h"
#include "compile/light/baker.h"

#include <float.h>

// A shadow ray stops this far short of its end, so that a lamp may lie on a face.
#define CLEARANCE (4 * RAY_SLACK)

// Keeps the light of a point finite at the point itself.
#define LEAST_DISTANCE 1e-6F

static void find_regions(const baker *oven, const light_patch *patch, uint64_t *seen)
{
    const bake_sight *sight = &oven->input->sight;
    size_t words = bit_words(sight->seen->side);
    memset(seen, 0, words * sizeof *seen);
    uint32_t last = NO_INDEX;
    for (const sample_packet *packet = patch->packets;
         packet < patch->packets + patch->packet_count; packet++) {
        for (size_t i = 0; i < packet->count; i++) {
            uint32_t region =
                sight->region_at(sight->context, in_level(oven, LANE_VECTOR(packet->at, i)));
            if (region == NO_INDEX) {
                memset(seen, 0xff, words * sizeof *seen);
                return;
            }
            for (size_t k = 0; region != last && k < words; k++) {
                seen[k] |= bit_row(sight->seen, region)[k];
            }
            last = region;
        }
    }
}

uint64_t direct_list_emitters(const baker *oven, const light_patch *patch, bake_scratch *scratch)
{
    scratch->reaching.count = 0;
    if (patch->packet_count == 0 || patch_face(oven, patch)->rule->ignores_lamps) {
        return 0;
    }
    if (oven->uses_sight) {
        find_regions(oven, patch, scratch->seen);
    }
    clv_box box = box_of_floats(&patch->box);
    clv_vec3 normal =
        patch->is_flat ? LANE_VECTOR(patch->packets->normals, 0) : (clv_vec3){0, 0, 0};
    double lowest =
        vec3_dot(normal, box_centre(box)) - vec3_dot(vec3_abs(normal), box_half_size(box));
    uint64_t hash = 0;
    for (uint32_t i = 0; i < oven->emitters.count; i++) {
        const emitter *from = &oven->emitters.items[i];
        const clv_lamp *basic = &from->own.basic;
        bool reaches =
            basic->kind == CLV_LAMP_SUN
                ? vec3_dot(normal, basic->direction) <= 0
                : (from->region == NO_INDEX || bit_at(scratch->seen, from->region)) &&
                      (from->own.is_floor || vec3_dot(normal, basic->position) >= lowest) &&
                      box_distance(box, basic->position) < from->reach;
        if (reaches) {
            scratch->reaching.items[scratch->reaching.count++] = i;
            hash = hash_mix(hash, from->hash);
        }
    }
    return hash;
}

static inline void apply_falloff(const emitter *from, const float *distances, float *shares)
{
    float range = (float)from->own.basic.range;
    clv_falloff falloff = from->own.basic.falloff;
    for (size_t i = 0; i < PACKET_RAYS; i += RAY_LANES) {
        float_lanes distance = LANES_AT(distances + i), share;
        if (from->is_area) {
            share = range * range / (range * range + distance * distance);
        } else if (falloff == CLV_FALLOFF_LINEAR) {
            share = 1 - distance / range;
        } else if (falloff == CLV_FALLOFF_INVERSE) {
            share = range / distance;
        } else if (falloff == CLV_FALLOFF_NONE) {
            share = (float_lanes){0} + 1;
        } else {
            share = range / (distance + (falloff == CLV_FALLOFF_SOFTENED ? range : 0));
            share *= share;
        }
        LANES_AT(shares + i) *=
            (float_lanes)((int_lanes)share & (distance < (float)lesser(from->reach, FLT_MAX)));
    }
}

static inline void apply_cone(const emitter *from, const ray_packet *rays, const float *distances,
                              float *shares)
{
    const clv_lamp *basic = &from->own.basic;
    float outer = (float)cos(radians(basic->cone / 2)),
          inner = (float)cos(radians(basic->inner_cone / 2));
    for (size_t i = 0; i < PACKET_RAYS; i++) {
        float cosine = (float)-vec3_dot(basic->direction, LANE_VECTOR(rays->run, i)) / distances[i];
        shares[i] *= from->is_area                             ? fmaxf(cosine, 0)
                     : cosine < outer                          ? 0
                     : basic->inner_cone > 0 && cosine < inner ? (cosine - outer) / (inner - outer)
                                                               : 1;
    }
}

// Sets the rays, and the share of the colour that each would bring. False if none would bring any.
static inline bool aim(const emitter *from, const sample_packet *packet, ray_packet *rays,
                       float *shares)
{
    const clv_lamp *basic = &from->own.basic;
    bool is_sun = basic->kind == CLV_LAMP_SUN;
    float target[3], distances[PACKET_RAYS],
        flatness = from->own.is_floor ? 1 : (float)from->own.flatness;
    vec3_to_floats(is_sun ? vec3_scale(basic->direction, -LONGEST_RAY) : basic->position, target);
    for (int axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < PACKET_RAYS; i += RAY_LANES) {
            LANES_AT(rays->run[axis] + i) =
                target[axis] - LANES_AT(packet->at[axis] + i) * (float)!is_sun;
        }
        for (int end = 0; end < 2; end++) {
            rays->ends.ends[end][axis] = target[axis] + (is_sun ? packet->box.ends[end][axis] : 0);
        }
    }
    for (size_t i = 0; i < PACKET_RAYS; i++) {
        float x = rays->run[0][i], y = rays->run[1][i], z = rays->run[2][i];
        distances[i] = sqrtf(x * x + y * y + z * z) + LEAST_DISTANCE;
        shares[i] =
            (x * packet->normals[0][i] + y * packet->normals[1][i] + z * packet->normals[2][i]) /
            distances[i];
    }
    for (size_t i = 0; i < PACKET_RAYS; i += RAY_LANES) {
        float_lanes cosine = LANES_AT(shares + i);
        LANES_AT(shares + i) = (float_lanes)((int_lanes)(flatness + (1 - flatness) * cosine) &
                                             (cosine >= (from->own.is_floor ? -FLT_MAX : 0)));
    }
    if (!is_sun) {
        apply_falloff(from, distances, shares);
    }
    if (!is_sun && (from->is_area || basic->cone > 0)) {
        apply_cone(from, rays, distances, shares);
    }
    unsigned lit = 0;
    for (size_t i = 0; i < PACKET_RAYS; i += RAY_LANES) {
        int_lanes is_lit =
            (LANES_AT(shares + i) > 0) &
            ((int_lanes){0, 1, 2, 3, 4, 5, 6, 7} + (int32_t)i < (int32_t)packet->count);
        LANES_AT(rays->until + i) =
            (float_lanes)((int_lanes)(1 - CLEARANCE / LANES_AT(distances + i)) & is_lit);
        lit |= lanes_bits(&is_lit);
    }
    return lit != 0;
}

// A sun's ray ends at the first face of the sky, since what lies beyond that is not there for the
// eye.
static inline void end_at_sky(const baker *oven, ray_packet *rays)
{
    if (oven->skies.nodes.count > 0 || oven->plan->sky_is_a_face) {
        rays_find_nearest(&oven->skies, rays);
        for (size_t i = 0; i < PACKET_RAYS; i++) {
            bool is_lost = rays->hits[i] == NO_INDEX && oven->plan->sky_is_a_face;
            rays->until[i] = is_lost ? 0 : rays->until[i] - CLEARANCE;
        }
    }
}

// The factors for a packet's occlusion, which most emitters share.
typedef struct dirt_cache {
    dirt_response response;
    float factors[PACKET_RAYS];
} dirt_cache;

typedef struct packet_job {
    const baker *oven;
    const sample_packet *packet;
    ray_packet rays;
    dirt_cache dirt;
} packet_job;

// Leaves an emitter's light in `rays.passed`. False if there is none.
static inline bool shine(packet_job *job, const emitter *from, uint32_t *likely)
{
    ray_packet *rays = &job->rays;
    float shares[PACKET_RAYS], color[3];
    if (!aim(from, job->packet, rays, shares)) {
        return false;
    }
    if (from->own.dirt.scale != job->dirt.response.scale ||
        from->own.dirt.gain != job->dirt.response.gain) {
        job->dirt.response = from->own.dirt;
        for (size_t i = 0; i < PACKET_RAYS; i++) {
            job->dirt.factors[i] = dirt_factor(from->own.dirt, job->packet->occlusion[i]);
        }
    }
    vec3_to_floats(from->own.basic.color, color);
    for (size_t k = 0; k < 3; k++) {
        for (size_t i = 0; i < PACKET_RAYS; i += RAY_LANES) {
            LANES_AT(rays->passed[k] + i) =
                color[k] * LANES_AT(shares + i) * LANES_AT(job->dirt.factors + i);
        }
    }
    if (!from->own.basic.casts_no_shadow) {
        if (from->own.basic.kind == CLV_LAMP_SUN) {
            end_at_sky(job->oven, rays);
        }
        rays_find_shadows(&job->oven->solids, rays, likely);
    }
    for (size_t k = 0; k < 3; k++) {
        for (size_t i = 0; i < PACKET_RAYS; i += RAY_LANES) {
            LANES_AT(rays->passed[k] + i) = (float_lanes)((int_lanes)LANES_AT(rays->passed[k] + i) &
                                                          (LANES_AT(rays->until + i) > 0));
        }
    }
    return true;
}

// Those of the listed emitters that have one style and one role.
typedef struct emitter_choice {
    const index_array *listed;
    uint32_t style;
    emitter_role role;
    uint32_t *likely;
    uint32_t receiver;
} emitter_choice;

// `bouncing` may be NULL.
static inline void light_packet(const baker *oven, const emitter_choice *choice,
                                const sample_packet *packet, packet_light light,
                                packet_light bouncing)
{
    packet_job job;
    job.oven = oven;
    job.packet = packet;
    job.dirt.response.scale = -1;
    job.dirt.response.gain = 0;
    job.rays.starts = packet->box;
    job.rays.receiver = choice->receiver;
    memcpy(job.rays.from, packet->at, sizeof packet->at);
    for (size_t n = 0; n < choice->listed->count; n++) {
        uint32_t index = choice->listed->items[n];
        const emitter *from = &oven->emitters.items[index];
        if (from->own.style != choice->style || from->role != choice->role ||
            !shine(&job, from, &choice->likely[index])) {
            continue;
        }
        for (size_t i = 0; i < 3 * (size_t)PACKET_RAYS; i += RAY_LANES) {
            size_t k = i / PACKET_RAYS, lane = i % PACKET_RAYS;
            float_lanes added = LANES_AT(job.rays.passed[k] + lane),
                        held = LANES_AT(light[k] + lane);
            if (choice->role == ROLE_FLOOR) {
                LANES_AT(light[k] + lane) = LANES_CHOOSE(added > held, added, held);
            } else {
                LANES_AT(light[k] + lane) = held + added;
            }
            if (bouncing) {
                LANES_AT(bouncing[k] + lane) += added * (float)(1 - from->own.bounce_loss);
            }
        }
    }
}

DEFINE_FASTEST(light_packet,
               (const baker *oven, const emitter_choice *choice, const sample_packet *packet,
                packet_light light, packet_light bouncing),
               (oven, choice, packet, light, bouncing))

static emitter_choice choice_of(const baker *oven, const light_patch *patch, bake_scratch *scratch,
                                uint32_t style, emitter_role role)
{
    return (emitter_choice){&scratch->reaching, style, role, scratch->likely,
                            patch_face(oven, patch)->model};
}

// Applies the emitters of a style to the scratch's light, from one role on.
static void apply_roles(const baker *oven, const light_patch *patch, bake_scratch *scratch,
                        uint32_t style, emitter_role first)
{
    unsigned present = 0;
    for (size_t n = 0; n < scratch->reaching.count; n++) {
        const emitter *from = &oven->emitters.items[scratch->reaching.items[n]];
        present |= (unsigned)(from->own.style == style) << from->role;
    }
    for (emitter_role role = first; role <= ROLE_DARKENING; role++) {
        emitter_choice choice = choice_of(oven, patch, scratch, style, role);
        for (uint32_t i = 0; present >> role & 1 && i < patch->packet_count; i++) {
            light_packet_fastest(oven, &choice, &patch->packets[i], scratch->light[i], NULL);
        }
    }
}

// Samples that no pixel's centre reads are still read under anti-aliasing, and take a neighbour's.
static void fill_unused(const baked_patch *shown, const bool *is_set, uint8_t *pixels)
{
    size_t width = shown->size[0], count = width * shown->size[1];
    for (size_t at = 0; at < count; at++) {
        const size_t beside[] = {at % width > 0 ? at - 1 : at, (at + 1) % width > 0 ? at + 1 : at,
                                 at - width, at + width};
        for (size_t i = 0; !is_set[at] && i < COUNT_OF(beside); i++) {
            if (beside[i] < count && is_set[beside[i]]) {
                memcpy(pixels + 3 * at, pixels + 3 * beside[i], 3);
            }
        }
    }
}

// Light that is too bright keeps its hue. Returns the sum of the bytes.
static uint32_t encode(const baker *oven, const light_patch *patch, const bake_scratch *scratch,
                       uint8_t *pixels)
{
    size_t count = (size_t)patch->shown.size[0] * patch->shown.size[1];
    float exponent = oven->plan->gamma > 0 ? (float)(1 / oven->plan->gamma) : 1;
    bool is_set[PATCH_SAMPLES];
    memset(is_set, false, count);
    memset(pixels, 0, 3 * count);
    uint32_t sum = 0;
    for (size_t p = 0; p < patch->packet_count; p++) {
        for (size_t i = 0; i < patch->packets[p].count; i++) {
            float color[3], most = 1;
            for (size_t k = 0; k < 3; k++) {
                color[k] =
                    scratch->light[p][k][i] > 0 ? scratch->light[p][k][i] / LIGHTMAP_GAIN : 0;
                color[k] = exponent == 1 ? color[k] : powf(color[k], exponent);
                most = color[k] > most ? color[k] : most;
            }
            size_t at = patch->packets[p].places[i];
            is_set[at] = true;
            for (size_t k = 0; k < 3; k++) {
                sum += pixels[3 * at + k] = color_byte(color[k] / most);
            }
        }
    }
    fill_unused(&patch->shown, is_set, pixels);
    return sum;
}

// Keeps the brightest styles, in the layers after the first.
static void add_styles(const baker *oven, light_patch *patch, bake_scratch *scratch)
{
    baked_patch *shown = &patch->shown;
    uint32_t sums[MOST_LIGHT_LAYERS] = {0};
    uint8_t *spare = scratch->layers[MOST_LIGHT_LAYERS];
    for (uint32_t n = 0, style = STEADY_STYLE; n < scratch->reaching.count; n++) {
        if (oven->emitters.items[scratch->reaching.items[n]].own.style == style) {
            continue;
        }
        style = oven->emitters.items[scratch->reaching.items[n]].own.style;
        memset(scratch->light, 0, patch->packet_count * sizeof *scratch->light);
        apply_roles(oven, patch, scratch, style, ROLE_ADDING);
        uint32_t sum = encode(oven, patch, scratch, spare), dimmest = 1;
        for (uint32_t i = 2; i < MOST_LIGHT_LAYERS; i++) {
            dimmest = sums[i] < sums[dimmest] ? i : dimmest;
        }
        patch->has_lost_styles |= sum > 0 && sums[dimmest] > 0;
        if (sum > sums[dimmest]) {
            shown->layer_count += sums[dimmest] == 0;
            shown->styles[dimmest] = style;
            sums[dimmest] = sum;
            memcpy(scratch->layers[dimmest], spare, 3 * (size_t)shown->size[0] * shown->size[1]);
        }
    }
}

bool direct_light_patch(const baker *oven, light_patch *patch, bake_scratch *scratch)
{
    emitter_choice choice = choice_of(oven, patch, scratch, STEADY_STYLE, ROLE_ADDING);
    for (sample_packet *packet = patch->packets; packet < patch->packets + patch->packet_count;
         packet++) {
        memset(packet->direct, 0, sizeof packet->direct);
        memset(packet->bouncing, 0, sizeof packet->bouncing);
        light_packet_fastest(oven, &choice, packet, packet->direct, packet->bouncing);
    }
    patch->shown.layer_count = 1;
    patch->has_lost_styles = false;
    add_styles(oven, patch, scratch);
    size_t size = 3 * (size_t)patch->shown.size[0] * patch->shown.size[1];
    heap_free(oven->heap, patch->pixels);
    patch->pixels = heap_take(oven->heap, patch->shown.layer_count * size);
    for (size_t i = 1; patch->pixels && i < patch->shown.layer_count; i++) {
        memcpy(patch->pixels + i * size, scratch->layers[i], size);
    }
    return patch->pixels != NULL;
}

void direct_finish_patch(const baker *oven, light_patch *patch, bake_scratch *scratch)
{
    const light_plan *plan = oven->plan;
    clv_vec3 own_floor = patch_face(oven, patch)->rule->floor;
    bool has_own = vec3_length(own_floor) > vec3_length(plan->floor);
    for (size_t p = 0; p < patch->packet_count; p++) {
        const sample_packet *packet = &patch->packets[p];
        for (size_t i = 0; i < packet->count; i++) {
            float occlusion = packet->occlusion[i];
            clv_vec3 sum =
                vec3_add_scaled(LANE_VECTOR(packet->direct, i), LANE_VECTOR(scratch->light[p], i),
                                dirt_factor(plan->bounce_dirt, occlusion));
            sum = vec3_add_scaled(sum, plan->basic.ambient, 1 - occlusion);
            lane_set(scratch->light[p], i,
                     vec3_max(sum, vec3_scale(has_own ? own_floor : plan->floor,
                                              dirt_factor(plan->floor_dirt, occlusion))));
        }
    }
    if (oven->has_late_emitters) {
        direct_list_emitters(oven, patch, scratch);
        apply_roles(oven, patch, scratch, STEADY_STYLE, ROLE_FLOOR);
    }
    encode(oven, patch, scratch, patch->pixels);
}
