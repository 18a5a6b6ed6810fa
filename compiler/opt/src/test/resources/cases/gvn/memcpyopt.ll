; PASSES: memcpyopt,instcombine
; FIRES: forward-copy
declare void @fill(ptr captures(none))
declare void @other()

; The first slot's lifetime has ended by the time of the last copy, so it loses its markers.
; CHECK-LABEL: @moves(
; CHECK-NEXT: %a = alloca
; CHECK-NEXT: call void @fill(ptr
; CHECK-NEXT: getelementptr
; CHECK-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr {{.*}}%out, ptr align 4
; CHECK-NEXT: ret void
define void @moves(ptr %out) {
  %a = alloca [32 x i8], align 8
  %b = alloca [32 x i8], align 8
  %c = alloca [32 x i8], align 8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @fill(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %b, ptr align 8 %a, i64 32, i1 false)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %c, ptr align 8 %b, i64 32, i1 false)
  %part = getelementptr i8, ptr %c, i64 4
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr align 4 %part, i64 24, i1 false)
  ret void
}

; CHECK-LABEL: @original_changes(
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr {{.*}}%out, ptr {{.*}}%b,
define void @original_changes(ptr noalias %out, ptr %in) {
  %b = alloca [32 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %in, i64 32, i1 false)
  call void @other()
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %b, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @may_overlap(
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr {{.*}}%out, ptr {{.*}}%b,
define void @may_overlap(ptr %out, ptr %in) {
  %b = alloca [32 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %in, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %b, i64 32, i1 false)
  ret void
}

; What was checked must be what is used, even if another process writes the original.
; CHECK-LABEL: @fetches_once(
; CHECK: load i32, ptr %b
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr {{.*}}%out, ptr {{.*}}%b,
define i32 @fetches_once(ptr noalias %out, ptr %shared) {
  %b = alloca [32 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %shared, i64 32, i1 false)
  %length = load i32, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %b, i64 32, i1 false)
  ret i32 %length
}

; The copy changed the type, so the load's own says nothing about the original.
; CHECK-LABEL: @other_type(
; CHECK: load i32, ptr %a, align 4{{$}}
define i32 @other_type() {
  %a = alloca [32 x i8], align 4
  %b = alloca [32 x i8], align 4
  call void @fill(ptr %a)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %b, ptr align 4 %a, i64 32, i1 false)
  %bits = load i32, ptr %b, !tbaa !0
  ret i32 %bits
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
