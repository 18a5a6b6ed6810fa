; ELF: my_data PROGBITS {{.*}} WA 
; ELF: my_meta PROGBITS {{.*}} WAL {{[1-9]}}
; ELF: my_zeros NOBITS
; ELF: my_constants PROGBITS {{.*}} A 
; ELF: my_pointers PROGBITS {{.*}} WA
target triple = "x86_64-unknown-linux-gnu"
@v = global i32 1 #0
@meta = global i32 2, section "my_meta", !associated !0
attributes #0 = { "data-section"="my_data" }
!0 = !{ptr @v}
@zero = global i32 0 #1
@constant = constant i32 3 #1
@pointer = constant ptr @v #1
attributes #1 = { "bss-section"="my_zeros" "rodata-section"="my_constants" "relro-section"="my_pointers" }
