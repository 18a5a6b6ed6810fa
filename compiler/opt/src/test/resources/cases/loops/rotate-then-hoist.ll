; The load could fault if the loop ran no iteration, so it moves only behind the copied test.
; PASSES: loop-rotate,licm
; FIRES: rotate-loop
; FIRES: hoist-load
; CHECK: icmp ult i32 0, %n
; CHECK: %step = load i32, ptr %p
; CHECK: body:
; CHECK-NOT: load
define i32 @sum(ptr %p, i32 %n) {
entry:
  br label %test
test:
  %total = phi i32 [ 0, %entry ], [ %more, %body ]
  %go = icmp ult i32 %total, %n
  br i1 %go, label %body, label %done
body:
  %step = load i32, ptr %p
  %more = add i32 %total, %step
  br label %test
done:
  ret i32 %total
}
