int main(void) { return undeclared(ANSWER); }
int undeclared(int x) { return x; }

// A database for gcc has flags that clang rejects, warnings that it makes errors, and gcc's precompiled headers.
// RUN: echo '#define ANSWER 42' >pch.h; gcc -x c-header pch.h
// RUN: flags='-Wall -Werror=logical-op -fconserve-stack -fno-tree-loop-distribute-patterns -mindirect-branch=thunk -flto=auto -fanalyzer -include pch.h'
// RUN: echo "[{\"directory\": \"$PWD\", \"file\": \"$F\", \"command\": \"gcc $flags -MD -MF x.d -o x.o -c $F\"}]" >compile_commands.json
// RUN: exits 42 irscope run compile_commands.json; says 'left out'; test ! -e x.d; test ! -e x.o
// RUN: exits 42 irscope run compile_commands.json --native
