; REFUSED: the intrinsic @llvm.x86.ssse3.pshuf.b.128 is not supported
target triple = "x86_64-unknown-linux-gnu"

define <16 x i8> @f(<16 x i8> %x, <16 x i8> %y) "target-cpu"="haswell" "target-features"="-ssse3" {
  %picked = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %x, <16 x i8> %y)
  ret <16 x i8> %picked
}
