; REFUSED: 8 constructs are not supported
; REFUSED: the attribute "probe-stack" = my_probe (once, in function @f)
; REFUSED: the calling convention ghccc (2 times, first in function @f)
; REFUSED: the attribute "target-cpu" = z80 (once, in function @g: no x86-64 processor has that name)
; REFUSED: the intrinsic @llvm.x86.tilerelease (3 times, first in function @f)
; REFUSED: the intrinsic @llvm.x86.xend (once, in function @f)
; REFUSED: inline assembly with x86_fp80 for the constraint 'r' (2 times, first in function @f)
; REFUSED: module-level assembly, line 1, column 1: the directive .include is not supported
; REFUSED: an initializer with 'xor' (once, in global @a
target triple = "x86_64-unknown-linux-gnu"
module asm ".include \22other.s\22"
@a = global i64 xor (i64 ptrtoint (ptr @a to i64), i64 1)
declare ghccc void @windows()
define void @f() "probe-stack"="my_probe" {
  call void @llvm.x86.tilerelease()
  call x86_fp80 asm sideeffect "", "=r"()
  call void @llvm.x86.tilerelease()
  call void @llvm.x86.xend()
  call ghccc void @windows()
  ret void
}
define ghccc void @g() "target-cpu"="z80" {
  call void @llvm.x86.tilerelease()
  call x86_fp80 asm sideeffect "", "=r"()
  ret void
}
