; PASSES: instcombine
target datalayout = "e-p5:32:32-A5"
declare void @escape(ptr addrspace(5))

; CHECK: @inbounds(
; CHECK: ret i1 false
define i1 @inbounds(i32 %i) {
  %slots = alloca [4 x i32], addrspace(5)
  call void @escape(ptr addrspace(5) %slots)
  %at = getelementptr inbounds i32, ptr addrspace(5) %slots, i32 %i
  %zero = icmp eq ptr addrspace(5) %at, null
  ret i1 %zero
}

; CHECK: @may_wrap(
; CHECK: ret i1 %zero
define i1 @may_wrap(i32 %i) {
  %slots = alloca [4 x i32], addrspace(5)
  call void @escape(ptr addrspace(5) %slots)
  %at = getelementptr i32, ptr addrspace(5) %slots, i32 %i
  %zero = icmp eq ptr addrspace(5) %at, null
  ret i1 %zero
}
