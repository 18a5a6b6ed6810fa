; The slot is set on one path only, but what an earlier iteration left in it is gone.
; PASSES: sroa
; CHECK: loop:
; CHECK-NEXT: %set = call
declare i1 @choose()
declare void @use(i32)
define void @f() {
entry:
  %slot = alloca i32
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %slot)
  %set = call i1 @choose()
  br i1 %set, label %assign, label %join
assign:
  store i32 1, ptr %slot
  br label %join
join:
  %got = load i32, ptr %slot
  call void @use(i32 %got)
  call void @llvm.lifetime.end.p0(ptr %slot)
  br label %loop
}
