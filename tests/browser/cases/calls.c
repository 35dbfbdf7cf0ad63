int puts(const char *);
volatile int sink;

__attribute__((noinline)) void kept(int n) { sink = n; }

static void wrap(int n) {
    kept(n + 1);
}

static void apply(void (*action)(int)) { action(7); }

int big(int n) {
    for (int i = 0; i < n; i++)
        sink = sink * 3 + i / 5 + (sink ^ n) % 7;
    return sink;
}

int main(int argc, char **argv) {
    int unused = argc * 99; /* </script><img src=x onerror=alert(1)> */
    for (int i = 0; i < 50; i++)
        wrap(i);
    apply(kept);
    puts(argv[0]);
    return big(argc) & 0;
}
