; Only the first byte of a long string is compared in line, and only for equality.
; PASSES: partially-inline-libcalls
; FIRES: compare-prefix
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@word = constant [6 x i8] c"hello\00"

; CHECK-LABEL: define {{.*}} @short(
; CHECK: icmp eq i8 {{.*}}, 104
; CHECK: icmp eq i8 {{.*}}, 101
; CHECK-NOT: call
; CHECK: ret
define i1 @short(ptr %s) {
  %order = call i32 @strncmp(ptr %s, ptr @word, i64 2)
  %same = icmp eq i32 %order, 0
  ret i1 %same
}

; CHECK-LABEL: define {{.*}} @long(
; CHECK: icmp eq i8 {{.*}}, 104
; CHECK: call i32 @strcmp
define i1 @long(ptr %s) {
  %order = call i32 @strcmp(ptr @word, ptr %s)
  %same = icmp eq i32 %order, 0
  ret i1 %same
}

; CHECK-LABEL: define {{.*}} @ordered(
; CHECK-NOT: load
; CHECK: ret
define i1 @ordered(ptr %s) {
  %order = call i32 @strcmp(ptr %s, ptr @word)
  %same = icmp slt i32 %order, 0
  ret i1 %same
}

declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
