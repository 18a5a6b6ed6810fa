; EXITS: 7
; ELF: .lbss NOBITS
; ELF: .ldata PROGBITS {{.*}} WAl
; ELF: .lrodata PROGBITS {{.*}} Al
target triple = "x86_64-unknown-linux-gnu"
@a = dso_local global [3000000000 x i8] zeroinitializer
@b = dso_local global [3000000000 x i8] zeroinitializer
@asked = dso_local global i32 3, code_model "large"
@over_threshold = dso_local constant [9 x i8] c"\04bcdefghi"
define i32 @main() {
  store volatile i8 0, ptr @a
  store volatile i8 0, ptr @b
  %three = load volatile i32, ptr @asked
  %four = load volatile i8, ptr @over_threshold
  %wide = zext i8 %four to i32
  %sum = add i32 %three, %wide
  ret i32 %sum
}
!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"Code Model", i32 3}
!1 = !{i32 1, !"Large Data Threshold", i64 8}
