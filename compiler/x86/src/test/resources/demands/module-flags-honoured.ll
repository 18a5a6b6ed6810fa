; CHECK-LABEL: f:
; CHECK: andq $-32, %rsp
; CHECK: callq g
; ELF: .llvm.offloading {{.*}} E 
; ELF: .deplibs {{.*}} MS
target triple = "x86_64-unknown-linux-gnu"
declare void @g()
define void @f() !kcfi_type !1 {
  notail call void @g()
  ret void
}
@x = private constant [3 x i8] c"abc", section ".llvm.offloading", !exclude !{}
@llvm.compiler.used = appending global [1 x ptr] [ptr @x], section "llvm.metadata"
!llvm.module.flags = !{!3}
!llvm.dependent-libraries = !{!2}
!1 = !{i32 1234}
!2 = !{!"m"}
!3 = !{i32 1, !"override-stack-alignment", i32 32}
