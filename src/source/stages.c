#include "source/stages.h"

#include "base/hash.h"

// A stretch to nothing would give coordinates without end.
#define LEAST_STRETCH 1e-4

bool source_add_stages(clv_source *source, clv_material *material, const clv_stage *stages,
                       size_t count, clv_error *error)
{
    material->first_stage = count > 0 ? (uint32_t)source->stages.count : 0;
    material->stage_count = (uint32_t)count;
    return ARRAY_APPEND(source->stages, stages, count) || FAIL_MEMORY(error);
}

// From -1 to 1.
static double noise_at(double step)
{
    return ldexp((double)(hash_double(1, step) >> 11), -52) - 1;
}

double wave_at(const clv_wave *wave, double time)
{
    double turns = wave->phase + wave->frequency * time, step = floor(turns), part = turns - step;
    double value = 0;
    switch (wave->shape) {
    case CLV_WAVE_SINE:
        value = sin(radians(360 * part));
        break;
    case CLV_WAVE_TRIANGLE:
        value = part < 0.25 ? 4 * part : part < 0.75 ? 2 - 4 * part : 4 * part - 4;
        break;
    case CLV_WAVE_SQUARE:
        value = part < 0.5 ? 1 : -1;
        break;
    case CLV_WAVE_SAWTOOTH:
        value = part;
        break;
    case CLV_WAVE_INVERSE_SAWTOOTH:
        value = 1 - part;
        break;
    case CLV_WAVE_NOISE:
        value = noise_at(step) * (1 - part) + noise_at(step + 1) * part;
        break;
    default:
        return 1;
    }
    return wave->base + wave->amplitude * value;
}

void material_fit_to_stages(clv_material *material, const clv_stage *stages, size_t count)
{
    bool is_opaque = false, is_cut_out = count > 0 && stage_replaces(stages);
    for (size_t i = 0; i < count; i++) {
        is_opaque |=
            stage_replaces(&stages[i]) && !stage_tests_alpha(&stages[i]) && !stages[i].is_masked;
        is_cut_out &= i == 0 || stages[i].is_masked;
    }
    if (is_opaque || is_cut_out) {
        material->blend = CLV_BLEND_OPAQUE;
        material->cutoff = is_opaque ? 0 : stages->cutoff;
        material->test = is_opaque ? CLV_ALPHA_GREATER : stages->test;
    } else if (material->blend == CLV_BLEND_OPAQUE) {
        material->blend = CLV_BLEND_ALPHA;
    }
}

bool stages_amplify(const clv_stage *stages, size_t count)
{
    bool amplifies = false;
    for (const clv_stage *stage = stages; stage < stages + count; stage++) {
        amplifies |=
            stage->source == CLV_FACTOR_ONE_MINUS_DST_COLOR ||
            (stage->source == CLV_FACTOR_DST_COLOR && stage->destination != CLV_FACTOR_ZERO &&
             stage->destination != CLV_FACTOR_ONE_MINUS_SRC_COLOR);
    }
    return amplifies;
}

// `by` is as the values of CLV_UV_TRANSFORM.
static void transform_map(uv_map *map, const double by[6])
{
    uv_map old = *map;
    for (size_t i = 0; i < 2; i++) {
        for (size_t k = 0; k < 4; k++) {
            map->rows[i][k] = by[i] * old.rows[0][k] + by[2 + i] * old.rows[1][k];
            map->waves[i][k] = by[i] * old.waves[0][k] + by[2 + i] * old.waves[1][k];
        }
        map->rows[i][3] += by[4 + i];
    }
}

static void turn_about_middle(uv_map *map, double cosine, double sine)
{
    transform_map(map, (double[]){cosine, sine, -sine, cosine, (1 - cosine + sine) / 2,
                                  (1 - cosine - sine) / 2});
}

static void take_step(uv_map *map, const clv_uv_step *step, double time)
{
    const float *values = step->values;
    if (step->kind == CLV_UV_TRANSFORM) {
        transform_map(map,
                      (double[]){values[0], values[1], values[2], values[3], values[4], values[5]});
    } else if (step->kind == CLV_UV_SCROLL) {
        for (size_t i = 0; i < 2; i++) {
            map->rows[i][3] += values[i] * time - floor(values[i] * time);
        }
    } else if (step->kind == CLV_UV_ROTATE) {
        double angle = radians(-values[0] * time);
        turn_about_middle(map, cos(angle), sin(angle));
    } else if (step->kind == CLV_UV_STRETCH) {
        double size = wave_at(&step->wave, time);
        turn_about_middle(map, 1 / copysign(greater(fabs(size), LEAST_STRETCH), size), 0);
    } else if (step->kind == CLV_UV_TURBULENCE) {
        // sin(t + angle) = sin t cos angle + cos t sin angle, so any number of these add up.
        double angle = radians(360 * (step->wave.phase + step->wave.frequency * time));
        for (size_t i = 0; i < 2; i++) {
            map->waves[i][i] += step->wave.amplitude * cos(angle);
            map->waves[i][2 + i] += step->wave.amplitude * sin(angle);
        }
    }
}

uv_map stage_uv_at(const clv_stage *stage, double time)
{
    uv_map map = {.rows = {{1, 0, 0, 0}, {0, 1, 0, 0}}};
    for (size_t i = 0; stage->coordinates == CLV_COORDINATES_POSITION && i < 6; i++) {
        map.rows[i / 3][i % 3] = stage->axes[i / 3][i % 3];
    }
    for (size_t i = 0; i < CLV_UV_STEPS; i++) {
        take_step(&map, &stage->steps[i], time);
    }
    return map;
}

void stage_color_at(const clv_stage *stage, double time, float color[4])
{
    double level = clamp(wave_at(&stage->color_wave, time), 0, 1);
    for (size_t k = 0; k < 3; k++) {
        color[k] = (float)(stage->color[k] * level);
    }
    color[3] = (float)(stage->opacity * clamp(wave_at(&stage->opacity_wave, time), 0, 1));
}

uint32_t stage_frame_at(const clv_stage *stage, double time)
{
    return stage->frame_count > 1 && stage->frame_seconds > 0
               ? frame_shown_at(stage->frame_count, stage->frame_seconds, time)
               : 0;
}
