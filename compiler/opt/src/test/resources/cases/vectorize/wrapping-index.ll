; An unsigned index may wrap, so the vector loop runs only if it will not.
; PASSES: loop-vectorize
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @f(
; CHECK: icmp ult i64 {{.*}}, 4294967296
; CHECK: store <
define void @f(ptr %p, i32 %k, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = add i32 %i, %k
  %wide = zext i32 %j to i64
  %to = getelementptr inbounds i32, ptr %p, i64 %wide
  store i32 %i, ptr %to
  %next = add nuw nsw i32 %i, 1
  %go = icmp ult i32 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
