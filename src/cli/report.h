// A level's report, for the commands that need one.
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "cli/arguments.h"
#include "cli/output.h"

// Compiles what the report needs first. The report is to be freed even if this fails.
bool need_report(level_report *made, document *opened, const arguments *given, clv_error *error);

// Adds `problems`, `completable` and the fields that go with them.
void json_add_report(json_t *result, const level_report *report, const game_rules *rules,
                     bool with_heat);

// The same for a person: each problem, step and place has a line of its own.
bool print_report(const level_report *report, const game_rules *rules, bool with_heat,
                  clv_error *error);

#endif
