; The condition is frozen, since the loop might not have branched on it.
; PASSES: simple-loop-unswitch
; FIRES: unswitch-loop
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @f(
; CHECK: freeze i1 %c
; CHECK: br i1 false
; CHECK: br i1 true
define void @f(ptr %p, i1 %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %on ]
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  br i1 %c, label %set, label %on
set:
  store i32 1, ptr %to
  br label %on
on:
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @small(
; CHECK-NOT: freeze
; CHECK: br i1 %c
define void @small(ptr %p, i1 %c, i64 %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %on ]
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  br i1 %c, label %set, label %on
set:
  store i32 1, ptr %to
  br label %on
on:
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
