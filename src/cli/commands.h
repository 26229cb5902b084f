// The commands. Each gets a level that has been read, and compiles it if it needs the tree.
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/arguments.h"
#include "cli/output.h"

bool command_render(document *opened, const arguments *given, clv_error *error);
bool command_info(document *opened, const arguments *given, clv_error *error);
bool command_check(document *opened, const arguments *given, clv_error *error);
bool command_query(document *opened, const arguments *given, clv_error *error);
bool command_compile(document *opened, const arguments *given, clv_error *error);
bool command_export(document *opened, const arguments *given, clv_error *error);
bool command_parts(document *opened, const arguments *given, clv_error *error);

// Writes the output, and returns what --json prints of it, or NULL. One solid is one object, and
// keeps its axes in a format that has no rule for them.
json_t *export_level(document *opened, const arguments *given, bool is_one_solid, clv_error *error);

// These are given no level.
bool command_boolean(const char *path, const arguments *given, clv_error *error);
bool command_build_nodes(const char *path, const arguments *given, clv_error *error);
bool command_compile_for_quake(const char *path, const arguments *given, clv_error *error);
bool command_view(const char *path, const arguments *given, clv_error *error);
bool command_list(const char *path, const arguments *given, clv_error *error);

// For a command that takes one tree: merges a world's levels into one, and runs CSG on that.
static inline bool need_one_level(document *opened, const arguments *given, clv_error *error)
{
    return !opened->world || (document_read_whole(opened, error) &&
                              document_need_surfaces(opened, &given->compiling, error));
}

// Builds the cells unless they are there, and prints the warnings that they add.
static inline bool need_cells(document *opened, const arguments *given, clv_error *error)
{
    size_t printed = opened->level.warnings.all.count;
    bool done = document_need_cells(opened, &given->compiling, error);
    print_warnings(&opened->level.warnings, printed);
    return done;
}

#endif
