; PASSES: inline,globaldce
; CHECK-LABEL: define i32 @outer(
; CHECK: invoke void @work()
; CHECK: landingpad
; CHECK-NEXT: cleanup
; CHECK-NEXT: catch ptr null
; CHECK: invoke void @tidy()
; CHECK-NOT: resume
declare i32 @personality(...)
declare void @work()
declare void @tidy()
define internal void @inner() personality ptr @personality {
  invoke void @work() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @tidy()
  resume { ptr, i32 } %e
}
define i32 @outer() personality ptr @personality {
  invoke void @inner() to label %ok unwind label %pad
ok:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %selector = extractvalue { ptr, i32 } %e, 1
  ret i32 %selector
}
