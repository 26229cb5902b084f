#include "formats/assimp/child.h"

#include "formats/assimp/library.h"
#include "formats/assimp/transfer.h"
#include "formats/common/files.h"

#include <errno.h>
#include <sys/stat.h>

LAZY_DEFINE(libassimp, ASSIMP_FUNCTIONS)

typedef struct child_job {
    reader in;
    bool (*read)(reader *in);
} child_job;

static void read_and_send(void *context, FILE *out)
{
    child_job *job = context;
    struct stat facts;
    child_allow_for_file(stat(job->in.path, &facts) == 0 ? (size_t)facts.st_size : 0);
    files_observe(send_path, out);
    send_outcome(out, job->read(&job->in) ? job->in.source : NULL, job->in.error);
}

bool read_in_child(reader *in, bool (*read)(reader *in))
{
    // The parent loads it, once for all its children and outside their limits.
    if (!libassimp_load(in->error)) {
        return false;
    }
    child_job job = {*in, read};
    job.in.error = &(clv_error){0};
    child_process child;
    if (!child_start(&child, read_and_send, &job)) {
        return FAIL(in->error, CLV_ERROR_FILE, "cannot start a process to read the file: %s",
                    g_strerror(errno));
    }
    bool done = receive_outcome(child.output, in->source, in->error);
    bool is_cut_short = feof(child.output);
    bool is_late = !child_finish(&child);
    if (is_cut_short) {
        return FAIL(in->error, is_late ? CLV_ERROR_LIMIT : CLV_ERROR_FORMAT,
                    "not a usable %s file: it is likely damaged or cut short, as assimp %s",
                    in->source->format,
                    is_late ? "passed the limit of time for its size" : "crashed on it");
    }
    return done;
}
