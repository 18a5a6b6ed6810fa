; On each edge of a branch its condition is known.
; PASSES: instcombine
; FIRES: phi-of-decided-select
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @f(
; CHECK-NOT: select
; CHECK: phi i32 [ %y, %entry ]
define i32 @f(i1 %c, i32 %x, i32 %y) {
entry:
  %chosen = select i1 %c, i32 %x, i32 %y
  br i1 %c, label %more, label %join
more:
  %z = call i32 @g()
  br label %join
join:
  %r = phi i32 [ %chosen, %entry ], [ %z, %more ]
  ret i32 %r
}

declare i32 @g()
