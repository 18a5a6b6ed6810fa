; REFUSED: 5 constructs are not supported
; REFUSED: the feature +retpoline-indirect-calls (once, in function @retpoline)
; REFUSED: the attribute safestack (once, in function @safe_stack)
; REFUSED: the attribute "split-stack" (once, in function @split_stack)
; REFUSED: the attribute speculative_load_hardening (once, in function @hardened)
target triple = "x86_64-unknown-linux-gnu"
declare void @use(ptr)
define void @retpoline(ptr %f) "target-features"="+retpoline-indirect-branches,+retpoline-indirect-calls" {
  notail call void %f()
  ret void
}
define void @return_thunk() fn_ret_thunk_extern {
  ret void
}
define i32 @zeroed(i32 %x) "zero-call-used-regs"="used-gpr" {
  ret i32 %x
}
define void @safe_stack() safestack {
  %b = alloca [16 x i8]
  call void @use(ptr %b)
  ret void
}
define void @split_stack() "split-stack" {
  %b = alloca [16 x i8]
  call void @use(ptr %b)
  ret void
}
define i32 @hardened(ptr %p) speculative_load_hardening {
  %v = load i32, ptr %p
  ret i32 %v
}
