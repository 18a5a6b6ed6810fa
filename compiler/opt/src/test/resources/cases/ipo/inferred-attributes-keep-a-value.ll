; PASSES: gvn,function-attrs,gvn
; FIRES: memory
; CHECK-LABEL: define i32 @caller(
; CHECK: add i32 5, %seen
define i32 @peek(ptr %p) noinline {
  %got = load i32, ptr %p
  ret i32 %got
}
define i32 @caller(ptr %p) {
  store i32 5, ptr %p
  %seen = call i32 @peek(ptr %p)
  %again = load i32, ptr %p
  %sum = add i32 %again, %seen
  ret i32 %sum
}
