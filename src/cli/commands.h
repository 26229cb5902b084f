// The commands. Each gets a level that has been read, and compiles it if it needs the tree.
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/arguments.h"
#include "cli/output.h"

bool command_render(level *opened, const arguments *given, clv_error *error);
bool command_info(level *opened, const arguments *given, clv_error *error);
bool command_check(level *opened, const arguments *given, clv_error *error);
bool command_query(level *opened, const arguments *given, clv_error *error);
bool command_compile(level *opened, const arguments *given, clv_error *error);
bool command_export(level *opened, const arguments *given, clv_error *error);

// These two are given no level.
bool command_view(const char *path, const arguments *given, clv_error *error);
bool command_list(const char *path, clv_error *error);

// For a command that takes one tree: merges a world's levels into one, and carves that.
static inline bool need_one_level(level *opened, const arguments *given, clv_error *error)
{
    return !opened->world ||
           (level_read_whole(opened, error) && level_carve(opened, &given->compiling, error));
}

// Builds the cells unless they are there, and prints the warnings that they add.
static inline bool need_cells(level *opened, const arguments *given, clv_error *error)
{
    size_t printed = opened->scene->warnings.count;
    bool done = level_need_cells(opened, &given->compiling, error);
    print_warnings(opened->scene, printed);
    return done;
}

#endif
