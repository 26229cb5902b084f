#include "platform/process.h"

#include <glib.h>
#include <signal.h>
#include <unistd.h>

char *process_path_from_program(const char *path)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "/");
    return g_canonicalize_filename(path, folder);
}

void process_survive_file_limit(void)
{
    signal(SIGXFSZ, SIG_IGN);
}

bool process_has_terminal(void)
{
    return isatty(STDERR_FILENO);
}

bool process_is_in_foreground(void)
{
    return tcgetpgrp(STDERR_FILENO) == getpgrp();
}
