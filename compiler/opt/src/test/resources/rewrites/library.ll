; PASSES: instcombine
; ARGUMENTS: ptr %p, ptr %q, i64 %n, i32 %x
target datalayout = "e-i64:64-n8:16:32:64"
@hello = constant [6 x i8] c"hello\00"
@help = constant [5 x i8] c"help\00"
declare i32 @abs(i32)
declare i32 @bcmp(ptr, ptr, i64)
declare void @free(ptr)
declare i32 @isascii(i32)
declare i32 @isdigit(i32)
declare i64 @labs(i64)
declare i64 @llabs(i64)
declare ptr @memchr(ptr, i32, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @memcpy(ptr, ptr, i64)
declare ptr @memmove(ptr, ptr, i64)
declare ptr @memrchr(ptr, i32, i64)
declare ptr @memset(ptr, i32, i64)
declare ptr @stpcpy(ptr, ptr)
declare ptr @strchr(ptr, i32)
declare i32 @strcmp(ptr, ptr)
declare ptr @strcpy(ptr, ptr)
declare i64 @strlen(ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare i64 @strnlen(ptr, i64)
declare ptr @strrchr(ptr, i32)
declare i32 @toascii(i32)

; REWRITE: fold-abs
  %r = call i32 @abs(i32 %x) [[|nobuiltin]]
  ret i32 %r

; REWRITE: fold-bcmp
  %r = call i32 @bcmp(ptr %p, ptr %q, i64 [[0|%n]])
  ret i32 %r

; REWRITE: fold-isascii
  %r = call i32 @isascii(i32 %x) [[|nobuiltin]]
  ret i32 %r

; REWRITE: fold-isdigit
  %r = call i32 @isdigit(i32 %x) [[|nobuiltin]]
  ret i32 %r

; REWRITE: fold-labs
  %r = call i64 @labs(i64 %n) [[|nobuiltin]]
  ret i64 %r

; REWRITE: fold-llabs
  %r = call i64 @llabs(i64 %n) [[|nobuiltin]]
  ret i64 %r

; REWRITE: fold-memchr
  %r = call ptr @memchr(ptr [[@hello|%p]], i32 108, i64 5)
  ret ptr %r

; REWRITE: fold-memcmp
  %r = call i32 @memcmp(ptr @hello, ptr [[@help|%p]], i64 4)
  ret i32 %r

; REWRITE: fold-memcpy
  %r = call ptr @memcpy(ptr %p, ptr %q, i64 %n) [[|nobuiltin]]
  ret ptr %r

; REWRITE: fold-memmove
  %r = call ptr @memmove(ptr %p, ptr %q, i64 %n) [[|nobuiltin]]
  ret ptr %r

; REWRITE: fold-memrchr
  %r = call ptr @memrchr(ptr [[@hello|%p]], i32 108, i64 5)
  ret ptr %r

; REWRITE: fold-memset
  %r = call ptr @memset(ptr %p, i32 %x, i64 %n) [[|nobuiltin]]
  ret ptr %r

; REWRITE: fold-stpcpy
  %r = call ptr @stpcpy(ptr %p, ptr [[@hello|%q]])
  ret ptr %r

; REWRITE: fold-strchr
  %r = call ptr @strchr(ptr [[@hello|%p]], i32 108)
  ret ptr %r

; REWRITE: fold-strcmp
  %r = call i32 @strcmp(ptr @hello, ptr [[@help|%p]])
  ret i32 %r

; REWRITE: fold-strcpy
  %r = call ptr @strcpy(ptr %p, ptr [[@hello|%q]])
  ret ptr %r

; REWRITE: fold-strlen
  %r = call i64 @strlen(ptr [[@hello|%p]])
  ret i64 %r

; REWRITE: fold-strncmp
  %r = call i32 @strncmp(ptr @hello, ptr [[@help|%p]], i64 3)
  ret i32 %r

; REWRITE: fold-strnlen
  %r = call i64 @strnlen(ptr [[@hello|%p]], i64 3)
  ret i64 %r

; REWRITE: fold-strrchr
  %r = call ptr @strrchr(ptr [[@hello|%p]], i32 108)
  ret ptr %r

; REWRITE: fold-toascii
  %r = call i32 @toascii(i32 %x) [[|nobuiltin]]
  ret i32 %r

; REWRITE: free-null
  call void @free(ptr [[null|%p]])
  ret void

; REWRITE: memcmp-as-words
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %r = icmp [[eq|slt]] i32 %order, 0
  ret i1 %r

; REWRITE: compare-prefix
; PASSES: partially-inline-libcalls
  %order = call i32 @strcmp(ptr %p, ptr [[@help|%q]])
  %r = icmp eq i32 %order, 0
  ret i1 %r
