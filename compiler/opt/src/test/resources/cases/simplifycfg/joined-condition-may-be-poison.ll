; The shift is poison exactly when the first test fails, so the two must be joined by a select.
; PASSES: simplifycfg
; CHECK: select i1 %small, i1 %set, i1 false
declare void @hit()
define void @both(i32 %n, i32 %x) {
  %small = icmp ult i32 %n, 32
  br i1 %small, label %test, label %done
test:
  %bit = shl i32 %x, %n
  %set = icmp slt i32 %bit, 0
  br i1 %set, label %yes, label %done
yes:
  call void @hit()
  br label %done
done:
  ret void
}
