/* Constructors in order, named sections, ifuncs, aliases, thread-local data and label differences. */
#include <assert.h>
#include <pthread.h>
#include <string.h>

static char order[8];

__attribute__((constructor)) static void last(void) { strcat(order, "c"); }
__attribute__((constructor(2000))) static void second(void) { strcat(order, "b"); }
__attribute__((constructor(300))) static void first(void) { strcat(order, "a"); }

__attribute__((section("registry"), used, retain)) static const int one = 1;
__attribute__((section("registry"), used, retain)) static const int two = 2;
extern const int __start_registry[] __attribute__((visibility("hidden")));
extern const int __stop_registry[] __attribute__((visibility("hidden")));

static int seven(void) { return 7; }
static int (*choose(void))(void) { return seven; }
int chosen(void) __attribute__((ifunc("choose")));
int also_seven(void) __attribute__((weak, alias("seven")));
extern int missing(void) __attribute__((weak));

_Thread_local int counter = 40;
static _Thread_local long zeros[100];
__attribute__((visibility("protected"), aligned(4096))) char page[3] = "ok";

static void *count(void *unused) {
    zeros[99] += counter++;
    return (void *) zeros[99];
}

__attribute__((noinline)) static int jump(int where) {
    static const int offsets[] = {&&a - &&a, &&b - &&a};
    goto *(&&a + offsets[where]);
a:
    return 10;
b:
    return 20;
}

int main(void) {
    assert(strcmp(order, "abc") == 0);
    assert(__stop_registry - __start_registry == 2 && __start_registry[0] + __start_registry[1] == 3);
    assert(chosen() == 7 && also_seven() == 7 && !missing);
    char *volatile address = page;
    assert((long) address % 4096 == 0);
    counter = 1;
    pthread_t thread;
    void *result;
    pthread_create(&thread, 0, count, 0);
    pthread_join(thread, &result);
    assert((long) result == 40 && (long) count(0) == 1);
    volatile int where = 1;
    assert(jump(where) == 20 && jump(where - 1) == 10);
}
