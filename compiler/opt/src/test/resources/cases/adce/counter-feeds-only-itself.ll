; PASSES: adce
; CHECK-NOT: %dead
; CHECK: ret void
declare i1 @more()
define void @spin() {
entry:
  br label %loop
loop:
  %dead = phi i32 [ 0, %entry ], [ %dead.next, %loop ]
  %dead.next = add i32 %dead, 1
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}
