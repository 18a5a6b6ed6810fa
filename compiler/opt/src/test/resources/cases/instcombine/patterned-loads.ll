; PASSES: aggressive-instcombine
; FIRES: patterned-load
; REMARK: patterned-load
@rows = constant [3 x [3 x i8]] [[3 x i8] c"\01\07\02", [3 x i8] c"\03\07\04", [3 x i8] c"\05\07\06"]

; CHECK: @middle_column(
; CHECK-NEXT: ret i8 7
define i8 @middle_column(i64 %row) {
  %end = getelementptr inbounds [3 x i8], ptr @rows, i64 %row
  %at = getelementptr inbounds i8, ptr %end, i64 -2
  %cell = load i8, ptr %at
  ret i8 %cell
}

; Multiples of three that wrap round reach every offset.
; CHECK: @wrapping(
; CHECK: ret i8 %cell
define i8 @wrapping(i64 %row) {
  %at = getelementptr [3 x i8], ptr @rows, i64 %row, i64 1
  %cell = load i8, ptr %at
  ret i8 %cell
}
