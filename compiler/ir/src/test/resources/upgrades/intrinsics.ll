define void @f(ptr %p, <2 x ptr> %ps, <2 x i1> %mask, i8 %a, i32 %b) {
; CHECK: %narrow = call i8 @llvm.umax.i8(i8 %a, i8 1)
  %narrow = call i8 @llvm.umax(i8 %a, i8 1)
; CHECK: %wide = call i32 @llvm.umax.i32(i32 %b, i32 1)
  %wide = call i32 @llvm.umax(i32 %b, i32 1)
; CHECK: %zeros = call i32 @llvm.ctlz.i32(i32 %b, i1 false)
  %zeros = call i32 @llvm.ctlz.i32(i32 %b)
; CHECK: %size = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 false, i1 false)
  %size = call i64 @llvm.objectsize.i64(ptr %p, i1 true)
; CHECK: %v = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> align 4 %ps, <2 x i1> %mask, <2 x i32> poison)
  %v = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %ps, i32 0, <2 x i1> %mask, <2 x i32> poison)
; CHECK: call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr align 16 %p, <2 x i1> %mask)
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr %p, i32 16, <2 x i1> %mask)
; CHECK: %sum = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %v)
  %sum = call i32 @llvm.experimental.vector.reduce.add.v2i32(<2 x i32> %v)
; CHECK: call void @llvm.memset.p0.i32(ptr align 2 %p, i8 %a, i32 %zeros, i1 true)
  call void @llvm.memset.p0i8.i32(ptr %p, i8 %a, i32 %zeros, i32 2, i1 true)
; CHECK: call void @llvm.va_end.p0(ptr %p)
  call void @llvm.va_end(ptr %p)
  ret void
}

declare void @llvm.va_end(ptr)
; CHECK-NOT: @llvm.va_end(
