#include <stdio.h>
static int square(int x) { return x * x; }
int main(int argc, char **argv) { printf("%d\n", square(argc + 6)); }

// Each output comes from the clang that made the input, and none of LLVM's passes has a part in it.
// RUN: for v in 14 19 22; do for e in o s; do CLANG=clang-$v irscope opt $F -o out/a.$e; clang-$v out/a.$e -o a; prints 49 ./a; done; done
// RUN: irscope opt $F -p none -o a.s; says 'call.*square' a.s; lacks '\.loc' a.s
// RUN: irscope opt $F -o a.s -- -g; says '\.loc' a.s
// RUN: clang-19 -S -emit-llvm $F -o old.ll; CLANG= irscope opt old.ll -o old.bc; llvm-dis-19 old.bc -o /dev/null
// RUN: clang-14 -S -emit-llvm $F -o old.ll; prints 49 env CLANG= irscope run old.ll --native

// The target is the input's.
// RUN: echo 'int f(int x) { return x + 1; }' >f.c; clang-22 --target=aarch64-linux-gnu -S -emit-llvm f.c
// RUN: irscope opt f.ll -o f.s; says 'add.*w0' f.s
