; Right: refused for the intrinsic, and not for the insertelement that would build its vector operands.
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %a = load <2 x half>, ptr addrspace(1) %p
  %r = call float @llvm.amdgcn.fdot2(<2 x half> %a, <2 x half> %a, float 0.0, i1 false)
  store float %r, ptr addrspace(1) %p
  ret void
}
