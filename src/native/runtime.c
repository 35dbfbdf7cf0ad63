/* The runtime of an instrumented program. It gives each thread an array of counters.
 *
 * An array is a file that is mapped into memory. So nothing has to be written out, and the counts are there however
 * the process ends. irscope defines COUNTERS and FILE_TEMPLATE before this text. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct array {
    uint64_t counters[COUNTERS];
    struct array *next;
    char is_in_use;
};

extern __thread uint64_t *__irscope_counters;

/* All arrays of this process. The list only grows. */
static struct array *arrays;

/* Its destructor tells us that a thread ends. */
static pthread_key_t owner;
static pthread_once_t once = PTHREAD_ONCE_INIT;

static void fail(void) {
    perror("irscope: cannot make a file for the counters");
    abort();
}

static struct array *new_array(void) {
    char path[] = FILE_TEMPLATE;
    struct array *array;
    int file = mkstemp(path);
    if (file < 0 || ftruncate(file, sizeof *array) != 0)
        fail();
    array = mmap(NULL, sizeof *array, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (array == MAP_FAILED)
        fail();
    close(file);
    array->is_in_use = 1;
    array->next = __atomic_load_n(&arrays, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&arrays, &array->next, array, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        continue;
    return array;
}

/* A new thread goes on counting in the array of one that has ended. */
static struct array *free_array(void) {
    struct array *array;
    for (array = __atomic_load_n(&arrays, __ATOMIC_ACQUIRE); array; array = array->next)
        if (!__atomic_test_and_set(&array->is_in_use, __ATOMIC_ACQUIRE))
            return array;
    return new_array();
}

/* If another destructor of the thread runs later, that attaches again. */
static void detach(void *array) {
    __irscope_counters = NULL;
    __atomic_clear(&((struct array *)array)->is_in_use, __ATOMIC_RELEASE);
}

void __irscope_attach(void);

/* The parent goes on using all the arrays that its child has inherited. */
static void after_fork(void) {
    arrays = NULL;
    __irscope_attach();
}

static void set_up(void) {
    if (pthread_key_create(&owner, detach) != 0 || pthread_atfork(NULL, NULL, after_fork) != 0)
        fail();
}

void __irscope_attach(void) {
    int saved_errno = errno;
    int cancel_state;
    struct array *array;
    /* A pending cancellation must not strike in a function that would not have noticed it. */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    array = free_array();
    __irscope_counters = array->counters;
    pthread_once(&once, set_up);
    pthread_setspecific(owner, array);
    pthread_setcancelstate(cancel_state, NULL);
    errno = saved_errno;
}
