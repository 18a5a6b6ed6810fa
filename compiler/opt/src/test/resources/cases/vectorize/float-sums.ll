; Only a flag allows another order.
; PASSES: loop-vectorize
; REMARK: CantReorderFPOps
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @any_order(
; CHECK: llvm.vector.reduce.fadd
define float @any_order(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %from = getelementptr inbounds float, ptr %p, i64 %i
  %x = load float, ptr %from
  %more = fadd reassoc float %sum, %x
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret float %more
}

; CHECK-LABEL: define {{.*}} @in_order(
; CHECK-NOT: x float>
; CHECK: ret
define float @in_order(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %from = getelementptr inbounds float, ptr %p, i64 %i
  %x = load float, ptr %from
  %more = fadd float %sum, %x
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret float %more
}
