; A constant that breaks a flag's promise is what the machine would compute.
; PASSES: instcombine
; CHECK-LABEL: @signed(
; CHECK-NEXT: ret i32 -2147483648
define i32 @signed() {
  %sum = add nsw i32 2147483647, 1
  ret i32 %sum
}

; CHECK-LABEL: @lanes(
; CHECK-NEXT: ret <2 x i8> <i8 44, i8 6>
define <2 x i8> @lanes() {
  %product = mul nuw <2 x i8> <i8 100, i8 2>, <i8 3, i8 3>
  ret <2 x i8> %product
}

; CHECK-LABEL: @shifted(
; CHECK-NEXT: ret i32 -2147483648
define i32 @shifted() {
  %bit = shl nsw i32 1, 31
  ret i32 %bit
}

; The sum can stand for the select only without its flag.
; CHECK-LABEL: @guarded(
; CHECK-NEXT: add i8 %x, 1
define i8 @guarded(i8 %x) {
  %last = icmp eq i8 %x, 127
  %next = add nsw i8 %x, 1
  %result = select i1 %last, i8 -128, i8 %next
  ret i8 %result
}

; An index of one bit cannot miss two lanes.
; CHECK-LABEL: @undef_lane(
; CHECK-NEXT: ret <2 x i8> <i8 5, i8 undef>
define <2 x i8> @undef_lane() {
  %vector = insertelement <2 x i8> undef, i8 5, i1 undef
  ret <2 x i8> %vector
}
