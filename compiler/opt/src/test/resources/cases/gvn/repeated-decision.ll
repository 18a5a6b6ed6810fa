; The same tests choose the same value.
; PASSES: gvn
; FIRES: repeated-decision
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @same(
; CHECK: add i32 %first, %first
define i32 @same(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %yes, label %mid
yes:
  %a = sdiv i32 %x, %y
  br label %mid
mid:
  %first = phi i32 [ %a, %yes ], [ 1, %entry ]
  br i1 %c, label %again, label %end
again:
  %b = sdiv i32 %x, %y
  br label %end
end:
  %second = phi i32 [ %b, %again ], [ 1, %mid ]
  %sum = add i32 %first, %second
  ret i32 %sum
}

; CHECK-LABEL: define {{.*}} @other(
; CHECK: add i32 %first, %second
define i32 @other(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %yes, label %mid
yes:
  %a = sdiv i32 %x, %y
  br label %mid
mid:
  %first = phi i32 [ %a, %yes ], [ 1, %entry ]
  br i1 %c, label %again, label %end
again:
  %b = sdiv i32 %x, %y
  br label %end
end:
  %second = phi i32 [ %b, %again ], [ 2, %mid ]
  %sum = add i32 %first, %second
  ret i32 %sum
}
