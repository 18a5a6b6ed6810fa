; A phi that is invariant after the first iteration is gone once that is peeled.
; PASSES: loop-unroll-full
; FIRES: peel-loop
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @f(
; CHECK: store i32 1,
; CHECK: loop:
; CHECK: store i32 2,
define void @f(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %first = phi i32 [ 1, %entry ], [ 2, %loop ]
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %first, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
