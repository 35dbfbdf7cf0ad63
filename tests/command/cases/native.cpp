#include <cstdlib>
#include <iostream>
extern "C" int outside(int);
int main(int argc, char **argv) {
    int number, sum = 0;
    while (std::cin >> number) sum += outside(number) / 10;
    std::cout << sum << std::endl;
    if (argc > 1) std::abort();
    return 4;
}

// Libraries, standard input, the status and signals pass through.
// RUN: echo 'int outside(int x) { return 2 * x; }' >lib.c; clang-22 -c lib.c; ar rc liboutside.a lib.o; echo 10 25 >input
// RUN: flags='-std=c++17 -L. -loutside'; exits 4 irscope run $F --native --stats run.json -- $flags <input; says ^7$
// RUN: exits 134 irscope run $F --native --arg=--stop -- $flags <input; says SIGABRT
// RUN: irscope ablate $F --native -p scalars,inline -o table.csv -- $flags <input; prints 3 grep -c ',same$' table.csv
// RUN: exits 0 irscope bisect $F --native -- $flags <input; says 'good after all'
