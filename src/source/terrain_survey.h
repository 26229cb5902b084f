// Places on a level's ground: its height, and the coordinates that its elevation file uses.
//
// A survey point is an easting and a northing, or a longitude and a latitude, and a height as the
// file gives it. These work before the source is finished.
#ifndef SOURCE_TERRAIN_SURVEY_H
#define SOURCE_TERRAIN_SURVEY_H

#include "source/source.h"

#define NO_SURVEY "the level has no terrain from a file that says where it lies"

// Each converts by the nearest of the terrains that have a survey, and is false if none has.
bool source_to_survey(const clv_source *source, clv_vec3 point, clv_vec3 *surveyed);
bool source_from_survey(const clv_source *source, clv_vec3 surveyed, clv_vec3 *point);

// The z of the highest terrain above or below the point. NaN if there is none.
double source_ground_at(const clv_source *source, clv_vec3 point);

#endif
