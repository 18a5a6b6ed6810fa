; A long load that reaches past the last field leaves the last iteration to the scalar loop.
; PASSES: loop-vectorize
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @both(
; CHECK: shufflevector
; CHECK: icmp eq i64
define void @both(ptr noalias %p, ptr noalias %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds [2 x float], ptr %q, i64 %i
  %re = load float, ptr %from
  %second = getelementptr inbounds i8, ptr %from, i64 4
  %v = load float, ptr %second
  %y = fmul float %re, %re
  %z = fadd float %y, %re
  %to = getelementptr inbounds float, ptr %p, i64 %i
  %w = fadd float %z, %v
  store float %w, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @first_only(
; CHECK: shufflevector
; CHECK-NOT: icmp eq i64
; CHECK: ret
define void @first_only(ptr noalias %p, ptr noalias %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds [2 x float], ptr %q, i64 %i
  %re = load float, ptr %from
  %y = fmul float %re, %re
  %z = fadd float %y, %re
  %to = getelementptr inbounds float, ptr %p, i64 %i
  store float %z, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
