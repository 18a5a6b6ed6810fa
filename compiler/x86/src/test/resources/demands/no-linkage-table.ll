; CHECK: callq *eager@GOTPCREL(%rip)
; CHECK: callq *memcpy@GOTPCREL(%rip)
; CHECK: callq *__tls_get_addr@GOTPCREL(%rip)
; CHECK: callq near{{$}}
; CHECK: jmp *eager@GOTPCREL(%rip)
target triple = "x86_64-unknown-linux-gnu"
@mine = external thread_local global i32
declare void @eager() nonlazybind
declare dso_local void @near(ptr)
define void @f(ptr %to, ptr %from, i64 %n) {
  call void @eager()
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 false)
  call void @near(ptr @mine)
  tail call void @eager()
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 7, !"RtLibUseGOT", i32 1}
