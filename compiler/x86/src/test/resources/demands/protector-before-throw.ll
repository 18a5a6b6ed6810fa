; CHECK: callq use
; CHECK: %fs:40
; CHECK: jne
; CHECK: callq __cxa_throw
target triple = "x86_64-unknown-linux-gnu"
declare void @use(ptr)
declare void @__cxa_throw(ptr, ptr, ptr) noreturn
define void @f() sspstrong {
  %b = alloca [16 x i8]
  call void @use(ptr %b)
  call void @__cxa_throw(ptr null, ptr null, ptr null) noreturn
  unreachable
}
