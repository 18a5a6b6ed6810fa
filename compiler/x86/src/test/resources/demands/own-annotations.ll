; Strings that mean nothing to LLVM, and those of other targets, ask for nothing.
; EXITS: 0
target triple = "x86_64-unknown-linux-gnu"
define i32 @main() "my-tool"="1" "amdgpu-waves-per-eu"="2" "target-features"="+made-up" !my.note !0 {
  ret i32 0
}
!my.list = !{!0}
!llvm.module.flags = !{!1}
!0 = !{!"text"}
!1 = !{i32 1, !"my flag", i32 1}
