; PASSES: default<O2>
declare ptr @take(i64, i64) allocsize(0, 1)
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)

; The answer waits for the caller, which knows the block.
define internal ptr @checked_copy(ptr %to, ptr %from, i64 %length) alwaysinline {
  %room = call i64 @llvm.objectsize.i64.p0(ptr %to, i1 false, i1 true, i1 false)
  %result = call ptr @__memcpy_chk(ptr %to, ptr %from, i64 %length, i64 %room)
  ret ptr %result
}

; CHECK-LABEL: @too_long(
; CHECK: @__memcpy_chk({{.*}}, i64 21, i64 20)
define void @too_long(ptr %from) {
  %block = call ptr @take(i64 3, i64 8)
  %inside = getelementptr i8, ptr %block, i64 4
  call ptr @checked_copy(ptr %inside, ptr %from, i64 21)
  ret void
}

; CHECK-LABEL: @any_length(
; CHECK: @__memcpy_chk({{.*}}, i64 %length, i64 24)
define void @any_length(ptr %from, i64 %length) {
  %block = call ptr @take(i64 3, i64 8)
  call ptr @checked_copy(ptr %block, ptr %from, i64 %length)
  ret void
}

; CHECK-LABEL: @fits(
; CHECK-NOT: @__memcpy_chk
; CHECK: @llvm.memcpy
define void @fits(ptr %from) {
  %block = call ptr @take(i64 3, i64 8)
  call ptr @checked_copy(ptr %block, ptr %from, i64 24)
  ret void
}

; CHECK-LABEL: @unknown_object(
; CHECK-NEXT: @llvm.memcpy
define void @unknown_object(ptr %to, ptr %from, i64 %length) {
  call ptr @checked_copy(ptr %to, ptr %from, i64 %length)
  ret void
}

; CHECK-LABEL: @most_less_least(
; CHECK: ret i64 30
define i64 @most_less_least(i1 %which) {
  %small = call ptr @take(i64 1, i64 10)
  %large = alloca [40 x i8]
  %either = select i1 %which, ptr %small, ptr %large
  %most = call i64 @llvm.objectsize.i64.p0(ptr %either, i1 false, i1 true, i1 false)
  %least = call i64 @llvm.objectsize.i64.p0(ptr %either, i1 true, i1 true, i1 false)
  %difference = sub i64 %most, %least
  ret i64 %difference
}
