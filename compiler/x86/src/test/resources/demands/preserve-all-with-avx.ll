; CHECK: vmovups %ymm0,
; CHECK: vmovups %ymm15,
; CHECK: callq g
; CHECK: vmovups {{.*}}, %ymm15
; CHECK-NOT: vzeroupper
; CHECK: retq
declare void @g()
define preserve_allcc void @f() "target-features"="+avx" {
  call void @g()
  ret void
}
