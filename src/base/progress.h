// Reporting a job's progress to the caller's callback, stage by stage. For one thread at a time.
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <cleave/base.h>

// A zeroed meter has no callback, and reports nothing.
typedef struct progress {
    clv_progress_callback callback;
    void *context;
    double stage_start, stage_end; // as shares of the whole job
    double reported;
    unsigned ticks;
    bool is_cancelled;
} progress;

// The next stage lasts until this share of the whole job.
static inline void progress_begin_stage(progress *meter, double end)
{
    meter->stage_start = meter->stage_end;
    meter->stage_end = end;
}

// `share` is of the stage, and may be an estimate that falls back or overshoots. False from the
// moment that the caller cancels.
bool progress_report(progress *meter, double share);

// The same for a tight loop: it passes on only one call in many.
static inline bool progress_tick(progress *meter, size_t done, size_t total)
{
    return ++meter->ticks % 64 != 0 || progress_report(meter, (double)done / (double)total);
}

// A progress callback whose context is a meter. It makes a whole inner job one stage of that meter.
bool progress_relay(void *meter, double share);

// Reports that the whole job is done. The caller may still cancel.
bool progress_finish(progress *meter, clv_error *error);

// For `done || progress_fail(...)`, after steps that fail only if cancelled or out of memory.
bool progress_fail(const progress *meter, clv_error *error);

#endif
