#include "read/assimp/child.h"

#include "base/input_limits.h"
#include "read/assimp/transfer.h"
#include "read/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// The soft limit moves, and the hard one is what the user had set.
static void raise_limit(int resource, double wanted)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur =
        wanted < (double)limit.rlim_max ? MAX(limit.rlim_cur, (rlim_t)wanted) : limit.rlim_max;
    setrlimit(resource, &limit);
}

static void start_limit(int resource, double wanted)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    setrlimit(resource, &(struct rlimit){MIN(limit.rlim_cur, (rlim_t)wanted), limit.rlim_cur});
}

// As good as infinite where the system does not say.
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

// It ends quietly on a fault, whatever handlers its parent has, and when its parent ends.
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

static G_GNUC_NORETURN void be_child(reader in, bool (*read)(reader *in), int descriptor)
{
    FILE *out = fdopen(descriptor, "wb");
    if (!out) {
        _exit(1);
    }
    confine();
    struct stat facts;
    child_allow_for_file(stat(in.path, &facts) == 0 ? (size_t)facts.st_size : 0);
    files_observe(send_path, out);
    in.error = &(clv_error){0};
    send_outcome(out, read(&in) ? in.scene : NULL, in.error);
    _exit(fclose(out) != 0);
}

static bool blame_ending(reader *in, int status)
{
    bool is_late = WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU;
    return FAIL(in->error, is_late ? CLV_ERROR_LIMIT : CLV_ERROR_FORMAT,
                "not a usable %s file: it is likely damaged or cut short, as assimp %s",
                in->scene->format,
                is_late ? "passed the limit of time for its size" : "crashed on it");
}

static bool hear_child(reader *in, pid_t child, int descriptor)
{
    FILE *stream = fdopen(descriptor, "rb");
    bool done = stream ? receive_outcome(stream, in->scene, in->error) : FAIL_MEMORY(in->error);
    bool is_cut_short = stream && feof(stream);
    // A child that has more to send ends when it finds the pipe closed.
    if (stream) {
        fclose(stream);
    } else {
        close(descriptor);
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return is_cut_short ? blame_ending(in, status) : done;
}

bool read_in_child(reader *in, bool (*read)(reader *in))
{
    int ends[2] = {-1, -1};
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child == 0) {
        close(ends[0]);
        be_child(*in, read, ends[1]);
    }
    if (child < 0) {
        error_set(in->error, CLV_ERROR_FILE, "cannot start a process to read the file: %s",
                  g_strerror(errno));
        close(ends[0]);
    }
    close(ends[1]);
    return child > 0 && hear_child(in, child, ends[0]);
}
