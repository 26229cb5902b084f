// What the commands do with a world of compiled levels in place of one tree.
#ifndef CLI_WORLD_H
#define CLI_WORLD_H

#include "cli/output.h"

#include <cleave/cells.h>

struct world;

// Describes each chunk once with `describe`, and adds the answers up over the placements, as `info`
// gives them for the whole.
bool describe_world(json_t *result, struct world *whole,
                    void (*describe)(json_t *, const clv_tree *, const clv_cells *),
                    clv_error *error);

#endif
