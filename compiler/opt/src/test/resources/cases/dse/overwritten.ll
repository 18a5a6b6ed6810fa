; PASSES: dse
; FIRES: dead-store
; CHECK-LABEL: @overwritten(
; CHECK-NEXT: store i64 2
define void @overwritten(ptr %p) {
  store i32 1, ptr %p
  store i64 2, ptr %p
  ret void
}

; CHECK-LABEL: @read_between(
; CHECK-NEXT: store i32 1
define i32 @read_between(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %seen = load i32, ptr %q
  store i32 2, ptr %p
  ret i32 %seen
}

; CHECK-LABEL: @may_unwind_between(
; CHECK-NEXT: store i32 1
declare void @throws() memory(none)
define void @may_unwind_between(ptr %p) {
  store i32 1, ptr %p
  call void @throws()
  store i32 2, ptr %p
  ret void
}
