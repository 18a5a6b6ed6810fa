/* Reads lines of a function's number and a 128-bit operand, and prints each call's exception flags and result. */
#include <fenv.h>
#include <stdio.h>

extern void (*conversions[])(const void *operand, void *result);

int main(void) {
    int number;
    _Alignas(16) unsigned long operand[2];
    while (scanf("%d %lx %lx", &number, &operand[1], &operand[0]) == 3) {
        _Alignas(32) unsigned long result[4] = {0};
        feclearexcept(FE_ALL_EXCEPT);
        conversions[number](operand, result);
        int raised = fetestexcept(FE_ALL_EXCEPT);
        printf("%s%s%s", raised & FE_INVALID ? "invalid " : "", raised & FE_INEXACT ? "inexact " : "",
               raised & ~(FE_INVALID | FE_INEXACT) ? "other " : "");
        if (!(raised & FE_INVALID)) {
            printf("%016lx%016lx%016lx%016lx", result[3], result[2], result[1], result[0]);
        }
        printf("\n");
    }
}
