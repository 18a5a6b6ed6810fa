; With no C library, nothing keeps a canary beside the thread pointer.
; CHECK: __stack_chk_guard
target triple = "x86_64-unknown-none-elf"
define void @f() sspreq {
  ret void
}
