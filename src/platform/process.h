// What the program needs to know of its own process.
#ifndef PLATFORM_PROCESS_H
#define PLATFORM_PROCESS_H

#include <stdbool.h>

// A path that is given from the running program's folder, made absolute. Free it with g_free.
char *process_path_from_program(const char *path);

// Makes a write that passes the user's limit on file sizes fail, and not kill the process.
void process_survive_file_limit(void);

// Whether stderr is a terminal, and whether the process is also that terminal's foreground job.
bool process_has_terminal(void);
bool process_is_in_foreground(void);

#endif
