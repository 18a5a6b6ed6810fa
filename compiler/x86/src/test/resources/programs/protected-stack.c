/* A protected function returns normally, and is stopped once its buffer has been overrun. */
#include <stdlib.h>
#include <string.h>

static int overrun;

void __stack_chk_fail(void) { _Exit(!overrun); }

__attribute__((noinline)) static int fill(int length) {
    char buffer[16];
    char *volatile start = buffer;
    memset(start, 1, length);
    return buffer[3];
}

int main(void) {
    if (fill(16) != 1) {
        return 2;
    }
    overrun = 1;
    fill(32);
    return 3;
}
