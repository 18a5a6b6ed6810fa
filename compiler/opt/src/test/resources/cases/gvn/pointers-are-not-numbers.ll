; PASSES: gvn
; CHECK-LABEL: @as_number(
; CHECK: load i64
define i64 @as_number(ptr %cell, ptr %value) {
  store ptr %value, ptr %cell
  %bits = load i64, ptr %cell
  ret i64 %bits
}

; CHECK-LABEL: @as_pointer(
; CHECK: load ptr
define ptr @as_pointer(ptr %cell) {
  %bits = load i64, ptr %cell
  %pointer = load ptr, ptr %cell
  store i64 %bits, ptr %pointer
  ret ptr %pointer
}

; CHECK-LABEL: @zeros(
; CHECK: ret ptr null
define ptr @zeros(ptr %cell) {
  store i64 0, ptr %cell
  %pointer = load ptr, ptr %cell
  ret ptr %pointer
}
