/* The loader picks a clone, for calls and for addresses alike. */
__attribute__((target_clones("default", "popcnt", "avx2"))) int ones(unsigned x) { return __builtin_popcount(x); }
static __attribute__((target_clones("default", "sse4.2"))) int twice(int x) { return 2 * x; }

static int one(void) { return 1; }
static int (*choose(void))(void) { return one; }
int chosen(void) __attribute__((ifunc("choose")));
int other_name(void) __attribute__((alias("chosen")));

int (*volatile table[])(unsigned) = {ones};
int (*volatile through)(void) = other_name;

int main(void) {
    volatile int x = 0x71;
    return ones(x) + table[0](x) + twice(x) + other_name() + through() != 4 + 4 + 0xe2 + 2;
}
