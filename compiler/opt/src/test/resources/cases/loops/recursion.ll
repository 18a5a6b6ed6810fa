; Products may be taken in any order, and differences may not.
; PASSES: tailcallelim
; FIRES: recursion-to-loop
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @factorial(
; CHECK: phi i32 [ 1,
; CHECK-NOT: call
; CHECK-NOT: nsw
; CHECK: }
define i32 @factorial(i32 %n) {
entry:
  %end = icmp eq i32 %n, 0
  br i1 %end, label %done, label %more
more:
  %less = add i32 %n, -1
  %rest = call i32 @factorial(i32 %less)
  %all = mul nsw i32 %n, %rest
  ret i32 %all
done:
  ret i32 1
}

; CHECK-LABEL: define {{.*}} @alternating(
; CHECK: call i32
define i32 @alternating(i32 %n) {
entry:
  %end = icmp eq i32 %n, 0
  br i1 %end, label %done, label %more
more:
  %less = add i32 %n, -1
  %rest = call i32 @alternating(i32 %less)
  %all = sub i32 %n, %rest
  ret i32 %all
done:
  ret i32 1
}
