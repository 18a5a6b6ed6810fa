; PASSES: default<O2>
; REMARK: NeverInline
define i32 @kept() noinline {
  ret i32 1
}
define weak i32 @replaceable() {
  ret i32 2
}

; CHECK-LABEL: define i32 @untouched(
; CHECK-NEXT: alloca
define i32 @untouched() noinline optnone {
  %slot = alloca i32
  store i32 3, ptr %slot
  %got = load i32, ptr %slot
  ret i32 %got
}

; CHECK-LABEL: define i32 @caller(
; CHECK: call i32 @kept()
; CHECK: call i32 @replaceable()
define i32 @caller() {
  %a = call i32 @kept()
  %b = call i32 @replaceable()
  %sum = add i32 %a, %b
  ret i32 %sum
}
