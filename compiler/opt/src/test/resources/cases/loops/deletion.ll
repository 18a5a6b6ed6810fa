; A loop that may never end stays, unless it must make progress.
; PASSES: loop-deletion,instcombine,simplifycfg
; FIRES: exit-value
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @count(
; CHECK-NOT: phi
; CHECK: mul i64
; CHECK: ret
define i64 @count(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 5, %entry ], [ %more, %loop ]
  %more = add i64 %sum, 3
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i64 %more
}

; CHECK-LABEL: define {{.*}} @may_step_over(
; CHECK: br i1
define void @may_step_over(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 2
  %go = icmp ne i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @must_end(
; CHECK-NOT: br i1
; CHECK: ret
define void @must_end(i64 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 2
  %go = icmp ne i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
