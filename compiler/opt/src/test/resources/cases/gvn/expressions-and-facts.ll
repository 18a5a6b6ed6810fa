; PASSES: gvn
; CHECK-LABEL: @weaker_flags(
; CHECK-NEXT: %a = add i32 %x, %y
; CHECK-NEXT: %both = xor i32 %a, %a
define i32 @weaker_flags(i32 %x, i32 %y) {
  %a = add nsw i32 %x, %y
  %b = add i32 %y, %x
  %both = xor i32 %a, %b
  ret i32 %both
}

; CHECK-LABEL: @implied(
; CHECK: ret i1 true
; CHECK: ret i1 %unknown
define i1 @implied(i32 %x) {
  %small = icmp ult i32 %x, 5
  br i1 %small, label %yes, label %no
yes:
  %less = icmp slt i32 %x, 10
  ret i1 %less
no:
  %unknown = icmp sgt i32 %x, 4
  ret i1 %unknown
}
