; The size of an unknown object rules the call out, through a phi. Right: links, and exits 0.
target triple = "x86_64-pc-linux-gnu"

define i32 @main(i32 %count, ptr %arguments) noinline optnone {
entry:
  %room = call i64 @llvm.objectsize.i64.p0(ptr %arguments, i1 false, i1 true, i1 false)
  %known = icmp ne i64 %room, -1
  br i1 %known, label %measure, label %decide
measure:
  %many = icmp ugt i32 %count, 8
  br label %decide
decide:
  %refuse = phi i1 [ false, %entry ], [ %many, %measure ]
  br i1 %refuse, label %complain, label %fine
complain:
  call void @write_overflows()
  br label %fine
fine:
  %ending = select i1 %known, ptr @write_overflows, ptr @nothing
  call void %ending()
  ret i32 0
}

define void @nothing() {
  ret void
}

declare void @write_overflows()
