; Under -fsemantic-interposition the loader may replace any definition that is not dso_local.
; PASSES: default<O2>
@limit = constant i32 5
@own_limit = dso_local constant i32 6

; CHECK-LABEL: define i32 @replaceable() {
define i32 @replaceable() {
  ret i32 1
}

define dso_local i32 @bound_here() {
  ret i32 2
}

define linkonce_odr i32 @alike_everywhere() {
  ret i32 4
}

; CHECK-LABEL: @total(
; CHECK-NEXT: call i32 @replaceable()
; CHECK-NEXT: call i32 @replaceable()
; CHECK-NEXT: load i32, ptr @limit
; CHECK-NOT: {{call|load}}
; CHECK: ret i32
define i32 @total() {
  %unused = call i32 @replaceable()
  %a = call i32 @replaceable()
  %b = call i32 @bound_here()
  %c = call i32 @alike_everywhere()
  %d = load i32, ptr @limit
  %e = load i32, ptr @own_limit
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %abcd = add i32 %abc, %d
  %sum = add i32 %abcd, %e
  ret i32 %sum
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
