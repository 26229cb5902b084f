// The commands. Each gets a level that has been read, and compiles it if it needs the tree.
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/arguments.h"
#include "cli/output.h"

bool command_view(level *opened, const arguments *given, clv_error *error);
bool command_render(level *opened, const arguments *given, clv_error *error);
bool command_info(level *opened, const arguments *given, clv_error *error);

#endif
