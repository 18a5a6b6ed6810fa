; Several loads of one place in a loop become one value, and so do their users.
; PASSES: gvn
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @f(
; CHECK: loop:
; CHECK: mul
; CHECK-NOT: mul
; CHECK: ret
define i64 @f(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = load i64, ptr %p
  %a = mul i64 %x, %i
  %y = load i64, ptr %p
  %b = mul i64 %y, %i
  %z = load i64, ptr %p
  %c = mul i64 %z, %i
  %ab = add i64 %a, %b
  %all = add i64 %ab, %c
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret i64 %all
}
