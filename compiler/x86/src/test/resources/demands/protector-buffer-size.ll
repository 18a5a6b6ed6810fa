; CHECK-LABEL: f:
; CHECK: __stack_chk_fail
; CHECK-LABEL: smaller:
; CHECK-NOT: __stack_chk_fail
; CHECK-LABEL: no_characters:
; CHECK-NOT: __stack_chk_fail
; CHECK-LABEL: address_taken:
; CHECK: __stack_chk_fail
; CHECK-LABEL: only_accessed:
; CHECK-NOT: %fs:40
; CHECK: retq
target triple = "x86_64-unknown-linux-gnu"
declare void @use(ptr)
define void @f() ssp "stack-protector-buffer-size"="4" {
  %b = alloca [4 x i8]
  call void @use(ptr %b)
  ret void
}
define void @smaller() ssp "stack-protector-buffer-size"="5" {
  %b = alloca [4 x i8]
  call void @use(ptr %b)
  ret void
}
define void @no_characters() ssp {
  %b = alloca [40 x i32]
  call void @use(ptr %b)
  ret void
}
define void @address_taken() sspstrong {
  %b = alloca i32
  call void @use(ptr %b)
  ret void
}
define void @only_accessed() sspstrong {
  %b = alloca i32
  store volatile i32 1, ptr %b
  ret void
}
