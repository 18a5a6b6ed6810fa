; None of these hides another.
; REFUSED: 6 constructs are not supported
; REFUSED: inline assembly with x86_fp80 for the constraint 'r' (once, in function @f)
; REFUSED: inline assembly with a variable of type ptr for the constraint 'n' (once, in function @f)
; REFUSED: the intrinsic @llvm.x86.avx.rcp.ps.256 (once, in function @f
; REFUSED: the intrinsic @llvm.x86.tilerelease (once, in function @f)
; REFUSED: 'va_arg' of i256 (once, in function @g)
; REFUSED: a musttail call that adds to its variable arguments (once, in function @g)
target triple = "x86_64-unknown-linux-gnu"
define void @f(<8 x float> %v, ptr %p) {
  callbr void asm "jmp ${1:l}", "n,!i"(ptr %p) to label %on [label %away]
on:
  %estimate = call <8 x float> @llvm.x86.avx.rcp.ps.256(<8 x float> %v)
  store <8 x float> %estimate, ptr %p
  ret void
away:
  call void @llvm.x86.tilerelease()
  call x86_fp80 asm sideeffect "", "=r"()
  ret void
}
define void @g(ptr %list, ...) {
  %next = va_arg ptr %list, i256
  store i256 %next, ptr %list
  musttail call void (ptr, ...) @g(ptr %list, i32 1, ...)
  ret void
}
