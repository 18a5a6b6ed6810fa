; PASSES: sroa
; CHECK: ret i8 1
target datalayout = "E"
define i8 @first_byte() {
  %u = alloca i32
  store i32 16909060, ptr %u
  %byte = load i8, ptr %u
  ret i8 %byte
}
