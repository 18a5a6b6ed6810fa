; Each inlined call gives another of the same size.
; PASSES: always-inline,inline
; REMARK: NeverInline
define void @swap(ptr %next, ptr %other) alwaysinline {
  call void %next(ptr %other, ptr %next)
  ret void
}

define void @swap_too(ptr %next, ptr %other) alwaysinline {
  call void %next(ptr %other, ptr %next)
  ret void
}

; CHECK-LABEL: @start(
; CHECK-NEXT: call void @swap
define void @start() {
  call void @swap(ptr @swap_too, ptr @swap)
  ret void
}
