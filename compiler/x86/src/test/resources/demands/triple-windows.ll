; REFUSED: the triple 'x86_64-pc-windows-msvc'
target triple = "x86_64-pc-windows-msvc"
define i32 @id(i32 %x) {
  ret i32 %x
}
