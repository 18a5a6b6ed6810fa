; PASSES: sroa
; CHECK: %given = alloca
; CHECK: %watched = alloca
; CHECK: %indexed = alloca
declare void @take(ptr)
define i32 @keep(i64 %i) {
  %given = alloca i32
  %watched = alloca i32
  %indexed = alloca [4 x i32]
  call void @take(ptr %given)
  store volatile i32 1, ptr %watched
  store [4 x i32] [i32 1, i32 2, i32 3, i32 4], ptr %indexed
  %at = getelementptr i32, ptr %indexed, i64 %i
  %got = load i32, ptr %at
  ret i32 %got
}
