; PASSES: aggressive-instcombine
target datalayout = "e-p:16:16-p1:64:64"

@rows = constant [9 x i8] c"\07\08\09\07\08\09\07\08\09"
@second = alias i8, getelementptr (i8, ptr @rows, i16 1)
@replaceable = weak alias i8, ptr @rows

; CHECK-LABEL: @sum_wraps(
; CHECK-NEXT: ret i8 8
define i8 @sum_wraps(i16 %row) {
  %a = getelementptr i8, ptr @rows, i16 32767
  %b = getelementptr i8, ptr %a, i16 32767
  %c = getelementptr i8, ptr %b, i16 3
  %p = getelementptr inbounds [3 x i8], ptr %c, i16 %row
  %v = load i8, ptr %p
  ret i8 %v
}

; The sum of these two steps can wrap, which a stride of 3 does not survive.
; CHECK-LABEL: @far_from_the_table(
; CHECK: load i8
define i8 @far_from_the_table(i16 %row) {
  %a = getelementptr i8, ptr @rows, i16 -32767
  %p = getelementptr nusw [3 x i8], ptr %a, i16 %row
  %v = load i8, ptr %p
  ret i8 %v
}

; CHECK-LABEL: @through_alias(
; CHECK-NEXT: ret i8 8
define i8 @through_alias(i16 %row) {
  %p = getelementptr inbounds [3 x i8], ptr @second, i16 %row
  %v = load i8, ptr %p
  ret i8 %v
}

; CHECK-LABEL: @through_weak_alias(
; CHECK: load i8
define i8 @through_weak_alias(i16 %row) {
  %p = getelementptr inbounds [3 x i8], ptr @replaceable, i16 %row
  %v = load i8, ptr %p
  ret i8 %v
}

; CHECK-LABEL: @cast_between_steps(
; CHECK-NEXT: ret i8 9
define i8 @cast_between_steps(i16 %row) {
  %near = getelementptr inbounds [3 x i8], ptr @rows, i16 %row
  %far = addrspacecast ptr %near to ptr addrspace(1)
  %p = getelementptr i8, ptr addrspace(1) %far, i64 2
  %v = load i8, ptr addrspace(1) %p
  ret i8 %v
}
