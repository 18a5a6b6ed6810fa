; A call that the optimizer removes is no fault.
; REFUSED: function @stays calls @overflow, which is marked "dontcall-error": too long
target triple = "x86_64-unknown-linux-gnu"
declare void @overflow() "dontcall-error"="too long"
define void @goes() {
  br i1 false, label %bad, label %fine
bad:
  call void @overflow()
  br label %fine
fine:
  ret void
}
define void @stays() {
  call void @overflow()
  ret void
}
