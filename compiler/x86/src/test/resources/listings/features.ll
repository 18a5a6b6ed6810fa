target triple = "x86_64-pc-linux-gnu"

declare void @narrow(<4 x float>)
declare void @wide(<8 x float>)

; The upper halves are cleared before what may be SSE code, and not before what takes them.
; CHECK: upper_halves:
; CHECK: vaddps %ymm0, %ymm0, %ymm0
; CHECK-NOT: vzeroupper
; CHECK: callq wide
; CHECK: vzeroupper
; CHECK: jmp narrow
define void @upper_halves(<8 x float> %v) "target-cpu"="x86-64-v3" {
  %sum = fadd <8 x float> %v, %v
  call void @wide(<8 x float> %sum)
  %low = shufflevector <8 x float> %sum, <8 x float> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  call void @narrow(<4 x float> %low)
  ret void
}

; A feature that is taken away takes along those that need it.
; CHECK: without_avx:
; CHECK-NOT: vp
; CHECK: pmulld
; CHECK: pmulld
; CHECK: retq
define void @without_avx(ptr %p) "target-cpu"="skylake-avx512" "target-features"="-avx" {
  %v = load <8 x i32>, ptr %p
  %square = mul <8 x i32> %v, %v
  store <8 x i32> %square, ptr %p
  ret void
}

; CHECK: three_operands:
; CHECK-NEXT: vsubsd %xmm0, %xmm1, %xmm0
; CHECK-NEXT: retq
define double @three_operands(double %x, double %y) "target-features"="+avx" {
  %difference = fsub double %y, %x
  ret double %difference
}

; CHECK: under_a_mask:
; CHECK-NEXT: vpcmpd $1, %zmm2, %zmm1, %k1
; CHECK-NEXT: vpaddd (%rdi), %zmm1, %zmm0 {%k1}
; CHECK-NEXT: retq
define <16 x i32> @under_a_mask(<16 x i32> %old, <16 x i32> %x, <16 x i32> %y, ptr %p) "target-cpu"="x86-64-v4" {
  %less = icmp slt <16 x i32> %x, %y
  %loaded = load <16 x i32>, ptr %p
  %sum = add <16 x i32> %loaded, %x
  %chosen = select <16 x i1> %less, <16 x i32> %sum, <16 x i32> %old
  ret <16 x i32> %chosen
}

; CHECK: branch_on_a_test:
; CHECK-NEXT: ptest %xmm1, %xmm0
; CHECK-NEXT: j
define void @branch_on_a_test(<2 x i64> %x, <2 x i64> %y, ptr %p) "target-features"="+sse4.1" {
  %none = call i32 @llvm.x86.sse41.ptestz(<2 x i64> %x, <2 x i64> %y)
  %some = icmp eq i32 %none, 0
  br i1 %some, label %write, label %done
write:
  store i32 1, ptr %p
  br label %done
done:
  ret void
}

; CHECK: interleave:
; CHECK-NEXT: vunpcklps %ymm1, %ymm0, %ymm0
; CHECK-NEXT: retq
define <8 x float> @interleave(<8 x float> %x, <8 x float> %y) "target-features"="+avx" {
  %both = shufflevector <8 x float> %x, <8 x float> %y, <8 x i32> <i32 0, i32 8, i32 1, i32 9, i32 4, i32 12, i32 5, i32 13>
  ret <8 x float> %both
}
