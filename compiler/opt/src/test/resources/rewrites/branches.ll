; PASSES: instcombine
; ARGUMENTS: i32 %x, i32 %y, i32 %z, i1 %c, i1 %d
target datalayout = "e-i64:64-n8:16:32:64"
declare void @use(i32)
declare i1 @more()

; REWRITE: phi-same-inputs
  br i1 %c, label %left, label %right
left:
  call void @use(i32 1)
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ %x, %left ], [ [[%x|%y]], %right ]
  ret i32 %r

; REWRITE: phi-undefined
  br i1 %c, label %left, label %right
left:
  call void @use(i32 1)
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ undef, %left ], [ [[poison|%y]], %right ]
  ret i32 %r

; REWRITE: before-unreachable
  call void @use(i32 1) [[nounwind willreturn|nounwind]]
  unreachable

; REWRITE: branch-known
  %t = trunc i32 %x to i1
  br i1 %t, label %then, label %done
then:
  br i1 [[%t|%c]], label %again, label %done
again:
  call void @use(i32 1)
  br label %done
done:
  ret void

; REWRITE: branch-one-target
  br i1 %c, label %done, label [[%done|%other]]
other:
  br label %done
done:
  ret void

; REWRITE: branch-on-not
  %n = xor i1 %c, [[true|%d]]
  br i1 %n, label %then, label %done
then:
  call void @use(i32 1)
  br label %done
done:
  ret void

; REWRITE: dead-block
  br i1 [[false|%c]], label %then, label %done
then:
  call void @use(i32 1)
  br label %done
done:
  ret void

; REWRITE: operation-into-phi
  br i1 %c, label %left, label %right
left:
  call void @use(i32 1)
  br label %join
right:
  br label %join
join:
  %v = phi i32 [ [[3|%x]], %left ], [ [[5|%y]], %right ]
  %r = mul i32 %v, 7
  ret i32 %r

; REWRITE: phi-dead-cycle
entry:
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %next, %loop ]
  %next = mul i32 %i, %y
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret i32 [[%z|%next]]

; REWRITE: phi-dead-edge
  br i1 [[false|%c]], label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ %x, %left ], [ %y, %right ]
  ret i32 %r

; REWRITE: phi-duplicate
  br i1 %c, label %left, label %right
left:
  call void @use(i32 1)
  br label %join
right:
  br label %join
join:
  %a = phi i32 [ %x, %left ], [ %y, %right ]
  %b = phi i32 [ %x, %left ], [ [[%y|%z]], %right ]
  call void @use(i32 %a)
  ret i32 %b

; REWRITE: phi-of-condition
  br i1 %c, label %left, label %right
left:
  call void @use(i32 1)
  br label %join
right:
  br label %join
join:
  %r = phi i1 [ true, %left ], [ [[false|%d]], %right ]
  ret i1 %r

; REWRITE: phi-of-decided-select
entry:
  %s = select i1 [[%c|%d]], i32 %x, i32 %y
  br i1 %c, label %join, label %right
right:
  call void @use(i32 1)
  br label %join
join:
  %r = phi i32 [ %s, %entry ], [ %z, %right ]
  ret i32 %r

; REWRITE: phi-sink-operation
  br i1 %c, label %left, label %right
left:
  %a = mul i32 %x, %z
  br label %join
right:
  %b = [[mul|add]] i32 %y, %z
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r

; REWRITE: phi-web
entry:
  br label %loop
loop:
  %a = phi i32 [ %x, %entry ], [ %b, %loop ]
  %b = phi i32 [ [[%x|%y]], %entry ], [ %a, %loop ]
  call void @use(i32 %b)
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret i32 %a

; REWRITE: switch-undo-offset
  %v = [[add|and]] i32 %x, 5
  switch i32 %v, label %done [ i32 1, label %one ]
one:
  call void @use(i32 1)
  br label %done
done:
  ret void
