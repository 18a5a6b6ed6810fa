/* Data that takes more than 4 GiB and, with FAR_CODE, a function that the linker puts 64 GiB from all else. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

#ifdef FAR_CODE
#define FAR __attribute__((section(".far"), noinline))
#else
#define FAR
#endif

static volatile char first[2200000000];
volatile char second[2200000000], third[100000];
extern volatile char other_name[100000] __attribute__((alias("third")));
volatile int filled[20000] = {1, 2};
const int fixed[20000] = {3, 4};
volatile int small = 5;
extern int missing[] __attribute__((weak));

static __attribute__((noinline)) int near(int n) { return n + small; }

FAR static double pick(int n) {
    static void *const labels[] = {&&even, &&odd};
    char text[20];
    switch (n) {
        case 0: return first[2199999999] * 1.5;
        case 1: return second[n * 2100000000L] + other_name[7];
        case 2: return filled[n - 1] + fixed[n - 1];
        case 3: return near(n) + (missing != 0);
        case 4: return sprintf(text, "%d", n * 1000) + (strlen(text) == 4);
        case 5:
        case 6: goto *labels[n & 1];
        default: return (n & 1 ? first : second)[0];
    }
even:
    return 0.25;
odd:
    return 0.75;
}

int main(void) {
    first[2199999999] = 2;
    second[2100000000] = 6;
    third[7] = 1;
    second[0] = 9;
    double expected[] = {3, 7, 6, 8, 5, 0.75, 0.25, 0, 9};
    for (volatile int n = 0; n < 9; n++) {
        assert(pick(n) == expected[n]);
    }
}
