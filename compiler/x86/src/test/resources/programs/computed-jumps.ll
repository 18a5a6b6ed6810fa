; Two computed jumps lead to the same blocks, which have phis and other predecessors too.
target triple = "x86_64-pc-linux-gnu"

@targets = internal constant [3 x ptr] [
    ptr blockaddress(@run, %even), ptr blockaddress(@run, %odd), ptr blockaddress(@run, %done)]

define internal i64 @run(i64 %start) noinline {
entry:
  br label %even
even:
  %n = phi i64 [ %start, %entry ], [ %half, %even ], [ %tripled, %odd ]
  %steps = phi i64 [ 0, %entry ], [ %more, %even ], [ %again, %odd ]
  %half = lshr i64 %n, 1
  %more = add i64 %steps, 1
  %parity = and i64 %half, 1
  %last = icmp eq i64 %half, 1
  %index = select i1 %last, i64 2, i64 %parity
  %entry.address = getelementptr ptr, ptr @targets, i64 %index
  %target = load ptr, ptr %entry.address
  indirectbr ptr %target, [ label %even, label %odd, label %done ]
odd:
  %product = mul i64 %half, 3
  %tripled = add i64 %product, 1
  %again = add i64 %more, 1
  %first = load volatile ptr, ptr @targets
  indirectbr ptr %first, [ label %even, label %done ]
done:
  %total = phi i64 [ %more, %even ], [ -1, %odd ]
  ret i64 %total
}

define i32 @main() {
  %steps = call i64 @run(i64 54)
  %wrong = icmp ne i64 %steps, 112
  %code = zext i1 %wrong to i32
  ret i32 %code
}
