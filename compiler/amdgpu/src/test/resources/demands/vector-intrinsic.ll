; Right: refused for the intrinsic, and not for the insertelement that would build its vector operands.
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %a = load <2 x half>, ptr addrspace(1) %p
  %r = call half @llvm.amdgcn.fdot2.f16.f16(<2 x half> %a, <2 x half> %a, half 0.0)
  store half %r, ptr addrspace(1) %p
  ret void
}
