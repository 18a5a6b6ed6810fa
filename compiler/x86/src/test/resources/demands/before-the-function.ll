; Prefix data, and the type that -fsanitize=function checks, stand right before the address.
; EXITS: 42
target triple = "x86_64-unknown-linux-gnu"
@functions = global [2 x ptr] [ptr @prefixed, ptr @typed]
define void @prefixed() prefix i32 40 {
  ret void
}
define void @typed() !func_sanitize !0 {
  ret void
}
define i32 @word_before(ptr %slot) {
  %function = load volatile ptr, ptr %slot
  %before = getelementptr i8, ptr %function, i64 -4
  %word = load i32, ptr %before, align 1
  ret i32 %word
}
define i32 @main() {
  %first = call i32 @word_before(ptr @functions)
  %second = call i32 @word_before(ptr getelementptr (i8, ptr @functions, i64 8))
  %sum = add i32 %first, %second
  ret i32 %sum
}
!0 = !{i32 -1056584962, i32 2}
