; The call is left to a patcher, so the callee need not exist.
; CHECK: movl $7, %edi
; CHECK: nop
; CHECK-NEXT: nop
; CHECK-NEXT: nop
; CHECK-NOT: call
; CHECK: ret
; ELF: .llvm_stackmaps PROGBITS
; EXITS: 0
declare void @missing(i32)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

define i32 @main() gc "statepoint-example" {
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 1, i32 3,
      ptr elementtype(void (i32)) @missing, i32 1, i32 0, i32 7, i32 0, i32 0)
  ret i32 0
}
