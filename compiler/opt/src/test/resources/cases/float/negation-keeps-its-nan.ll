; If the difference is a NaN that is seen, its negation has that NaN's bits. A second subtraction could give another.
; PASSES: instcombine
; CHECK: fneg nsz float %difference
declare void @use(float)

define float @negated(float %x, float %y) {
  %difference = fsub float %x, %y
  %r = fneg nsz float %difference
  call void @use(float %difference)
  ret float %r
}
