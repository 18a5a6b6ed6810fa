; What one call leaves in a local must not reach the next: poison there would spread where undef does not.
; PASSES: inline
declare void @keep(ptr)

define internal void @unmarked() {
  %slot = alloca i32
  call void @keep(ptr %slot)
  store i32 poison, ptr %slot
  ret void
}

define internal void @marked() {
  %own = alloca i32
  call void @llvm.lifetime.start.p0(ptr %own)
  call void @keep(ptr %own)
  call void @llvm.lifetime.end.p0(ptr %own)
  ret void
}

; CHECK-LABEL: @again(
; CHECK: loop:
; CHECK-NEXT: call void @llvm.lifetime.start.p0(ptr %slot)
; CHECK-NEXT: call void @keep(ptr %slot)
; CHECK-NEXT: store i32 poison
; CHECK-NEXT: call void @llvm.lifetime.start.p0(ptr %own)
; CHECK-NEXT: call void @keep(ptr %own)
define void @again(i1 %more) {
entry:
  br label %loop
loop:
  call void @unmarked()
  call void @marked()
  br i1 %more, label %loop, label %done
done:
  ret void
}
