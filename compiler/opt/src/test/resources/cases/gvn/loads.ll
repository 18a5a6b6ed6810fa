; PASSES: gvn
; FIRES: forward-load
; FIRES: join-loads
declare void @unknown()

; CHECK-LABEL: @other_field(
; CHECK: ret i32 %x
define i32 @other_field(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %q = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %q
  %got = load i32, ptr %p
  ret i32 %got
}

; CHECK-LABEL: @overlapping_field(
; CHECK: ret i32 %got
define i32 @overlapping_field(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %q = getelementptr i8, ptr %p, i64 3
  store i32 0, ptr %q, align 1
  %got = load i32, ptr %p
  ret i32 %got
}

; CHECK-LABEL: @across_a_call(
; CHECK: ret i32 %got
define i32 @across_a_call(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  call void @unknown()
  %got = load i32, ptr %p
  ret i32 %got
}

; CHECK-LABEL: @two_ways(
; CHECK: phi i32
; CHECK-NOT: load
define i32 @two_ways(ptr %p, i1 %c) {
  br i1 %c, label %one, label %two
one:
  store i32 1, ptr %p
  br label %join
two:
  store i32 2, ptr %p
  br label %join
join:
  %got = load i32, ptr %p
  ret i32 %got
}
