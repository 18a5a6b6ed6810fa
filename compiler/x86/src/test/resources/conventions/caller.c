/* Calls the functions of callees.c with a known value in every register, and looks at what comes back. */
#include <stdio.h>

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R11 = 11, XMM0 = 16, COUNT = 32 };
unsigned long before[COUNT], after[COUNT];
void (*callee)(void);
void call_callee(void);

__asm__(".macro each_general step\n"
        "  .set n, 0\n"
        "  .irp r, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15\n"
        "    .if n != 4; \\step \\r; .endif\n"
        "    .set n, n + 1\n"
        "  .endr\n"
        ".endm\n"
        ".macro each_register step\n"
        "  each_general \\step\n"
        "  .irp x, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "    \\step xmm\\x\n"
        "    .set n, n + 1\n"
        "  .endr\n"
        ".endm\n"
        ".macro fill r; movq before + 8 * n(%rip), %\\r; .endm\n"
        ".macro keep r; movq %\\r, after + 8 * n(%rip); .endm\n"
        ".macro spoil r; .if n != 3 && n != 5 && (n < 12 || n > 15); movq callee(%rip), %\\r; .endif; .endm\n"
        ".text\n"
        "call_callee:\n"
        "  .irp r, rbx, rbp, r12, r13, r14, r15, rax; push %\\r; .endr\n"
        "  each_register fill\n"
        "  call *callee(%rip)\n"
        "  each_register keep\n"
        "  .irp r, rax, r15, r14, r13, r12, rbp, rbx; pop %\\r; .endr\n"
        "  ret\n"
        ".globl destroy_scratch\n"
        "destroy_scratch:\n"
        "  each_register spoil\n"
        "  ret\n");

void most_leaf(void), most_calling(void), all_leaf(void), all_calling(void), all_returning(void);
void every_leaf(void), every_calling(void), aligned_and_growing(void);

static int faults;

static void check(const char *name, void (*function)(void), unsigned preserved) {
    for (int i = 0; i < COUNT; i++) {
        before[i] = 0x1234567800000000ul + i;
    }
    callee = function;
    call_callee();
    for (int i = 0; i < COUNT; i++) {
        if (i != RSP && (preserved >> i & 1) && after[i] != before[i]) {
            fprintf(stderr, "%s lost register %d\n", name, i);
            faults++;
        }
    }
}

#define CHECK(function, preserved) check(#function, function, preserved)

int main(void) {
    unsigned all = ~(1u << R11);
    CHECK(most_leaf, all & 0xffff);
    CHECK(most_calling, all & 0xffff);
    CHECK(all_leaf, all);
    CHECK(all_calling, all);
    CHECK(all_returning, all & ~(1u << RAX));
    faults += after[RAX] != 5;
    CHECK(every_leaf, ~0u);
    CHECK(every_calling, ~0u);
    CHECK(aligned_and_growing, 1 << RBX | 1 << RBP | 0xf000);
    faults += after[RAX] != 7;
    return faults;
}
