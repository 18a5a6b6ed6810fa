; A loop that a module's memset runs must not become a call of it.
; PASSES: loop-idiom
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @helper(
; CHECK: store i8 %byte
define void @helper(ptr %p, i8 %byte, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 %byte, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

define ptr @memset(ptr %p, i32 %c, i64 %n) {
  %byte = trunc i32 %c to i8
  call void @helper(ptr %p, i8 %byte, i64 %n)
  ret ptr %p
}
