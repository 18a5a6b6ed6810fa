; REFUSED: the module flag "Code Model" = 2
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"Code Model", i32 2}
