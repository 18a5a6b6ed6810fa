// Every kind of constraint and modifier, each checked by what the instructions compute.
#include <cpuid.h>
#include <immintrin.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static int failures;
#define CHECK(holds) ((holds) ? 0 : (printf("line %d\n", __LINE__), failures++))
#define APART __attribute__((noinline))

static volatile long one = 1;
long table[4] = {10, 20, 30, 40};
static __thread long own = 7;

APART static void registers(long a, long b) {
    long sum = a, difference, low, high;
    __asm__("add %1, %0" : "+r"(sum) : "r"(b) : "cc");
    CHECK(sum == a + b);
    __asm__("mov %1, %0; sub %2, %0" : "=&r"(difference) : "r"(a), "r"(b));
    CHECK(difference == a - b);
    __asm__("mulq %3" : "=a"(low), "=d"(high) : "%0"(a << 61), "rm"(b));
    CHECK(low == (a << 61) * b && high == (long)((unsigned __int128)(unsigned long)(a << 61) * b >> 64));

    long twice = a;
    __asm__("inc %0; add %1, %0" : "+&r"(twice) : "r"(a));
    CHECK(twice == 2 * a + 1);

    register long r10 __asm__("r10") = a;
    register long r8 __asm__("r8");
    __asm__("lea 1(%%r10), %%r8" : "=r"(r8) : "r"(r10));
    CHECK(r8 == a + 1);

    unsigned short word = 0x1200 + a;
    __asm__("xchg %b0, %h0" : "+Q"(word));
    CHECK(word == (a << 8 | 0x12));
    __asm__("mov %w1, %w0; movzwl %w0, %k0; shl $32, %q0" : "=r"(high) : "r"(a));
    CHECK(high == a << 32);

    unsigned __int128 pair = a;
    __asm__("inc %%rdx" : "+A"(pair));
    CHECK(pair >> 64 == 1 && (long)pair == a);

    struct { short x, y; } point = {1, 2};
    __asm__("rol $16, %0" : "+r"(point));
    CHECK(point.x == 2 && point.y == 1);
    unsigned half;
    unsigned char byte;
    __asm__("mov $-1, %q0; mov $-1, %q1" : "=r"(half), "=r"(byte));
    CHECK(half + (unsigned long)a == 0xfffffffful + a && table[byte - 254] == 20);
    __asm__("mov $-1, %q0" : "=r"(half));
    CHECK(half + (unsigned long)a == 0xfffffffful + a);
    _Bool below;
    __asm__("cmp %2, %1; setb %0" : "=qm"(below) : "r"(a), "r"(b));
    CHECK(below);
}

APART static void memory(long index) {
    long local[3] = {1, 2, 3}, got;
    __asm__("addq $5, %0" : "+m"(local[index]));
    __asm__("mov %H1, %0" : "=r"(got) : "o"(*(long(*)[2])local));
    CHECK(got == 7);
    __asm__("lock xaddq %0, %1" : "+r"(got), "+m"(table[2]));
    CHECK(got == 30 && table[2] == 37);
    __asm__("mov %1, %0" : "=r"(got) : "m"(table[index]));
    CHECK(got == 20);
    __asm__("lea %a1, %0" : "=r"(got) : "p"(&table[index + 1]));
    CHECK(got == (long)&table[2]);
    __asm__("incq %0" : "+m"(own));
    CHECK(own == 8);
    __asm__("mov %1, %0" : "=r"(got) : "m"(*(long __seg_fs *)0));
    CHECK(got == (long)__builtin_thread_pointer());
    __asm__("movq %1, %0" : "=r,m"(got) : "m,r"(index));
    CHECK(got == index);

    char from[] = "copied", to[7];
    void *source = from, *target = to;
    unsigned long count = sizeof from;
    __asm__ volatile("rep movsb" : "+S"(source), "+D"(target), "+c"(count) : : "memory");
    CHECK(strcmp(to, "copied") == 0 && count == 0);

    struct { long words[5]; } large = {{1, 2, 3, 4, index}};
    __asm__ volatile("" : "+r,m"(large) : : "memory");
    CHECK(large.words[4] == index);
}

static long seven(void) { return 7; }

APART static void immediates(long a) {
    long got = a;
    __asm__("shl %1, %0; add %2, %0; add $%n3, %0" : "+r"(got) : "Jc"(4), "er"(-1), "i"(2));
    CHECK(got == (a << 4) - 3);
    __asm__("lea %c1(%2), %0" : "=r"(got) : "n"(100), "r"(a));
    CHECK(got == a + 100);
    __asm__("mov %c1(%%rip), %0" : "=r"(got) : "i"(&table[1]));
    CHECK(got == 20);
    __asm__("mov %1, %0" : "=r"(got) : "g"(&table[1]));
    CHECK(got == (long)&table[1]);
    __asm__("call %P1" : "=a"(got) : "X"(seven) : "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "memory");
    CHECK(got == 7);
    __asm__("mov{q $3, %0| %0, 4}" : "=r"(got));
    CHECK(got == 3);
}

APART static void flags(unsigned long a, unsigned long b) {
    _Bool carry, zero;
    long greater;
    __asm__("sub %4, %0" : "+r"(a), "=@ccc"(carry), "=@ccz"(zero), "=@ccnle"(greater) : "r"(b));
    CHECK(carry && !zero && !greater && a == -2ul);
}

APART static void floating(double x) {
    double root;
    __asm__("sqrtsd %1, %0" : "=x"(root) : "xm"(x * x));
    CHECK(root == x);
    long bits;
    __asm__("mov %1, %0" : "=r"(bits) : "r"(x));
    CHECK(bits == 0x4008000000000000);
    __m128i lanes = _mm_set1_epi32(x);
    __asm__("paddd %0, %0" : "+x"(lanes));
    register __m128i last __asm__("xmm15") = lanes;
    __asm__("paddd %%xmm15, %%xmm15" : "+x"(last));
    CHECK(_mm_cvtsi128_si32(last) == 12);
    __m64 narrow = _mm_set1_pi16(x);
    __asm__("paddw %1, %0" : "+y"(narrow) : "y"(_mm_set1_pi16(1)));
    __asm__ volatile("emms");
    CHECK(_mm_cvtm64_si64(narrow) == 0x0004000400040004);

    // Nine turns, so that an entry left on the stack would overflow it.
    for (int i = 0; i < 9; i++) {
        long double scaled, sine, cosine;
        __asm__("fscale" : "=t"(scaled) : "0"((long double)x), "u"(2.0L));
        CHECK(scaled == 12);
        __asm__("fyl2x" : "=t"(scaled) : "0"(x + 5), "u"(x) : "st(1)");
        CHECK(scaled == 9);
        __asm__("fsincos" : "=t"(cosine), "=u"(sine) : "0"(x - 3));
        CHECK(cosine == 1 && sine == 0);
        __asm__("fsub %2, %0" : "=t"(root) : "0"(10.0), "f"(x));
        CHECK(root == 7);
        __asm__("fistpll %0" : "=m"(bits) : "t"(x) : "st");
        CHECK(bits == 3);
    }
}

__attribute__((target("avx512f,avx512bw,avx512vl"))) APART static void masks(unsigned long a) {
    unsigned short inverse;
    __asm__("knotw %1, %0" : "=k"(inverse) : "Yk"((unsigned short)a));
    CHECK(inverse == (unsigned short)~a);
    unsigned long wide = a << 40;
    __asm__("kaddq %0, %0, %0" : "+k"(wide) : : "k1", "zmm20");
    CHECK(wide == a << 41);
    __m512i lanes = _mm512_set1_epi32(a), other = lanes;
    __mmask16 equal;
    __asm__("vpaddd %1, %1, %0%{%2%}" : "+v"(lanes) : "v"(other), "Yk"((__mmask16)0xff));
    __asm__("vpcmpeqd %1, %2, %0" : "=k"(equal) : "v"(lanes), "v"(other));
    CHECK(equal == 0xff00 && ((__v16si)other)[15] == a);
    register __m512i last __asm__("zmm31") = other;
    register unsigned short first __asm__("k0") = a;
    __asm__("vpaddd %0, %0, %0; kaddw %1, %1, %1" : "+v"(last), "+k"(first));
    CHECK(((__v16si)last)[15] == 2 * a && first == 2 * a);
    register __m128i upper __asm__("xmm20") = _mm_set1_epi32(a);
    __asm__("vpaddd %0, %0, %0" : "+v"(upper));
    CHECK(_mm_cvtsi128_si32(upper) == 2 * a);
}

__attribute__((target("avx2"))) APART static void wide(long a) {
    __m256i kept = _mm256_set_epi64x(4 * a, 3, 2, 1), sum = kept;
    __m128i upper;
    __asm__("vpaddq %2, %0, %0; vextracti128 $1, %0, %x1" : "+x"(sum), "=x"(upper) : "xm"(kept) : "ymm0", "ymm1");
    CHECK(sum[3] == 8 * a && upper[1] == 8 * a && kept[3] == 4 * a);
}

APART static long crowded(long *v) {
    long a = v[0], b = v[1], c = v[2], d = v[3], e = v[4], f = v[5], g = v[6], h = v[7], i = v[8], j = v[9], k = v[10];
    long l = v[11], m = v[12];
    __asm__("add %1, %0; add %3, %2; add %5, %4; add %7, %6; add %9, %8; add %11, %10; add %13, %12"
            : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f), "+r"(g), "+r"(h), "+r"(i), "+r"(j), "+r"(k), "+r"(l),
              "+r"(m)
            : "m"(v[one]));
    return a + c + e + g + i + k + m + v[0];
}

// The frame pointer is destroyed, and the array is found by it afterwards.
APART static long clobbers(long count) {
    volatile long array[count];
    long local = 5, got;
    array[0] = 6;
    __asm__ volatile("xor %%ebp, %%ebp; xor %%ebx, %%ebx; mov %1, %0" : "=r"(got) : "m"(local) : "rbp", "rbx");
    return got + array[0] + count;
}

// What the text pushes must not land on the function's own variables.
APART static long pushes(long a) {
    volatile long kept[4] = {a, a, a, a};
    __asm__ volatile("pushq $0; pushq $0; add $16, %rsp");
    return kept[0] + kept[1] + kept[2] + kept[3];
}

int main(void) {
    registers(one + 2, one + 4);
    memory(one);
    immediates(one + 2);
    flags(one + 2, one + 4);
    floating(one + 2);
    if (__builtin_cpu_supports("avx2")) {
        wide(one + 2);
    }
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
        masks(one + 2);
    }
    CHECK(crowded((long[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13}) == 94);
    CHECK(clobbers(one) == 12);
    CHECK(pushes(one) == 4);
    unsigned a, b, c, d;
    CHECK(__get_cpuid(1, &a, &b, &c, &d) && (d & bit_SSE2));
    return failures;
}
