; What variadic.c calls: va_arg on each kind of type, and thunks that pass their variable arguments on.
declare void @take_wide(i128)
declare void @take_quad(fp128)
declare void @take_extended(x86_fp80)
declare void @take_vector(<4 x float>)
declare void @take_double(double)
declare void @take_int(i32)
declare void @disturb()

define void @fetch(i32 %count, ...) {
entry:
  %list = alloca [3 x i64]
  call void @llvm.va_start(ptr %list)
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wide = va_arg ptr %list, i128
  call void @take_wide(i128 %wide)
  %double = va_arg ptr %list, double
  call void @take_double(double %double)
  %quad = va_arg ptr %list, fp128
  call void @take_quad(fp128 %quad)
  %int = va_arg ptr %list, i32
  call void @take_int(i32 %int)
  %extended = va_arg ptr %list, x86_fp80
  call void @take_extended(x86_fp80 %extended)
  %vector = va_arg ptr %list, <4 x float>
  call void @take_vector(<4 x float> %vector)
  %next = add i32 %turn, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  call void @llvm.va_end(ptr %list)
  ret void
}

define void @fetch_one_more(i32 %count, ...) {
  %list = alloca [3 x i64]
  call void @llvm.va_start(ptr %list)
  call void @disturb()
  %more = add i32 %count, 1
  musttail call void (i32, ...) @fetch(i32 %more, ...)
  ret void
}

@printer = external global ptr

define i32 @print_through(ptr %buffer, ptr %format, ...) {
  call void @disturb()
  %printer = load ptr, ptr @printer
  %length = musttail call i32 (ptr, ptr, ...) %printer(ptr %buffer, ptr %format, ...)
  ret i32 %length
}
