; A pragma holds after its loop is rotated and inlined.
; PASSES: loop-rotate,simplifycfg,inline,loop-unroll-full,globaldce
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define internal void @callee(ptr %p) alwaysinline {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i64 %i, 3
  br i1 %go, label %body, label %done
body:
  store volatile i64 %i, ptr %p
  %next = add i64 %i, 1
  br label %test, !llvm.loop !0
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @caller(
; CHECK: phi
; CHECK: br i1 {{.*}} !llvm.loop
; CHECK: llvm.loop.unroll.disable
define void @caller(ptr %p) {
  call void @callee(ptr %p)
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
