; CHECK: element:
; CHECK-NEXT: movslq 20(%rdi,%rsi,4), %rax
; CHECK-NEXT: retq
define i64 @element(ptr %record, i64 %index) {
  %array = getelementptr i8, ptr %record, i64 16
  %next = add i64 %index, 1
  %place = getelementptr i32, ptr %array, i64 %next
  %value = load i32, ptr %place
  %wide = sext i32 %value to i64
  ret i64 %wide
}

; CHECK: increment:
; CHECK-NEXT: addw $1, (%rdi)
; CHECK-NEXT: retq
define void @increment(ptr %counter) {
  %old = load i16, ptr %counter
  %new = add i16 %old, 1
  store i16 %new, ptr %counter
  ret void
}

; CHECK: not_past_a_store:
; CHECK-NEXT: movl (%rdi),
; CHECK-NEXT: movl $0, (%rsi)
define i32 @not_past_a_store(ptr %read, ptr %written, i32 %addend) {
  %old = load i32, ptr %read
  store i32 0, ptr %written
  %sum = add i32 %addend, %old
  ret i32 %sum
}

; CHECK: flag:
; CHECK-NEXT: testb $2, 1(%rdi)
; CHECK: cmov
define i64 @flag(ptr %flags, i64 %a, i64 %b) {
  %all = load i32, ptr %flags
  %one = and i32 %all, 512
  %clear = icmp eq i32 %one, 0
  %chosen = select i1 %clear, i64 %a, i64 %b
  ret i64 %chosen
}

; CHECK: big_endian:
; CHECK-NEXT: movzwl (%rdi), %eax
; CHECK-NEXT: rolw $8, %ax
; CHECK-NEXT: retq
define i64 @big_endian(ptr %bytes) {
  %second = getelementptr i8, ptr %bytes, i64 1
  %high = load i8, ptr %bytes
  %low = load i8, ptr %second
  %high.wide = zext i8 %high to i32
  %low.wide = zext i8 %low to i32
  %shifted = shl i32 %high.wide, 8
  %word = or i32 %shifted, %low.wide
  %wide = zext i32 %word to i64
  ret i64 %wide
}

; CHECK: both_results:
; CHECK: divl
; CHECK-NOT: divl
; CHECK: retq
define i32 @both_results(i32 %a, i32 %b) {
  %quotient = udiv i32 %a, %b
  %remainder = urem i32 %a, %b
  %sum = xor i32 %quotient, %remainder
  ret i32 %sum
}
