# Every kind of field that is left to the linker.
        mov variable(%rip), %eax
        movl $1, variable+4(%rip)
        lea own+8(%rip), %rax
        mov $variable, %eax
        mov $variable, %rax
        movabs $variable, %rax
        movabs variable, %eax
        mov variable(,%rax,8), %rcx
        push $variable
        movb $variable, %al
        mov variable@GOTPCREL(%rip), %rax
        add variable@GOTPCREL(%rip), %ecx
        jmp *function@GOTPCREL(%rip)
        movq variable@GOTPCREL(%rip), %xmm0
        mov thread@GOTTPOFF(%rip), %rax
        mov %fs:thread@TPOFF, %eax
        mov %fs:own_thread@tpoff+4, %eax
        data16 lea thread@TLSGD(%rip), %rdi
        .value 0x6666
        rex64 call __tls_get_addr@PLT
        lea own_thread@TLSLD(%rip), %rdi
        lea own_thread@DTPOFF(%rax), %rax
        lea thread@TLSDESC(%rip), %rax
        call *thread@TLSCALL(%rax)
        lea _GLOBAL_OFFSET_TABLE_(%rip), %rbx
        movabs $variable@GOTOFF, %rax
        movabs $variable@GOT, %rax
        movabs $function@PLTOFF, %rax
        mov $variable@SIZE, %eax
        vmovups variable(%rax), %zmm0
        vpternlogd $1, variable(%rip), %zmm1, %zmm0
here:   .reloc here, R_X86_64_NONE, kept
        .intel_syntax noprefix
        mov eax, variable
        mov eax, offset variable
        mov eax, dword ptr variable[rip]
        lea rax, [rip + own + 8]
        mov rax, qword ptr fs:[thread@TPOFF]
        .att_syntax
        .data
own:    .quad variable + 3, here, own
        .long variable - ., here - ., variable
        .quad here - own
        .long function@PLT - .
        .long variable@GOTPCREL
        .quad own_thread@DTPOFF
        .section .tbss, "awT", @nobits
own_thread:
        .zero 8
