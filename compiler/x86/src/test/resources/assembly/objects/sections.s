# Flags, groups, subsections and the section stack.
        .byte 1
        .subsection 2
        .byte 4
        .text 1
        .byte 3
        .text
        .byte 2
        .pushsection .rodata.str1.1, "aMS", @progbits, 1
text:   .asciz "merged"
        .pushsection table, "aw"
        .quad text + 1
        .previous
        .asciz "more"
        .popsection
        .asciz "last"
        .popsection
        .section .text.inline, "axG", @progbits, inline, comdat
        .weak inline
inline: ret
        .section .note.beside, "?", @note
        .long 0
        .section kept, "aoR", @progbits, inline
        .byte 5
        .section .init_array.00100
        .quad inline
        .section .tdata
        .long 6
        .section "quoted name", "a", "progbits"
        .byte 7
        .section .note.tool, "a", %note
        .long 8
