#include "platform/child_process.h"

#include "base/array.h"
#include "base/input_limits.h"
#include "platform/egl_context.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// Raises the soft limit, as far as the hard one allows.
static void raise_limit(int resource, double wanted)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur =
        wanted < (double)limit.rlim_max ? MAX(limit.rlim_cur, (rlim_t)wanted) : limit.rlim_max;
    setrlimit(resource, &limit);
}

// Lowers the soft limit, and makes the user's soft limit the hard one so that it is never passed.
static void start_limit(int resource, double wanted)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    setrlimit(resource, &(struct rlimit){MIN(limit.rlim_cur, (rlim_t)wanted), limit.rlim_cur});
}

// The size of the address space in use, or as good as infinite where the system does not say.
static double mapped_bytes(void)
{
    g_autofree char *pages = NULL;
    return g_file_get_contents("/proc/self/statm", &pages, NULL, NULL)
               ? g_ascii_strtod(pages, NULL) * (double)sysconf(_SC_PAGESIZE)
               : 0x1p62;
}

void child_allow_for_file(size_t bytes)
{
    raise_limit(RLIMIT_CPU, (double)clock() / CLOCKS_PER_SEC + LIMIT_IMPORT_SECONDS +
                                LIMIT_IMPORT_SECONDS_PER_MB * (double)bytes / 1e6);
    raise_limit(RLIMIT_AS,
                mapped_bytes() + LIMIT_IMPORT_BYTES + LIMIT_IMPORT_BYTES_PER_BYTE * (double)bytes);
}

void child_lift_limits(void)
{
    raise_limit(RLIMIT_CPU, INFINITY);
    raise_limit(RLIMIT_AS, INFINITY);
}

// The child prints nothing and leaves no core dump. It dies on a fault, whatever handlers its
// parent has, and when its parent does.
static void confine(void)
{
    static const int faults[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        signal(faults[i], SIG_DFL);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    start_limit(RLIMIT_CORE, 0);
    start_limit(RLIMIT_CPU, LIMIT_IMPORT_SECONDS);
    start_limit(RLIMIT_AS, mapped_bytes() + LIMIT_IMPORT_BYTES);
}

bool child_start(child_process *child, void (*work)(void *context, FILE *out), void *context)
{
    headless_await_early();
    int ends[2] = {-1, -1};
    child->output = pipe(ends) == 0 ? fdopen(ends[0], "rb") : NULL;
    child->id = child->output ? fork() : -1;
    if (child->id == 0) {
        close(ends[0]);
        FILE *out = fdopen(ends[1], "wb");
        if (out) {
            confine();
            work(context, out);
        }
        _exit(!out || fclose(out) != 0);
    }
    int cause = errno;
    close(ends[1]);
    if (child->id < 0) {
        (void)(child->output ? fclose(child->output) : close(ends[0]));
    }
    errno = cause;
    return child->id > 0;
}

bool child_finish(child_process *child)
{
    // A child that has more to send ends when it finds the pipe closed.
    fclose(child->output);
    int status = 0;
    while (waitpid(child->id, &status, 0) < 0 && errno == EINTR) {
    }
    return !WIFSIGNALED(status) || WTERMSIG(status) != SIGXCPU;
}
