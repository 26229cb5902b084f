#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dladdr
#include "platform/lazy_library.h"

#include "platform/process.h"

#include <dlfcn.h>
#include <glib.h>

// Cleave's own modules are installed in a folder beside libcleave-io, and the program finds that
// from its own place.
static char *installed_module(const char *name)
{
    static const char in_this_file = 0;
    Dl_info own;
    const char *file = dladdr(&in_this_file, &own) ? own.dli_fname : "";
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *modules = strstr(file, "libcleave-io")
                                   ? g_build_filename(folder, "cleave", NULL)
                                   : process_path_from_program(INSTALLED_MODULES);
    return g_build_filename(modules, name, NULL);
}

static bool find_functions(const lazy_library *library, clv_error *error)
{
    g_autofree char *name = g_path_get_basename(library->path);
    g_autofree char *installed = installed_module(name);
    // As when a program starts, the library's own calls are bound when they are first made.
    void *handle = dlopen(g_file_test(installed, G_FILE_TEST_EXISTS) ? installed : library->path,
                          RTLD_LAZY | RTLD_LOCAL);
    bool done = handle != NULL;
    for (size_t i = 0; done && library->names[i]; i++) {
        void *function = dlsym(handle, library->names[i]);
        memcpy((char *)library->functions + i * sizeof function, &function, sizeof function);
        done = function != NULL;
    }
    return done || FAIL(error, CLV_ERROR_FILE, "the library %s is needed, and cannot be loaded: %s",
                        name, dlerror());
}

bool lazy_library_load(lazy_library *library, clv_error *error)
{
    static GMutex lock;
    g_mutex_lock(&lock);
    bool done = library->is_loaded = library->is_loaded || find_functions(library, error);
    g_mutex_unlock(&lock);
    return done;
}

bool loaded_library_find(const char *soname, const char *name, void *found)
{
    void *handle = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
    void *symbol = handle ? dlsym(handle, name) : NULL;
    memcpy(found, &symbol, sizeof symbol);
    return symbol != NULL;
}
