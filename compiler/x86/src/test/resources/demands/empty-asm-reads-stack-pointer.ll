; Assembly with no instructions and an output in rsp is how runtimes read the stack pointer.
; EXITS: 0
target triple = "x86_64-pc-linux-gnu"

define i32 @main() {
  %local = alloca i64
  store volatile i64 0, ptr %local
  %sp = call i64 asm sideeffect "", "={rsp},~{dirflag},~{fpsr},~{flags}"()
  %at = ptrtoint ptr %local to i64
  %distance = sub i64 %at, %sp
  %shifted = add i64 %distance, 4096
  %bad = icmp ugt i64 %shifted, 8192
  %status = zext i1 %bad to i32
  ret i32 %status
}
