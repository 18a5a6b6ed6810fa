; The attribute asks for a pass that has not run. It counts even though the function is inlined and deleted.
; REFUSED: the attribute sanitize_address is not supported, in function @get
target triple = "x86_64-unknown-linux-gnu"
define internal i32 @get(ptr %p) alwaysinline sanitize_address {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @f(ptr %p) {
  %v = call i32 @get(ptr %p)
  ret i32 %v
}
