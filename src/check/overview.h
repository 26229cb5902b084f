// An overview of a level to print: its floors and walls from above, with its doors, its things and
// the way to its exit.
#ifndef CHECK_OVERVIEW_H
#define CHECK_OVERVIEW_H

#include "check/report.h"
#include "formats/svg/drawing.h"

// What is drawn of a report, in an overview or over a picture.
typedef struct annotation_request {
    bool shows_problems, shows_heat;
    bool has_cut; // an overview leaves out all that is above this height
    double cut;
} annotation_request;

// Their colours, as 0xRRGGBB.
uint32_t color_of_figure(const game_rules *rules, const map_figure *thing);
uint32_t color_of_problem(const problem *found);

enum {
    EXIT_WAY_COLOR = 0x12a150
};

// The level needs its tree. `made` has its size, and is otherwise zeroed.
void overview_draw(flat_drawing *made, const char *title, const clv_level *level,
                   const level_report *report, annotation_request asked);

#endif
