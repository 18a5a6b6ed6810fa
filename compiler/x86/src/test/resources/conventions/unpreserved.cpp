/* Compiled twice, once with CALLEES, and each half by either compiler. */
#include <assert.h>
#define NONE __attribute__((preserve_none))
#define THIRTEEN long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l, long m
#define TWELVE long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long left

NONE long weigh(THIRTEEN, double x);
NONE long wide(long a, long b, long c, long d, long e, long f, long g, __int128 h);
NONE long step(TWELVE);
NONE void thrower(int n);
void fail(int n);
void use(volatile void *);

#ifdef CALLEES
NONE long weigh(THIRTEEN, double x) {
    volatile char pages[10000];
    use(pages);
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l + 13 * m + (long) x;
}

NONE long wide(long a, long b, long c, long d, long e, long f, long g, __int128 h) { return g + (long) (h >> 64) - (long) h; }

#ifdef DIRECT
#define next step
#else
static NONE long (*volatile next)(TWELVE) = step;
#endif

NONE long step(TWELVE) {
    if (left == 0) {
        return a * 100 + k;
    }
    __attribute__((musttail)) return next(b, c, d, e, f, g, h, i, j, k, a, left - 1);
}

NONE void thrower(int n) { fail(n + weigh(n, n, n, n, n, n, n, n, n, n, n, n, n, 0)); }
#else
void use(volatile void *memory) { *(volatile char *) memory = 1; }
void fail(int n) { throw n; }

int main(int count, char **) {
    volatile char grown[count + 7];
    long kept = count * 17, sum = 0;
    for (int turn = 0; turn < 3; turn++) {
        use(grown);
        sum += weigh(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 0.5 + turn) + kept;
        try {
            thrower(turn);
        } catch (int caught) {
            sum += caught + kept + grown[0];
        }
    }
    assert(sum == 3 * 819 + 3 + 6 * 17 + 3 * 92 + 3);
    assert(wide(1, 2, 3, 4, 5, 6, 7, (__int128) 50 << 64 | 8) == 49);
    assert(step(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 11 * 100000 + 2) == 302);
}
#endif
