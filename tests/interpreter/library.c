// Uses the C library in many ways. library.out is what glibc prints for it, with "12 0x1f 2.5e1 word\nrest" as input.
// library.ll is made by: clang -w -O1 -Xclang -disable-llvm-passes -fno-strict-aliasing -fno-ident -S -emit-llvm library.c
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void printing(void) {
    static const char *const floats[] = {"%f", "%.0f", "%#.0f", "%e", "%.0e", "%g", "%#g", "%.14g", "%a", "%.1a", "%+010.2f", "%-9G|"};
    static const double values[] = {0, -0.0, 0.5, 2.5, 1e-5, 999998.5, 123456789, 1e22, 5e-324, 0.1, INFINITY, NAN};
    for (int v = 0; v < 12; v++) {
        for (int f = 0; f < 12; f++) putchar(' '), printf(floats[f], values[v]);
        puts("");
    }
    printf("%.20Lf %Lg %La %.30f %g\n", 0.1L, LDBL_MAX, 1.5L, 0.1, DBL_MAX);
    int count;
    printf("%5d|%-5d|%05d|%+d|% d|%.3d|%.0d|%#o|%#x|%#X|%hhd|%hu|%lld|%zu%n\n", 1, 2, -3, 4, 5, 6, 0, 8, 255, 255, 511, -1, LLONG_MIN, sizeof count, &count);
    printf("%d|%*d|%.*s|%c|%%|%p|%ls|%#.0o\n", count, -4, 7, 2, "abc", 'x', (void *)0, L"wide", 0);
    char small[4];
    printf("%d %s\n", snprintf(small, sizeof small, "%d", 123456), small);
}

static void parsing(void) {
    static const char *const texts[] = {" -12x", "0x1F", "0x", "077", "99999999999999999999", "-9223372036854775808", "+", "1e3", "1e", ".5", "5.", "0x1.8p1", "0x.8", "1e999", "1e-999", "infinity", "nan(1)x", "0.000001e6", "0"};
    for (int i = 0; i < 19; i++) {
        char *end;
        errno = 0;
        long number = strtol(texts[i], &end, 0);
        printf("%ld %d %d, ", number, (int)(end - texts[i]), errno);
        printf("%lu, ", strtoul(texts[i], 0, 10));
        errno = 0;
        double real = strtod(texts[i], &end);
        printf("%g %d %d, ", real, (int)(end - texts[i]), errno);
        printf("%g %Lg\n", strtof(texts[i], 0), strtold(texts[i], 0));
    }
    int a, b, used;
    double x;
    char word[8], rest[8], letter;
    printf("%d ", scanf("%d %i %lf %3s", &a, &b, &x, word));
    printf("%d %d %g %s %c\n", a, b, x, word, getchar());
    printf("%d ", scanf(" %[^s]%c%n", rest, &letter, &used));
    printf("%s %c %d ", rest, letter, used);
    printf("%d ", scanf("%*s%d", &a));
    printf("%d %d\n", sscanf("1,z", "%d,%d", &a, &b), sscanf("", "%d", &a));
}

static void files(void) {
    char line[16];
    FILE *file = fopen("first.txt", "w");
    fprintf(file, "one\ntwo %d\n", 2);
    fclose(file);
    file = fopen("first.txt", "a+");
    fputs("three", file);
    rewind(file);
    while (fgets(line, 5, file)) printf("[%s]", line);
    printf(" %d %ld ", feof(file) != 0, ftell(file));
    rewind(file);
    char *whole = 0;
    size_t room = 0;
    while (getline(&whole, &room, file) > 0) printf("(%s)", whole);
    free(whole);
    fclose(file);
    printf("%d ", rename("first.txt", "second.txt"));
    printf("%d ", fopen("first.txt", "r") == 0);
    puts(strerror(errno));
    file = fopen("second.txt", "r+");
    ungetc(getc(file), file);
    fseek(file, 4, SEEK_CUR);
    fwrite("TWO", 1, 3, file);
    fseek(file, 0, SEEK_SET);
    size_t pairs = fread(line, 2, 8, file);
    printf("%zu %.14s %d\n", pairs, line, getc_unlocked(file));
    fclose(file);
    printf("%d ", remove("second.txt"));
    printf("%d\n", remove("second.txt"));
}

static void strings(const char *text) {
    char copy[32];
    printf("%zu %zu %s %s %s %d %d\n", strspn(text, "ab"), strcspn(text, ","), strchr(text, ','), strrchr(text, ','), strpbrk(text, "dc"), strncmp(text, "abd", 2), strcmp(text, "b") < 0);
    strncat(strcpy(copy, text), ",xyz", 3);
    for (char *token = strtok(copy, ","); token; token = strtok(0, ",")) printf("<%s>", token);
    int classes = 0;
    for (int c = -1; c < 256; c++) classes = (classes * 3 + !!isalpha(c) + !!ispunct(c) * 2 + !!isspace(c) * 4 + !!(isxdigit)(c) + toupper(c)) % 100003;
    printf(" %d %s %s\n", classes, setlocale(LC_ALL, 0), localeconv()->decimal_point);
}

struct big { long a, b, c; };
struct mixed { double x; int n; };

static void variadic(const char *format, ...) {
    va_list rest, again;
    va_start(rest, format);
    va_copy(again, rest);
    vprintf(format, again);
    va_end(again);
    int first = va_arg(rest, int);
    long double second = va_arg(rest, long double);
    struct big third = va_arg(rest, struct big);
    struct mixed fourth = va_arg(rest, struct mixed);
    printf("%d %Lg %ld %g %d", first, second, third.c, fourth.x, fourth.n);
    va_copy(again, rest);
    vprintf(" %g %d %g %d %g %d %g %d %g %d %g %g %g %g;", again);
    va_end(again);
    for (int i = 0; i < 5; i++) {
        printf(" %g", va_arg(rest, double));
        printf(" %d", va_arg(rest, int));
    }
    for (int i = 0; i < 4; i++) printf(" %g", va_arg(rest, double));
    puts("");
    va_end(rest);
}

static jmp_buf out;
static int comparisons;

static int order(const void *a, const void *b) {
    if (++comparisons == 1000) longjmp(out, 0);
    return *(const int *)a - *(const int *)b;
}

static void sorting(void) {
    int v[100];
    for (int i = 0; i < 100; i++) v[i] = rand() % 1000;
    qsort(v, 100, sizeof *v, order);
    printf("%d %d %d %d\n", v[0], v[99], comparisons, (int)((int *)(bsearch)(v + 40, v, 100, sizeof *v, order) - v));
    srand(42);
    if (setjmp(out) == 1) {
        printf("jumped after %d, then %d\n", comparisons, rand());
        return;
    }
    for (;;) qsort(v, 100, sizeof *v, order);
}

static void numbers(double x) {
    int exponent;
    double whole;
    printf("%.12g %.12g %.12g %g %g %ld %g\n", sin(x), pow(x, x), tgamma(x), fmax(x, NAN), rint(x), lround(x), fmaf(x, x, 1));
    printf("%g ", frexp(x, &exponent));
    printf("%g ", modf(x, &whole));
    printf("%d %g %g %d %d %d\n", exponent, whole, ldexp(x, 3), isnan(x / 0 - x / 0) != 0, isinf(x / 0) != 0, fpclassify(x * 1e-310) == FP_SUBNORMAL);
    errno = 0;
    volatile double root = sqrt(-x);
    printf("%d %d %d %ld\n", root != root, *(volatile int *)&errno == EDOM, div(7, -(int)x).quot, ldiv(7, (long)x).rem);
}

static void calendar(void) {
    char text[128];
    struct tm day = {.tm_year = 99, .tm_mon = 13, .tm_mday = 30, .tm_hour = 5};
    time_t moment = timegm(&day);
    strftime(text, sizeof text, "%c|%x|%A %B %j %U %p %Ey %%", gmtime(&moment));
    printf("%ld %s %s", (long)moment, text, asctime(&day));
}

static void on_signal(int number) { printf("signal %d\n", number); }
static void first_handler(void) { puts("first handler"); }
static void second_handler(void) { puts("second handler"); }
__attribute__((constructor)) static void before(void) { puts("constructor"); }
__attribute__((destructor)) static void after(void) { puts("destructor"); }

int main(int argc, char **argv) {
    assert(argc == 1 && !argv[1]);
    printing();
    parsing();
    files();
    strings(argc ? "abc,d,,e" : "");
    variadic("%d %Lg: ", 1, 2.5L, (struct big){1, 2, 3}, (struct mixed){0.5, 4}, 1., 2, 3., 4, 5., 6, 7., 8, 9., 10, 11., 12., 13., 14.);
    sorting();
    numbers(argc + 1.5);
    calendar();
    signal(SIGINT, on_signal);
    raise(SIGINT);
    atexit(first_handler);
    atexit(second_handler);
    exit(7);
}
