; PASSES: instcombine
; With nsz, a single zero operand could change its sign.
; CHECK-LABEL: @maximum(
; CHECK-NEXT: call double @llvm.maxnum
define double @maximum(double %x, double %y) {
  %r = call double @fmax(double %x, double %y)
  ret double %r
}

; CHECK-LABEL: @may_set_errno(
; CHECK-NEXT: call double @pow
define double @may_set_errno(double %x) {
  %r = call double @pow(double %x, double 2.0)
  ret double %r
}

; CHECK-LABEL: @cannot_set_errno(
; CHECK-NEXT: fmul double %x, %x
define double @cannot_set_errno(double %x) {
  %r = call double @pow(double %x, double 2.0) memory(none)
  ret double %r
}

declare double @fmax(double, double)
declare double @pow(double, double)
