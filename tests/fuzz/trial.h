// What is asked of the program for any input at all.
#ifndef TESTS_FUZZ_TRIAL_H
#define TESTS_FUZZ_TRIAL_H

#include "base/error.h"
#include "fuzz/bundle.h"

// Unpacks the case under the folder, reads it, and compiles it if it is small. Refusing it is
// fine. False for a refusal with no message, or a result that breaks an invariant.
bool trial_run(byte_span bytes, const char *folder, clv_error *fault);

#endif
