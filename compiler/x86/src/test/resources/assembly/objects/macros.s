# Macros, repetitions and conditionals.
        .macro pair first:req, second=9
        .byte \first, \second
        .endm
        pair 1, 2
        pair 3
        pair 4 5
        pair second=6, first=7
        pair 1 + 1, (2 * 2)
        .macro run text
        \text
        .endm
        run "nop; int3"
        .macro sized name, suffix, rest:vararg
\name\()_\@: mov\suffix \rest
        .endm
        sized label, l, 4(%rax,%rcx,2), %edx
        .macro countdown n
        .if \n == 0
        .exitm
        .endif
        .byte \n
        countdown (\n-1)
        .endm
        countdown 3
        .purgem countdown
        .macro countdown
        .macro inner
        .byte 77
        .endm
        .endm
        countdown
        inner
        .set i, 0
        .rept 3
        .irp register, rax, rbx
        add $i, %\register
        .endr
        .set i, i + 1
        .endr
        .rept 0
        never assembled
        .endr
        .irpc digit, 123
        .byte \digit
        .endr
        .if 0
        .if 1
        never assembled
        .endif
        .elseif i == 3
        .byte 1
        .else
        .byte 2
        .endif
        .ifc %rax, %rax; .byte 3; .endif
        .ifnc a, b; .byte 4; .endif
        .ifb; .byte 5; .endif
        .ifdef i; .byte 6; .endif
        .ifndef nowhere; .byte 7; .endif
        .ifeqs "a", "b"; .byte 8; .else; .byte 9; .endif
        .ifgt 1; .byte 10; .endif
        .set counter, %rcx
        inc counter
        mov (counter,counter,2), %eax
        .altmacro
        .macro digits value, text
        .ascii "\value", "\text"
        .byte value
        .endm
        digits %(i * 4), <a, b!>>
        .noaltmacro
