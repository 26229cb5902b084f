// Reporting progress that never falls, and remembering a cancellation.
#include "base/progress.h"

#include "base/error.h"

#include <math.h>

bool progress_report(progress *meter, double share)
{
    double whole_share = meter->stage_start + share * (meter->stage_end - meter->stage_start);
    if (meter->callback && !meter->is_cancelled) {
        meter->reported = fmax(meter->reported, fmin(whole_share, meter->stage_end));
        meter->is_cancelled = !meter->callback(meter->context, meter->reported);
    }
    return !meter->is_cancelled;
}

bool progress_relay(void *meter, double share)
{
    return progress_report(meter, share);
}

bool progress_finish(progress *meter, clv_error *error)
{
    progress_begin_stage(meter, 1);
    return progress_report(meter, 1) || progress_fail(meter, error);
}

bool progress_fail(const progress *meter, clv_error *error)
{
    return meter->is_cancelled ? FAIL(error, CLV_ERROR_CANCELLED, "cancelled") : FAIL_MEMORY(error);
}
