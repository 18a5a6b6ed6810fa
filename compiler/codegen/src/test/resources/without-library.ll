; Each function needs an expansion that a target with a runtime library would leave to a call.
target datalayout = "e-i64:64-i128:128"

define i64 @wide_division(i64 %a, i64 %b) {
  %x = sext i64 %a to i128
  %y = sext i64 %b to i128
  %dividend = mul i128 %x, 1234567890123456789
  %divisor = or i128 %y, 1
  %quotient = sdiv i128 %dividend, %divisor
  %remainder = urem i128 %dividend, %divisor
  %mixed = xor i128 %quotient, %remainder
  %middle = lshr i128 %mixed, 17
  %result = trunc i128 %middle to i64
  ret i64 %result
}

define i64 @high_products(i64 %a, i64 %b) {
  %signed = sdiv i64 %a, 15
  %unsigned = udiv i64 %b, 7
  %result = add i64 %signed, %unsigned
  ret i64 %result
}

define i64 @through_double(i64 %a, i64 %b) {
  %x = sext i64 %a to i128
  %y = sext i64 %b to i128
  %half = ashr i128 %y, 1
  %product = mul i128 %x, %half
  %real = sitofp i128 %product to double
  %back = fptosi double %real to i128
  %error = sub i128 %back, %product
  %middle = lshr i128 %error, 11
  %result = trunc i128 %middle to i64
  ret i64 %result
}

define i64 @to_bfloat(i64 %a, i64 %b) {
  ; Just above a tie, which rounding to float first would turn into one.
  %few = and i64 %a, u0x83ffe00000000001
  %bits = or i64 %few, u0x3c00100000000000
  %real = bitcast i64 %bits to double
  %narrow = fptrunc double %real to bfloat
  %small = trunc i64 %b to i32
  %other = sitofp i32 %small to bfloat
  %product = fmul bfloat %narrow, %other
  %word = bitcast bfloat %product to i16
  %result = zext i16 %word to i64
  ret i64 %result
}

define i64 @block_loops(i64 %a, i64 %b) {
  %buffer = alloca [1024 x i8], align 8
  %byte = trunc i64 %b to i8
  call void @llvm.memset.p0.i64(ptr align 8 %buffer, i8 %byte, i64 1024, i1 false)
  store i64 %a, ptr %buffer
  %from = and i64 %a, 3
  %to = and i64 %b, 3
  %upper = lshr i64 %b, 2
  %length = and i64 %upper, 7
  %source = getelementptr i8, ptr %buffer, i64 %from
  %destination = getelementptr i8, ptr %buffer, i64 %to
  call void @llvm.memmove.p0.p0.i64(ptr %destination, ptr %source, i64 %length, i1 false)
  %far = getelementptr i8, ptr %buffer, i64 512
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %far, ptr align 8 %buffer, i64 500, i1 false)
  %result = load i64, ptr %far
  ret i64 %result
}
