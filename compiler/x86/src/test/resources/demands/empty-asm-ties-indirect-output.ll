; clang writes asm("" : "=rm"(out) : "0"(in)) with an indirect output, which must be stored.
; EXITS: 0
target triple = "x86_64-pc-linux-gnu"

@secret = global i32 77

define i32 @hide(i32 %in) noinline {
  %out = alloca i32
  store i32 0, ptr %out
  call void asm "", "=*rm,0,~{dirflag},~{fpsr},~{flags}"(ptr elementtype(i32) %out, i32 %in)
  %hidden = load i32, ptr %out
  ret i32 %hidden
}

define i32 @main() {
  %in = load volatile i32, ptr @secret
  %got = call i32 @hide(i32 %in)
  %bad = icmp ne i32 %got, 77
  %status = zext i1 %bad to i32
  ret i32 %status
}
