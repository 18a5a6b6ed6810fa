/* Compiled twice, once with CALLEES, and each half by either compiler. */
#include <assert.h>
#define MS __attribute__((ms_abi))

struct big { long words[3]; };
MS double mixed(long a, double b, int c, float d, signed char e, double f, void *g);
MS struct big through_memory(struct big in, float scale);
MS double sum(int count, ...);
MS long nothing(void);
void spoil(void);

#ifdef CALLEES
MS double mixed(long a, double b, int c, float d, signed char e, double f, void *g) {
    spoil();
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * (long) g;
}

MS struct big through_memory(struct big in, float scale) {
    in.words[2] *= scale;
    return in;
}

MS double sum(int count, ...) {
    __builtin_ms_va_list list;
    __builtin_ms_va_start(list, count);
    double total = 0;
    for (int i = 0; i < count; i++) {
        total = 2 * total + (i & 1 ? __builtin_va_arg(list, long) : __builtin_va_arg(list, double));
    }
    __builtin_ms_va_end(list);
    return total;
}

MS long nothing(void) { return sum(1, 3.0); }
#else
void spoil(void) {
    __asm__ volatile("" : : "D"(-1L), "S"(-1L));
    volatile double many[16];
    for (int i = 0; i < 16; i++) many[i] = i;
    double a = many[0], b = many[1], c = many[2], d = many[3], e = many[4], f = many[5], g = many[6], h = many[7];
    double i = many[8], j = many[9], k = many[10], l = many[11], m = many[12], n = many[13], o = many[14];
    many[0] = o, many[1] = n, many[2] = m, many[3] = l, many[4] = k, many[5] = j, many[6] = i, many[7] = h;
    many[8] = g, many[9] = f, many[10] = e, many[11] = d, many[12] = c, many[13] = b, many[14] = a;
}

static __attribute__((noinline)) long last(void) { return nothing(); }

int main(int count, char **words) {
    double kept = count * 0.25;
    for (int turn = 0; turn < 3; turn++) {
        kept += mixed(1, 2, 3, 4, -5, 6, (void *) 7) + count + (words != 0);
    }
    assert(kept == 0.25 + 3 * 92);
    struct big in = {{1, 2, 3}};
    assert(through_memory(in, 2).words[2] == 6 && in.words[2] == 3);
    assert(sum(6, 1.0, 2L, 3.0, 4L, 5.0, 6L) == 120);
    assert(last() == 3);
}
#endif
