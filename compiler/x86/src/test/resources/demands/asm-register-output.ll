; An output in a named register is what that register holds.
; EXITS: 0
target triple = "x86_64-unknown-linux-gnu"
define i32 @main() {
  %sp = call i64 asm "", "={rsp}"()
  %zero = icmp eq i64 %sp, 0
  %r = zext i1 %zero to i32
  ret i32 %r
}
