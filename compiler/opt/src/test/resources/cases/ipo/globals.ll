; PASSES: globalopt,globaldce
; CHECK-NOT: @unused
; CHECK: @read_only = internal constant
; CHECK: @written = internal global
; CHECK: mul i32 %x, 3
@unused = internal global i32 1
@read_only = internal global [2 x i32] [i32 1, i32 2]
@written = internal global [2 x i32] [i32 1, i32 2]
define internal i32 @scale(i32 %x, i32 %by) {
  %y = mul i32 %x, %by
  ret i32 %y
}
define i32 @entry(i64 %i) {
  %from = getelementptr i32, ptr @read_only, i64 %i
  %x = load i32, ptr %from
  %y = call i32 @scale(i32 %x, i32 3)
  %to = getelementptr i32, ptr @written, i64 %i
  store i32 %y, ptr %to
  ret i32 %y
}
