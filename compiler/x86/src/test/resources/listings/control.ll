declare void @work(i32)
declare void @fail() noreturn

; The counter cannot be negative, so it indexes without an extension, and the loop has no moves.
; CHECK: sum:
; CHECK: .LBB
; CHECK-NEXT: addl (%rdi,
; CHECK-NEXT: addl $1,
; CHECK-NEXT: cmpl
; CHECK-NEXT: jl .LBB
define i32 @sum(ptr %array, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %partial = phi i32 [ 0, %entry ], [ %total, %loop ]
  %next = add nsw i32 %i, 1
  %index = sext i32 %i to i64
  %place = getelementptr i32, ptr %array, i64 %index
  %value = load i32, ptr %place
  %total = add i32 %partial, %value
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

; CHECK: cold_last:
; CHECK: js .LBB
; CHECK: retq
; CHECK: callq fail
define i32 @cold_last(i32 %n) {
  %negative = icmp slt i32 %n, 0
  br i1 %negative, label %bad, label %good
bad:
  call void @fail()
  unreachable
good:
  ret i32 %n
}

; CHECK: is_blank:
; CHECK: btq
define i32 @is_blank(i32 %c) {
  switch i32 %c, label %no [ i32 9, label %yes  i32 13, label %yes  i32 32, label %yes ]
yes:
  ret i32 1
no:
  ret i32 0
}

; CHECK: dense:
; CHECK: jmp *%
; CHECK: jmp work
define void @dense(i32 %n) {
  switch i32 %n, label %done [ i32 1, label %a  i32 2, label %b  i32 3, label %c  i32 5, label %d ]
a:
  call void @work(i32 10)
  br label %done
b:
  call void @work(i32 7)
  br label %done
c:
  call void @work(i32 4)
  br label %done
d:
  call void @work(i32 9)
  br label %done
done:
  ret void
}
