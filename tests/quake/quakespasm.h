// Playing a script in QuakeSpasm, under Xvfb and with its networking off.
#ifndef QUAKE_QUAKESPASM_H
#define QUAKE_QUAKESPASM_H

#include "quake/maps.h"
#include "support/display.h"

#include <glib/gstdio.h>
#include <pwd.h>
#include <unistd.h>

#define QUAKESPASM "/usr/games/quakespasm"

// The game's folder in the scratch one. QuakeSpasm saves its settings and pictures in a folder of
// the same name in the account's home, so the name is one that nothing else has.
static inline const char *game_name(void)
{
    static char name[32];
    if (!name[0]) {
        g_autofree char *compiler = g_find_program_in_path("fteqcc");
        if (!compiler || !g_file_test(QUAKESPASM, G_FILE_TEST_IS_EXECUTABLE) ||
            !start_private_display()) {
            skip_for_want_of("Quake", "install quakespasm, fteqcc and xvfb");
        }
        g_autofree char *data = g_canonicalize_filename(corpus_path("quake-game/id1"), NULL);
        assert_int_equal(symlink(data, scratch_path("id1")), 0);
        g_snprintf(name, sizeof name, "cleave-test-%d", (int)getpid());
        g_autofree char *program = g_strconcat(name, "/progs.dat", NULL);
        run_tool("cp", source_path("tests/quake/walker.qc"), ".");
        g_autofree char *list = g_strconcat(scratch_path(program), "\nwalker.qc\n", NULL);
        scratch_text("progs.src", list);
        run_tool("fteqcc", "-O0");
    }
    return name;
}

static inline const char *game_map_path(const char *map, const char *extension)
{
    g_autofree char *name = g_strdup_printf("%s/maps/%s%s", game_name(), map, extension);
    return scratch_path(name);
}

static inline void script_wait(GString *script, int frames)
{
    for (int i = 0; i < frames; i++) {
        g_string_append(script, "wait\n");
    }
}

static inline void script_load(GString *script, const char *map)
{
    g_string_append_printf(script, "map %s\n", map);
    script_wait(script, 30);
}

// The pictures come back as shots/spasm0000.png and so on, in the scratch folder.
static inline void fetch_pictures(void)
{
    const struct passwd *account = getpwuid(getuid());
    g_autofree char *saved = g_build_filename(account->pw_dir, ".quakespasm", game_name(), NULL);
    run_tool("rm", "-rf", "shots");
    run_tool("mv", saved, "shots");
}

// Returns what the game printed, for the caller to free. Frees the script.
static inline char *play(GString *script)
{
    g_string_prepend(script,
                     "host_framerate 0.02\nhost_maxfps 1000\nvid_vsync 0\nviewsize 120\n"
                     "con_notifytime 0\nscr_conspeed 100000\nshowpause 0\ngl_polyblend 0\n");
    g_autofree char *name = g_strconcat(game_name(), "/test.cfg", NULL);
    scratch_text(name, g_string_append(script, "toggleconsole\nquit\n")->str);
    g_string_free(script, true);
    const char *command[] = {"timeout", "300",       QUAKESPASM, "-basedir", scratch_path("."),
                             "-game",   game_name(), "-nolan",   "-noudp",   "-nosound",
                             "-nojoy",  "-nomouse",  "-window",  "-width",   "320",
                             "-height", "240",       "+exec",    "test.cfg", NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "SDL_AUDIODRIVER", "dummy", true);
    char *out = NULL;
    g_autofree char *err = NULL;
    int status = 0;
    assert_true(g_spawn_sync(scratch_path("."), (char **)command, environment, G_SPAWN_SEARCH_PATH,
                             NULL, NULL, &out, &err, &status, NULL));
    fetch_pictures();
    const char *fault = strstr(out, "Host_Error");
    require(status == 0 && !fault, "QuakeSpasm failed: %.300s", fault ? fault : err);
    return out;
}

static inline png_picture game_picture(size_t index)
{
    g_autofree char *name = g_strdup_printf("shots/spasm%04zu.png", index);
    return load_png(scratch_path(name));
}

#endif
