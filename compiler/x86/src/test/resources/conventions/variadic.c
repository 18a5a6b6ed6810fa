/* Calls variadic.ll with more arguments than there are registers. */
#include <assert.h>
#include <stdio.h>
#include <string.h>

typedef float floats4 __attribute__((vector_size(16)));
void fetch(int count, ...), fetch_one_more(int count, ...);
int print_through(char *buffer, const char *format, ...);
int (*printer)(char *, const char *, ...) = sprintf;

static int turn;
void take_wide(__int128 value) { assert(value == ((__int128) (turn + 1) << 64 | 5)); }
void take_double(double value) { assert(value == turn + 0.5); }
void take_quad(__float128 value) { assert(value == turn + 1 / (__float128) 3); }
void take_int(int value) { assert(value == -turn); }
void take_extended(long double value) { assert(value == turn + 0.1L); }
void take_vector(floats4 value) { assert(value[0] == 1 && value[3] == turn++); }

void disturb(void) {
    char text[200];
    sprintf(text, "%d %d %d %d %g %g %g %g %g %g %g %g", 9, 9, 9, 9, 9., 9., 9., 9., 9., 9., 9., 9.);
    __asm__ volatile("xorl %%eax, %%eax" ::: "rax");
}

#define TURN(n) ((__int128) (n + 1) << 64 | 5), n + 0.5, n + 1 / (__float128) 3, -n, n + 0.1L, (floats4) {1, 2, 3, n}

int main(void) {
    fetch(5, TURN(0), TURN(1), TURN(2), TURN(3), TURN(4));
    assert(turn == 5);
    turn = 0;
    fetch_one_more(3, TURN(0), TURN(1), TURN(2), TURN(3));
    assert(turn == 4);
    char text[200];
    print_through(text, "%d %d %d %d %d %g %g %Lg", 1, 2, 3, 4, 5, 0.5, 1.5, 2.5L);
    assert(strcmp(text, "1 2 3 4 5 0.5 1.5 2.5") == 0);
}
