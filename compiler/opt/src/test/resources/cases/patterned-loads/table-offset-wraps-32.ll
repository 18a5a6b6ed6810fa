; Constant offsets add modulo the index width. These three sum to 2^32, which is 0, so the load reads column 0.
; PASSES: aggressive-instcombine
target datalayout = "e-p:32:32"

@rows = internal constant [9 x i8] c"\07\08\09\07\08\09\07\08\09"

; CHECK-LABEL: @column(
; CHECK: ret i8 7
define i8 @column(i32 %row) {
  %a = getelementptr i8, ptr @rows, i32 2147483647
  %b = getelementptr i8, ptr %a, i32 2147483647
  %c = getelementptr i8, ptr %b, i32 2
  %p = getelementptr inbounds [3 x i8], ptr %c, i32 %row
  %v = load i8, ptr %p
  ret i8 %v
}
