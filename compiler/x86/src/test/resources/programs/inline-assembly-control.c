// Labels, branches, sections and symbols, shared between assembly and compiled code.
#include <execinfo.h>
#include <stdio.h>

static int failures;
#define CHECK(holds) ((holds) ? 0 : (printf("line %d\n", __LINE__), failures++))
#define APART __attribute__((noinline))

static volatile long one = 1;

__attribute__((used)) static long only_named(long x) { return x + 100; }
long from_module(long), alias_of_named(long), intel(long, long), calls_back(int (*)(void));
extern const long squares[], square_count;

__asm__(".macro function name\n .text\n .type \\name, @function\n \\name:\n .endm\n"
        ".macro add_each register, values:vararg\n .irp v, \\values\n add $\\v, \\register\n .endr\n .endm\n"
        "function from_module\n add_each %rdi, 1, 2, 3\n jmp only_named\n .size from_module, . - from_module\n"
        ".set alias_of_named, only_named\n"
        "function calls_back\n .cfi_startproc\n push %rbx\n .cfi_adjust_cfa_offset 8\n .cfi_rel_offset %rbx, 0\n"
        " call *%rdi\n cltq\n pop %rbx\n .cfi_adjust_cfa_offset -8\n .cfi_restore %rbx\n ret\n .cfi_endproc\n"
        ".section .rodata\n .p2align 3\n squares: i = 0\n .rept 5\n .quad i * i\n i = i + 1\n .endr\n"
        "square_count: .quad (. - squares) / 8\n"
        ".intel_syntax noprefix\n function intel\n lea rax, [rdi + 4*rsi]\n add rax, qword ptr [rip + squares + 16]\n ret\n"
        ".att_syntax\n");

__attribute__((naked)) APART static long naked(long a, long b) { __asm__("lea (%rdi,%rsi), %rax; ret"); }

static inline __attribute__((always_inline)) long triangle(long n) {
    long sum = 0;
    __asm__("again%=: add %1, %0; dec %1; jnz again%=; jmp 1f; .fill 200, 1, 0x90; 1:" : "+r"(sum), "+r"(n));
    return sum;
}

static inline __attribute__((always_inline)) int has_bit(long value, long bit) {
    __asm__ goto("bt %1, %0; jc %l[set]" : : "r"(value), "Jr"(bit) : "cc" : set);
    return 0;
set:
    return 1;
}

APART static long outputs_on_every_way(long n) {
    long doubled, total = 0;
    _Bool equal;
    for (int turn = 0; turn < 3; turn++) {
        __asm__ goto("lea (%2,%2), %0; cmp $2, %2; jb %l[less]; ja %l[more]" : "=&r"(doubled), "=@cce"(equal)
                     : "r"(n + turn) : : less, more);
        total += doubled * equal;
        continue;
    less:
        total += 100 * doubled + equal;
        continue;
    more:
        total += 10000 * doubled;
    }
    return total;
}

// A table in another section leads to code that lies out of line, and back.
extern const struct { int from, to; } __start_detours[], __stop_detours[];

APART static long detour(long n) {
    __asm__ volatile("test %0, %0\n 1: jz 2f\n 3:\n"
                     ".pushsection .text.cold, \"ax\"\n 2: add_each %0, 40, 2\n jmp 3b\n .popsection\n"
                     ".section detours, \"a\"\n .balign 4\n .long 1b - ., 2b - .\n .previous\n"
                     ".ifndef once\n .pushsection .data\n once: .quad 0\n .popsection\n .endif\n incq once(%%rip)"
                     : "+r"(n));
    return n;
}

APART static long same_counter(void) {
    long count;
    __asm__ volatile(".ifndef once\n .error \"an earlier function defines it\"\n .endif\n mov once(%%rip), %0" : "=r"(count));
    return count;
}

// The compiler's branches reach across assembly of any length.
APART static long aligned_in_a_loop(long n) {
    long place = 0;
    while (n-- > 0) {
        __asm__ volatile(".fill 130, 1, 0x90\n .p2align 6\n 1: lea 1b(%%rip), %0" : "=r"(place));
    }
    return place;
}

static int depth(void) {
    void *frames[16];
    return backtrace(frames, 16);
}

int main(void) {
    CHECK(from_module(one) == 107 && alias_of_named(one) == 101);
    CHECK(squares[4] == 16 && square_count == 5 && intel(one, 2) == 13);
    CHECK(naked(one, 2) == 3);
    CHECK(triangle(one + 3) + triangle(one + 1) == 13);
    CHECK(has_bit(one << 3, 3) && !has_bit(one << 3, 2));
    CHECK(outputs_on_every_way(one) == 200 + 4 + 60000);
    CHECK(detour(one) == 1 && detour(one - 1) == 42 && same_counter() == 2);
    const char *jump = (const char *)&__start_detours[0].from + __start_detours[0].from;
    CHECK(__stop_detours - __start_detours == 1 && jump[0] == 0x0f);
    CHECK(aligned_in_a_loop(one + 1) % 64 == 0);
    CHECK(calls_back(depth) > 3);
    return failures;
}
