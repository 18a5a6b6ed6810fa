; PASSES: inline,globaldce
; CHECK: add i32 %x, 1, !dbg
; CHECK: !DILocation(line: 2, column: 3, scope: !{{[0-9]+}}, inlinedAt: !{{[0-9]+}})
; CHECK: distinct !DILocation(line: 6, column: 7
define internal i32 @inner(i32 %x) !dbg !4 {
  %y = add i32 %x, 1, !dbg !6
  ret i32 %y, !dbg !6
}
define i32 @outer(i32 %x) !dbg !5 {
  %y = call i32 @inner(i32 %x), !dbg !7
  ret i32 %y, !dbg !7
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "inner", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "outer", file: !1, line: 5, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocation(line: 2, column: 3, scope: !4)
!7 = !DILocation(line: 6, column: 7, scope: !5)
