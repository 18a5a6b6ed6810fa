; Without AVX the vector travels in two registers, which is what @sink expects. Inlined, it would travel in one.
; PASSES: inline
; CHECK: define void @with_avx(
; CHECK-NEXT: call void @without_avx(
; CHECK: define void @with_more(
; CHECK: call void @sink(
target triple = "x86_64-pc-linux-gnu"

declare void @sink(<8 x i32>)

define internal void @without_avx(ptr %p) alwaysinline {
  %v = load <8 x i32>, ptr %p
  call void @sink(<8 x i32> %v)
  ret void
}

define void @with_avx(ptr %p) "target-features"="+avx" {
  call void @without_avx(ptr %p)
  ret void
}

define internal void @with_less(ptr %p) "target-features"="+avx" {
  %v = load <8 x i32>, ptr %p
  call void @sink(<8 x i32> %v)
  ret void
}

define void @with_more(ptr %p) "target-features"="+avx,+avx2,+bmi" {
  call void @with_less(ptr %p)
  ret void
}
