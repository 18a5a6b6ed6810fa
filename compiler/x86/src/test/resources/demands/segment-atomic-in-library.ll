; REFUSED: through ptr addrspace(256)
target triple = "x86_64-unknown-linux-gnu"
define i128 @f(ptr addrspace(256) %p) {
  %v = load atomic i128, ptr addrspace(256) %p seq_cst, align 16
  ret i128 %v
}
