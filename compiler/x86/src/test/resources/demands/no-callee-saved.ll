; The value waits on the stack, and the caller's own caller gets all its registers back.
; CHECK: pushq %r15
; CHECK: movq %rdi, {{\d*}}(%rsp)
; CHECK-NEXT: callq g
; CHECK-NEXT: movq {{\d*}}(%rsp), %rax
target triple = "x86_64-unknown-linux-gnu"
declare void @g() "no_callee_saved_registers"
define i64 @f(i64 %x) {
  call void @g() "no_callee_saved_registers"
  ret i64 %x
}
