/* The builtins on frames and registers: a jump out of deep calls, and what a collector or a kernel asks for. */
#include <assert.h>
#include <stdint.h>

static void *buffer[5];
static volatile int depth = 6;
volatile long noise[8] = {1, 2, 3, 4, 5, 6, 7, 0x123456789};
register uintptr_t stack_pointer __asm__("rsp");

static __attribute__((noinline)) void leave(void) { __builtin_longjmp(buffer, 1); }

static __attribute__((noinline)) long descend(int n) {
    long a = noise[0], b = noise[1], c = noise[2], d = noise[3], e = noise[4], f = noise[5];
    if (n == 0) {
        leave();
    }
    return descend(n - 1) * a + b * c + d * e + f;
}

static __attribute__((noinline)) long guarded(long kept, double also) {
    volatile int turns = 0;
    long before = kept * noise[6];
    if (__builtin_setjmp(buffer) && turns == 3) {
        return before + turns + (long) also;
    }
    turns++;
    long a = noise[0], b = noise[1], c = noise[2];
    return descend(depth) + a * b + c;
}

/* The caller's values are in its frame or in this one, whichever registers held them. */
static __attribute__((noinline)) int finds_on_stack(long complement, void *top) {
    __builtin_unwind_init();
    assert(__builtin_dwarf_cfa() == (char *) __builtin_frame_address(0) + 16);
    for (volatile long *word = (long *) stack_pointer; word < (long *) top; word++) {
        if (~*word == complement) {
            return 1;
        }
    }
    return 0;
}

int main(void) {
    long a = noise[0], b = noise[1], c = noise[2], d = noise[3], secret = noise[7];
    assert(guarded(2, 0.5 + a) == 14 + 3 + 1);
    assert(finds_on_stack(~0x123456789L, __builtin_frame_address(0)));
    noise[0] = a + 2 * b + 3 * c + 4 * d;
    noise[1] = secret;
    return noise[0] != 30;
}
