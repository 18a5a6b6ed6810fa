# Unwind tables.
first:  .cfi_startproc
        push %rbp
        .cfi_adjust_cfa_offset 8
        .cfi_rel_offset %rbp, 0
        mov %rsp, %rbp
        .cfi_def_cfa_register rbp
        .cfi_remember_state
        .skip 300, 0x90
        .cfi_offset 3, -24
        .cfi_offset %xmm6, 16
        .cfi_register %r12, %rax
        .cfi_undefined %rip
        .cfi_same_value %r13
        .cfi_escape 0x2e, 0x10
        leave
        .cfi_def_cfa %rsp, 8
        .cfi_restore %rbp
        ret
        .cfi_restore_state
        .cfi_def_cfa_offset 24
        ud2
        .cfi_endproc
second: .cfi_startproc simple
        .cfi_signal_frame
        .cfi_personality 0x9b, routine
        .cfi_lsda 0x1b, table
        .cfi_def_cfa 7, 16
        ret
        .cfi_endproc
