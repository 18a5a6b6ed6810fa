; PASSES: simplifycfg
; FIRES: if-to-select
; CHECK-LABEL: @cheap(
; CHECK: select i1 %c, i32 %plus, i32 %x
define i32 @cheap(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %plus = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %plus, %then ], [ %x, %entry ]
  ret i32 %r
}

; CHECK-LABEL: @may_trap(
; CHECK: br i1 %c
; CHECK: udiv
define i32 @may_trap(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %q = udiv i32 100, %x
  br label %join
join:
  %r = phi i32 [ %q, %then ], [ 0, %entry ]
  ret i32 %r
}
