; CHECK-NOT: xmm
; CHECK: variadic:
; CHECK-NOT: xmm
target triple = "x86_64-unknown-linux-gnu"
declare void @use(ptr)
declare void @by_value(ptr byval([32 x i8]))
define void @copy(ptr %to, ptr %from) "target-features"="-sse,-sse2,-mmx" {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 32, i1 false)
  call void @by_value(ptr byval([32 x i8]) %to)
  ret void
}
define void @fill(ptr %to) noimplicitfloat {
  call void @llvm.memset.p0.i64(ptr %to, i8 0, i64 48, i1 false)
  ret void
}
define void @variadic(i32 %n, ...) "use-soft-float"="true" {
  %list = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  call void @use(ptr %list)
  ret void
}
