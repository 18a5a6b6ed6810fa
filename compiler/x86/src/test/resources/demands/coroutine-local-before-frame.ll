; A local that is written before the frame exists, and a suspension whose outcome is used as a number.
; EXITS: 42
@result = global i32 0
declare ptr @malloc(i64)

define void @add(ptr %from) noinline {
  %old = load i32, ptr @result
  %more = load i32, ptr %from
  %new = add i32 %old, %more
  store i32 %new, ptr @result
  ret void
}

define ptr @f(i32 %n) presplitcoroutine {
  %pair = alloca [2 x i32]
  %second = getelementptr i32, ptr %pair, i64 1
  store i32 %n, ptr %second
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  br label %loop
loop:
  %outcome = call i8 @llvm.coro.suspend(token none, i1 false)
  %resumed = icmp eq i8 %outcome, 0
  br i1 %resumed, label %work, label %end
work:
  call void @add(ptr %second)
  store i32 2, ptr %second
  br label %loop
end:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret ptr %handle
}

define i32 @main() {
  %first = call ptr @f(i32 40)
  %other = call ptr @f(i32 7)
  call void @llvm.coro.resume(ptr %first)
  call void @llvm.coro.resume(ptr %first)
  %result = load i32, ptr @result
  ret i32 %result
}
