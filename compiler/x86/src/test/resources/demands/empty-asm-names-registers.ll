; An output is the input in the same register, whether tied or named, and a clobbered register is saved.
; CHECK: pushq %r13
; EXITS: 73
target triple = "x86_64-unknown-linux-gnu"
@inputs = global [2 x i64] [i64 7, i64 3]
define i32 @main() {
  %a = load volatile i64, ptr @inputs
  %b = load volatile i64, ptr getelementptr (i8, ptr @inputs, i64 8)
  %slot = alloca i64
  %pair = call { i64, i64 } asm "", "={cx},=*r,={dx},{rdx},1,{rcx},~{r13}"(ptr elementtype(i64) %slot, i64 %b, i64 10, i64 %a)
  %seven = extractvalue { i64, i64 } %pair, 0
  %three = extractvalue { i64, i64 } %pair, 1
  %ten = load i64, ptr %slot
  %product = mul i64 %seven, %ten
  %sum = add i64 %product, %three
  %status = trunc i64 %sum to i32
  ret i32 %status
}
