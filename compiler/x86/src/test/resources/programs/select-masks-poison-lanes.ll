; A lane of poison in the arm that a select does not take stays out of its result, when the select becomes a mask.
target triple = "x86_64-pc-linux-gnu"

define <8 x i32> @choose() noinline {
  %holed = or <8 x i32> <i32 poison, i32 1, i32 poison, i32 3, i32 poison, i32 5, i32 6, i32 7>, zeroinitializer
  %chosen = select <8 x i1> <i1 true, i1 false, i1 true, i1 false, i1 true, i1 false, i1 false, i1 false>, <8 x i32> splat (i32 17), <8 x i32> %holed
  ret <8 x i32> %chosen
}

define i32 @main() {
  %chosen = call <8 x i32> @choose()
  %lane = extractelement <8 x i32> %chosen, i32 2
  %wrong = sub i32 %lane, 17
  ret i32 %wrong
}
