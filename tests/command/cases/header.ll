; What clang makes of these two files, in short.
;
; h.h:  1  void ext(int);                     a.c:  1  #include "h.h"
;       2  static void inner(int x) {               2  static void outer(int x) { inner(x); }
;       3    ext(x);                                3  int hot(int x) { int y = x * x;
;       4  }                                        4    outer(y);
;                                                   5    return y; }
source_filename = "a.c"

declare void @ext(i32)

define internal void @inner(i32 %x) !dbg !4 {
  call void @ext(i32 %x), !dbg !7
  ret void
}

define internal void @outer(i32 %x) !dbg !5 {
  call void @inner(i32 %x), !dbg !8
  ret void
}

define i32 @hot(i32 %x) !dbg !6 {
  %y = mul i32 %x, %x, !dbg !9
  call void @outer(i32 %y), !dbg !10
  ret i32 %y
}

!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "a.c", directory: "/src")
!2 = !DIFile(filename: "./h.h", directory: "/src")
!4 = distinct !DISubprogram(name: "inner", file: !2, line: 2, unit: !0)
!5 = distinct !DISubprogram(name: "outer", file: !1, line: 2, unit: !0)
!6 = distinct !DISubprogram(name: "hot", file: !1, line: 3, unit: !0)
!7 = !DILocation(line: 3, column: 3, scope: !4)
!8 = !DILocation(line: 2, column: 28, scope: !5)
!9 = !DILocation(line: 3, column: 28, scope: !6)
!10 = !DILocation(line: 4, column: 3, scope: !6)
