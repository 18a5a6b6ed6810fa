; A counter that may wrap is not its own extension.
; PASSES: indvars
; FIRES: widen-counter
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @f(
; CHECK: phi i64
; CHECK-NOT: sext
; CHECK: ret
define void @f(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = sext i32 %i to i64
  %to = getelementptr inbounds i32, ptr %p, i64 %wide
  store i32 0, ptr %to
  %next = add nsw i32 %i, 1
  %go = icmp ne i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @may_wrap(
; CHECK: phi i32
; CHECK: sext
define void @may_wrap(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = sext i32 %i to i64
  %to = getelementptr inbounds i32, ptr %p, i64 %wide
  store i32 0, ptr %to
  %next = add i32 %i, 1
  %go = icmp ne i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
