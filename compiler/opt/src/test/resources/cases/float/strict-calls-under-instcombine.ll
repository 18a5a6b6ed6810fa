; PASSES: instcombine
; FIRES: constrained-fold
; REMARK: constrained-unused
; CHECK-LABEL: @exact(
; CHECK-NEXT: ret double 7.500000e-01
define double @exact() strictfp {
  %r = call double @llvm.experimental.constrained.fdiv.f64(double 3.0, double 4.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret double %r
}

; CHECK-LABEL: @sign_of_zero_depends_on_the_mode(
; CHECK-NEXT: constrained.fsub
; CHECK-NEXT: ret double %r
define double @sign_of_zero_depends_on_the_mode() strictfp {
  %r = call double @llvm.experimental.constrained.fsub.f64(double 3.0, double 3.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret double %r
}

; CHECK-LABEL: @flags_excuse_nothing(
; CHECK-NEXT: constrained.fmul
define void @flags_excuse_nothing(double %x) strictfp {
  %r = call nnan double @llvm.experimental.constrained.fmul.f64(double %x, double 1.0, metadata !"round.tonearest", metadata !"fpexcept.strict") strictfp
  ret void
}

; The conversion loses its last use after it was visited.
; CHECK-LABEL: @quiet_chain(
; CHECK-NEXT: ret void
define void @quiet_chain(i16 %n) strictfp {
  %x = call double @llvm.experimental.constrained.sitofp.f64.i16(i16 %n, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %c = call i1 @llvm.experimental.constrained.fcmps.f64(double %x, double 1.0, metadata !"olt", metadata !"fpexcept.strict") strictfp
  ret void
}

; CHECK-LABEL: @conversion_out_of_range(
; CHECK-NEXT: constrained.fptosi
define void @conversion_out_of_range() strictfp {
  %r = call i8 @llvm.experimental.constrained.fptosi.i8.f64(double 128.0, metadata !"fpexcept.strict") strictfp
  ret void
}
