; Initializers of every form have the bytes that loads expect.
target triple = "x86_64-pc-linux-gnu"

%mixed = type { i8, i24, x86_fp80, <8 x i1>, [2 x i16], i128, half }

@mixed = constant %mixed { i8 1, i24 -2, x86_fp80 0xK3FFF8000000000000000,
    <8 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 1>, [2 x i16] [i16 5, i16 6], i128 -18446744073709551616,
    half 0xH3C00 }
@text = private unnamed_addr constant [4 x i8] c"a\22\5C\00"
@"odd name" = global [3 x i32] [i32 7, i32 8, i32 9]
@0 = internal global ptr getelementptr (i8, ptr @"odd name", i64 8)
@middle = alias i32, getelementptr (i8, ptr @"odd name", i64 4)
@relative = private constant [2 x i32] [
    i32 0, i32 trunc (i64 sub (i64 ptrtoint (ptr @text to i64), i64 ptrtoint (ptr @relative to i64)) to i32)]
@functions = internal constant i32
    trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @abs to i64), i64 ptrtoint (ptr @functions to i64)) to i32)
@size = constant i64 ptrtoint (ptr getelementptr (%mixed, ptr null, i32 1) to i64)
@huge = global [1000000000 x i8] zeroinitializer
@shared = common global i64 0, align 8
@absent = extern_weak global i32
@pointers = constant <2 x ptr> <ptr @shared, ptr @absent>

declare i32 @abs(i32)
declare void @abort()

define internal void @expect(i64 %got, i64 %wanted) noinline {
  %same = icmp eq i64 %got, %wanted
  br i1 %same, label %yes, label %no
yes:
  ret void
no:
  call void @abort()
  unreachable
}

define internal void @expect_at(ptr %base, i64 %offset, i16 %wanted) noinline {
  %address = getelementptr i8, ptr %base, i64 %offset
  %value = load volatile i16, ptr %address, align 1
  %got = zext i16 %value to i64
  %wide = zext i16 %wanted to i64
  call void @expect(i64 %got, i64 %wide)
  ret void
}

define i32 @main() {
  call void @expect_at(ptr @mixed, i64 5, i16 -1)
  call void @expect_at(ptr @mixed, i64 24, i16 16383)
  call void @expect_at(ptr @mixed, i64 32, i16 133)
  call void @expect_at(ptr @mixed, i64 36, i16 6)
  call void @expect_at(ptr @mixed, i64 55, i16 -256)
  call void @expect_at(ptr @mixed, i64 64, i16 15360)
  call void @expect_at(ptr @size, i64 0, i16 80)
  call void @expect_at(ptr @middle, i64 0, i16 8)
  call void @expect_at(ptr @huge, i64 999999998, i16 0)
  %last = load volatile ptr, ptr @0
  call void @expect_at(ptr %last, i64 0, i16 9)
  %text = call ptr @llvm.load.relative.i32(ptr @relative, i32 4)
  call void @expect_at(ptr %text, i64 1, i16 23586)
  %abs = call ptr @llvm.load.relative.i32(ptr @functions, i32 0)
  %five = call i32 %abs(i32 -5)
  %wide = zext i32 %five to i64
  call void @expect(i64 %wide, i64 5)
  %first = load volatile i64, ptr @pointers
  call void @expect(i64 %first, i64 ptrtoint (ptr @shared to i64))
  %second = load volatile i64, ptr getelementptr (i8, ptr @pointers, i64 8)
  call void @expect(i64 %second, i64 0)
  call void @expect(i64 ptrtoint (ptr @absent to i64), i64 0)
  ret i32 0
}
