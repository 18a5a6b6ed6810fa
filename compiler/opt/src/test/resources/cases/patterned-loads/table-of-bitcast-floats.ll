; An element that is written as a bitcast of a number still has known bytes.
; PASSES: aggressive-instcombine
@ones = internal constant [2 x float] [float bitcast (i32 1065353216 to float), float bitcast (i32 1065353216 to float)], align 4

; CHECK-LABEL: @bits(
; CHECK: ret i32 1065353216
define i32 @bits(i64 %i) {
  %p = getelementptr inbounds float, ptr @ones, i64 %i
  %v = load i32, ptr %p, align 4
  ret i32 %v
}
