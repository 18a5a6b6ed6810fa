; A VEX instruction clears the whole register. vzeroupper would take the result's upper half too.
; CHECK: vxorps %xmm1, %xmm1, %xmm1
; CHECK: kxorw %k1, %k1, %k1
; CHECK-NOT: vzeroupper
; CHECK: retq
target triple = "x86_64-unknown-linux-gnu"

define <16 x i32> @f(<16 x i32> %x, <16 x i32> %y) "zero-call-used-regs"="used" "target-features"="+avx512f" {
  %less = icmp slt <16 x i32> %x, %y
  %sum = add <16 x i32> %x, %y
  %chosen = select <16 x i1> %less, <16 x i32> %sum, <16 x i32> %x
  ret <16 x i32> %chosen
}
