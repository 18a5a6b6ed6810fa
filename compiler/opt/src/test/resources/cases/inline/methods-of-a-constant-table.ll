; A trait object whose table is known: the method is inlined along with the function that calls it.
; PASSES: inline
@methods = private constant { i64, ptr } { i64 8, ptr @twice }

define i32 @start(i32 %x) {
; CHECK-LABEL: @start(
; CHECK-NOT: call
; CHECK: shl i32 %x, 1
  %result = call i32 @apply(ptr @methods, i32 %x)
  ret i32 %result
}

; CHECK-LABEL: @apply(
define i32 @apply(ptr %table, i32 %x) {
  %slot = getelementptr i8, ptr %table, i64 8
  %method = load ptr, ptr %slot
  %result = call i32 %method(i32 %x)
  ret i32 %result
}

define internal i32 @twice(i32 %x) {
  %result = shl i32 %x, 1
  ret i32 %result
}
