#include "support/display.h"

#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>

void die_with_parent(G_GNUC_UNUSED void *unused)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

bool start_private_display(void)
{
    // It takes the first free display, and prints the number once it is ready.
    g_auto(GStrv) command =
        g_strsplit("Xvfb -displayfd 1 -screen 0 1280x960x24 -nolisten tcp -noreset", " ", -1);
    GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL;
    int out = -1;
    if (!g_spawn_async_with_pipes(NULL, command, NULL, flags, die_with_parent, NULL, NULL, NULL,
                                  &out, NULL, NULL)) {
        return false;
    }
    FILE *answer = fdopen(out, "r");
    char name[16] = ":";
    bool started = fgets(name + 1, sizeof name - 1, answer) != NULL;
    fclose(answer);
    g_setenv("DISPLAY", g_strchomp(name), TRUE);
    g_unsetenv("WAYLAND_DISPLAY");
    g_setenv("LIBGL_ALWAYS_SOFTWARE", "1", TRUE);
    return started;
}
