// Compiling a .map file into a level that Quake plays.
#ifndef FORMATS_QUAKE_COMPILE_COMPILE_H
#define FORMATS_QUAKE_COMPILE_COMPILE_H

#include "compile/models/clusters.h"
#include "formats/quake/compile/model.h"
#include "level/level.h"

typedef struct face_lighting {
    uint8_t styles[MOST_LIGHT_LAYERS];
    uint32_t first_sample; // or NO_INDEX
} face_lighting;

typedef struct level_light {
    ARRAY(face_lighting) faces; // of all the models in turn, or none
    ARRAY(uint8_t) colors;      // RGB
} level_light;

typedef struct game_level {
    const map_project *project;
    clv_level level; // for its cells, its leak and its warnings
    game_model *models;
    size_t model_count;
    cluster_set clusters; // of a sealed level
    bit_table seen;       // has no side until the visibility is found
    level_light light;
} game_level;

// The project must outlive the level, which is to be freed even if this fails.
bool game_level_build(game_level *made, const map_project *project, const clv_tree_options *options,
                      clv_error *error);
void game_level_free(game_level *made);

// Only a sealed level has clusters, and so a PVS.
static inline bool game_level_is_sealed(const game_level *made)
{
    const clv_cells *cells = made->level.cells;
    return !cells->leak.entity && !cells->has_no_seed &&
           made->project->source->brushwork.seeds.count > 0;
}

bool game_level_find_visibility(game_level *made, clv_visibility effort,
                                const clv_tree_options *options, clv_error *error);

// It uses the PVS if that has been found. A map with no lights gets none.
bool game_level_bake(game_level *made, clv_light_effort effort, const clv_tree_options *options,
                     clv_error *error);

// A .lit file, or NULL if all the light is grey.
GByteArray *game_level_colors(const game_level *made);

// The text of a PRT2 file, from which editors show the portals.
GString *game_level_portal_text(const game_level *made);

#endif
