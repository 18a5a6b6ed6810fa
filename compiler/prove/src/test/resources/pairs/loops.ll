; A loop is proved only if no input takes it beyond the rounds that were followed.

define i32 @counted(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %x
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 16
  br i1 %again, label %loop, label %done
done:
  ret i32 %more
}
define i32 @counted.proved(i32 %x) {
  %r = shl i32 %x, 4
  ret i32 %r
}
define i32 @counted.refuted(i32 %x) {
  %r = mul i32 %x, 15
  ret i32 %r
}

define i8 @short(i8 %x) {
entry:
  %n = and i8 %x, 3
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %again = icmp ult i8 %i, %n
  br i1 %again, label %loop, label %done
done:
  ret i8 %i
}
define i8 @short.proved(i8 %x) {
  %n = and i8 %x, 3
  ret i8 %n
}

define i8 @long(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %again = icmp ult i8 %i, %n
  br i1 %again, label %loop, label %done
done:
  ret i8 %i
}
; Wrong only from 128 rounds on.
define i8 @long.undecided(i8 %n) {
  %r = and i8 %n, 127
  ret i8 %r
}
define i8 @long.refuted(i8 %n) {
  %r = and i8 %n, 1
  ret i8 %r
}

define i8 @irreducible(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %l = phi i8 [ 0, %entry ], [ %r2, %right ]
  %l2 = add i8 %l, 1
  %stop = icmp ugt i8 %l2, 2
  br i1 %stop, label %done, label %right
right:
  %r = phi i8 [ 0, %entry ], [ %l2, %left ]
  %r2 = add i8 %r, 1
  br label %left
done:
  ret i8 %l2
}
define i8 @irreducible.proved(i1 %c) {
  %r = select i1 %c, i8 3, i8 4
  ret i8 %r
}
