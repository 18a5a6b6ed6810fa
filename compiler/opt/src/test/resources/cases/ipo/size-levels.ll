; The levels for size mark each function that may be marked.
; PASSES: default<Oz>
; FIRES: mark-for-size
; CHECK: attributes #0 = { minsize {{.*}}optsize
; CHECK: attributes #1 = { noinline optnone }
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @f() {
  ret void
}

define void @g() noinline optnone {
  ret void
}
