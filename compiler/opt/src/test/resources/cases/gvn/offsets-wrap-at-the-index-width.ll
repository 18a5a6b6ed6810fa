; With 16-bit pointers, the byte after offset 32767 is at offset -32768.
; PASSES: instcombine,gvn
; CHECK: load i8
target datalayout = "e-p:16:16"

define i8 @neighbours(ptr %base) {
  %high = getelementptr i8, ptr %base, i16 32767
  %low = getelementptr i8, ptr %base, i16 -32768
  store i8 1, ptr %low
  store i16 514, ptr %high, align 1
  %got = load i8, ptr %low
  ret i8 %got
}
