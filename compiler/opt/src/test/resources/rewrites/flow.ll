; PASSES: simplifycfg
; ARGUMENTS: i32 %x, i32 %y, i1 %c, i1 %d, ptr %p, ptr %q
declare void @use(i32)
declare i32 @personality(...)

; REWRITE: bypass-empty-block
  br i1 %c, label %empty, label %other
empty:
  [[|call void @use(i32 2)]]
  br label %join
other:
  call void @use(i32 1)
  br label %join
join:
  ret void

; REWRITE: compare-chain-to-switch
  %is1 = icmp eq i32 %x, 1
  br i1 %is1, label %one, label %next
next:
  %is2 = icmp eq i32 [[%x|%y]], 2
  br i1 %is2, label %two, label %last
last:
  %is3 = icmp eq i32 [[%x|0]], 7
  br i1 %is3, label %three, label %done
one:
  call void @use(i32 1)
  ret void
two:
  call void @use(i32 2)
  ret void
three:
  call void @use(i32 3)
  ret void
done:
  ret void

; REWRITE: constant-branch
  br i1 [[true|%c]], label %then, label %done
then:
  call void @use(i32 1)
  br label %done
done:
  ret void

; REWRITE: constant-indirect-branch
  indirectbr ptr [[blockaddress(@f, %then)|%p]], [label %then, label %done]
then:
  call void @use(i32 1)
  br label %done
done:
  ret void

; REWRITE: constant-switch
  switch i32 [[1|%x]], label %done [ i32 1, label %one ]
one:
  call void @use(i32 1)
  br label %done
done:
  ret void

; REWRITE: cut-after-noreturn
  call void @use(i32 1) [[noreturn|]]
  call void @use(i32 2)
  ret void

; REWRITE: empty-cleanup
define void @f() personality ptr @personality {
  invoke void @use(i32 1) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  [[|call void @use(i32 2)]]
  resume { ptr, i32 } %e
done:
  ret void
}

; REWRITE: if-to-select
entry:
  br i1 %c, label %then, label %join
then:
  %a = [[add|udiv]] i32 %x, %y
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ %x, %entry ]
  ret i32 %r

; REWRITE: implied-branch
  %small = icmp ult i32 %x, 5
  br i1 %small, label %then, label %done
then:
  call void @use(i32 1)
  %again = icmp ult i32 %x, [[9|3]]
  br i1 %again, label %inner, label %done
inner:
  call void @use(i32 2)
  br label %done
done:
  ret void

; REWRITE: invoke-of-nounwind
define void @f() personality ptr @personality {
  invoke void @use(i32 1) [[nounwind|]] to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @use(i32 2)
  resume { ptr, i32 } %e
done:
  ret void
}

; REWRITE: join-conditions
  br i1 %c, label %next, label %done
next:
  [[|call void @use(i32 2)]]
  br i1 %d, label %then, label %done
then:
  call void @use(i32 1)
  br label %done
done:
  ret void

; REWRITE: merge-blocks
  call void @use(i32 1)
  [[br label %next|br i1 %c, label %next, label %done]]
next:
  call void @use(i32 2)
  ret void
done:
  ret void

; REWRITE: needless-case
  switch i32 %x, label %done [ i32 1, label %one i32 5, label [[%done|%one]] ]
one:
  call void @use(i32 1)
  br label %done
done:
  ret void

; REWRITE: one-case-switch
  switch i32 %x, label %done [ i32 1, label %one [[|i32 5, label %one]] ]
one:
  call void @use(i32 1)
  br label %done
done:
  ret void

; REWRITE: one-way-branch
  br i1 %c, label %then, label %else
then:
  call void @use(i32 1)
  ret void
else:
  [[unreachable|ret void]]

; REWRITE: range-switch
  switch i32 %x, label %done [ i32 1, label %one i32 2, label %one i32 [[3|7]], label %one ]
one:
  call void @use(i32 1)
  br label %done
done:
  ret void

; REWRITE: sink-stores
  br i1 %c, label %left, label %right
left:
  call void @use(i32 1)
  store i32 %x, ptr %p
  br label %join
right:
  call void @use(i32 2)
  store [[|volatile]] i32 %y, ptr %p
  br label %join
join:
  ret void

; REWRITE: switch-on-select
  %v = select i1 %c, i32 1, i32 [[5|%x]]
  switch i32 %v, label %done [ i32 1, label %one i32 5, label %two ]
one:
  call void @use(i32 1)
  br label %done
two:
  call void @use(i32 2)
  br label %done
done:
  ret void

; REWRITE: thread-jump
; PASSES: jump-threading
  br i1 %c, label %left, label %right
left:
  call void @use(i32 1)
  br label %join
right:
  br label %join
join:
  %go = phi i1 [ [[true|%d]], %left ], [ %d, %right ]
  br i1 %go, label %then, label %done
then:
  call void @use(i32 2)
  br label %done
done:
  ret void

; REWRITE: trivial-phi
  br i1 %c, label %left, label %right
left:
  call void @use(i32 1)
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ %x, %left ], [ [[%x|%y]], %right ]
  ret i32 %r

; REWRITE: repeated-decision
; PASSES: gvn
entry:
  br i1 %c, label %then, label %join
then:
  call void @use(i32 1)
  br label %join
join:
  %a = phi i32 [ %x, %then ], [ %y, %entry ]
  call void @use(i32 %a)
  br i1 [[%c|%d]], label %again, label %done
again:
  call void @use(i32 2)
  br label %done
done:
  %r = phi i32 [ %x, %again ], [ %y, %join ]
  ret i32 %r

; REWRITE: common-subexpression
; PASSES: gvn
  %a = add i32 %x, %y
  %b = [[add|sub]] i32 %y, %x
  %r = mul i32 %a, %b
  ret i32 %r

; REWRITE: constant-value
; PASSES: sccp
  br i1 %c, label %left, label %right
left:
  call void @use(i32 1)
  br label %join
right:
  br label %join
join:
  %v = phi i32 [ 3, %left ], [ [[3|%x]], %right ]
  %r = add i32 %v, 1
  ret i32 %r

; REWRITE: dead-code
; PASSES: adce
  %a = add i32 %x, %y
  ret i32 [[%x|%a]]

; REWRITE: implied-compare
; PASSES: gvn
  %small = icmp ult i32 %x, 5
  br i1 %small, label %then, label %else
then:
  %r = icmp ult i32 %x, [[9|3]]
  ret i1 %r
else:
  ret i1 %c

; REWRITE: known-by-branch
; PASSES: gvn
  %is = icmp [[eq|ne]] i32 %x, 5
  br i1 %is, label %then, label %else
then:
  ret i32 %x
else:
  ret i32 %y

; REWRITE: mark-tail-call
; PASSES: tailcallelim
  call void @use(i32 %x)
  [[|store i32 %x, ptr %p]]
  ret void

; REWRITE: recursion-to-loop
; PASSES: tailcallelim
define void @f(i32 %n) {
  %stop = icmp eq i32 %n, 0
  br i1 %stop, label %done, label %more
more:
  %next = lshr i32 %n, 1
  call void @f(i32 %next)
  [[|call void @use(i32 1)]]
  ret void
done:
  ret void
}

; REWRITE: switch-to-lookup
; PASSES: switch-to-lookup
entry:
  switch i32 %x, label %join [ i32 0, label %a i32 1, label %b i32 2, label %e i32 3, label %b ]
a:
  br label %join
b:
  br label %join
e:
  br label %join
join:
  %r = phi i32 [ 9, %entry ], [ 70, %a ], [ [[3|%y]], %b ], [ 1000, %e ]
  ret i32 %r
