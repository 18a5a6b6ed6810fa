; CHECK-LABEL: only_called:
; CHECK-NOT: endbr64
; CHECK-LABEL: in_table:
; CHECK-NEXT: endbr64
; CHECK-LABEL: unchecked:
; CHECK-NOT: endbr64
; CHECK: notrack callq *
; CHECK-LABEL: comes_back:
; CHECK: callq setjmp
; CHECK-NEXT: endbr64
; CHECK-LABEL: catches:
; CHECK: retq
; CHECK: endbr64
; CHECK-LABEL: computed:
; CHECK: jmp *
; CHECK: endbr64
; CHECK: endbr64
; CHECK-LABEL: switches:
; CHECK: notrack jmp *
; ELF: x86 feature: IBT{{$}}
target triple = "x86_64-unknown-linux-gnu"
@table = global ptr @in_table
@labels = global [2 x ptr] [ptr blockaddress(@computed, %one), ptr blockaddress(@computed, %two)]
declare void @use(i32)
declare i32 @setjmp(ptr) returns_twice
declare i32 @__gxx_personality_v0(...)
define internal void @only_called() noinline {
  call void @use(i32 0)
  ret void
}
define internal void @in_table() {
  call void @only_called()
  ret void
}
define void @unchecked(ptr %f) nocf_check {
  notail call void %f() nocf_check
  ret void
}
define i32 @comes_back(ptr %buffer) {
  %again = call i32 @setjmp(ptr %buffer)
  ret i32 %again
}
define i32 @catches() personality ptr @__gxx_personality_v0 {
  invoke void @use(i32 1) to label %fine unwind label %pad
fine:
  ret i32 0
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  ret i32 1
}
define i32 @computed(ptr %to) {
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
}
define void @switches(i32 %x) {
  switch i32 %x, label %out [ i32 0, label %c0 i32 1, label %c1 i32 2, label %c2 i32 3, label %c3 i32 4, label %c4 ]
c0:
  call void @step0()
  br label %out
c1:
  call void @step1()
  br label %out
c2:
  call void @step2()
  br label %out
c3:
  call void @step3()
  br label %out
c4:
  call void @step4()
  br label %out
out:
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 8, !"cf-protection-branch", i32 1}
declare void @step0()
declare void @step1()
declare void @step2()
declare void @step3()
declare void @step4()
