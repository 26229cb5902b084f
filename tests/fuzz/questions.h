// Uses a compiled level as the commands do, so that the sanitizers see what its data leads to.
#ifndef TESTS_FUZZ_QUESTIONS_H
#define TESTS_FUZZ_QUESTIONS_H

#include "document/document.h"

// The level has its tree and cells. The answers are not judged.
void ask_questions(const document *opened);

#endif
