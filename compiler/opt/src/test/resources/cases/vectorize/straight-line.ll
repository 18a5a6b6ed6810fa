; A store may not move past a load that could read it.
; PASSES: slp-vectorizer
; FIRES: vectorize-stores
; FIRES: vectorize-reduction
; FIRES: vectorize-phis
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @apart(
; CHECK: load <2 x double>
; CHECK: store <2 x double>
define void @apart(ptr noalias %p, ptr %q) {
  %from0 = getelementptr double, ptr %q, i64 0
  %x0 = load double, ptr %from0
  %y0 = fmul double %x0, %x0
  %to0 = getelementptr double, ptr %p, i64 0
  store double %y0, ptr %to0
  %from1 = getelementptr double, ptr %q, i64 1
  %x1 = load double, ptr %from1
  %y1 = fmul double %x1, %x1
  %to1 = getelementptr double, ptr %p, i64 1
  store double %y1, ptr %to1
  ret void
}

; CHECK-LABEL: define {{.*}} @may_overlap(
; CHECK-NOT: x double>
; CHECK: ret
define void @may_overlap(ptr %p, ptr %q) {
  %from0 = getelementptr double, ptr %q, i64 0
  %x0 = load double, ptr %from0
  %y0 = fmul double %x0, %x0
  %to0 = getelementptr double, ptr %p, i64 0
  store double %y0, ptr %to0
  %from1 = getelementptr double, ptr %q, i64 1
  %x1 = load double, ptr %from1
  %y1 = fmul double %x1, %x1
  %to1 = getelementptr double, ptr %p, i64 1
  store double %y1, ptr %to1
  ret void
}

; CHECK-LABEL: define {{.*}} @sum(
; CHECK: load <8 x i32>
; CHECK: llvm.vector.reduce.add
define i32 @sum(ptr %q, i32 %sum0) {
  %from0 = getelementptr i32, ptr %q, i64 0
  %x0 = load i32, ptr %from0
  %sum1 = add i32 %sum0, %x0
  %from1 = getelementptr i32, ptr %q, i64 1
  %x1 = load i32, ptr %from1
  %sum2 = add i32 %sum1, %x1
  %from2 = getelementptr i32, ptr %q, i64 2
  %x2 = load i32, ptr %from2
  %sum3 = add i32 %sum2, %x2
  %from3 = getelementptr i32, ptr %q, i64 3
  %x3 = load i32, ptr %from3
  %sum4 = add i32 %sum3, %x3
  %from4 = getelementptr i32, ptr %q, i64 4
  %x4 = load i32, ptr %from4
  %sum5 = add i32 %sum4, %x4
  %from5 = getelementptr i32, ptr %q, i64 5
  %x5 = load i32, ptr %from5
  %sum6 = add i32 %sum5, %x5
  %from6 = getelementptr i32, ptr %q, i64 6
  %x6 = load i32, ptr %from6
  %sum7 = add i32 %sum6, %x6
  %from7 = getelementptr i32, ptr %q, i64 7
  %x7 = load i32, ptr %from7
  %sum8 = add i32 %sum7, %x7
  ret i32 %sum8
}

; CHECK-LABEL: define {{.*}} @totals(
; CHECK: phi <2 x double>
define double @totals(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = phi double [ 0.0, %entry ], [ %a2, %loop ]
  %b = phi double [ 0.0, %entry ], [ %b2, %loop ]
  %from = getelementptr inbounds [2 x double], ptr %q, i64 %i
  %x = load double, ptr %from
  %second = getelementptr i8, ptr %from, i64 8
  %y = load double, ptr %second
  %xx = fmul double %x, %x
  %yy = fmul double %y, %y
  %a2 = fadd double %a, %xx
  %b2 = fadd double %b, %yy
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret double %a2
}
