; REFUSED: address space 270 is not supported (4 times, first in function @f
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr %a, ptr %b) {
  %p = load ptr addrspace(270), ptr %a
  store ptr addrspace(270) %p, ptr %b
  ret void
}
define ptr @g(ptr addrspace(270) %p) {
  %q = addrspacecast ptr addrspace(270) %p to ptr
  ret ptr %q
}
