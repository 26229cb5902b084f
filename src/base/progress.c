#include "base/progress.h"

#include "base/error.h"

#include <math.h>

static bool tell(progress *meter, double whole_share)
{
    if (meter->callback && !meter->is_cancelled) {
        meter->told = fmax(meter->told, fmin(whole_share, meter->stage_end));
        meter->is_cancelled = !meter->callback(meter->context, meter->told);
    }
    return !meter->is_cancelled;
}

bool progress_tell(progress *meter, double share)
{
    return tell(meter, meter->stage_start + share * (meter->stage_end - meter->stage_start));
}

bool progress_relay(void *meter, double share)
{
    return progress_tell(meter, share);
}

bool progress_finish(progress *meter, clv_error *error)
{
    progress_begin_stage(meter, 1);
    return tell(meter, 1) || progress_fail(meter, error);
}

bool progress_fail(const progress *meter, clv_error *error)
{
    return meter->is_cancelled ? FAIL(error, CLV_ERROR_CANCELLED, "cancelled") : FAIL_MEMORY(error);
}
