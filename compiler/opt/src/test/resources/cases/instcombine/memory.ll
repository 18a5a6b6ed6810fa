; PASSES: instcombine
; FIRES: load-available
; FIRES: load-available
; FIRES: unread-object
target datalayout = "e-n8:16:32:64"
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; CHECK: @unaligned_read(
; CHECK-NEXT: load i32, ptr %p, align 1
; CHECK-NEXT: ret i32
define i32 @unaligned_read(ptr %p) {
  %slot = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %p, i64 4, i1 false)
  %word = load i32, ptr %slot
  ret i32 %word
}

; CHECK: @may_alias(
; CHECK: %again = load i32
define i32 @may_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %again = load i32, ptr %p
  ret i32 %again
}

; CHECK: @volatile_copy(
; CHECK-NEXT: call void @llvm.memcpy
define void @volatile_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 true)
  ret void
}

; CHECK: @address_is_stored(
; CHECK-NEXT: alloca
; CHECK-NEXT: store i32 1
define void @address_is_stored(ptr %out) {
  %slot = alloca i32
  store i32 1, ptr %slot
  store ptr %slot, ptr %out
  ret void
}
