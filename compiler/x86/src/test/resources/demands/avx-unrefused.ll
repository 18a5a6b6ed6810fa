; Other compilers pass these in ymm0: by a feature or a processor, in a struct, and to a local function that escapes.
; REFUSED: passing <8 x float> in an AVX register is not supported (3 times, first in function @local)
target triple = "x86_64-unknown-linux-gnu"
@callback = constant ptr @local
define internal void @local(<8 x float> %v, ptr %p) "target-features"="+avx" {
  store <8 x float> %v, ptr %p
  ret void
}
define void @by_cpu(<8 x float> %v, ptr %p) "target-cpu"="haswell" {
  store <8 x float> %v, ptr %p
  ret void
}
define { <8 x float> } @in_struct(ptr %p) "target-features"="+avx" {
  %v = load { <8 x float> }, ptr %p
  ret { <8 x float> } %v
}
