; PASSES: instcombine
; For a %x of -0.0 the inner call may give +0.0, and the outer one puts that right.
; CHECK-LABEL: @twice(
; CHECK: ret float %outer
define float @twice(float %x, float %y) {
  %inner = call nsz float @llvm.minimum.f32(float %x, float %y)
  %outer = call float @llvm.minimum.f32(float %inner, float %x)
  ret float %outer
}
