; A bytecode interpreter that works out (6 * 7 - 2) * (6 * 7 - 2).
; The x86-64 back end dispatches its switch through a table.
;
; Prints: 1600

; push 6, push 7, multiply, push 2, subtract, duplicate, multiply, halt
@program = private constant [11 x i8] c"\01\06\01\07\04\01\02\03\05\04\00"
@format = private unnamed_addr constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

; The top of the stack stays in %top; %sp points just past the value below it.
define i32 @interpret(ptr %code) {
entry:
  %stack = alloca [16 x i32]
  br label %fetch

fetch:
  %pc = phi ptr [ %code, %entry ], [ %after, %push ], [ %next, %duplicate ], [ %next, %pop ]
  %sp = phi ptr [ %stack, %entry ], [ %above, %push ], [ %above, %duplicate ], [ %below, %pop ]
  %top = phi i32 [ 0, %entry ], [ %literal, %push ], [ %top, %duplicate ], [ %result, %pop ]
  %opcode = load i8, ptr %pc
  %next = getelementptr inbounds i8, ptr %pc, i64 1
  %above = getelementptr i32, ptr %sp, i64 1
  %below = getelementptr i32, ptr %sp, i64 -1
  switch i8 %opcode, label %halt [
    i8 1, label %push
    i8 2, label %add
    i8 3, label %subtract
    i8 4, label %multiply
    i8 5, label %duplicate
  ]

push:
  store i32 %top, ptr %sp
  %byte = load i8, ptr %next
  %literal = sext i8 %byte to i32
  %after = getelementptr inbounds i8, ptr %pc, i64 2
  br label %fetch

duplicate:
  store i32 %top, ptr %sp
  br label %fetch

add:
  %augend = load i32, ptr %below
  %sum = add i32 %augend, %top
  br label %pop

subtract:
  %minuend = load i32, ptr %below
  %difference = sub i32 %minuend, %top
  br label %pop

multiply:
  %factor = load i32, ptr %below
  %product = mul i32 %factor, %top
  br label %pop

pop:
  %result = phi i32 [ %sum, %add ], [ %difference, %subtract ], [ %product, %multiply ]
  br label %fetch

halt:
  ret i32 %top
}

define i32 @main() {
  %value = call i32 @interpret(ptr @program)
  %written = call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret i32 0
}
