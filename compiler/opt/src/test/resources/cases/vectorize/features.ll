; Widths and masks come from each function.
; PASSES: loop-vectorize
; REMARK: NoCFGForSelect
; REMARK: CantVersionLoopWithOptForSize
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @avx2(
; CHECK: load <16 x i32>
define void @avx2(ptr noalias %p, ptr noalias %q, i64 %n) "target-cpu"="x86-64-v3" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %y, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @kernel_code(
; CHECK-NOT: x i32>
; CHECK: ret
define void @kernel_code(ptr noalias %p, ptr noalias %q, i64 %n) noimplicitfloat {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %y, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @small(
; CHECK-NOT: x i32>
; CHECK: ret
define void @small(ptr noalias %p, ptr noalias %q, i64 %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %y, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @masked(
; CHECK: llvm.masked.store
define void @masked(ptr noalias %p, ptr noalias %q, i64 %n) "target-cpu"="x86-64-v3" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %on ]
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %x = load i32, ptr %from
  %big = icmp sgt i32 %x, 9
  br i1 %big, label %set, label %on
set:
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %x, ptr %to
  br label %on
on:
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @no_masks(
; CHECK-NOT: x i32>
; CHECK: ret
define void @no_masks(ptr noalias %p, ptr noalias %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %on ]
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %x = load i32, ptr %from
  %big = icmp sgt i32 %x, 9
  br i1 %big, label %set, label %on
set:
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %x, ptr %to
  br label %on
on:
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
