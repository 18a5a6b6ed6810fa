; CHECK-LABEL: profiled:
; CHECK: callq mcount
; CHECK-LABEL: fentry:
; CHECK-NEXT: callq __fentry__
; CHECK-LABEL: patchable:
; CHECK-NEXT: nop
; CHECK-NEXT: nop
; CHECK-NEXT: nop
; CHECK-NEXT: nop
; CHECK-NEXT: nop
; CHECK-NEXT: retq
; CHECK-LABEL: traps:
; CHECK: callq on_trap
; ELF: __patchable_function_entries PROGBITS {{.*}} WAL
target triple = "x86_64-unknown-linux-gnu"
declare void @llvm.trap()
define void @profiled() "instrument-function-entry-inlined"="mcount" {
  ret void
}
define void @fentry() "fentry-call"="true" {
  ret void
}
define void @patchable() "patchable-function-entry"="5" {
  ret void
}
define void @traps() {
  call void @llvm.trap() "trap-func-name"="on_trap"
  unreachable
}
