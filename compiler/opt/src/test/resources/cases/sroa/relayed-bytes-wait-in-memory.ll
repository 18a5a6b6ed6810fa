; PASSES: sroa,instcombine
; Nothing is known of these bytes, so no value can carry them from one copy to the next.
; CHECK-LABEL: @relay(
; CHECK-NOT: load
; CHECK: ret void
define void @relay(ptr %to, ptr %from) {
  %slot = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: @lane(
; CHECK-NEXT: extractelement <4 x i32> %v, i64 1
define i32 @lane(<4 x i32> %v) {
  %slot = alloca <4 x i32>
  store <4 x i32> %v, ptr %slot
  %place = getelementptr i8, ptr %slot, i64 4
  %lane = load i32, ptr %place
  ret i32 %lane
}

@start = constant { i32, i32 } { i32 3, i32 4 }

; CHECK-LABEL: @from_constant(
; CHECK-NOT: alloca
; CHECK: store i32 4
define void @from_constant(ptr %to, i32 %x) {
  %slot = alloca { i32, i32 }
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @start, i64 8, i1 false)
  store i32 %x, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %slot, i64 8, i1 false)
  ret void
}
