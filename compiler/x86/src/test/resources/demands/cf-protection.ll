; CHECK: f:
; CHECK-NEXT: endbr64
; ELF: x86 feature: IBT, SHSTK
target triple = "x86_64-unknown-linux-gnu"
define void @f() {
  ret void
}
!llvm.module.flags = !{!0, !1}
!0 = !{i32 8, !"cf-protection-branch", i32 1}
!1 = !{i32 8, !"cf-protection-return", i32 1}
