; CHECK: switches:
; CHECK-NOT: jmp *
target triple = "x86_64-unknown-linux-gnu"
define void @switches(i32 %x) "no-jump-tables"="true" {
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
declare void @step0()
declare void @step1()
declare void @step2()
declare void @step3()
declare void @step4()
