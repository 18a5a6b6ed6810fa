; PASSES: instcombine
; FIRES: gep-merge-offsets
; FIRES: gep-split-constant
target datalayout = "e-n8:16:32:64"
%pair = type { i32, [4 x i32] }

; CHECK: @field(
; CHECK-NEXT: getelementptr inbounds i8, ptr %p, i64 12
; CHECK-NEXT: ret ptr
define ptr @field(ptr %p) {
  %array = getelementptr inbounds %pair, ptr %p, i64 0, i32 1
  %third = getelementptr inbounds [4 x i32], ptr %array, i64 0, i64 2
  ret ptr %third
}

; With i = -1 the address in between lies before the object, so neither GEP is inbounds.
; CHECK: @next_element(
; CHECK-NEXT: sext i32 %i to i64
; CHECK-NEXT: getelementptr i32, ptr %p
; CHECK-NEXT: getelementptr i8, ptr
define ptr @next_element(ptr %p, i32 %i) {
  %next = add nsw i32 %i, 1
  %at = getelementptr inbounds i32, ptr %p, i32 %next
  ret ptr %at
}
