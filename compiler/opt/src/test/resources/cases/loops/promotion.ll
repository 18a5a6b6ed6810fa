; A store that is not sure to run stays where it is: after the loop it could be a race.
; PASSES: licm
; FIRES: promote-location
; FIRES: promote-loads
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @total(
; CHECK: load i32, ptr %p
; CHECK: loop:
; CHECK-NOT: ptr %p
; CHECK: done:
; CHECK: store i32
define void @total(ptr noalias %p, ptr noalias %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %p
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %x = load i32, ptr %from
  %new = add i32 %old, %x
  store i32 %new, ptr %p
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @sometimes(
; CHECK: load i32, ptr %p
; CHECK: loop:
; CHECK: set:
; CHECK: store i32 %x, ptr %p
; CHECK: done:
; CHECK-NOT: store
; CHECK: ret
define void @sometimes(ptr noalias %p, ptr noalias %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %on ]
  %old = load i32, ptr %p
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %x = load i32, ptr %from
  %less = icmp slt i32 %old, %x
  br i1 %less, label %set, label %on
set:
  store i32 %x, ptr %p
  br label %on
on:
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @read_by_others(
; CHECK: loop:
; CHECK: store i32 %new, ptr %p
; CHECK: done:
define void @read_by_others(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = load i32, ptr %p
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %x = load i32, ptr %from
  %new = add i32 %old, %x
  store i32 %new, ptr %p
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
