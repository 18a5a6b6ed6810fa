; Each lane's conversion is itself expanded, after aggregates have been split.
target triple = "x86_64-pc-linux-gnu"

@numbers = global <2 x double> <double -2.5, double 0x4C70000000000000>

define i32 @main() {
  %numbers = load volatile <2 x double>, ptr @numbers
  %wide = fptosi <2 x double> %numbers to <2 x i256>
  %shifted = ashr <2 x i256> %wide, <i256 0, i256 199>
  %sum = call i256 @llvm.vector.reduce.add.v2i256(<2 x i256> %shifted)
  %wrong = icmp ne i256 %sum, 0
  %code = zext i1 %wrong to i32
  ret i32 %code
}
