; PASSES: instcombine
; FIRES: bswap-idiom
; REMARK: and-of-shls
declare void @use(i8)

; CHECK: @wide(
; CHECK-NEXT: lshr i200 %x, 100
define i200 @wide(i200 %x) {
  %q = udiv i200 %x, 1267650600228229401496703205376
  ret i200 %q
}

; CHECK: @lanes(
; CHECK-NEXT: shl <2 x i8> %x, <i8 1, i8 3>
define <2 x i8> @lanes(<2 x i8> %x) {
  %p = mul <2 x i8> %x, <i8 2, i8 8>
  ret <2 x i8> %p
}

; CHECK: @swap(
; CHECK-NEXT: call i16 @llvm.bswap.i16(i16 %x)
; CHECK-NEXT: ret i16
define i16 @swap(i16 %x) {
  %high = shl i16 %x, 8
  %low = lshr i16 %x, 8
  %both = or i16 %low, %high
  ret i16 %both
}

; Both shifts would stay, so the rule that shares them would add an instruction.
; CHECK: @shared(
; CHECK: and i8 %a, %b
define i8 @shared(i8 %x, i8 %y, i8 %n) {
  %a = shl i8 %x, %n
  %b = shl i8 %y, %n
  call void @use(i8 %a)
  call void @use(i8 %b)
  %both = and i8 %a, %b
  ret i8 %both
}
