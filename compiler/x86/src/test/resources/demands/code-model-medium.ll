; REFUSED: the module flag "Code Model" = 3
target triple = "x86_64-unknown-linux-gnu"
@a = dso_local global [3000000000 x i8] zeroinitializer
@b = dso_local global [3000000000 x i8] zeroinitializer
define i32 @main() {
  store volatile i8 0, ptr @a
  store volatile i8 0, ptr @b
  ret i32 0
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"Code Model", i32 3}
