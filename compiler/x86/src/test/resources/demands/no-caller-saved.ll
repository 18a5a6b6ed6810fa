; CHECK-LABEL: f:
; CHECK-NEXT: pushq %rax
; CHECK-NEXT: movq a(%rip), %rax
; CHECK-NEXT: movq %rax, b(%rip)
; CHECK-NEXT: popq %rax
; CHECK-NEXT: retq
target triple = "x86_64-unknown-linux-gnu"
@a = dso_local global i64 0
@b = dso_local global i64 0
define void @f() "no_caller_saved_registers" {
  %v = load i64, ptr @a
  store i64 %v, ptr @b
  ret void
}
