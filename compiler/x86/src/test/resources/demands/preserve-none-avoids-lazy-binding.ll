; The loader's resolver would destroy r11, which carries the eleventh argument.
; CHECK: callq *g@GOTPCREL(%rip)
declare preserve_nonecc void @g()
define void @f() {
  call preserve_nonecc void @g()
  ret void
}
