@weak = extern_weak global i8

define i64 @f(i1 %c) {
; CHECK: entry:
; CHECK-NEXT: %0 = icmp ne ptr @weak, null
; CHECK-NEXT: %1 = zext i1 %0 to i64
; CHECK-NEXT: switch
entry:
  switch i1 %c, label %done [ i1 true, label %done ]
done:
; CHECK: %there = phi i64 [ %1, %entry ], [ %1, %entry ]
  %there = phi i64 [ zext (i1 icmp ne (ptr @weak, ptr null) to i64), %entry ], [ zext (i1 icmp ne (ptr @weak, ptr null) to i64), %entry ]
; CHECK-NEXT: %2 = and i64 ptrtoint (ptr @weak to i64), 7
; CHECK-NEXT: %3 = insertvalue { i64, i8 } poison, i64 %2, 0
; CHECK-NEXT: %4 = insertvalue { i64, i8 } %3, i8 1, 1
; CHECK-NEXT: store { i64, i8 } %4, ptr @weak
  store { i64, i8 } { i64 and (i64 ptrtoint (ptr @weak to i64), i64 7), i8 1 }, ptr @weak
  ret i64 %there
}
