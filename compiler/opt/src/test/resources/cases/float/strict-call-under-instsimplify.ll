; PASSES: instsimplify
; CHECK-LABEL: @left_behind(
; CHECK-NEXT: constrained.fmul
; CHECK-NEXT: ret float 6.000000e+00
define float @left_behind() strictfp {
  %r = call float @llvm.experimental.constrained.fmul.f32(float 2.0, float 3.0, metadata !"round.upward", metadata !"fpexcept.strict") strictfp
  ret float %r
}
