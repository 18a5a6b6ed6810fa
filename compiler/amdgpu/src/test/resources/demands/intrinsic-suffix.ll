; tinygrad's spelling. LLVM's reader corrects the suffix of an undeclared intrinsic.
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p, float %a) {
  %r = call float @llvm.exp2.float(float %a)
  store float %r, ptr addrspace(1) %p
  ret void
}
