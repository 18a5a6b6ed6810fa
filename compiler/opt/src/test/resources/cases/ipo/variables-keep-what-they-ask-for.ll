; PASSES: globalopt,globaldce
; CHECK: @placed = internal global
@placed = internal global i32 1 "data-section"=".fast"
; CHECK: @watched = internal global
@watched = internal global i32 2
; CHECK: @anchor = internal
@anchor = internal global i32 3
; CHECK: @follower = global
@follower = global i32 4, section "notes", !associated !0
; CHECK: @kept = internal global
@kept = internal global i32 5
@llvm.compiler.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"

define i32 @read(ptr %to) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr @watched, i64 4, i1 true)
  %value = load i32, ptr @placed
  ret i32 %value
}

!0 = !{ptr @anchor}
