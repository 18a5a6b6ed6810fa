; The smallest program: one call into the C library.
;
; Prints: Hello from irmill

@greeting = private unnamed_addr constant [18 x i8] c"Hello from irmill\00"

declare i32 @puts(ptr)

define i32 @main() {
  %written = call i32 @puts(ptr @greeting)
  ret i32 0
}
