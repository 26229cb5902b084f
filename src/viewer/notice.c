#include "viewer/notice.h"

#include <stdarg.h>
#include <stdio.h>

// A notice stays this long, and for as long again as it takes to read.
#define NOTICE_SECONDS 3.0
#define NOTICE_LETTERS_PER_SECOND 20.0

void viewer_notify(viewer *view, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(view->notice, sizeof view->notice, format, arguments);
    va_end(arguments);
    view->notice_ends = libglfw.glfwGetTime() + NOTICE_SECONDS +
                        (double)strlen(view->notice) / NOTICE_LETTERS_PER_SECOND;
    view->needs_show = true;
}
