// Bounced light varies slowly, so it is gathered at probes on a coarser grid, and blended between
// them. A probe's rays are spread by their cosine, so what arrives is the mean of what leaves the
// places that they meet. Those are kept, and every bounce after the first only adds up numbers.
#include "compile/light/baker.h"

enum {
    PROBE_STEP = 4, // in samples, at most
    USUAL_PROBE_RAYS = 256,
    FULL_WEIGHT = UINT8_MAX,
    MOST_HITS = 1 << 28,
};

// A place among the probes along one side of a patch.
static double probe_place(const light_patch *patch, int axis, double sample)
{
    uint32_t last = patch->probes[axis] - 1;
    return last == 0 ? 0 : clamp(sample * last / (patch->shown.size[axis] - 1), 0, last);
}

static uint32_t nearest_probe(const light_patch *patch, double column, double row)
{
    return patch->first_probe + (uint32_t)(probe_place(patch, 1, row) + 0.5) * patch->probes[0] +
           (uint32_t)(probe_place(patch, 0, column) + 0.5);
}

bool bounce_lay_out(baker *oven)
{
    uint32_t count = 0;
    for (light_patch *patch = oven->patches.items;
         patch < oven->patches.items + oven->patches.count; patch++) {
        for (int k = 0; k < 2; k++) {
            uint32_t steps = patch->shown.size[k] - 1;
            patch->probes[k] =
                steps <= PROBE_STEP / 2 ? 1 : (steps + PROBE_STEP - 1) / PROBE_STEP + 1;
        }
        patch->first_probe = count;
        count += patch->probes[0] * patch->probes[1];
    }
    oven->probe_rays = oven->plan->bounce_rays > 0 ? oven->plan->bounce_rays : USUAL_PROBE_RAYS;
    oven->probe_rays = (uint32_t)lesser(oven->probe_rays, (double)MOST_HITS / (count + 1));
    bool done = blockers_find_albedos(oven) && ARRAY_RESIZE(oven->probes, count) &&
                ARRAY_RESIZE(oven->probe_runs, oven->probe_rays) &&
                ARRAY_RESIZE(oven->hits, (size_t)count * oven->probe_rays);
    for (uint32_t k = 0; done && k < oven->probe_rays; k++) {
        oven->probe_runs.items[k] = vec3_scale(
            spiral_ray(vec3_axis(2), sqrt(1 - (k + 0.5) / oven->probe_rays), k), LONGEST_RAY);
    }
    return done;
}

static clv_vec3 albedo_at(const baker *oven, const light_patch *patch, uint32_t sample)
{
    const baked_patch *shown = &patch->shown;
    uint32_t place = patch->packets[sample / PACKET_RAYS].places[sample % PACKET_RAYS];
    uint32_t face = oven->owners.items[oven->first_owners.items[shown->chart] +
                                       (size_t)(shown->corner[1] + place / shown->size[0]) *
                                           oven->input->charts.items[shown->chart].size[0] +
                                       shown->corner[0] + place % shown->size[0]];
    return oven->input->faces.items[face].rule->absorbs
               ? (clv_vec3){0, 0, 0}
               : oven->albedos.items[oven->input->mesh.polygons.items[face].material];
}

// Each probe stands on the nearest sample, and sends on the mean light of those round it.
void bounce_place_probes(const baker *oven, const light_patch *patch)
{
    light_probe *probes = oven->probes.items + patch->first_probe;
    uint32_t count = patch->probes[0] * patch->probes[1];
    double gaps[PATCH_SAMPLES / 4], members[PATCH_SAMPLES / 4];
    for (uint32_t i = 0; i < count; i++) {
        probes[i] = (light_probe){.sample = NO_INDEX};
        gaps[i] = HUGE_VAL;
        members[i] = 0;
    }
    for (uint32_t sample = 0; sample < patch->packet_count * PACKET_RAYS; sample++) {
        const sample_packet *packet = &patch->packets[sample / PACKET_RAYS];
        uint32_t lane = sample % PACKET_RAYS, width = patch->shown.size[0];
        if (lane >= packet->count) {
            break;
        }
        const uint32_t place[] = {packet->places[lane] % width, packet->places[lane] / width};
        uint32_t own = nearest_probe(patch, place[0], place[1]) - patch->first_probe;
        double gap = 0;
        for (int k = 0; k < 2; k++) {
            double along = patch->probes[k] > 1
                               ? probe_place(patch, k, place[k])
                               : (place[k] - (patch->shown.size[k] - 1) / 2.0) / PROBE_STEP;
            gap += fabs(along - round(along));
        }
        probes[own].sample = gap < gaps[own] ? sample : probes[own].sample;
        gaps[own] = lesser(gap, gaps[own]);
        members[own]++;
        for (int k = 0; k < 3; k++) {
            probes[own].arriving[k] += packet->bouncing[k][lane];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        vec3_to_floats(vec3_scale(vec3_from_floats(probes[i].arriving), 1 / greater(members[i], 1)),
                       probes[i].arriving);
    }
}

static gathered_hit hit_of(const baker *oven, const ray_packet *rays)
{
    const bake_input *input = oven->input;
    const blocker *met =
        rays->hits[0] == NO_INDEX ? NULL : &oven->solids.blockers.items[rays->hits[0]];
    uint32_t index = met ? input->faces.items[met->face].chart : NO_INDEX;
    if (index == NO_INDEX) {
        return (gathered_hit){0, 0};
    }
    clv_vec3 run = LANE_VECTOR(rays->run, 0);
    if (vec3_dot(vec3_from_floats(met->plane), run) > 0 &&
        (++index == input->charts.count || !input->charts.items[index].is_back)) {
        return (gathered_hit){0, 0};
    }
    const light_chart *chart = &input->charts.items[index];
    clv_vec3 point =
        in_level(oven, vec3_add_scaled(LANE_VECTOR(rays->from, 0), run, rays->until[0]));
    uint32_t place[2];
    for (int k = 0; k < 2; k++) {
        place[k] =
            (uint32_t)clamp(vec3_dot(chart->rows[k].axis, point) + chart->rows[k].offset + 0.5, 0,
                            chart->size[k] - 1);
    }
    const light_patch *patch =
        &oven->patches
             .items[oven->first_patches.items[index] +
                    place[1] / PATCH_SIDE * ((chart->size[0] + PATCH_SIDE - 1) / PATCH_SIDE) +
                    place[0] / PATCH_SIDE];
    double distance = rays->until[0] * LONGEST_RAY * oven->radius, near = oven->plan->bounce_near;
    double weight = distance < near ? distance * distance / (near * near) : 1;
    return (gathered_hit){nearest_probe(patch, place[0] % PATCH_SIDE, place[1] % PATCH_SIDE) &
                              0xffffff,
                          color_byte(weight)};
}

// A probe's rays diverge too much to share a shaft.
void bounce_trace(const baker *oven, const light_patch *patch)
{
    ray_packet rays = {.receiver = patch_face(oven, patch)->model};
    for (uint32_t i = patch->first_probe;
         i < patch->first_probe + patch->probes[0] * patch->probes[1]; i++) {
        uint32_t sample = oven->probes.items[i].sample;
        gathered_hit *hits = oven->hits.items + (size_t)i * oven->probe_rays;
        if (sample == NO_INDEX || patch_face(oven, patch)->rule->ignores_lamps) {
            memset(hits, 0, oven->probe_rays * sizeof *hits);
            continue;
        }
        const sample_packet *packet = &patch->packets[sample / PACKET_RAYS];
        clv_vec3 start = LANE_VECTOR(packet->at, sample % PACKET_RAYS);
        transform turn = {.z = LANE_VECTOR(packet->normals, sample % PACKET_RAYS)};
        turn.x = vec3_normalize(vec3_perpendicular(turn.z));
        turn.y = vec3_cross(turn.z, turn.x);
        lane_set(rays.from, 0, start);
        for (uint32_t k = 0; k < oven->probe_rays; k++) {
            clv_vec3 run = transform_direction(&turn, oven->probe_runs.items[k]);
            lane_set(rays.run, 0, run);
            rays.until[0] = 1;
            for (int end = 0; end < 2; end++) {
                vec3_to_floats(start, rays.starts.ends[end]);
                vec3_to_floats(vec3_add(start, run), rays.ends.ends[end]);
            }
            rays_find_nearest(&oven->solids, &rays);
            hits[k] = hit_of(oven, &rays);
        }
    }
}

void bounce_reflect(const baker *oven, const light_patch *patch)
{
    light_probe *probe = oven->probes.items + patch->first_probe;
    for (light_probe *end = probe + (size_t)patch->probes[0] * patch->probes[1]; probe < end;
         probe++) {
        if (probe->sample != NO_INDEX) {
            vec3_to_floats(color_product(vec3_from_floats(probe->arriving),
                                         albedo_at(oven, patch, probe->sample)),
                           probe->leaving);
        }
    }
}

void bounce_gather(const baker *oven, const light_patch *patch, bool is_first)
{
    float scale = (float)((is_first ? 1 + oven->plan->bounce_boost : 1) /
                          (FULL_WEIGHT * (double)oven->probe_rays));
    for (uint32_t i = patch->first_probe;
         i < patch->first_probe + patch->probes[0] * patch->probes[1]; i++) {
        float sum[3] = {0};
        const gathered_hit *hit = oven->hits.items + (size_t)i * oven->probe_rays;
        for (const gathered_hit *end = hit + oven->probe_rays; hit < end; hit++) {
            for (int k = 0; k < 3; k++) {
                sum[k] += (float)hit->weight * oven->probes.items[hit->probe].leaving[k];
            }
        }
        for (int k = 0; k < 3; k++) {
            oven->probes.items[i].total[k] += oven->probes.items[i].arriving[k] = sum[k] * scale;
        }
    }
}

// Adds one of the four probes round each sample, unless a wall stands between the two.
static void add_corner(const baker *oven, const light_patch *patch, const sample_packet *packet,
                       uint32_t corner, packet_light light, float *weights)
{
    ray_packet rays = {.starts = packet->box, .receiver = patch_face(oven, patch)->model};
    const light_probe *probes[PACKET_RAYS];
    float shares[PACKET_RAYS];
    memcpy(rays.from, packet->at, sizeof rays.from);
    for (size_t i = 0; i < packet->count; i++) {
        const uint32_t place[] = {packet->places[i] % patch->shown.size[0],
                                  packet->places[i] / patch->shown.size[0]};
        uint32_t cell[2];
        shares[i] = 1;
        for (int k = 0; k < 2; k++) {
            double along = probe_place(patch, k, place[k]);
            cell[k] = (uint32_t)lesser(floor(along) + (corner >> k & 1), patch->probes[k] - 1);
            // No weight is quite 0, so that a sample beside a hidden probe still has the others.
            shares[i] *= (float)greater(
                corner >> k & 1 ? along - floor(along) : 1 - along + floor(along), 1e-3);
        }
        probes[i] = &oven->probes.items[patch->first_probe + cell[1] * patch->probes[0] + cell[0]];
        uint32_t sample = probes[i]->sample;
        if (sample != NO_INDEX) {
            lane_set(
                rays.run, i,
                vec3_sub(LANE_VECTOR(patch->packets[sample / PACKET_RAYS].at, sample % PACKET_RAYS),
                         LANE_VECTOR(packet->at, i)));
            rays.until[i] = 1;
        }
    }
    // On a curve, the line between the two runs under the surface.
    if (patch->is_flat) {
        rays_measure(&rays);
        rays_find_shadows(&oven->solids, &rays, &(uint32_t){NO_INDEX});
    }
    for (size_t i = 0; i < packet->count; i++) {
        if (rays.until[i] > 0) {
            weights[i] += shares[i];
            lane_set(light, i,
                     vec3_add_scaled(LANE_VECTOR(light, i), vec3_from_floats(probes[i]->total),
                                     shares[i]));
        }
    }
}

void bounce_spread(const baker *oven, const light_patch *patch, bake_scratch *scratch)
{
    for (size_t p = 0; p < patch->packet_count; p++) {
        float weights[PACKET_RAYS] = {0};
        for (uint32_t corner = 0; corner < 4; corner++) {
            if ((patch->probes[0] > 1 || !(corner & 1)) &&
                (patch->probes[1] > 1 || !(corner & 2))) {
                add_corner(oven, patch, &patch->packets[p], corner, scratch->light[p], weights);
            }
        }
        for (size_t i = 0; i < patch->packets[p].count; i++) {
            lane_set(
                scratch->light[p], i,
                vec3_scale(LANE_VECTOR(scratch->light[p], i), weights[i] > 0 ? 1 / weights[i] : 0));
        }
    }
}
