// What a game pays to draw a level, at each place where a player may stand.
#ifndef CHECK_HEAT_H
#define CHECK_HEAT_H

#include "check/verdict.h"
#include "level/level.h"

enum {
    MOST_MEASURES = 3,
    WORST_PLACES = 5, // that are reported for each measure
};

// What is counted, and how much of it the game takes, or 0.
typedef struct heat_measure {
    const char *name;
    int limit;
} heat_measure;

typedef struct heat_sample {
    clv_vec3 feet;
    clv_box area;
    int values[MOST_MEASURES];     // the most in any direction
    double degrees[MOST_MEASURES]; // in which that is
} heat_sample;

// A zeroed one has no measures. The first measure is the one that is drawn.
typedef struct heat_map {
    const heat_measure *measures;
    size_t measure_count;
    ARRAY(heat_sample) samples;
    int most; // of the first measure
} heat_map;

// The ground that a sample stands for, counter-clockwise from above.
void heat_square(const heat_sample *sample, clv_vec3 corners[4]);

// Doom's visplanes, drawsegs and solidsegs. It takes the starts and then the ground: all of it in
// many directions, or else some of it in a few.
heat_map heat_of_frames(const struct frame_meter *meter, const game_rules *rules,
                        const ground_array *ground, bool is_thorough,
                        const clv_tree_options *options);

// The faces in the PVS. The level needs its cells.
bool heat_of_faces(heat_map *made, const clv_level *level, const ground_array *ground,
                   clv_visibility effort, const clv_tree_options *options, clv_error *error);

// Gives the samples that are highest in a measure, from the top, no two of which are near each
// other.
size_t heat_worst(const heat_map *heat, size_t measure, const heat_sample **worst, size_t most);

// From violet to yellow, which is the limit or, without one, the most. Past the limit it is red.
uint32_t heat_color(const heat_map *heat, int value);

#endif
