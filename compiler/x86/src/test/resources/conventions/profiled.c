/* The profiler's call must leave the arguments in their registers. */
__attribute__((noinline)) double scale(int a, double b, int c) {
    return a * b + c;
}

volatile double factor = 0.5;

int main(void) {
    double sum = 0;
    for (int i = 0; i < 37; i++) {
        sum += scale(i, factor, 1);
    }
    return sum != 370;
}
