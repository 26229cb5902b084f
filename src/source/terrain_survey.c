#include "source/terrain_survey.h"

static grid_point grid_point_of_survey(const terrain *ground, clv_vec3 surveyed)
{
    const terrain_survey *survey = &ground->survey;
    return (grid_point){(surveyed.y - survey->first[1]) / survey->step[1],
                        (surveyed.x - survey->first[0]) / survey->step[0]};
}

// NULL if no terrain has a survey.
static const terrain *nearest_surveyed(const clv_source *source, clv_vec3 point,
                                       grid_point (*locate)(const terrain *, clv_vec3))
{
    const terrain *nearest = NULL;
    double least = 0;
    for (size_t i = 0; i < source->terrains.count; i++) {
        const terrain *ground = &source->terrains.items[i];
        if (!survey_is_given(&ground->survey)) {
            continue;
        }
        grid_point at = locate(ground, point);
        double distance =
            hypot((at.row - clamp(at.row, 0, ground->rows)) * ground->scale.y,
                  (at.column - clamp(at.column, 0, ground->columns)) * ground->scale.x);
        if (!nearest || distance < least) {
            nearest = ground;
            least = distance;
        }
    }
    return nearest;
}

bool source_to_survey(const clv_source *source, clv_vec3 point, clv_vec3 *surveyed)
{
    const terrain *ground = nearest_surveyed(source, point, terrain_grid_point);
    if (ground) {
        grid_point at = terrain_grid_point(ground, point);
        *surveyed =
            (clv_vec3){ground->survey.first[0] + at.column * ground->survey.step[0],
                       ground->survey.first[1] + at.row * ground->survey.step[1],
                       (point.z - ground->origin.z) / (ground->scale.z != 0 ? ground->scale.z : 1)};
    }
    return ground != NULL;
}

bool source_from_survey(const clv_source *source, clv_vec3 surveyed, clv_vec3 *point)
{
    const terrain *ground = nearest_surveyed(source, surveyed, grid_point_of_survey);
    if (ground) {
        grid_point at = grid_point_of_survey(ground, surveyed);
        *point = vec3_add(ground->origin,
                          (clv_vec3){at.column * ground->scale.x, -at.row * ground->scale.y,
                                     surveyed.z * ground->scale.z});
    }
    return ground != NULL;
}

double source_ground_at(const clv_source *source, clv_vec3 point)
{
    double highest = NAN;
    for (size_t i = 0; i < source->terrains.count; i++) {
        highest = fmax(highest, terrain_surface_at(&source->terrains.items[i], point));
    }
    return highest;
}
