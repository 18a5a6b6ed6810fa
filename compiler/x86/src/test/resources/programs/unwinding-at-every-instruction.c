/* Steps through functions with all kinds of frames, and unwinds from each instruction as a profiler would. */
#include <assert.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unwind.h>

#define APART __attribute__((noinline))

static void *outermost;
static volatile int steps, lost, stepping;
static volatile long sink;

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *found) {
    *(int *) found |= (void *) _Unwind_GetIP(context) == outermost;
    return _URC_NO_REASON;
}

static void on_step(int signal) {
    int found = 0;
    if (stepping) {
        _Unwind_Backtrace(visit, &found);
        steps++;
        lost += !found;
    }
}

APART static long leaf(long a) { return sink += a; }

APART static long early_exit(long a, long b) {
    if (a == 0) {
        return b;
    }
    long first = leaf(a);
    if (first > 100) {
        return leaf(b);
    }
    return leaf(first + b) * a + first;
}

APART static long dynamic(long size, long b) {
    volatile char varying[size];
    _Alignas(64) volatile char fixed[8];
    varying[0] = fixed[1] = b;
    return size > 50 ? varying[0] : early_exit(size, fixed[1]) + b;
}

APART static long large(long a) {
    volatile char buffer[20000];
    buffer[a] = 1;
    return a ? dynamic(a, 2) + buffer[a] : 0;
}

APART static void run(void (*toggle)(void)) {
    outermost = __builtin_return_address(0);
    toggle();
    stepping = 1;
    for (volatile long i = 0; i < 90; i += 29) {
        sink += large(i) + early_exit(i, 3);
    }
    stepping = 0;
    toggle();
}

int main(void) {
    /* pushf; xorl $0x100, (%rsp); popf; ret: flips the trap flag. */
    static const unsigned char code[] = {0x9c, 0x81, 0x34, 0x24, 0, 1, 0, 0, 0x9d, 0xc3};
    void *page = mmap(0, sizeof code, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(page, code, sizeof code);
    assert(mprotect(page, sizeof code, PROT_READ | PROT_EXEC) == 0);
    signal(SIGTRAP, on_step);
    run((void (*)(void)) page);
    assert(steps > 100 && lost == 0);
}
