; A walk down a column gets a pointer of its own, which then ends the loop too.
; PASSES: loop-reduce
; FIRES: reduce-address
; FIRES: move-exit-test
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @column(
; CHECK: loop:
; CHECK-NOT: phi i64
; CHECK: phi ptr
; CHECK: icmp ne ptr
define void @column(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds [100 x i32], ptr %p, i64 %i
  store i32 0, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @row(
; CHECK-NOT: phi ptr
; CHECK: ret
define void @row(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
