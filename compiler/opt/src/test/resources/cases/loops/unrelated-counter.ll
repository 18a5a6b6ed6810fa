; An address may not come to hang on a counter that could be poison.
; PASSES: loop-reduce
; FIRES: reduce-address
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @f(
; CHECK-NOT: %maybe_poison
; CHECK: loop:
; CHECK-NOT: i64 %j
; CHECK: store
define i64 @f(ptr %p, i64 %k, i64 %maybe_poison, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i64 [ %maybe_poison, %entry ], [ %more, %loop ]
  %twice = shl i64 %i, 1
  %index = add i64 %twice, %k
  %to = getelementptr inbounds i64, ptr %p, i64 %index
  store i64 0, ptr %to
  %more = add nsw i64 %j, 2
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i64 %more
}
