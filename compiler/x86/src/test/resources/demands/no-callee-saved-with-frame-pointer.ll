; The callee is machine code that clears rbx, rbp and r12, and returns. The caller is entered 8 bytes off, by
; "call *%rdi; ret", and its stack also grows: so it finds its arguments from rbp and its slots from rbx.
; EXITS: 12
target triple = "x86_64-unknown-linux-gnu"
@destroy = constant [8 x i8] c"\31\DB\31\ED\45\31\E4\C3", section ".text"
@misalign = constant [3 x i8] c"\FF\D7\C3", section ".text"
@code = global [2 x ptr] [ptr @destroy, ptr @misalign]
@length = global i64 5
define i32 @survives() noinline "stackrealign" {
  %fixed = alloca i64, align 16
  %n = load volatile i64, ptr @length
  %grown = alloca i8, i64 %n
  store volatile i64 4, ptr %fixed
  store volatile i8 3, ptr %grown
  %callee = load volatile ptr, ptr @code
  call void %callee() "no_callee_saved_registers"
  %four = load volatile i64, ptr %fixed
  %byte = load volatile i8, ptr %grown
  %three = zext i8 %byte to i64
  %seven = add i64 %four, %three
  %twelve = add i64 %seven, %n
  %address = ptrtoint ptr %fixed to i64
  store volatile i64 %address, ptr @length
  %seen = load volatile i64, ptr @length
  %off = and i64 %seen, 15
  %sum = add i64 %twelve, %off
  %status = trunc i64 %sum to i32
  ret i32 %status
}
define i32 @main() {
  %stub = load volatile ptr, ptr getelementptr (i8, ptr @code, i64 8)
  %status = notail call i32 %stub(ptr @survives)
  ret i32 %status
}
