; A struct is copied twice and one field is read.
; PASSES: sroa
; FIRES: split-alloca
; CHECK-NOT: alloca
; CHECK: ret double %y
define double @second(i64 %x, double %y) {
  %a = alloca { i64, double }
  %b = alloca { i64, double }
  %c = alloca { i64, double }
  store i64 %x, ptr %a
  %a.y = getelementptr i8, ptr %a, i64 8
  store double %y, ptr %a.y
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %b, i64 16, i1 false)
  %c.y = getelementptr i8, ptr %c, i64 8
  %got = load double, ptr %c.y
  ret double %got
}
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
