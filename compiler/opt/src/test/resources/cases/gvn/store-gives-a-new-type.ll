; The bits stay the same, but reads of the new type must still follow this store.
; PASSES: instcombine,gvn
; CHECK: store i32 %bits
define void @retype(ptr %cell) {
  %bits = load i32, ptr %cell, !tbaa !3
  store i32 %bits, ptr %cell, !tbaa !4
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
