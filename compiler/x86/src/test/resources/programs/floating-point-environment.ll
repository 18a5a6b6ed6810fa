; The environment and the modes are saved, reset and put back, as the rounding mode shows.
define i32 @main() strictfp {
  call void @llvm.set.rounding(i32 2)
  %environment = call i256 @llvm.get.fpenv.i256()
  call void @llvm.reset.fpenv()
  %reset = call i32 @llvm.get.rounding()
  call void @llvm.set.fpenv.i256(i256 %environment)
  %modes = call i64 @llvm.get.fpmode.i64()
  call void @llvm.reset.fpmode()
  %reset.again = call i32 @llvm.get.rounding()
  call void @llvm.set.fpmode.i64(i64 %modes)
  %restored = call i32 @llvm.get.rounding()
  %first = xor i32 %reset, 1
  %second = xor i32 %reset.again, 1
  %third = xor i32 %restored, 2
  %some = or i32 %first, %second
  %any = or i32 %some, %third
  ret i32 %any
}
