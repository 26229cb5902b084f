// Playing demos in the games, alone and with no network.
#ifndef TESTS_DOOM_GAMES_H
#define TESTS_DOOM_GAMES_H

#include "doom/lump_lists.h"

// Runs a game in the scratch folder, and returns whether it played its demo to the end.
static inline bool plays(const char *const *command)
{
    if (!g_file_test(command[0], G_FILE_TEST_IS_EXECUTABLE)) {
        skip_for_want_of(command[0], "install dsda-doom and chocolate-doom");
    }
    g_autofree char *home = g_strconcat("HOME=", scratch_path("."), NULL);
    const char *environment[] = {home, "PATH=/usr/bin:/bin", "SDL_VIDEODRIVER=dummy",
                                 "SDL_AUDIODRIVER=dummy", NULL};
    g_autofree char *out = NULL, *err = NULL;
    assert_true(g_spawn_sync(scratch_path("."), (char **)command, (char **)environment,
                             G_SPAWN_DEFAULT, NULL, NULL, &out, &err, NULL, NULL));
    return strstr(out, " gametics in ") || strstr(err, " gametics in ");
}

// The map alone, with a player's start as its only thing unless `start` is NULL.
static inline const char *save_alone(const lump_list *wad, const char *name, GByteArray *start)
{
    const lump *marker = lump_in(wad, name);
    wad_file made = wad_start();
    for (const lump *at = marker;
         at == marker || (at < wad->lumps.items + wad->lumps.count &&
                          (map_owns_lump(at->name) || g_str_has_prefix(at->name, "GL_")));
         at++) {
        wad_add(made, at->name,
                start && at == marker + 1 ? g_byte_array_ref(start) : copy_of(at->bytes));
    }
    return wad_save(made, "PWAD", "alone.wad");
}

#endif
