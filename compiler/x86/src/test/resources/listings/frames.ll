declare void @fill(ptr)

; CHECK: early_return:
; CHECK-NEXT: testq %rdi, %rdi
; CHECK: pushq
define ptr @early_return(ptr %p) {
  %none = icmp eq ptr %p, null
  br i1 %none, label %done, label %some
some:
  call void @fill(ptr %p)
  br label %done
done:
  ret ptr %p
}

; CHECK: one_after_another:
; CHECK-NEXT: subq $1000, %rsp
define void @one_after_another() {
  %first = alloca [1000 x i8]
  %second = alloca [900 x i8]
  call void @llvm.lifetime.start.p0(ptr %first)
  call void @fill(ptr %first)
  call void @llvm.lifetime.end.p0(ptr %first)
  call void @llvm.lifetime.start.p0(ptr %second)
  call void @fill(ptr %second)
  call void @llvm.lifetime.end.p0(ptr %second)
  ret void
}

; The second buffer lives on into the next turn, where the first starts.
; CHECK: alive_around_a_loop:
; CHECK: subq $19{{\d\d}}, %rsp
define void @alive_around_a_loop(i1 %again) {
entry:
  %first = alloca [1000 x i8]
  %second = alloca [900 x i8]
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %first)
  call void @fill(ptr %first)
  call void @llvm.lifetime.end.p0(ptr %first)
  call void @llvm.lifetime.start.p0(ptr %second)
  call void @fill(ptr %second)
  br i1 %again, label %loop, label %done
done:
  ret void
}
