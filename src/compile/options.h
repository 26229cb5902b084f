// What the stages of the compiler are told: a tree's purpose, and the caller's options.
#ifndef COMPILE_OPTIONS_H
#define COMPILE_OPTIONS_H

#include "base/progress.h"
#include "level/tree.h"

typedef enum tree_purpose {
    TREE_FOR_DRAWING,
    TREE_FOR_CELLS, // of the polygons alone, and with plane nodes only, so that it divides space
} tree_purpose;

// A meter for the callback in `options`, which may be NULL.
static inline progress tree_options_meter(const clv_tree_options *options)
{
    return options ? (progress){.callback = options->progress, .context = options->progress_context}
                   : (progress){0};
}

// The options for a job that is the meter's next stage, up to the share `end`.
static inline clv_tree_options tree_options_for_stage(const clv_tree_options *given,
                                                      progress *meter, double end)
{
    clv_tree_options options = given ? *given : (clv_tree_options){0};
    progress_begin_stage(meter, end);
    options.progress = meter->callback ? progress_relay : NULL;
    options.progress_context = meter;
    return options;
}

#endif
