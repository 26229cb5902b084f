// OpenMP's threads. Without OpenMP, as in WebAssembly, there is one, and its pragmas do nothing.
#ifndef BASE_THREADS_H
#define BASE_THREADS_H

#ifdef _OPENMP
#include <omp.h>

static inline int thread_number(void)
{
    return omp_get_thread_num();
}

static inline int threads_available(void)
{
    return omp_get_max_threads();
}

static inline double wall_seconds(void)
{
    return omp_get_wtime();
}
#else
#include <time.h>

static inline int thread_number(void)
{
    return 0;
}

static inline int threads_available(void)
{
    return 1;
}

static inline double wall_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}
#endif

#endif
