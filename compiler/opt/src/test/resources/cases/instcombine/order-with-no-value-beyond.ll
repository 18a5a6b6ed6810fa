; The one value that the known bits leave near a bound may lie on its other side.
; PASSES: loop-unroll,instcombine
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

; The last round has 2 * 8 + 1, which is inside.
; CHECK-LABEL: @promised(
; CHECK-NOT: icmp ne
; CHECK: ret void
define void @promised() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, 10
  br i1 %more, label %body, label %done
body:
  %twice = mul i32 %i, 2
  %odd = add i32 %twice, 1
  %inside = icmp sle i32 %odd, 17
  call void @llvm.assume(i1 %inside)
  %index = sext i32 %odd to i64
  %next = add i32 %i, 2
  br label %head
done:
  ret void
}

; The copy of the test that sees 36 goes on.
; CHECK-LABEL: @unrolled(
; CHECK-NOT: icmp ne
; CHECK: ret void
define void @unrolled(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store volatile i64 0, ptr %p
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 37
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 4}
