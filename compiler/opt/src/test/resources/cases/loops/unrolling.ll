; Pragmas decide where there are any.
; PASSES: loop-unroll-full,loop-unroll,simplifycfg
; FIRES: unroll-fully
; FIRES: unroll-by-factor
; FIRES: unroll-with-tests
; REMARK: UnrollAsDirected
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @few(
; CHECK: store i64 0
; CHECK: store i64 1
; CHECK: store i64 2
; CHECK-NOT: br
; CHECK: ret
define void @few(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i64, ptr %p, i64 %i
  store i64 %i, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, 3
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @disabled(
; CHECK: phi
; CHECK: store
; CHECK-NOT: store
; CHECK: ret
define void @disabled(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i64, ptr %p, i64 %i
  store i64 %i, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, 3
  br i1 %go, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @asked(
; CHECK: store i64 199
; CHECK-NOT: br
; CHECK: ret
define void @asked(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i64, ptr %p, i64 %i
  store i64 %i, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, 200
  br i1 %go, label %loop, label %done, !llvm.loop !2
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @no_count(
; CHECK: phi
; CHECK: store
; CHECK-NOT: store
; CHECK: ret
define void @no_count(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i64, ptr %p, i64 %i
  store i64 %i, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done, !llvm.loop !6
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @by_three(
; CHECK: urem i64 {{.*}}, 3
; CHECK: add nuw i64 {{.*}}, 3
define void @by_three(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i64, ptr %p, i64 %i
  store i64 %i, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done, !llvm.loop !4
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @uncounted(
; CHECK: store
; CHECK: br i1
; CHECK: store
; CHECK: br i1
; CHECK: store
; CHECK: br i1
; CHECK-NOT: store
; CHECK: ret
define void @uncounted(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i64, ptr %p, i64 %i
  store i64 %i, ptr %to
  %next = add i64 %i, 2
  %go = icmp ne i64 %next, %n
  br i1 %go, label %loop, label %done, !llvm.loop !7
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.full"}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.unroll.count", i32 3}
!6 = distinct !{!6, !3}
!7 = distinct !{!7, !5}
