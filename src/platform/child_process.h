// Running code that may crash, loop or take all memory in a child process, under the import limits
// of base/input_limits.h.
#ifndef PLATFORM_CHILD_PROCESS_H
#define PLATFORM_CHILD_PROCESS_H

#include <stdbool.h>
#include <stdio.h>

typedef struct child_process {
    int id;
    FILE *output; // reads what the child writes to `out`
} child_process;

// Calls `work` in a copy of this process. Returns false, with errno set, if none can be started.
bool child_start(child_process *child, void (*work)(void *context, FILE *out), void *context);

// Closes the output, and waits for the child to end. Returns false if it ran out of time.
bool child_finish(child_process *child);

// The child calls these. It starts with little time and memory, gets more for each file that it
// opens, and has only the user's own limits once it has lifted them.
void child_allow_for_file(size_t bytes);
void child_lift_limits(void);

#endif
