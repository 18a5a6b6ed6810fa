target datalayout = "e-m:e-i64:64-i128:128-f80:128-S128"

define i32 @f() #0 {
  ret i32 1
}

attributes #0 = { nounwind willreturn memory(none) }
