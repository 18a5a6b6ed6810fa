; Two ways into a loop become one.
; PASSES: loop-simplify
; FIRES: gather-entries
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @f(
; CHECK: phi i64 [ 1, %other ], [ 0, %entry ]
; CHECK: loop:
define void @f(i1 %c, i64 %n) {
entry:
  br i1 %c, label %loop, label %other
other:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ 1, %other ], [ %next, %loop ]
  %next = add i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
