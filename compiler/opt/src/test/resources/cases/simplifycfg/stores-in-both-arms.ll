; Two stores to one place become a store of a select.
; PASSES: simplifycfg
; FIRES: sink-stores
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define {{.*}} @same(
; CHECK: select
; CHECK: store
; CHECK-NOT: store
; CHECK: ret
define void @same(ptr %p, i64 %i, i64 %j, i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  %one = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 1, ptr %one
  br label %join
no:
  %other = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 2, ptr %other
  br label %join
join:
  ret void
}

; CHECK-LABEL: define {{.*}} @other(
; CHECK: store i32 1
; CHECK: store i32 2
define void @other(ptr %p, i64 %i, i64 %j, i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  %one = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 1, ptr %one
  br label %join
no:
  %other = getelementptr inbounds i32, ptr %p, i64 %j
  store i32 2, ptr %other
  br label %join
join:
  ret void
}
