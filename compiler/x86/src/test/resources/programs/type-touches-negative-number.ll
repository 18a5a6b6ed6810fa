; No space need stand between an integer type and a negative number. With a colon after it, the same is a label.
@g = global i32-7

define i32 @main() {
  br label %i32-7
i32-7:
  %loaded = load i32, ptr @g
  %sum = select i1 true, i32-7, i32 0
  %difference = sub i32 %loaded, %sum
  ret i32 %difference
}
