// A material's stages, and what they come to at a moment.
#ifndef SOURCE_STAGES_H
#define SOURCE_STAGES_H

#include "source/source.h"

// Appends the stages, and gives them to a material that is yet to be added.
bool source_add_stages(clv_source *source, clv_material *material, const clv_stage *stages,
                       size_t count, clv_error *error);

double wave_at(const clv_wave *wave, double time);

static inline clv_uv_step uv_scaling(double across, double down)
{
    return (clv_uv_step){CLV_UV_TRANSFORM, .values = {(float)across, 0, 0, (float)down}};
}

// Whether nothing that was drawn before the stage shows, where it is drawn.
static inline bool stage_replaces(const clv_stage *stage)
{
    return stage->destination == CLV_FACTOR_ZERO && stage->source != CLV_FACTOR_DST_COLOR &&
           stage->source != CLV_FACTOR_ONE_MINUS_DST_COLOR;
}

static inline bool stage_tests_alpha(const clv_stage *stage)
{
    return stage->cutoff > 0 || stage->test != CLV_ALPHA_GREATER;
}

// Sets the material's `blend` and alpha test to what its stages hide. A blend that lets what is
// behind show already stays as it is.
void material_fit_to_stages(clv_material *material, const clv_stage *stages, size_t count);

// Whether they may multiply what is behind by more than 1, or by less than 0.
bool stages_amplify(const clv_stage *stages, size_t count);

// All of a stage's steps as one. With p its coordinates' source, and t the two angles of turbulence
// at a point, coordinate i is dot(rows[i], (p, 1)) + dot(waves[i], (sin t, cos t)).
typedef struct uv_map {
    double rows[2][4], waves[2][4];
} uv_map;

uv_map stage_uv_at(const clv_stage *stage, double time);
void stage_color_at(const clv_stage *stage, double time, float color[4]);

// Which of its frames shows, or 0 if it has none.
uint32_t stage_frame_at(const clv_stage *stage, double time);

#endif
