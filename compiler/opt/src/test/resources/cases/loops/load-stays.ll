; PASSES: licm
; REMARK: LoadWithLoopInvariantAddressInvalidated
; CHECK: loop:
; CHECK: load i32, ptr %p
define void @copy(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %value = load i32, ptr %p
  %more = add i32 %value, 1
  %at = getelementptr i32, ptr %q, i64 %i
  store i32 %more, ptr %at
  %next = add i64 %i, 1
  %go = icmp ult i64 %next, 4
  br i1 %go, label %loop, label %done
done:
  ret void
}
