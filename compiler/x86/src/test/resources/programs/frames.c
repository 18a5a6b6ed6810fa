/* Variable arguments, dynamic and over-aligned frames, large frames, and setjmp. */
#include <assert.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#define APART __attribute__((noinline))

struct big {
    long words[5];
};

APART static double total(int count, ...) {
    va_list list, copy;
    va_start(list, count);
    va_copy(copy, list);
    double sum = va_arg(copy, int);
    for (int i = 0; i < count; i++) {
        sum += va_arg(list, int);
        sum += va_arg(list, double);
    }
    sum += va_arg(list, long double);
    sum += va_arg(list, struct big).words[4];
    sum += va_arg(list, __int128) >> 64;
    va_end(copy);
    va_end(list);
    return sum;
}

APART static long address_of(void *pointer) { return (long) pointer; }

APART static int aligned_and_dynamic(int size, int b, int c, int d, int e, int f, int g) {
    _Alignas(256) char fixed[10];
    int sum = g;
    for (int i = 1; i < 4; i++) {
        char varying[size * i];
        memset(varying, i, sizeof varying);
        assert(address_of(varying) % 16 == 0 && address_of(fixed) % 256 == 0);
        sum += varying[size * i - 1] + total(0, 0.0L, (struct big){0}, (__int128) 0) * 0;
    }
    return sum;
}

APART static int large(int index) {
    volatile char buffer[300000];
    buffer[index] = 3;
    return buffer[index];
}

static jmp_buf target;

APART static void leave(int value) { longjmp(target, value); }

int main(int argc, char **argv) {
    struct big big = {{0, 0, 0, 0, 100}};
    assert(total(9, 1, .5, 1, .5, 1, .5, 1, .5, 1, .5, 1, .5, 1, .5, 1, .5, 1, .5, 2.5L, big, (__int128) 3 << 64) == 120);
    assert(aligned_and_dynamic(argc * 5000, 0, 0, 0, 0, 0, 7) == 13);
    assert(large(argc) == 3);
    int kept = argc * 11;
    volatile int turns = 0;
    if (setjmp(target) < 3) {
        leave(++turns);
    }
    assert(turns == 3 && kept == 11);
}
