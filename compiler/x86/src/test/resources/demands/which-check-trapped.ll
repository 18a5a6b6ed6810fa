; CHECK: ud1l 21(%rax), %eax
target triple = "x86_64-unknown-linux-gnu"
define void @f() {
  call void @llvm.ubsantrap(i8 21)
  unreachable
}
