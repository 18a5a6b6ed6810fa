/* Functions that promise more or less than C's convention does. caller.c checks them. */
#include <stdint.h>

void destroy_scratch(void);
volatile long counts[8];
volatile double weights[4];
volatile int length = 24;

static inline __attribute__((always_inline)) void work(void) {
    long a = counts[0], b = counts[1], c = counts[2], d = counts[3], e = counts[4];
    counts[5] = a / (b | 1) + c * d + (e << a);
    weights[0] = weights[1] * weights[2] + weights[3];
}

__attribute__((preserve_most)) void most_leaf(void) { work(); }
__attribute__((preserve_most)) void most_calling(void) { destroy_scratch(); }
__attribute__((preserve_all)) void all_leaf(void) { work(); }
__attribute__((preserve_all)) void all_calling(void) { destroy_scratch(); }
__attribute__((preserve_all)) long all_returning(void) { destroy_scratch(); return 5; }
__attribute__((no_caller_saved_registers)) void every_leaf(void) { work(); }
__attribute__((no_caller_saved_registers)) void every_calling(void) { destroy_scratch(); }

/* Its slots are found from a base pointer when the stack is realigned. */
long aligned_and_growing(void) {
    _Alignas(16) volatile char fixed[16] = {3};
    volatile char grown[length];
    volatile uintptr_t address = (uintptr_t) fixed;
    grown[0] = 4;
    destroy_scratch();
    return address % 16 * 100 + fixed[0] + grown[0];
}
