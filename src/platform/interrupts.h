// Removing unfinished files when a signal, such as Ctrl-C's, ends the process.
#ifndef PLATFORM_INTERRUPTS_H
#define PLATFORM_INTERRUPTS_H

// Between these two, such a signal waits, whichever thread it reaches. They do not nest.
void interrupts_hold(void);
void interrupts_release(void);

// Adds a file to those that are removed, or takes one off. Interrupts must be held, and the path
// must live while it is listed.
void interrupts_list_file(const char *path);
void interrupts_forget_file(const char *path);

#endif
