# Bindings, types, aliases and versions.
        .globl function, alias, number
        .weak fallback, absent
        .hidden function
        .protected fallback
        .type function, @function
        .type picker, @gnu_indirect_function
        .type "with space", STT_OBJECT
function:
        call old
        call renamed
        call sometimes
        call alias
        mov absent@GOTPCREL(%rip), %rax
        .size function, . - function
fallback:
picker: ret
"with space":
.Lunlisted:
        ret
        .set alias, function
        inside = function + 2
        .equ number, 5
        .set renamed, real_name
        .weakref sometimes, optional
        .symver function, function@@NEW
        .symver fallback, fallback@OLD, remove
        .symver old, old@GLIBC_2.2.5
        .comm shared, 24, 8
        .local own
        .comm own, 10, 16
