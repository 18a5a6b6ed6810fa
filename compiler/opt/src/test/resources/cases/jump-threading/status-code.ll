; PASSES: jump-threading,simplifycfg,adce
; FIRES: thread-jump
; CHECK: call void @failed()
; CHECK-NEXT: br label %bad
declare void @failed()
declare i32 @attempt()
declare void @report(i32)
define void @status(i1 %early) {
  br i1 %early, label %fail, label %try
fail:
  call void @failed()
  br label %check
try:
  %code = call i32 @attempt()
  br label %check
check:
  %status = phi i32 [ 7, %fail ], [ %code, %try ]
  %ok = icmp eq i32 %status, 0
  br i1 %ok, label %done, label %bad
bad:
  call void @report(i32 %status)
  br label %done
done:
  ret void
}
