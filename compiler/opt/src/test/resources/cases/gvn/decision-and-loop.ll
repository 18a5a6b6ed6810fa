; A phi that a loop also enters does not repeat its first choice.
; PASSES: gvn
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @f(
; CHECK: ret i32 %second
define i32 @f(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %c, label %yes, label %mid
yes:
  br label %mid
mid:
  %first = phi i32 [ %x, %yes ], [ 1, %entry ], [ 7, %back ]
  %again = call i1 @g(i32 %first)
  br i1 %again, label %back, label %test
back:
  br label %mid
test:
  br i1 %c, label %more, label %end
more:
  br label %end
end:
  %second = phi i32 [ %x, %more ], [ 1, %test ]
  ret i32 %second
}

declare i1 @g(i32)
