; A copy becomes a call only if the arrays are apart, and the function may call the library.
; PASSES: loop-idiom,loop-deletion
; FIRES: loop-to-memset
; FIRES: loop-to-memcpy
; FIRES: delete-loop
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @fill(
; CHECK: call void @llvm.memset
; CHECK-NOT: store
; CHECK: ret
define void @fill(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 -1, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @bytes_differ(
; CHECK-NOT: memset
; CHECK: store i32 1,
define void @bytes_differ(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 1, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @freestanding(
; CHECK-NOT: memset
; CHECK: store i32 0,
define void @freestanding(ptr %p, ptr %q, i64 %n) "no-builtins" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @apart(
; CHECK: call void @llvm.memcpy
; CHECK-NOT: store
; CHECK: ret
define void @apart(ptr noalias %p, ptr noalias %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %x = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define {{.*}} @may_overlap(
; CHECK-NOT: memcpy
; CHECK: store i32 %x
define void @may_overlap(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %x = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %go = icmp ult i64 %next, %n
  br i1 %go, label %loop, label %done
done:
  ret void
}
