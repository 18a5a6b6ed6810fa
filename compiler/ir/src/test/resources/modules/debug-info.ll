@counter = global i32 0, !dbg !12

define i32 @twice(i32 %x) !dbg !4 {
  %slot = alloca i32, !DIAssignID !20
    #dbg_declare(ptr %slot, !8, !DIExpression(), !9)
    #dbg_assign(i32 %x, !8, !DIExpression(), !20, ptr %slot, !DIExpression(DW_OP_plus_uconst, 0), !9)
    #dbg_value(i32 %y, !8, !DIExpression(DW_OP_LLVM_fragment, 0, 16), !9)
  %y = add i32 %x, %x, !dbg !9
    #dbg_value(!DIArgList(i32 %y, i32 1), !8, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !9)
    #dbg_label(!19, !9)
  %z = add i32 %y, 0, !dbg !9
  ret i32 %z, !dbg !10
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "a test", isOptimized: true, emissionKind: FullDebug, enums: !{!17}, globals: !{!12}, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "twice.c", directory: "", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = distinct !DISubprogram(name: "twice", scope: !1, file: !1, line: 3, type: !5, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!5 = !DISubroutineType(types: !{!3, null})
!6 = distinct !DISubprogram(name: "inner", scope: null, type: !5, spFlags: DISPFlagDefinition | DISPFlagLocalToUnit, unit: !0)
!7 = distinct !DILexicalBlock(scope: !6, file: !1, line: 70000, column: 2)
!8 = !DILocalVariable(name: "x", arg: 1, scope: !4, file: !1, line: 3, type: !3)
!9 = !DILocation(line: 4, column: 9, scope: !4)
!10 = !DILocation(line: 0, scope: !7, inlinedAt: !11)
!11 = distinct !DILocation(line: 5, column: 1, scope: !4)
!12 = !DIGlobalVariableExpression(var: !13, expr: !DIExpression())
!13 = distinct !DIGlobalVariable(name: "counter", scope: !0, type: !14, isLocal: false, isDefinition: true)
!14 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "list", size: 32, elements: !{!15})
!15 = !DIDerivedType(tag: DW_TAG_member, name: "rest", scope: !14, baseType: !16, offset: 32, flags: DIFlagPublic)
!16 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, elements: !{!DISubrange(count: -1)})
!17 = !DICompositeType(tag: DW_TAG_enumeration_type, baseType: !3, elements: !{!18, !DIEnumerator(name: "least", value: -5)})
!18 = !DIEnumerator(name: "most", value: 18446744073709551615, isUnsigned: true)
!19 = !DILabel(scope: !4, name: "again", file: !1, line: 5)
!20 = distinct !DIAssignID()
