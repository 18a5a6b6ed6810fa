; The C++ library defines some members only in its headers, and counts on their being inlined.
target triple = "x86_64-pc-linux-gnu"

define available_externally i32 @only_here() alwaysinline {
  ret i32 0
}

define i32 @main() {
  %code = call i32 @only_here()
  ret i32 %code
}
