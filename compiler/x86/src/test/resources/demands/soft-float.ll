; REFUSED: floating point in a function without SSE2 is not supported, in function @twice
target triple = "x86_64-unknown-linux-gnu"
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define double @twice(double %x) "target-features"="-sse,-sse2,-mmx,+soft-float" "use-soft-float"="true" {
  %r = fadd double %x, %x
  ret double %r
}
define void @copy(ptr %to, ptr %from) noimplicitfloat "target-features"="-sse,-sse2,-mmx" {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 32, i1 false)
  ret void
}
