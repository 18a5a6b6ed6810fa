; Neither inlining nor jump threading may copy assembly that defines a label.
; EXITS: 9
@flag = global i1 true
define internal i32 @twice_called(i32 %n) {
  %sum = call i32 asm sideeffect "called_once: addl $$2, $0", "=r,0"(i32 %n)
  ret i32 %sum
}
define i32 @main() {
  %flag = load volatile i1, ptr @flag
  br i1 %flag, label %left, label %right
left:
  %first = call i32 @twice_called(i32 1)
  br label %join
right:
  store volatile i1 true, ptr @flag
  br label %join
join:
  %n = phi i32 [ %first, %left ], [ 0, %right ]
  %sum = call i32 asm sideeffect "joined_once: addl $$4, $0", "=r,0"(i32 %n)
  br i1 %flag, label %again, label %done
again:
  %second = call i32 @twice_called(i32 %sum)
  ret i32 %second
done:
  ret i32 %sum
}
