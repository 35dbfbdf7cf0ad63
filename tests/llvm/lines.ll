; `outer` calls `middle`, into which the compiler has already inlined `inner` from a header.
declare void @use(i32)

define internal void @middle(i32 %x) !dbg !11 {
  call void @use(i32 %x), !dbg !21
  ret void, !dbg !22
}

define void @outer() !dbg !10 {
  call void @middle(i32 1), !dbg !20
  ret void, !dbg !20
}

define void @without_lines() {
  call void @middle(i32 2)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!llvm.ident = !{!4}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "cc", emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "a.c", directory: "/src")
!2 = !DIFile(filename: "a.h", directory: "/include")
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{!"Some clang version 19.1.7"}
!10 = distinct !DISubprogram(name: "outer", file: !1, line: 10, scopeLine: 10, spFlags: DISPFlagDefinition, unit: !0)
!11 = distinct !DISubprogram(name: "middle", file: !1, line: 5, scopeLine: 5, spFlags: DISPFlagDefinition, unit: !0)
!12 = distinct !DISubprogram(name: "inner", file: !2, line: 1, scopeLine: 1, spFlags: DISPFlagDefinition, unit: !0)
!13 = distinct !DILexicalBlock(scope: !12, file: !2, line: 2)
!20 = !DILocation(line: 11, column: 3, scope: !10)
!21 = !DILocation(line: 2, column: 7, scope: !13, inlinedAt: !22)
!22 = distinct !DILocation(line: 6, column: 3, scope: !11)
