; PASSES: default<O2>
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i64 @strlen(ptr)
@word = constant [3 x i8] c"ab\00"

define internal i32 @wrapper(i32 %x) {
  %result = call i32 @pure(i32 %x)
  ret i32 %result
}

; CHECK-LABEL: @not_merged(
; CHECK-NEXT: call i32 @pure(
; CHECK-NEXT: call i32 @pure(
define i32 @not_merged(i32 %x) {
  %first = call i32 @wrapper(i32 %x) nomerge
  %second = call i32 @wrapper(i32 %x) nomerge
  %product = mul i32 %first, %second
  ret i32 %product
}

define internal i64 @own_length(ptr %text) alwaysinline "no-builtins" {
  %length = call i64 @strlen(ptr %text)
  ret i64 %length
}

; CHECK-LABEL: @not_a_builtin(
; CHECK-NEXT: call i64 @strlen(
define i64 @not_a_builtin() {
  %length = call i64 @own_length(ptr @word)
  ret i64 %length
}

; CHECK-LABEL: @not_a_builtin_here(
; CHECK-NEXT: call i64 @strlen(
define i64 @not_a_builtin_here() {
  %length = call i64 @strlen(ptr @word) "no-builtin-strlen"
  ret i64 %length
}
