; What collector.cpp calls. Its collector moves the object at each statepoint.
target triple = "x86_64-unknown-linux-gnu"
declare signext i8 @collect(i64, i1 zeroext)
declare i32 @__gxx_personality_v0(...)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

define i64 @walk(ptr addrspace(1) %object, i32 %state) gc "statepoint-example" personality ptr @__gxx_personality_v0 {
entry:
  %root = alloca ptr addrspace(1)
  store ptr addrspace(1) %object, ptr %root
  %field = getelementptr i64, ptr addrspace(1) %object, i64 1
  %first = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 77, i32 0,
      ptr elementtype(i8 (i64, i1)) @collect, i32 2, i32 0, i64 77, i1 zeroext false, i32 0, i32 0)
      [ "deopt"(i32 %state, i32 -3, i64 1234567890123), "gc-live"(ptr addrspace(1) %object, ptr addrspace(1) %field, ptr %root) ]
  %answer = call signext i8 @llvm.experimental.gc.result.i8(token %first)
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %first, i32 0, i32 0)
  %moved.field = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %first, i32 0, i32 1)
  %one = load i64, ptr addrspace(1) %moved.field
  %rooted = load ptr addrspace(1), ptr %root
  %two = load i64, ptr addrspace(1) %rooted
  %second = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 78, i32 0,
      ptr elementtype(i8 (i64, i1)) @collect, i32 2, i32 0, i64 78, i1 zeroext true, i32 0, i32 0)
      [ "gc-live"(ptr addrspace(1) %moved) ]
      to label %returned unwind label %thrown
returned:
  ret i64 0
thrown:
  %pad = landingpad token catch ptr null
  %again = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %pad, i32 0, i32 0)
  %three = load i64, ptr addrspace(1) %again
  %wide = sext i8 %answer to i64
  %some = add i64 %one, %two
  %more = add i64 %some, %three
  %all = add i64 %more, %wide
  ret i64 %all
}
