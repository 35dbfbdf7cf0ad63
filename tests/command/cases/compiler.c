#include <stdlib.h>
int main(int argc, char **argv) {
    volatile char *bytes = malloc(2);
    bytes[argc] = 1;
    free((void *)bytes);
    return 0;
}

// Dependency files are clang's.
// RUN: same() { mkdir -p d; clang-22 -O2 "${@:2}"; mv $1 theirs; irscope cc -O2 "${@:2}"; cmp $1 theirs; }
// RUN: same compiler.d -MD -c $F; same d/x.d -MMD -MP -c $F -o d/x.o; same y -MMD -MF y -MT target -c $F
// RUN: same z -Wp,-MD,z -c $F -o d/x.o; same d/app.d -MD $F -o d/app

// So are probes, errors, other languages and other ways to name a source.
// RUN: exits 0 irscope cc --version; says clang; exits 0 irscope cc -E $F; says 'int main'
// RUN: echo 'int main(void) { return 3; }' | irscope cc -x c - -o three; exits 3 ./three
// RUN: exits 1 irscope cc -c $F -Dmalloc=+ -o bad.o; test ! -e bad.o; exits 1 irscope cc -c $F -fno-such-flag
// RUN: echo '.data' >data.s; irscope cc -c data.s objects.c; test -s data.o; test -s objects.o
// RUN: echo "-shared -fPIC '$F' -o lib.so" >flags; irscope cc @flags; nm -D lib.so >said; says 'T main'
// RUN: irscope c++ -std=c++17 -O3 -Werror -x c++ objects.c -o a; prints 49 ./a
// RUN: irscope cc -E objects.c -o pre.i; IRSCOPE_REPORTS=reports irscope cc -fno-integrated-as pre.i -o a; prints 49 ./a; ls reports/pre.i*
// RUN: exits 0 irscope cc -save-temps -c $F; says ignores
// RUN: echo '#include <stdio.h>' >all.h; irscope cc -x c-header all.h -o all.pch; irscope cc -include-pch all.pch -c objects.c
// RUN: CLANG=clang-14 irscope cc -O0 -g objects.c -o a; prints 49 ./a

// Instrumentation that LLVM inserts is not lost.
// RUN: irscope cc -fsanitize=address $F -o a; ASAN_OPTIONS=detect_leaks=0 ./a; exits 1 ./a more; says heap-buffer-overflow
// RUN: irscope cc -fprofile-instr-generate $F -o a; ./a; llvm-profdata-22 show default.profraw >said; says 'functions: 1'
// RUN: irscope cc --coverage -c $F 2>said; test -s compiler.gcno
