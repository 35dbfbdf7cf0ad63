/* Calls `tick` 1000 times, and ends in the way that its argument names. */
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static jmp_buf back;
static pthread_key_t key;

__attribute__((noinline)) void tick(void) { __asm__ volatile(""); }

static void ticks(int count) {
    for (int i = 0; i < count; i++)
        tick();
}

static void *worker(void *count) {
    ticks((int)(long)count);
    return NULL;
}

static void last_words(void *unused) { ticks(1); }

static void *short_lived(void *unused) {
    pthread_setspecific(key, &key);
    pthread_exit(NULL);
}

static void at_exit(void) { ticks(500); }

__attribute__((constructor(101))) static void first(void) { ticks(1); }

__attribute__((noinline)) static void jump(void) {
    tick();
    longjmp(back, 1);
}

/* The runtime must not call this. */
int close(int file) {
    tick();
    return 0;
}

int main(int argc, char **argv) {
    const char *how = argv[1];
    if (!strcmp(how, "threads")) {
        pthread_t threads[9];
        for (int i = 0; i < 9; i++)
            pthread_create(&threads[i], NULL, worker, (void *)111L);
        for (int i = 0; i < 9; i++)
            pthread_join(threads[i], NULL);
    } else if (!strcmp(how, "many-threads")) {
        pthread_key_create(&key, last_words);
        for (int i = 0; i < 999; i++) {
            pthread_t thread;
            pthread_create(&thread, NULL, short_lived, NULL);
            pthread_join(thread, NULL);
        }
    } else if (!strcmp(how, "longjmp")) {
        static int jumps;
        setjmp(back);
        if (jumps++ < 999)
            jump();
    } else if (!strcmp(how, "fork")) {
        ticks(1);
        pid_t child = fork();
        ticks(499);
        if (child)
            waitpid(child, NULL, 0);
    } else if (!strcmp(how, "atexit")) {
        atexit(at_exit);
        ticks(499);
        exit(3);
    } else if (!strcmp(how, "input")) {
        int count = 0;
        scanf("%d", &count);
        ticks(count);
    } else {
        ticks(999);
        if (!strcmp(how, "abort"))
            abort();
        _exit(3);
    }
    return 3;
}
