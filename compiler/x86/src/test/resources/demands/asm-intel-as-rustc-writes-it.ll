; EXITS: 42
module asm ".intel_syntax"
module asm "twice: lea eax, [rdi + rdi]"
module asm "ret"
module asm ".att_syntax"
@pair = internal global [2 x i32] [i32 0, i32 20]
declare i32 @twice(i32)
define i32 @main() {
  %loaded = call i32 asm inteldialect "mov ${0:k}, dword ptr $1; add ${0:k}, $$1 $(# no$|$)", "=&r,*m"(ptr elementtype(i32) getelementptr (i32, ptr @pair, i64 1))
  %doubled = call i32 asm sideeffect alignstack inteldialect "call ${1:P}", "={ax},s,{di}"(ptr @twice, i32 %loaded)
  ret i32 %doubled
}
