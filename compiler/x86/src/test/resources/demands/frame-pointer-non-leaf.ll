; CHECK-LABEL: f:
; CHECK-NEXT: pushq %rbp
; CHECK-NEXT: movq %rsp, %rbp
; CHECK-LABEL: leaf:
; CHECK-NOT: %rbp
; CHECK: retq
target triple = "x86_64-unknown-linux-gnu"
declare void @g()
define void @f() "frame-pointer"="non-leaf" {
  notail call void @g()
  ret void
}
define i32 @leaf(i32 %x) "frame-pointer"="non-leaf" {
  ret i32 %x
}
