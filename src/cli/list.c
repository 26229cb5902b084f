#include "cli/commands.h"

#include <glib.h>

bool command_list(const char *path, clv_error *error)
{
    g_auto(GStrv) names = read_map_names(path, error);
    return names && print_names(names, error);
}
