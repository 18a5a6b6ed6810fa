; REFUSED: the triple 'x86_64-unknown-freebsd'
target triple = "x86_64-unknown-freebsd"
define ptr @f(ptr %a) sspreq {
 %p = load ptr, ptr %a
 ret ptr %p
}
