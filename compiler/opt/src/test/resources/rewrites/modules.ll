; PASSES: function-attrs
; ARGUMENTS: ptr %p, ptr %q, i32 %x
declare void @use(ptr)

; REWRITE: captures
  store ptr [[null|%p]], ptr %p
  store ptr [[null|%q]], ptr %q
  ret void

; REWRITE: memory
  [[store i32 %x, ptr %p|call void @use(ptr %p)]]
  ret void

; REWRITE: noreturn
  call void @use(ptr %p)
  [[unreachable|ret void]]

; REWRITE: nounwind
  call void @use(ptr %p) [[nounwind|]]
  ret void

; REWRITE: readonly
  store i32 %x, ptr %q
  [[%v = load i32|store i32 1]], ptr %p
  ret void

; REWRITE: willreturn
  call void @use(ptr %p) [[willreturn|]] nounwind
  ret void

; REWRITE: constant-argument
; PASSES: globalopt
define internal i32 @twice(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}
define i32 @f(i32 %x) {
  %r = call i32 @twice(i32 [[4|%x]])
  ret i32 %r
}

; REWRITE: inline-call
; PASSES: inline
define i32 @twice(i32 %x) [[|noinline]] {
  %r = add i32 %x, %x
  ret i32 %r
}
define i32 @f(i32 %x) {
  %r = call i32 @twice(i32 %x)
  ret i32 %r
}

; REWRITE: mark-for-size
; PASSES: default<Os>
define void @f() [[|optsize]] {
  ret void
}

; REWRITE: never-written
; PASSES: globalopt
@limit = [[internal|]] global i32 5
define i32 @f() {
  %r = load i32, ptr @limit
  ret i32 %r
}

; REWRITE: unused-declaration
; PASSES: globaldce
  [[|call void @use(ptr %p)]]
  ret void

; REWRITE: unused-function
; PASSES: globaldce
define [[internal|]] void @f() {
  ret void
}

; REWRITE: unused-variable
; PASSES: globaldce
@limit = [[internal|]] global i32 5
define void @f() {
  ret void
}

; REWRITE: lower-coroutine-call
; PASSES: coro-early
  [[call void @llvm.coro.resume(ptr %p)|call void @use(ptr %p)]]
  ret void

; REWRITE: lower-profile-call
; PASSES: instrprof
@name = private constant [1 x i8] c"f"
define void @f() {
  [[call void @llvm.instrprof.increment(ptr @name, i64 0, i32 1, i32 0)|]]
  ret void
}

; REWRITE: split-coroutine
; PASSES: coro-early,coro-split
define ptr @f(ptr %memory) [[presplitcoroutine|]] {
  [[%id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  %state = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %state, label %away [ i8 0, label %resumed ]
resumed:
  call void @use(ptr null)
  br label %away
away:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret ptr %handle|ret ptr %memory]]
}
