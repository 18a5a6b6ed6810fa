/* Answers each line "format operation rounding a b c" with "result flags". Numbers are encodings, as 32 hex digits. */
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef unsigned __int128 bits;

static const int ROUNDINGS[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
static const int EXCEPTIONS[] = {FE_INVALID, FE_DIVBYZERO, FE_OVERFLOW, FE_UNDERFLOW, FE_INEXACT};

#define CASE(name, R, size, expression)            \
    if (strcmp(operation, name) == 0) {            \
        R value = (expression);                    \
        memcpy(&result, &value, size);             \
    }

#define FORMAT(function, T, size, suffix)                            \
    static bits function(const char *operation, bits in[3]) {        \
        T a, b, c;                                                   \
        bits result = 0;                                             \
        memcpy(&a, &in[0], sizeof a);                                \
        memcpy(&b, &in[1], sizeof b);                                \
        memcpy(&c, &in[2], sizeof c);                                \
        CASE("FADD", T, size, a + b)                                 \
        CASE("FSUB", T, size, a - b)                                 \
        CASE("FMUL", T, size, a * b)                                 \
        CASE("FDIV", T, size, a / b)                                 \
        CASE("FREM", T, size, fmod##suffix(a, b))                    \
        CASE("FMA", T, size, fma##suffix(a, b, c))                   \
        CASE("SQRT", T, size, sqrt##suffix(a))                       \
        CASE("RINT", T, size, rint##suffix(a))                       \
        CASE("NEARBYINT", T, size, nearbyint##suffix(a))             \
        CASE("FLOAT", float, 4, a)                                   \
        CASE("DOUBLE", double, 8, a)                                 \
        CASE("X86_FP80", long double, 10, a)                         \
        CASE("SITOFP", T, size, (long)in[0])                         \
        CASE("LRINT", long, 8, lrint##suffix(a))                     \
        CASE("FCMP", int, 4, a == b)                                 \
        CASE("FCMPS", int, 4, a < b)                                 \
        return result;                                               \
    }

FORMAT(on_float, float, 4, f)
FORMAT(on_double, double, 8, )
FORMAT(on_extended, long double, 10, l)
FORMAT(on_quad, _Float128, 16, f128)

int main(void) {
    static bits (*const formats[])(const char *, bits[3]) = {on_float, on_double, on_extended, on_quad};
    char operation[16];
    int format, rounding;
    while (scanf("%d %15s %d", &format, operation, &rounding) == 3) {
        bits in[3];
        for (int i = 0; i < 3; i++) {
            unsigned long high, low;
            if (scanf("%16lx%16lx", &high, &low) != 2) {
                return 1;
            }
            in[i] = (bits)high << 64 | low;
        }
        fesetround(ROUNDINGS[rounding]);
        feclearexcept(FE_ALL_EXCEPT);
        bits result = formats[format](operation, in);
        int flags = 0;
        for (int i = 0; i < 5; i++) {
            flags |= fetestexcept(EXCEPTIONS[i]) ? 1 << i : 0;
        }
        printf("%016lx%016lx %d\n", (unsigned long)(result >> 64), (unsigned long)result, flags);
    }
    return 0;
}
