; A counter that goes down without wrapping adds a negative step, which is no add nuw.
; PASSES: indvars
; FIRES: widen-counter
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @f(
; CHECK: add nsw i64 %j,
define void @f(ptr %p, i32 %first, i32 %step, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ %first, %entry ], [ %less, %loop ]
  %wide = zext i32 %j to i64
  %to = getelementptr inbounds i32, ptr %p, i64 %wide
  store i32 0, ptr %to
  %less = sub nuw i32 %j, %step
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
