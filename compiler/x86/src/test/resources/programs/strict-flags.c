/* Constrained operations raise exactly their exceptions and follow the rounding mode, also where they are expanded. */
#include <assert.h>
#include <fenv.h>
#include <math.h>

#pragma STDC FENV_ACCESS ON

#define RAISES(flags, expression)                       \
    do {                                                \
        feclearexcept(FE_ALL_EXCEPT);                   \
        (void) (expression);                            \
        assert(fetestexcept(FE_ALL_EXCEPT) == (flags)); \
    } while (0)

volatile double zero = 0, three = 3, large = 0x1.8p63, not_a_number = NAN;
volatile unsigned long odd = ~0ul, even = 1ul << 63, nothing = 0;

int main(void) {
    RAISES(FE_DIVBYZERO, three / zero);
    RAISES(FE_INEXACT, 1.0 / 3.0);
    RAISES(FE_INVALID, not_a_number < three);
    RAISES(0, not_a_number == three);
    RAISES(0, isless(not_a_number, three));
    RAISES(FE_INVALID, (long double) not_a_number < three);
    RAISES(0, isless((long double) not_a_number, three));
    RAISES(0, (unsigned long) large);
    RAISES(0, (unsigned long) three);
    RAISES(0, (double) even);
    RAISES(FE_INEXACT, (double) odd);
    RAISES(FE_OVERFLOW | FE_INEXACT, (float) (large * large * large));
    RAISES(FE_INEXACT, (long double) 1 / three);

    fesetround(FE_DOWNWARD);
    double below = 1 / three;
    assert((double) odd < 0x1p64 && !signbit((double) nothing) && signbit(three - three));
    assert(__builtin_flt_rounds() == 3);
    __builtin_set_flt_rounds(0);
    assert(fegetround() == FE_TOWARDZERO && -1 / three == -below);
    __builtin_set_flt_rounds(2);
    assert(fegetround() == FE_UPWARD && __builtin_flt_rounds() == 2);
    assert(1 / three > below && (float) odd == 0x1p64f && rint(three / 7) == 1);
}
