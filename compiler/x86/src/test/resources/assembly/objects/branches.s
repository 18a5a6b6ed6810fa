# Short and long branches, and the padding that they move.
        .globl exported
entry:  jmp 1f
        .skip 127, 0x90
1:      jz 1f
        .skip 128, 0x90
1:      jnz 1b
        jmp 2f                  # grows only because the next one does
        .skip 123, 0x90
        jmp far
2:      loop 2b
        jrcxz 2b
        call entry
        jmp exported
        jb elsewhere
        call elsewhere@PLT
        jmp entry + 1
        {disp32} jmp 2b
        xbegin 2b
        .p2align 5
exported:
        .nops 23
        .p2align 4, , 2
        .skip 200, 0xcc
far:    jmp in_other
        ret
        .section .text.other, "ax"
in_other:
        jmp far
        .intel_syntax noprefix
        jmp short in_other
        jne in_other
        call elsewhere
        call qword ptr [rip + elsewhere@GOTPCREL]
