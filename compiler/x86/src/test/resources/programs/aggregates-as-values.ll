; Aggregates pass through calls, phis, selects and memory. One result is too large for registers.
target triple = "x86_64-pc-linux-gnu"

%nest = type { i8, [2 x { i128, double }], {} }

define internal %nest @make(i128 %wide, double %real) noinline {
  %a = insertvalue %nest zeroinitializer, i128 %wide, 1, 1, 0
  %b = insertvalue %nest %a, double %real, 1, 0, 1
  ret %nest %b
}

define internal %nest @forward(i128 %wide, double %real) noinline {
  %made = musttail call %nest @make(i128 %wide, double %real)
  ret %nest %made
}

define internal { i24, float } @small(%nest %whole) noinline {
  %part = extractvalue %nest %whole, 1, 1
  %wide = extractvalue { i128, double } %part, 0
  %high = lshr i128 %wide, 100
  %narrow = trunc i128 %high to i24
  %real = extractvalue %nest %whole, 1, 0, 1
  %single = fptrunc double %real to float
  %a = insertvalue { i24, float } poison, i24 %narrow, 0
  %b = insertvalue { i24, float } %a, float %single, 1
  ret { i24, float } %b
}

define internal { i24, float } @forward_small(%nest %whole) noinline {
  %result = call { i24, float } @small(%nest %whole)
  ret { i24, float } %result
}

define i32 @main(i32 %argc) {
entry:
  %slot = alloca %nest
  %made = call %nest @forward(i128 6338253001141147007483516026880, double 2.5)
  %alone = icmp eq i32 %argc, 1
  br i1 %alone, label %then, label %join
then:
  store volatile %nest %made, ptr %slot
  %back = load volatile %nest, ptr %slot
  br label %join
join:
  %either = phi %nest [ %back, %then ], [ zeroinitializer, %entry ]
  %chosen = select i1 %alone, %nest %either, %nest poison
  %pair = call { i24, float } @forward_small(%nest %chosen)
  %number = extractvalue { i24, float } %pair, 0
  %real = extractvalue { i24, float } %pair, 1
  %bad_number = icmp ne i24 %number, 5
  %bad_real = fcmp une float %real, 2.5
  %bad = or i1 %bad_number, %bad_real
  %code = zext i1 %bad to i32
  ret i32 %code
}
