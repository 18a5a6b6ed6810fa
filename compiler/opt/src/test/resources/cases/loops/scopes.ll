; A scope that is declared in a loop says nothing about other iterations.
; PASSES: licm
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @lasting(
; CHECK: load i32, ptr %q
; CHECK: loop:
define void @lasting(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr %q, !alias.scope !0
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %y, ptr %to, !noalias !0
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @renewed(
; CHECK: loop:
; CHECK: load i32, ptr %q
define void @renewed(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %x = load i32, ptr %q, !alias.scope !0
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %y, ptr %to, !noalias !0
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
