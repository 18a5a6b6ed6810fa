; CHECK-LABEL: used:
; CHECK-NOT: xorl %eax
; CHECK: xorl %edi, %edi
; CHECK-NEXT: retq
; CHECK-LABEL: arguments:
; CHECK-NOT: %r10
; CHECK: xorl %r9d, %r9d
; CHECK-NOT: %r10
; CHECK: retq
; CHECK-LABEL: all:
; CHECK: fldz
; CHECK: xorl %r11d, %r11d
; CHECK-NEXT: xorps %xmm1, %xmm1
; CHECK: xorps %xmm15, %xmm15
; CHECK-NEXT: retq
; CHECK-LABEL: return_thunk:
; CHECK-NEXT: jmp __x86_return_thunk
target triple = "x86_64-unknown-linux-gnu"
define i32 @used(i32 %x) "zero-call-used-regs"="used-gpr" {
  ret i32 %x
}
define void @arguments() "zero-call-used-regs"="all-gpr-arg" {
  ret void
}
define double @all(double %x) "zero-call-used-regs"="all" {
  ret double %x
}
define void @return_thunk() fn_ret_thunk_extern {
  ret void
}
