// A moving collector that finds its roots through .llvm_stackmaps, which the test renames so that it has a start symbol.
#include <assert.h>
#include <stdint.h>
#include <string.h>

struct Location { uint8_t kind, unused; uint16_t size, base, more; int32_t offset; };
struct Record { uint64_t id; uint32_t offset; uint16_t flags, count; Location locations[]; };
struct Maps { uint32_t version, functions, constants, records; uintptr_t function, frame, recordCount; int64_t pool[]; };
enum { DIRECT = 2, INDIRECT, CONSTANT, POOLED };

extern "C" const Maps __start_stackmaps;
extern "C" long walk(long *object, int state);
static long heap[3][2] = {{10, 200}};
static int generation;

static char *addressOf(const Location &location, char *stack) {
    assert(location.base == 7);
    return stack + location.offset;
}

extern "C" signed char collect(uint64_t id, bool throws) {
    const Maps &maps = __start_stackmaps;
    assert(maps.version == 3 && maps.functions == 1 && maps.records == 2 && maps.function == (uintptr_t) walk);
    const Record *record = (const Record *) (maps.pool + maps.constants);
    while (maps.function + record->offset != (uintptr_t) __builtin_return_address(0)) {
        record = (const Record *) ((((uintptr_t) (record->locations + record->count) + 7) & -8) + 8);
    }
    assert(record->id == id);
    char *stack = (char *) __builtin_dwarf_cfa();
    assert(maps.frame % 16 == 8);
    const Location *deopt = record->locations + 3;
    if (id == 77) {
        assert(deopt[-1].offset == 3 && deopt[0].kind == INDIRECT && *(int *) addressOf(deopt[0], stack) == 9);
        assert(deopt[1].kind == CONSTANT && deopt[1].offset == -3);
        assert(deopt[2].kind == POOLED && maps.pool[deopt[2].offset] == 1234567890123);
    }
    char *from = (char *) heap[generation], *to = (char *) heap[++generation];
    memcpy(to, from, sizeof heap[0]);
    memset(from, 0, sizeof heap[0]);
    for (const Location *root = deopt + deopt[-1].offset; root < record->locations + record->count; root++) {
        char **slot = (char **) addressOf(*root, stack);
        if (*slot >= from && *slot < to) {
            *slot += to - from;
        }
    }
    return throws ? throw 1 : -5;
}

int main() { return walk(heap[0], 9) != 200 + 10 + 10 - 5; }
