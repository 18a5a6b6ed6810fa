; A fast operation does not make its strict operands fast.
; PASSES: instcombine

; The sum rounds to a whole number.
; CHECK-LABEL: @rounded(
; CHECK-NEXT: fadd double %x, %large
define double @rounded(double %x, double %large) {
  %sum = fadd double %x, %large
  %r = fsub fast double %sum, %large
  ret double %r
}

; The difference of the numerators may overflow.
; CHECK-LABEL: @quotients(
; CHECK-NEXT: fdiv float %x, %z
; CHECK-NEXT: fdiv float %y, %z
define float @quotients(float %x, float %y, float %z) {
  %a = fdiv float %x, %z
  %b = fdiv float %y, %z
  %r = fsub reassoc nsz float %a, %b
  ret float %r
}

; The new operations get only the flags that all the old ones have.
; CHECK-LABEL: @shared(
; CHECK-NEXT: fsub reassoc float %x, %y
; CHECK-NEXT: fdiv reassoc float
define float @shared(float %x, float %y, float %z) {
  %a = fdiv reassoc float %x, %z
  %b = fdiv fast float %y, %z
  %r = fsub fast float %a, %b
  ret float %r
}
