// Choosing parts by name, to hide, isolate or ghost them.
#ifndef DOCUMENT_PART_RULES_H
#define DOCUMENT_PART_RULES_H

#include "formats/reader.h"

// As their options spell them.
extern const char *const part_action_names[];

// Whether the rule is meant for this file and map.
bool part_rule_applies(const part_rule *rule, const char *path, const char *map);

// Follows the options' rules that apply, oldest first. One that names nothing fails, unless it was
// made for this file, which may have been edited since.
bool source_follow_part_rules(clv_source *source, const char *path, const read_options *options,
                              clv_error *error);

#endif
