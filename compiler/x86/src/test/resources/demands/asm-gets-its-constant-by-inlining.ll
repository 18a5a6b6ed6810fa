; The callee compiles only where it is inlined, so it is, even at calls that are cold.
; EXITS: 20
@sink = global i32 0
define internal i32 @shifted(i32 %value, i32 %count) cold {
  %result = call i32 asm "shll $2, $0", "=r,0,I"(i32 %value, i32 %count)
  call void @note(i32 %result)
  call void @note(i32 %result)
  call void @note(i32 %result)
  call void @note(i32 %result)
  call void @note(i32 %result)
  call void @note(i32 %result)
  call void @note(i32 %result)
  call void @note(i32 %result)
  ret i32 %result
}
define void @note(i32 %value) noinline {
  store volatile i32 %value, ptr @sink
  ret void
}
define i32 @main() {
  %four = call i32 @shifted(i32 1, i32 2)
  %sixteen = call i32 @shifted(i32 1, i32 4)
  %sum = add i32 %four, %sixteen
  ret i32 %sum
}
