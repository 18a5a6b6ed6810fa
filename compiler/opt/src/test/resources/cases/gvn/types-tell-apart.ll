; PASSES: gvn
; CHECK-LABEL: @int_and_float(
; CHECK: ret i32 1
define i32 @int_and_float(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !4
  store float 0.0, ptr %q, !tbaa !5
  %got = load i32, ptr %p, !tbaa !4
  ret i32 %got
}

; CHECK-LABEL: @char_overlaps_all(
; CHECK: ret i32 %got
define i32 @char_overlaps_all(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !4
  store i8 0, ptr %q, !tbaa !6
  %got = load i32, ptr %p, !tbaa !4
  ret i32 %got
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
