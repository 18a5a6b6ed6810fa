; An order by two keys, of which only "less" is asked.
; PASSES: instcombine
; FIRES: operation-into-phi
; CHECK-LABEL: @less(
; CHECK-NOT: cmp.i8
; CHECK: icmp ult i32 %a, %b
; CHECK-NOT: cmp.i8
; CHECK: icmp slt i64 %c, %d
; CHECK: phi i1
define i1 @less(i32 %a, i32 %b, ptr %p, i64 %d) {
entry:
  %first = call i8 @llvm.ucmp.i8.i32(i32 %a, i32 %b)
  %tie = icmp eq i32 %a, %b
  br i1 %tie, label %next, label %join
next:
  %c = load i64, ptr %p
  %second = call i8 @llvm.scmp.i8.i64(i64 %c, i64 %d)
  br label %join
join:
  %order = phi i8 [ %first, %entry ], [ %second, %next ]
  %less = icmp eq i8 %order, -1
  ret i1 %less
}
