; What clang emits for target_clones: an alias of an ifunc.
; EXITS: 2
target triple = "x86_64-pc-linux-gnu"
@f.ifunc = weak_odr alias i32 (), ptr @f
@f = weak_odr ifunc i32 (), ptr @f.resolver
define i32 @f.default() {
  ret i32 1
}
define weak_odr ptr @f.resolver() {
  ret ptr @f.default
}
@through_alias = global ptr @f.ifunc
define i32 @main() {
  %direct = call i32 @f.ifunc()
  %pointer = load volatile ptr, ptr @through_alias
  %indirect = call i32 %pointer()
  %sum = add i32 %direct, %indirect
  ret i32 %sum
}
