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

// A real file from $CLEAVE_CORPUS, by default ../shared/corpus, or from the models of Debian's
// assimp-testmodels. Where it is absent, the test is skipped with the reason.
const char *corpus_path(const char *name);
const char *corpus_path_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *assimp_model_path(const char *name);

// Phase 1 or 2 of Debian's freedoom. Where it is absent, the test is skipped.
const char *freedoom_path(int phase);

// The archive of Debian's openarena-081-maps. Where it is absent, the test is skipped.
#define OPENARENA_MAPS "/usr/share/games/openarena/baseoa/pak1-maps.pk3"
const char *openarena_maps_path(void);

#endif
