#include "formats/common/inputs.h"

#include "base/array.h"

#include <glib.h>
#include <stdatomic.h>
#include <sys/stat.h>

typedef struct input {
    const struct input *next;
    char *path;
    ino_t inode;
} input;

// A hash table by inode, which only grows. It has no lock, since a reader's child process could
// inherit that while another thread held it.
static _Atomic(const input *) buckets[1024];

bool paths_are_one_file(const char *path, const char *other_path)
{
    struct stat one, other;
    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

// The number alone is not enough: other disks have it too, and a deleted file's is used again.
static const char *find(const char *path, ino_t inode)
{
    for (const input *known = buckets[inode % COUNT_OF(buckets)]; known; known = known->next) {
        if (known->inode == inode && paths_are_one_file(path, known->path)) {
            return known->path;
        }
    }
    return NULL;
}

void inputs_add(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode) || find(path, facts.st_ino)) {
        return;
    }
    input *added = g_new(input, 1);
    *added = (input){.path = g_strdup(path), .inode = facts.st_ino};
    _Atomic(const input *) *bucket = &buckets[added->inode % COUNT_OF(buckets)];
    while (!atomic_compare_exchange_weak(bucket, &added->next, added)) {
    }
}

const char *inputs_find(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 ? find(path, facts.st_ino) : NULL;
}
