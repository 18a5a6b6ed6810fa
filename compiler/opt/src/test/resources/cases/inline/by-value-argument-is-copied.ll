; PASSES: inline,sroa,globaldce
; FIRES: inline-call
; FIRES: unused-function
; CHECK-NOT: @clobber
; CHECK-NOT: store
; CHECK: ret i32
define internal i32 @clobber(ptr byval(i32) %copy) {
  %old = load i32, ptr %copy
  store i32 0, ptr %copy
  ret i32 %old
}
define i32 @caller(ptr %p) {
  %got = call i32 @clobber(ptr byval(i32) %p)
  ret i32 %got
}
