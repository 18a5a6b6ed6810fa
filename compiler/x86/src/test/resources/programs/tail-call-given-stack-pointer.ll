; A tail marker speaks only of allocas. The callee's frame must still lie below these addresses. Right: exit 0.
target triple = "x86_64-pc-linux-gnu"

define i32 @lies_below(ptr %theirs) noinline {
  %mine = call ptr @llvm.addressofreturnaddress.p0()
  %bad = icmp uge ptr %mine, %theirs
  %status = zext i1 %bad to i32
  ret i32 %status
}

define i32 @by_return_address() noinline {
  %frame = call ptr @llvm.addressofreturnaddress.p0()
  %status = tail call i32 @lies_below(ptr %frame)
  ret i32 %status
}

define i32 @by_stack_pointer() noinline {
  %frame = call ptr @llvm.stacksave.p0()
  %status = tail call i32 @lies_below(ptr %frame)
  ret i32 %status
}

define i32 @main() {
  %first = call i32 @by_return_address()
  %second = call i32 @by_stack_pointer()
  %status = or i32 %first, %second
  ret i32 %status
}
