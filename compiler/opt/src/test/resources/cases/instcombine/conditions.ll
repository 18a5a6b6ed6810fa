; PASSES: instcombine
; FIRES: expect
; FIRES: merge-compares
declare i64 @llvm.expect.i64(i64, i64)
declare void @use(i1)

; CHECK: @unlikely(
; CHECK-NEXT: br i1 %failed, label %cold, label %hot, !prof
define void @unlikely(i1 %failed) {
  %wide = zext i1 %failed to i64
  %hinted = call i64 @llvm.expect.i64(i64 %wide, i64 0)
  %taken = icmp ne i64 %hinted, 0
  br i1 %taken, label %cold, label %hot
cold:
  ret void
hot:
  ret void
}

; CHECK: @is_digit(
; CHECK-NEXT: add i8 %c, -48
; CHECK-NEXT: icmp ult i8
; CHECK-NEXT: ret i1
define i1 @is_digit(i8 %c) {
  %low = icmp sge i8 %c, 48
  %high = icmp sle i8 %c, 57
  %both = select i1 %low, i1 %high, i1 false
  ret i1 %both
}

; The branch decides the first test, but says nothing where its two sides have joined.
; CHECK: @dominated(
; CHECK: call void @use(i1 true)
; CHECK: call void @use(i1 %later)
define void @dominated(i32 %x) {
  %small = icmp ult i32 %x, 10
  br i1 %small, label %inside, label %joined
inside:
  %sure = icmp slt i32 %x, 20
  call void @use(i1 %sure)
  br label %joined
joined:
  %later = icmp slt i32 %x, 20
  call void @use(i1 %later)
  ret void
}

; CHECK: "branch_weights", i32 1, i32 2000
