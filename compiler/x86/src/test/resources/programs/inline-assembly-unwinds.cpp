// An exception passes through assembly to a handler in the same function, whose variables are intact.
static volatile long one = 1;

extern "C" __attribute__((used)) long double_or_throw(long n) {
    if (n > 2) {
        throw n;
    }
    return 2 * n;
}

int main() {
    long a = one, b = one + 1, sum = 0;
    for (long n = 1; n <= 4; n++) {
        try {
            long result, argument = n;
            __asm__ volatile("call double_or_throw"
                             : "=a"(result), "+D"(argument)
                             :
                             : "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "memory", "unwind");
            sum += result * a;
        } catch (long thrown) {
            sum += 100 * thrown * b;
        }
    }
    return sum != 6 + 1400;
}
