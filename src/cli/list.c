// `cleave list`: prints the names of a file's maps.
#include "cli/commands.h"

#include <glib.h>

bool command_list(const char *path, G_GNUC_UNUSED const arguments *given, clv_error *error)
{
    g_auto(GStrv) names = read_map_names(path, error);
    return names && print_names(names, error);
}
