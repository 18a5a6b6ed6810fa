; CHECK-LABEL: one_page:
; CHECK: subq $4096, %rsp
; CHECK: ja
; CHECK-LABEL: small_steps:
; CHECK: subq $512, %rsp
; CHECK: ja
; CHECK-LABEL: realigned:
; CHECK: andq $-8192, %r11
; CHECK: ja
target triple = "x86_64-unknown-linux-gnu"
declare void @use(ptr)
declare void @by_value(ptr byval(i8) align 8192)
define void @one_page() "probe-stack"="inline-asm" {
  %b = alloca [4096 x i8]
  call void @use(ptr %b)
  ret void
}
define void @small_steps() "probe-stack"="inline-asm" "stack-probe-size"="512" {
  %b = alloca [1000 x i8]
  call void @use(ptr %b)
  ret void
}
define void @realigned(ptr %p) "probe-stack"="inline-asm" {
  call void @by_value(ptr byval(i8) align 8192 %p)
  ret void
}
