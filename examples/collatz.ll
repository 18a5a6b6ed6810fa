; Finds the longest Collatz chain that starts below 100,000.
; instcombine turns the division and the remainder into a shift and a mask, and simplifycfg makes the branch a select.
;
; Prints: 77031 takes 350 steps

@format = private unnamed_addr constant [21 x i8] c"%lu takes %lu steps\0A\00"

declare i32 @printf(ptr, ...)

define internal i64 @successor(i64 %n) {
entry:
  %parity = urem i64 %n, 2
  %is.even = icmp eq i64 %parity, 0
  br i1 %is.even, label %even, label %odd

even:
  %half = udiv i64 %n, 2
  br label %join

odd:
  %triple = mul i64 %n, 3
  %grown = add i64 %triple, 1
  br label %join

join:
  %next = phi i64 [ %half, %even ], [ %grown, %odd ]
  ret i64 %next
}

define i64 @chain_length(i64 %start) {
entry:
  br label %test

test:
  %n = phi i64 [ %start, %entry ], [ %next, %step ]
  %steps = phi i64 [ 0, %entry ], [ %more, %step ]
  %arrived = icmp eq i64 %n, 1
  br i1 %arrived, label %done, label %step

step:
  %next = call i64 @successor(i64 %n)
  %more = add nuw i64 %steps, 1
  br label %test

done:
  ret i64 %steps
}

define i32 @main() {
entry:
  br label %search

search:
  %start = phi i64 [ 1, %entry ], [ %following, %search ]
  %record = phi i64 [ 0, %entry ], [ %new.record, %search ]
  %holder = phi i64 [ 1, %entry ], [ %new.holder, %search ]
  %length = call i64 @chain_length(i64 %start)
  %longer = icmp ugt i64 %length, %record
  %new.record = select i1 %longer, i64 %length, i64 %record
  %new.holder = select i1 %longer, i64 %start, i64 %holder
  %following = add nuw i64 %start, 1
  %go.on = icmp ult i64 %following, 100000
  br i1 %go.on, label %search, label %done

done:
  %written = call i32 (ptr, ...) @printf(ptr @format, i64 %new.holder, i64 %new.record)
  ret i32 0
}
