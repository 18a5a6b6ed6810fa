; Other compilers' code can call @hook through @table.
; CHECK-LABEL: hook:
; CHECK: pushq %rdx
; CHECK: pushq %rsi
; CHECK: pushq %rdi
; CHECK: pushq %r10
; CHECK-NOT: %r11
; CHECK: callq g
target triple = "x86_64-unknown-linux-gnu"
@table = constant ptr @hook
declare void @g()
define internal preserve_mostcc void @hook() {
  notail call void @g()
  ret void
}
