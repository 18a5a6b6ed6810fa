; PASSES: instcombine
target datalayout = "e-n8:16:32:64"
@word = constant [6 x i8] c"hello\00"
declare i64 @strlen(ptr)
declare i32 @memcmp(ptr, ptr, i64)

; CHECK: @length(
; CHECK-NEXT: ret i64 5
define i64 @length() {
  %n = call i64 @strlen(ptr @word)
  ret i64 %n
}

; CHECK: @not_builtin(
; CHECK-NEXT: call i64 @strlen
; CHECK-NEXT: ret i64 %n
define i64 @not_builtin() {
  %n = call i64 @strlen(ptr @word) nobuiltin
  ret i64 %n
}

; CHECK: @freestanding(
; CHECK-NEXT: call i64 @strlen
; CHECK-NEXT: ret i64 %n
define i64 @freestanding() "no-builtins" {
  %n = call i64 @strlen(ptr @word)
  ret i64 %n
}

; The words are read where the call stood, before the store.
; CHECK: @same_tag(
; CHECK-NEXT: load i32, ptr %p, align 1
; CHECK-NEXT: store i8 0
; CHECK-NEXT: 1819043176
define i1 @same_tag(ptr %p) {
  %order = call i32 @memcmp(ptr %p, ptr @word, i64 4)
  store i8 0, ptr %p
  %same = icmp eq i32 %order, 0
  ret i1 %same
}
