; PASSES: instcombine
; CHECK-LABEL: @flushed(
; CHECK-NEXT: ret i1 true
define i1 @flushed() "denormal-fp-math"="preserve-sign" {
  %r = fcmp oeq double 0x0000000000000001, 0.0
  ret i1 %r
}

; CHECK-LABEL: @dynamic(
; CHECK-NEXT: fcmp oeq
define i1 @dynamic() "denormal-fp-math"="dynamic" {
  %r = fcmp oeq double 0x0000000000000001, 0.0
  ret i1 %r
}

; A compare with zero would accept subnormal numbers too.
; CHECK-LABEL: @class_test_stays(
; CHECK-NEXT: is.fpclass
define i1 @class_test_stays(float %x) "denormal-fp-math"="preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 96)
  ret i1 %r
}
