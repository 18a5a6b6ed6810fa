; CHECK-NOT: %fs
; CHECK: __stack_chk_guard
; CHECK-NOT: %fs
target triple = "x86_64-unknown-linux-gnu"
define void @f() sspreq {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"stack-protector-guard", !"global"}
