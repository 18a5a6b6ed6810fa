; The C library would take the offset for an address.
; CHECK-NOT: memcpy
; CHECK: %fs:
; EXITS: 0
target triple = "x86_64-unknown-linux-gnu"
@to = global [256 x i8] zeroinitializer
declare void @llvm.memcpy.p0.p257.i64(ptr, ptr addrspace(257), i64, i1)
define i32 @main() {
  call void @llvm.memcpy.p0.p257.i64(ptr @to, ptr addrspace(257) null, i64 256, i1 true)
  ret i32 0
}
