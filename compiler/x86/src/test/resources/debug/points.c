#include <stdio.h>

enum shade { DARK = -1, LIGHT = 1 };

struct point {
    int x, y;
    const char *name;
    enum shade shade : 2;
    unsigned char cells[2][3];
};

int counter = 7;
static __thread long per_thread = 3;

__attribute__((noinline)) void show(long value) {
    printf("%ld\n", value + per_thread++);
}

static inline int scale(struct point *p, int factor) {
    int sum = p->x + p->y;
    show(sum); // line 21
    return sum * factor;
}

__attribute__((noinline)) int work(struct point *p, int turns, double weight) {
    int total = 0;
    for (int i = 0; i < turns; i++) {
        total += scale(p, i + 2);
    }
    return total * weight;
}

int main(int count, char **words) {
    struct point origin = {3, 4, "origin", DARK, {{1, 2, 3}, {4, 5, 6}}};
    counter += work(&origin, count + 2, count + 0.5);
    return counter == 0;
}
