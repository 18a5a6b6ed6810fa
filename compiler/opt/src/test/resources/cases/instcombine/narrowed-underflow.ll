; The product is not zero as a double, so the sign of the zero that it is truncated to is not free.
; PASSES: instcombine
; CHECK-LABEL: @square(
; CHECK-NEXT: fmul float %x, %x
define float @square(float %x) {
  %wide = fpext float %x to double
  %product = fmul nsz double %wide, %wide
  %r = fptrunc double %product to float
  ret float %r
}
