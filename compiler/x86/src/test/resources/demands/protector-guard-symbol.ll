; CHECK: own_guard
; CHECK: %gs:
target triple = "x86_64-unknown-linux-gnu"
define void @f() sspreq {
  ret void
}
!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"stack-protector-guard-reg", !"gs"}
!1 = !{i32 1, !"stack-protector-guard-symbol", !"own_guard"}
