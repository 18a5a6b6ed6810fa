; HIP reaches a constant table through a cast to the flat address space. The load's alignment still gives the stride.
; PASSES: aggressive-instcombine
@ones = internal addrspace(4) constant [4 x i32] [i32 1, i32 1, i32 1, i32 1], align 4

; CHECK-LABEL: @any(
; CHECK: ret i32 1
define i32 @any(i64 %i) {
  %p = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(4) @ones to ptr), i64 %i
  %v = load i32, ptr %p, align 4
  ret i32 %v
}
