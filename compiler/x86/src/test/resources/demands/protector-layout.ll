; The array lies next to the canary, so the overrun aborts and never reaches %record.
; EXITS: 134
target triple = "x86_64-unknown-linux-gnu"
@length = global i64 24
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
define i32 @main() sspstrong {
  %record = alloca { i64, i64, i64, i64 }, align 8
  %buffer = alloca [16 x i8], align 1
  store volatile i64 0, ptr %record
  %n = load volatile i64, ptr @length
  call void @llvm.memset.p0.i64(ptr %buffer, i8 1, i64 %n, i1 true)
  %v = load volatile i64, ptr %record
  %r = trunc i64 %v to i32
  ret i32 %r
}
