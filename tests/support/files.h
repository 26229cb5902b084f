// Files for tests. Every path that is returned lives until the program ends.
#ifndef SUPPORT_FILES_H
#define SUPPORT_FILES_H

#include <stddef.h>

// A path in a temporary folder that is removed when the program ends. Its folders are made.
const char *scratch_path(const char *name);
const char *scratch_bytes(const char *name, const void *bytes, size_t size);
const char *scratch_text(const char *name, const char *text);

// The same, with " in place of each ', for JSON and maps that are written in C strings.
const char *scratch_quoted(const char *name, const char *text);

// A path in the checkout, such as "data/showcase.level.json".
const char *source_path(const char *name);

// Skips the test, and prints what is absent and how to get it. When the environment has CI=true the
// test fails instead, so that a passing run has checked everything.
void skip_for_want_of(const char *what, const char *remedy);

// Where real files are: the corpus, which is $CLEAVE_CORPUS or else ../shared/corpus, and Debian's
// assimp-testmodels, freedoom and openarena-081-maps.
const char *corpus_folder(void);
#define ASSIMP_MODELS "/usr/share/assimp/models"
#define FREEDOOM_PHASE_1 "/usr/share/games/doom/freedoom1.wad"
#define FREEDOOM_PHASE_2 "/usr/share/games/doom/freedoom2.wad"
#define OPENARENA_MAPS "/usr/share/games/openarena/baseoa/pak1-maps.pk3"

// A test asks for a real file through these, which call skip_for_want_of if it is absent.
const char *corpus_path(const char *name);
const char *corpus_path_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *assimp_model_path(const char *name);
const char *freedoom_path(int phase);
const char *openarena_maps_path(void);

#endif
