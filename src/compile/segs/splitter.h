// Choosing the cut that divides a set of pieces of lines.
#ifndef COMPILE_SEGS_SPLITTER_H
#define COMPILE_SEGS_SPLITTER_H

#include "compile/segs/seg_tree.h"

// Part of a line. Both sides of a two-sided line travel as one piece until a cut runs along them.
typedef struct piece {
    plan_point ends[2];
    float x[2], y[2]; // the same, for scoring
    uint32_t side;    // the one on its right
    int32_t split_cost;
    int32_t gain;  // of a cut along it; 0 once nothing is behind it, when it is no candidate
    int32_t sides; // 0, 1 or 2
} piece;

typedef struct scored_cut {
    cut_line line;
    float cost;
} scored_cut;

typedef struct cut_chooser {
    const sided_lines *lines;
    size_t candidates; // lines to try at a node
    index_array open;
    ARRAY(struct sweep_step) steps;
} cut_chooser;

// The whole of a line, which must have a length.
piece piece_of_line(const sided_lines *lines, uint32_t line);

// Makes a piece into one side of itself, which lies along a cut.
piece piece_spent(const sided_lines *lines, piece whole, bool is_reversed);

static inline void piece_move_end(piece *part, int end, plan_point point)
{
    part->ends[end] = point;
    part->x[end] = (float)point.x;
    part->y[end] = (float)point.y;
}

// Whether any seg is behind the cut, by the exact test. If not, the pieces along the cut are never
// candidates again.
bool cut_divides(cut_line cut, piece *pieces, size_t count);

// Gives up to `*count` different cuts, the best first, each with segs on both sides. Sets `*count`
// to 0 if the pieces are convex. The choice depends on the pieces alone. False when out of memory.
bool choose_cuts(cut_chooser *chooser, piece *pieces, size_t piece_count, scored_cut *cuts,
                 size_t *count);

void cut_chooser_free(cut_chooser *chooser);

#endif
