; Integers put together from single bytes: in both orders, and in ways that only look like them.

@bytes = constant [9 x i8] c"\81\92\A3\B4\C5\D6\E7\F8\09"

define internal i64 @little16(ptr %p) noinline {
  %at0 = getelementptr i8, ptr %p, i64 0
  %byte0 = load i8, ptr %at0
  %wide0 = zext i8 %byte0 to i32
  %at1 = getelementptr i8, ptr %p, i64 1
  %byte1 = load i8, ptr %at1
  %wide1 = zext i8 %byte1 to i32
  %part1 = shl i32 %wide1, 8
  %sum1 = or i32 %wide0, %part1
  %result = zext i32 %sum1 to i64
  ret i64 %result
}

define internal i64 @big16(ptr %p) noinline {
  %at0 = getelementptr i8, ptr %p, i64 1
  %byte0 = load i8, ptr %at0
  %wide0 = zext i8 %byte0 to i16
  %part0 = shl i16 %wide0, 8
  %at1 = getelementptr i8, ptr %p, i64 2
  %byte1 = load i8, ptr %at1
  %wide1 = zext i8 %byte1 to i16
  %sum1 = or i16 %part0, %wide1
  %result = zext i16 %sum1 to i64
  ret i64 %result
}

define internal i64 @big32(ptr %p) noinline {
  %at0 = getelementptr i8, ptr %p, i64 0
  %byte0 = load i8, ptr %at0
  %wide0 = zext i8 %byte0 to i64
  %part0 = shl i64 %wide0, 24
  %at1 = getelementptr i8, ptr %p, i64 1
  %byte1 = load i8, ptr %at1
  %wide1 = zext i8 %byte1 to i64
  %part1 = shl i64 %wide1, 16
  %sum1 = or i64 %part0, %part1
  %at2 = getelementptr i8, ptr %p, i64 2
  %byte2 = load i8, ptr %at2
  %wide2 = zext i8 %byte2 to i64
  %part2 = shl i64 %wide2, 8
  %sum2 = or i64 %sum1, %part2
  %at3 = getelementptr i8, ptr %p, i64 3
  %byte3 = load i8, ptr %at3
  %wide3 = zext i8 %byte3 to i64
  %sum3 = or i64 %sum2, %wide3
  ret i64 %sum3
}

define internal i64 @gap(ptr %p) noinline {
  %at0 = getelementptr i8, ptr %p, i64 0
  %byte0 = load i8, ptr %at0
  %wide0 = zext i8 %byte0 to i32
  %part0 = shl i32 %wide0, 8
  %at1 = getelementptr i8, ptr %p, i64 2
  %byte1 = load i8, ptr %at1
  %wide1 = zext i8 %byte1 to i32
  %sum1 = or i32 %part0, %wide1
  %result = zext i32 %sum1 to i64
  ret i64 %result
}

define internal i64 @shuffled(ptr %p) noinline {
  %at0 = getelementptr i8, ptr %p, i64 0
  %byte0 = load i8, ptr %at0
  %wide0 = zext i8 %byte0 to i32
  %part0 = shl i32 %wide0, 24
  %at1 = getelementptr i8, ptr %p, i64 2
  %byte1 = load i8, ptr %at1
  %wide1 = zext i8 %byte1 to i32
  %part1 = shl i32 %wide1, 16
  %sum1 = or i32 %part0, %part1
  %at2 = getelementptr i8, ptr %p, i64 1
  %byte2 = load i8, ptr %at2
  %wide2 = zext i8 %byte2 to i32
  %part2 = shl i32 %wide2, 8
  %sum2 = or i32 %sum1, %part2
  %at3 = getelementptr i8, ptr %p, i64 3
  %byte3 = load i8, ptr %at3
  %wide3 = zext i8 %byte3 to i32
  %sum3 = or i32 %sum2, %wide3
  %result = zext i32 %sum3 to i64
  ret i64 %result
}

define internal i64 @raised(ptr %p) noinline {
  %at0 = getelementptr i8, ptr %p, i64 0
  %byte0 = load i8, ptr %at0
  %wide0 = zext i8 %byte0 to i32
  %part0 = shl i32 %wide0, 16
  %at1 = getelementptr i8, ptr %p, i64 1
  %byte1 = load i8, ptr %at1
  %wide1 = zext i8 %byte1 to i32
  %part1 = shl i32 %wide1, 8
  %sum1 = or i32 %part0, %part1
  %result = zext i32 %sum1 to i64
  ret i64 %result
}

define i32 @main() {
  %little16 = call i64 @little16(ptr @bytes)
  %little16.error = xor i64 %little16, u0x9281
  %little16.errors = or i64 %little16.error, 0
  %big16 = call i64 @big16(ptr @bytes)
  %big16.error = xor i64 %big16, u0x92A3
  %big16.errors = or i64 %big16.error, %little16.errors
  %big32 = call i64 @big32(ptr @bytes)
  %big32.error = xor i64 %big32, u0x8192A3B4
  %big32.errors = or i64 %big32.error, %big16.errors
  %gap = call i64 @gap(ptr @bytes)
  %gap.error = xor i64 %gap, u0x81A3
  %gap.errors = or i64 %gap.error, %big32.errors
  %shuffled = call i64 @shuffled(ptr @bytes)
  %shuffled.error = xor i64 %shuffled, u0x81A392B4
  %shuffled.errors = or i64 %shuffled.error, %gap.errors
  %raised = call i64 @raised(ptr @bytes)
  %raised.error = xor i64 %raised, u0x819200
  %raised.errors = or i64 %raised.error, %shuffled.errors
  %wrong = icmp ne i64 %raised.errors, 0
  %status = zext i1 %wrong to i32
  ret i32 %status
}
