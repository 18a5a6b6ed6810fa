; The size of a heap block is known after -O2.
; EXITS: 8
target triple = "x86_64-unknown-linux-gnu"
declare noalias ptr @malloc(i64) allocsize(0)
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
define i32 @main() {
  %p = call ptr @malloc(i64 8)
  %size = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  %r = trunc i64 %size to i32
  ret i32 %r
}
