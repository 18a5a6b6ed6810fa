/* Runs two compilations of each operation on the same inputs, and reports where their results differ. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { BYTES = 1024, ROUNDS = 100 };

typedef void operation(const void *a, const void *b, const void *c, void *result);

struct test {
    const char *name;
    operation *ours;
    operation *theirs;
    int lane_bytes;
    int format; /* 0 for integers, else the first letter of the type's name, or 'q' for fp128 */
};

extern const struct test tests[];
extern const int test_count;

static uint64_t state = 1;

static uint64_t next(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 33;
}

/* For the functions to call. It writes memory, and every register that it may. */
uint64_t scramble(uint64_t value, unsigned char *cell) {
    char text[32];
    snprintf(text, sizeof text, "%.1f", (double) (value % 100));
    *cell += text[0];
    return value * 31 + *cell;
}

static void fill_integer(unsigned char *lane, int size) {
    int pattern = next() % 8;
    memset(lane, pattern % 2 ? 0xff : 0, size);
    if (pattern < 2) {
        lane[0] ^= next() % 3;
    } else if (pattern < 4) {
        int bit = next() % 2 ? size * 8 - 1 : (int) (next() % (size * 8));
        lane[bit / 8] ^= 1 << bit % 8;
    } else {
        for (int i = pattern < 6 ? (int) (next() % size) : size - 1; i >= 0; i--) {
            lane[i] = next();
        }
    }
}

static long double some_number(void) {
    static const long double edges[] = {0, 1, 0.5, 2.5, 127, 255, 65504, 0x1p31, 0x1p32, 0x1p63, 0x1p64, 0x1p127,
                                        0x1p-20, 0x1p-140, 0x1p-1050L, INFINITY, NAN};
    long double magnitude = edges[next() % (sizeof edges / sizeof *edges)];
    if (next() % 2) {
        magnitude = ldexpl(next() << 33 | next(), (int) (next() % (next() % 2 ? 24 : 200)) - 70);
    }
    return next() % 2 ? -magnitude : magnitude;
}

#define STORE(type) { type value = number; memcpy(lane, (char *) &value + skipped, size); break; }

static void fill_float(unsigned char *lane, int format, int size) {
    long double number = some_number();
    int skipped = format == 'b' ? 2 : 0;
    switch (format) {
    case 'h': STORE(_Float16)
    case 'b':
    case 'f': STORE(float)
    case 'd': STORE(double)
    case 'x': STORE(long double)
    default: STORE(__float128)
    }
}

static void show(const char *name, const unsigned char *bytes) {
    printf("  %s ", name);
    for (int i = 31; i >= 0; i--) {
        printf("%02x", bytes[i]);
    }
    printf("\n");
}

static int agrees(const struct test *test) {
    static _Alignas(64) unsigned char inputs[3][BYTES], ours[BYTES], theirs[BYTES];
    int filled = test->lane_bytes > 16 ? test->lane_bytes : 256;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < 3; i++) {
            for (int at = 0; at < filled; at += test->lane_bytes) {
                if (test->format) {
                    fill_float(inputs[i] + at, test->format, test->lane_bytes);
                } else {
                    fill_integer(inputs[i] + at, test->lane_bytes);
                }
            }
        }
        if (round % 16 == 0) {
            memcpy(inputs[1], inputs[0], BYTES);
        }
        memset(ours, 0x5a, BYTES);
        memset(theirs, 0x5a, BYTES);
        test->ours(inputs[0], inputs[1], inputs[2], ours);
        test->theirs(inputs[0], inputs[1], inputs[2], theirs);
        if (memcmp(ours, theirs, BYTES) != 0) {
            printf("%s\n", test->name);
            show("a     ", inputs[0]);
            show("b     ", inputs[1]);
            show("ours  ", ours);
            show("theirs", theirs);
            fflush(stdout);
            return 0;
        }
    }
    return 1;
}

int main(void) {
    int agreed = 0;
    for (int i = 0; i < test_count; i++) {
        agreed += agrees(&tests[i]);
    }
    printf("%d agree\n", agreed);
    return 0;
}
