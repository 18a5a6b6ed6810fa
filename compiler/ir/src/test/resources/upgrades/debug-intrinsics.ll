define void @f(i32 %x) !dbg !1 {
; CHECK: #dbg_value(i32 %x, !{{[0-9]+}}, !DIExpression(), !{{[0-9]+}})
; CHECK-NEXT: ret void
  call void @llvm.dbg.value(metadata i32 %x, metadata !3, metadata !DIExpression()), !dbg !4
  ret void
}

; CHECK-NOT: llvm.dbg.value
declare void @llvm.dbg.value(metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!5}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!1 = distinct !DISubprogram(name: "f", unit: !0)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = !DILocalVariable(name: "x", scope: !1)
!4 = !DILocation(line: 1, scope: !1)
!5 = !{i32 2, !"Debug Info Version", i32 3}
