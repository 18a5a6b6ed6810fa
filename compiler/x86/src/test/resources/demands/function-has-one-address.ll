; Under -fno-pic clang calls every function dso_local. Its address must still be the one that shared libraries see.
; CHECK: puts@GOTPCREL
; EXITS: 1
target triple = "x86_64-unknown-linux-gnu"
@name = constant [5 x i8] c"puts\00"
declare dso_local i32 @puts(ptr)
declare ptr @dlsym(ptr, ptr)
define i32 @main() {
  %theirs = call ptr @dlsym(ptr null, ptr @name)
  %same = icmp eq ptr %theirs, @puts
  %status = zext i1 %same to i32
  ret i32 %status
}
