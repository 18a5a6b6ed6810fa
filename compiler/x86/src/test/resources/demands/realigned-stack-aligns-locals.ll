; A "stackrealign" function is entered 8 bytes off, by "call *%rdi; ret". Its locals must still be aligned.
; EXITS: 0
target triple = "x86_64-pc-linux-gnu"

@misaligned_call = constant [3 x i8] c"\FF\D7\C3", section ".text"
@entry_point = global ptr @misaligned_call
@seen = global ptr null

define i32 @callback() noinline "stackrealign" {
  %local = alloca [4 x i32], align 16
  store volatile ptr %local, ptr @seen
  %at = load volatile i64, ptr @seen
  %low = and i64 %at, 15
  %status = trunc i64 %low to i32
  ret i32 %status
}

define i32 @main() {
  %stub = load volatile ptr, ptr @entry_point
  %status = notail call i32 %stub(ptr @callback)
  ret i32 %status
}
